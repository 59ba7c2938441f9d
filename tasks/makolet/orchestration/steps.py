"""The stages as tasks in separate processes, which hand one another only ids."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from makolet.errors import DamagedError, MakoletError
from makolet.hashing import digest
from makolet.orchestration.names import SHOW_VARIABLE
from makolet.show import Show, load_show
from makolet.stages import delivery, planning, stitching, synthesis
from makolet.stages.budget import budget_for
from makolet.stages.ingest import ingest as ingest_script
from makolet.store import objects
from makolet.store.documents import Plan
from makolet.store.objects import Location
from makolet.store.store import Episode, Store

# About a minute of work: a task's start-up is a few percent of that, and it is the longest that a
# producer waits behind a backfill.
CHUNK_CHARS = 16_000
_SLOWER = {"chatterbox": 4}


def the_show() -> Show:
    if not os.environ.get(SHOW_VARIABLE):
        raise MakoletError(f"Set {SHOW_VARIABLE} to the path of show.toml, on every worker.")
    return load_show(os.environ[SHOW_VARIABLE])


def _episode(episode_id: str) -> Episode:
    return Store(the_show().storage).episode(episode_id)


def _draft_file(draft: str, stage: Literal["ingested", "tagged"]) -> Location:
    return Store(the_show().storage).inside / "drafts" / f"{draft}.{stage}.json"


def _load(file: Location) -> Plan:
    plan = objects.load(file, Plan)
    if plan is None:
        raise DamagedError(f"{file} is missing. Clear the whole run.")
    return plan


def ingest(script: str) -> str:
    draft = digest(script)[:16]
    objects.save(_draft_file(draft, "ingested"), ingest_script(script, the_show()))
    return draft


def tag(draft: str) -> str:
    objects.save(_draft_file(draft, "tagged"), planning.tag(_load(_draft_file(draft, "ingested"))))
    return draft


def convert(draft: str) -> str:
    tagged = _load(_draft_file(draft, "tagged"))
    planning.commit(_episode(tagged.details.id), tagged)
    return tagged.details.id


def pending_chunks(episode_id: str) -> dict[str, list[list[str]]]:
    """By engine, the ids of the segments that need a take. Refuses work over the spending cap."""
    episode = _episode(episode_id)
    pending = synthesis.pending_segments(episode)
    paid = (request for segment in pending for request in segment.requests if request.cost)
    budget_for(episode.plan().show).require(r for r in paid if not episode.store.has_audio(r.key))
    chunks: dict[str, list[list[str]]] = defaultdict(lambda: [[]])
    sizes: dict[str, int] = defaultdict(int)
    for segment in pending:
        engine = segment.requests[0].engine
        if sizes[engine] >= CHUNK_CHARS:
            chunks[engine].append([])
            sizes[engine] = 0
        chunks[engine][-1].append(segment.id)
        sizes[engine] += len(segment.text) * _SLOWER.get(engine, 1)
    return dict(chunks)


def synthesize(episode_id: str, segment_ids: Sequence[str]) -> list[str]:
    episode = _episode(episode_id)
    outcome = synthesis.synthesize(episode, set(segment_ids))
    if outcome.failed:
        raise MakoletError(synthesis.describe_failures(episode, outcome))
    return outcome.synthesized


def stitch(episode_id: str) -> str:
    return stitching.stitch(_episode(episode_id)).version


def check(episode_id: str, version: str) -> str:
    """Returns where the checked audio is, for whoever approves it."""
    episode = _episode(episode_id)
    made = delivery.check(episode, episode.plan(), version)
    return str(episode.version_folder(version) / made.audio)


def deliver(episode_id: str, version: str) -> str:
    episode = _episode(episode_id)
    made = delivery.deliver(episode, version)
    return str(episode.folder_under(made.output) / made.audio)
