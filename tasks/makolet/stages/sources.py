"""The files that an episode was planned from, and whether they have changed since."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Self

import tomlkit

from makolet.errors import MakoletError
from makolet.files import shipped
from makolet.hashing import digest, file_digest
from makolet.lexicon.folding import fold
from makolet.lexicon.table import read_entries
from makolet.records import Record
from makolet.show import SHOW_FILE, Show, find_show, load_show
from makolet.store import objects
from makolet.store.documents import Plan
from makolet.store.store import Episode


class Sources(Record):
    script: str
    had_show: bool
    files: dict[str, str]
    lexicons: tuple[str, ...]
    words: str
    own_entries: str | None

    @classmethod
    def of(cls, plan: Plan) -> Self:
        return cls(
            script=plan.script,
            had_show=bool(plan.show.file),
            files=plan.sources | plan.clips,
            lexicons=tuple(map(str, plan.show.lexicons)),
            words=_words_of(plan) if plan.show.lexicons else "",
            own_entries=plan.own_entries,
        )

    def changed(self) -> list[str]:
        """A file that is gone is no change, since it may only be on another machine."""
        is_local = "://" not in self.script
        new_show = find_show(Path(self.script)) if is_local and not self.had_show else None
        changed = [
            file for file, sha256 in self.files.items() if _digest_now(file) not in (sha256, None)
        ]
        # A correction to some other episode's word leaves this one current.
        with suppress(MakoletError):
            if changed and self.own_entries == _entries_for(self.words, self.lexicons):
                changed = [file for file in changed if file not in self.lexicons]
        return [str(new_show)] * bool(new_show) + changed


def own_entries(plan: Plan) -> str:
    return _entries_for(_words_of(plan), [str(file) for file in plan.show.lexicons])


def _words_of(plan: Plan) -> str:
    terms = (span.term or "" for segment in plan.segments for span in segment.spans)
    return " ".join(fold.__wrapped__(text) for text in (*(s.text for s in plan.segments), *terms))


def _entries_for(words: str, lexicons: Sequence[str]) -> str:
    rows = (row for file in lexicons for row in _rows(file, objects.stamp(Path(file))))
    return digest([cells for keys, cells in rows if any(key in words for key in keys)])


@lru_cache(maxsize=64)
def _rows(file: str, stamp: str | None) -> list[tuple[list[str], object]]:
    return [
        (
            [fold(text) for text in (*each.spellings, each.hebrew) if text],
            (each.spellings, each.hebrew, each.pointed, each.ipa, each.is_english, each.kind),
        )
        for each in read_entries(Path(file))
    ]


def _digest_now(file: str) -> str | None:
    stamp = objects.stamp(objects.locate(file))
    return stamp and _digest_at(file, stamp)


@lru_cache(maxsize=10_000)
def _digest_at(file: str, stamp: str) -> str:
    return file_digest(objects.locate(file))


def context_of(show: Show) -> str:
    """All but the script that decides a plan: settings, lexicons, voices, models and our code."""
    models = [Path(name) for name in (show.tagger.model, show.chatterbox.weights) if name]
    ours = Path(__file__).parents[1], shipped("lexicons"), shipped("voices")
    files = [f for folder in (*ours, show.voices, *models) for f in sorted(folder.rglob("*"))]
    stamps = [
        (file.name, objects.stamp(file))
        for file in (*show.lexicons, *files)
        if file.suffix != ".pyc" and file.is_file()
    ]
    return digest(show, stamps)


def show_file_of(plan: Plan) -> Path | None:
    return plan.show.file or find_show(None if "://" in plan.script else Path(plan.script))


def start_show_for(episode: Episode) -> Path:
    """Where the script's next render will find it, and with the store that the episode is in."""
    script, store = Path(episode.plan().script), episode.store.root
    near = script.parents[:2] if script.is_file() else [Path.cwd()]
    folder = next((each for each in near if each == store.parent), near[0])
    place = os.path.relpath(store, folder) if isinstance(store, Path) else str(store)
    objects.put(folder / SHOW_FILE, tomlkit.dumps({"storage": place}).encode())
    return folder / SHOW_FILE


def show_today(episode: Episode) -> Show:
    """The settings to plan an episode anew with: as it was rendered, but for edits to the files."""
    plan, storage = episode.plan(), str(episode.store.root)
    if file := show_file_of(plan):
        return load_show(file, script=None, **plan.show.overrides | {"storage": storage})
    return plan.show.model_copy(update={"storage": storage})
