"""Surveying a folder of old scripts: what is in each, and whether our render of it is current."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from makolet.errors import MakoletError
from makolet.hashing import digest, file_digest
from makolet.models import cache_folder
from makolet.records import Record, Stored
from makolet.script.reader import scripts_in
from makolet.show import Show
from makolet.stages import planning
from makolet.stages.sources import context_of
from makolet.store import objects
from makolet.store.store import Store

State = Literal["new", "outdated", "failed", "done"]
_CHARS_A_SECOND = 15.5


class Survey(Stored):
    """What planning one script found. It depends on nothing in the store, and so is cached."""

    key: str
    episode: str
    date: dt.date | None
    terms: dict[str, int]
    segments: int
    seconds: float
    cost: float
    signature: str
    recordings: dict[str, str]


class Surveyed(Record):
    script: str
    survey: Survey
    state: State


class Broken(Record):
    script: str
    error: str


def scripts_of(folder: Path, show: Show) -> list[Path]:
    """Without the show's own files, and the captions and JSON that we deliver."""
    ours = tuple(
        f"{objects.locate(place)}/".replace("\\", "/")
        for place in (show.storage, show.output)
        if place
    )
    return [
        file
        for file in scripts_in(folder.absolute())
        if file not in show.lexicons and not str(file).replace("\\", "/").startswith(ours)
    ]


def survey(files: Sequence[Path], show: Show) -> Iterator[Surveyed | Broken]:
    store, context, owners = Store(show.storage), context_of(show), dict[str, Path]()
    for file in files:
        try:
            found = _survey(file, show, context)
        except (MakoletError, OSError) as error:
            yield Broken(script=str(file), error=str(error))
            continue
        if (owner := owners.setdefault(found.episode, file)) != file:
            problem = (
                f'{file}: would share the episode id "{found.episode}" with {owner}. Rename it.'
            )
            yield Broken(script=str(file), error=problem)
        else:
            yield Surveyed(script=str(file), survey=found, state=_state(found, store))


def _state(found: Survey, store: Store) -> State:
    episode = store.episode(found.episode)
    if delivered := episode.delivered():
        is_there = (episode.folder_under(delivered.output) / delivered.audio).exists()
        return "done" if is_there and delivered.signature == found.signature else "outdated"
    return "failed" if episode.plan_file.exists() else "new"


def _survey(file: Path, show: Show, context: str) -> Survey:
    cached = cache_folder() / "surveys" / f"{digest(str(file))[:24]}.json"
    key = digest(context, file_digest(file))
    known = objects.load_or_forget(cached, Survey)
    if (
        known
        and known.key == key
        and all(objects.holds(Path(f), sha) for f, sha in known.recordings.items())
    ):
        return known
    plan = planning.preview(file, show)
    spans = (span for segment in plan.segments for span in segment.spans if span.ipa)
    found = Survey(
        key=key,
        episode=plan.details.id,
        date=plan.details.date,
        terms=Counter(span.term or span.surface for span in spans),
        segments=len(plan.segments),
        seconds=round(sum(len(segment.text) for segment in plan.segments) / _CHARS_A_SECOND, 1),
        cost=plan.cost,
        signature=plan.signature,
        recordings=plan.clips,
    )
    objects.save(cached, found)
    return found
