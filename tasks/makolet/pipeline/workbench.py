"""The workbench holds what is needed to stitch one plan: its measured clips, and an encoder."""

import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import cast

from makolet.audio import ffmpeg
from makolet.audio.containers import CONTAINERS, Container
from makolet.audio.encoder import Encoder
from makolet.audio.layout import Layout
from makolet.audio.mixing import measure_clip
from makolet.audio.sections import Earlier, Sections
from makolet.audio.timeline import MeasuredClip
from makolet.errors import InputError
from makolet.store import objects
from makolet.store.documents import Plan
from makolet.store.episode import MASTER_FILE, Episode

SECTIONS_FILE = "sections.json"
CHANGED = "is gone or has changed since planning. Render again."


class Workbench(ExitStack):
    """Each thing on it is set up when it is first needed, and all is cleared away on leaving."""

    def __init__(self, plan: Plan, episode: Episode) -> None:
        super().__init__()
        self.plan, self.episode = plan, episode
        self.audio_name = f"{episode.id}.{plan.show.audio.format}"

    @cached_property
    def folder(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="makolet-")))

    @cached_property
    def encoder(self) -> Encoder:
        settings, load = self.plan.show.audio, self.episode.store.load_piece
        kind = CONTAINERS[settings.format]
        container = kind(settings.sample_rate, self._channels, settings.bitrate)
        encoder = Encoder(container, load, self._clips, self._earlier(container), self.folder)
        self.callback(encoder.close)
        return encoder

    def layout(self) -> Layout:
        """Return a new, empty layout."""
        return Layout(self.plan.show.audio, self._channels, self._recordings)

    def require_planned_clips(self) -> None:
        for file, sha256 in self._clips.items():
            if not objects.holds(Path(file), sha256):
                raise InputError(file, None, CHANGED)

    @cached_property
    def _clips(self) -> dict[str, str]:
        return {clip.file: clip.sha256 for clip in self.plan.clips}

    @cached_property
    def _channels(self) -> int:
        self.require_planned_clips()
        return 2 if any(ffmpeg.is_stereo(Path(file)) for file in self._clips) else 1

    @cached_property
    def _recordings(self) -> dict[str, MeasuredClip]:
        rate = self.plan.show.audio.sample_rate
        return {file: measure_clip(Path(file), rate, self._channels) for file in self._clips}

    def _earlier(self, container: Container) -> Earlier | None:
        """Return the sections of the last version to pass its checks, if it has this format."""
        known = objects.load_cached(self.episode.folder / SECTIONS_FILE, Sections)
        folder = self.episode.version_folder(known.version) if known else None
        if known and folder and {MASTER_FILE, self.audio_name} <= {*objects.names_in(folder)}:
            audio = cast(Path, folder / self.audio_name)
            return Earlier(known, audio, container, self.folder / "earlier.part")
        return None
