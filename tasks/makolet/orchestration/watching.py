"""The window of active episodes: which scripts have a DAG, and when each is due."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress

from slugify import slugify

from makolet.errors import MakoletError
from makolet.hashing import digest, file_digest
from makolet.orchestration.names import EPISODE_DAG_PREFIX
from makolet.records import Record, Stored
from makolet.script.reader import read_script
from makolet.show import Show
from makolet.stages.archive import scripts_of
from makolet.stages.ingest import locate_script
from makolet.store import objects
from makolet.store.store import Store

# Airflow parses each DAG every 30 seconds, for ever.
MAX_ACTIVE = 200
ACTIVE_FOR = dt.timedelta(days=30)
# After this an episode that is still not delivered has failed, and gives up its place if need be.
_PATIENCE = dt.timedelta(days=1)
_FILE = "watched.json"


class Watched(Record):
    name: str
    script: str
    sha256: str
    episode: str
    due: dt.datetime


class WatchList(Stored):
    scripts: tuple[Watched, ...]


def active_window(show: Show, now: dt.datetime) -> list[dict[str, str | bool]]:
    """Scan the watched folder. A new or edited script falls due now, or at its own render time."""
    store = Store(show.storage)
    before = _watched(store)
    after = WatchList(scripts=tuple(_scan(show, before, now)))
    if after != before:
        objects.save(store.inside / _FILE, after)

    def is_waiting(entry: Watched) -> bool:
        delivered = store.episode(entry.episode).delivered()
        return now - entry.due < _PATIENCE and not (delivered and delivered.made >= entry.due)

    recent = sorted((e for e in after.scripts if now - e.due < ACTIVE_FOR), key=lambda e: e.due)
    if len(recent) > MAX_ACTIVE:
        waiting = [entry for entry in recent if is_waiting(entry)]
        recent = [*waiting, *(entry for entry in reversed(recent) if entry not in waiting)]
    return [
        {"name": e.name, "script": e.script, "due": e.due.isoformat(), "approval": show.approval}
        for e in recent[:MAX_ACTIVE]
    ]


def episode_of_run(store: Store, dag: str, run: str) -> str:
    """A run of a shared DAG is named after its episode."""
    own = (e.episode for e in _watched(store).scripts if dag == EPISODE_DAG_PREFIX + e.name)
    return next(own, run.partition("__")[0])


def _watched(store: Store) -> WatchList:
    return objects.load_or_forget(store.inside / _FILE, WatchList) or WatchList(scripts=())


def _scan(show: Show, before: WatchList, now: dt.datetime) -> Iterator[Watched]:
    known = {entry.script: entry for entry in before.scripts}
    files = scripts_of(locate_script(show.watch), show)
    names = {known[str(file)].name for file in files if str(file) in known}
    for file in files:
        old = known.get(str(file))
        try:
            sha256 = file_digest(file)
        except OSError:
            sha256 = "unreadable"
        if old and old.sha256 == sha256:
            yield old
            continue
        episode, due = slugify(file.stem, max_length=100) or "script", now
        # A script that cannot be read still gets a run, which fails with the reason.
        with suppress(MakoletError):
            details = read_script(file, show.cast).details
            episode, due = details.id, max(now, details.render_at or now)
        name = (
            old.name
            if old
            else episode
            if episode not in names
            else f"{episode}-{digest(str(file))[:6]}"
        )
        names.add(name)
        yield Watched(name=name, script=str(file), sha256=sha256, episode=episode, due=due)
