"""Where each thing lives in a store. docs/storage.md describes the layout."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager
from difflib import get_close_matches
from pathlib import Path

from slugify import slugify

from makolet.audio.sound import Sound
from makolet.audio.trimming import joined
from makolet.errors import DamagedError, MakoletError
from makolet.hashing import digest
from makolet.records import Piece, Take
from makolet.store import objects
from makolet.store.documents import CastMember, Claim, Master, Plan
from makolet.store.moving import as_found_in
from makolet.store.objects import Location
from makolet.store.takes import Takes

log = logging.getLogger(__name__)


class Store:
    def __init__(self, root: str | Path) -> None:
        self.root = objects.locate(root)
        # An episode's id has no underscore, so none can take this name.
        self.inside = self.root / "_store"

    def episode(self, episode_id: str) -> "Episode":
        return Episode(self, episode_id)

    def episode_ids(self) -> list[str]:
        return objects.names_in(self.inside / "episodes")

    def find_episode(self, name: str) -> "Episode":
        """By its id, or by its script's file name."""
        for candidate in (slugify(name), slugify(Path(name).stem)):
            if candidate and (episode := self.episode(candidate)).plan_file.exists():
                return episode
        close = get_close_matches(name, self.episode_ids(), 1)
        hint = f'Did you mean "{close[0]}"?' if close else "Give the render's folder with -o."
        raise MakoletError(f'There is no episode "{name}" in {self.root}. {hint}')

    def _audio_file(self, key: str) -> Location:
        return self.inside / "audio" / key[:2] / f"{key}.flac"

    def audio_files(self) -> Iterator[Location]:
        return self.inside.glob("audio/*/*.flac")

    def has_audio(self, key: str) -> bool:
        return self._audio_file(key).exists()

    def holds_piece(self, piece: Piece) -> bool:
        return objects.holds(self._audio_file(piece.request.key), piece.sha256)

    def load_audio(self, key: str) -> tuple[Sound, str] | None:
        """A request's raw audio and its SHA-256, unless it is missing or damaged."""
        try:
            data = self._audio_file(key).read_bytes()
            return Sound.from_flac(data), hashlib.sha256(data).hexdigest()
        except FileNotFoundError:
            return None
        except DamagedError:
            log.warning("The stored audio %s is damaged", self._audio_file(key))
            return None

    def save_audio(self, key: str, sound: Sound) -> tuple[Sound, str]:
        """Returns the sound as stored, so that a fresh take and a cached one are the same."""
        data = sound.to_flac()
        objects.put(self._audio_file(key), data)
        return Sound.from_flac(data), hashlib.sha256(data).hexdigest()

    def load_piece(self, piece: Piece) -> Sound:
        found = self.load_audio(piece.request.key)
        if found is None or found[1] != piece.sha256:
            file = self._audio_file(piece.request.key)
            raise DamagedError(f"{file} is missing or damaged. Render again to make it anew.")
        return found[0]

    def load_take(self, take: Take) -> Sound:
        return joined([(piece, self.load_piece(piece)) for piece in take.pieces])

    def cast(self, engine: str) -> list[CastMember]:
        folder = self.inside / "cast" / engine
        members = (objects.load(folder / name, CastMember) for name in objects.names_in(folder))
        return sorted(filter(None, members), key=lambda member: member.order)

    def remember(self, engine: str, member: CastMember) -> None:
        name = f"{slugify(member.speaker, max_length=40)}-{digest(member.speaker.casefold())[:8]}"
        objects.save(self.inside / "cast" / engine / f"{name}.json", member)

    def casting_lock(self) -> AbstractContextManager[None]:
        return objects.locked(self.inside / "cast" / ".lock")


class Episode:
    def __init__(self, store: Store, episode_id: str) -> None:
        self.store = store
        self.id = episode_id
        self.folder = store.inside / "episodes" / episode_id
        self.plan_file = self.folder / "plan.json"
        self.claim_file = self.folder / "claim.json"
        self.pointer_file = self.folder / "delivered.json"
        self.summary_file = self.folder / "summary.json"
        self.takes_folder = self.folder / "takes"
        self._parsed: tuple[bytes, Plan] | None = None

    def folder_under(self, output: str | None) -> Location:
        """A relative `output` starts from the store."""
        if output and "://" not in output and not Path(output).is_absolute():
            output = os.path.normpath(Path(str(self.store.root), output))
        return (objects.locate(output) if output else self.store.root) / self.id

    def lock(self) -> AbstractContextManager[None]:
        return objects.locked(self.folder / ".lock", f"Waiting for another run of {self.id}")

    def claim(self) -> Claim | None:
        return objects.load(self.claim_file, Claim)

    def plan(self) -> Plan:
        """Read afresh each time, since another run may plan anew, but parsed only once."""
        try:
            data = self.plan_file.read_bytes()
            if not self._parsed or self._parsed[0] != data:
                plan, root = objects.parse(data, self.plan_file, Plan), self.store.root
                self._parsed = data, as_found_in(root, plan) if isinstance(root, Path) else plan
        except (FileNotFoundError, DamagedError):
            problem = f"{self.plan_file} is missing or damaged."
            raise DamagedError(f"{problem} Render the script again.") from None
        return self._parsed[1]

    def save_plan(self, plan: Plan) -> None:
        data = plan.model_dump_json().encode()
        if not objects.holds(self.plan_file, hashlib.sha256(data).hexdigest()):
            objects.put(self.plan_file, data)
        self._parsed = data, plan

    def takes(self) -> Takes:
        return Takes(self.takes_folder, self.store.holds_piece)

    def version_folder(self, version: str) -> Location:
        return self.folder / "versions" / version

    def master(self, version: str) -> Master | None:
        return objects.load_or_forget(self.version_folder(version) / "master.json", Master)

    def delivered(self) -> Master | None:
        return objects.load_or_forget(self.pointer_file, Master)
