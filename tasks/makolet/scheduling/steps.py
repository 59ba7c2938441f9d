"""Each stage is wrapped here as a task. Tasks run apart, and hand one another only ids."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from makolet.engines.budget import Budget
from makolet.engines.registry import ENGINES
from makolet.episodes import rendering
from makolet.episodes.identity import Identity
from makolet.episodes.inputs import Surroundings
from makolet.episodes.options import as_of_today
from makolet.episodes.summary import summarize
from makolet.errors import DamagedError, MakoletError
from makolet.feeds.at_delivery import after_delivery
from makolet.hashing import digest
from makolet.pipeline import deliver as gate
from makolet.pipeline import stitch as stitching
from makolet.pipeline import synthesize as synthesis
from makolet.pipeline.plan import Planner
from makolet.pipeline.workbench import Workbench
from makolet.records import Stored
from makolet.scheduling.names import SHOW_VARIABLE
from makolet.show import Show, load_show
from makolet.store import objects
from makolet.store.documents import FORMAT, Cut, Draft, Master, Plan, Tagged
from makolet.store.episode import Episode
from makolet.store.objects import Location
from makolet.store.store import Store
from makolet.store.takes import Takes


class _Ingested(Stored):
    """The ingest task leaves this in the store for the tag task."""

    format: int = FORMAT
    identity: Identity
    draft: Draft


class _Tagged(Stored):
    """The tag task leaves this in the store for the convert task."""

    format: int = FORMAT
    identity: Identity
    tagged: Tagged


HandoverT = TypeVar("HandoverT", _Ingested, _Tagged)


def the_show() -> Show:
    """Load the show that this Airflow serves."""
    if not os.environ.get(SHOW_VARIABLE):
        raise MakoletError(f"Set {SHOW_VARIABLE} to the path of show.toml, on every worker.")
    return load_show(os.environ[SHOW_VARIABLE])


def the_episode(episode_id: str) -> Episode:
    return Store.of(the_show()).episode(episode_id)


def plan_of(episode: Episode) -> Plan:
    return as_of_today(episode.plan(), the_show())


def _handover_file(draft_id: str, kind: type[Stored]) -> Location:
    stage = kind.__name__.strip("_").lower()
    return Store.of(the_show()).inside / "drafts" / f"{draft_id}.{stage}.json"


def _handed_over(draft_id: str, kind: type[HandoverT]) -> HandoverT:
    if found := objects.load_cached(file := _handover_file(draft_id, kind), kind):
        return found
    raise DamagedError(f"{file} is missing or damaged. Clear the whole run.")


def ingest(script: str) -> str:
    """Read a script, and return the id under which its draft is stored."""
    show = the_show()
    opened, draft_id = rendering.open_script(script, show), digest(script)[:16]
    gate.require_room(opened.draft, Store.of(show).episode(opened.identity.episode))
    ingested = _Ingested(identity=opened.identity, draft=opened.draft)
    objects.save(_handover_file(draft_id, _Ingested), ingested)
    return draft_id


def engines_to_hear(draft_id: str) -> set[str]:
    """Return the engines whose voices tagging will compare with an old recording."""
    draft = _handed_over(draft_id, _Ingested).draft
    engines = {
        draft.show.engine,
        *(role.engine for role in draft.show.cast.values() if role.engine),
    }
    return engines if draft.original else set()


def tag(draft_id: str) -> str:
    given = _handed_over(draft_id, _Ingested)
    show = given.draft.show
    tagged = rendering.tag(given.draft, Planner(show), Budget(show.spending_cap))
    objects.save(_handover_file(draft_id, _Tagged), _Tagged(identity=given.identity, tagged=tagged))
    return draft_id


def convert(draft_id: str) -> str:
    """Finish and store the plan, and return the episode's id."""
    given = _handed_over(draft_id, _Tagged)
    surroundings = Surroundings(show := given.tagged.show)
    return rendering.commit(given.tagged, given.identity, Planner(show), surroundings).details.id


def pending_chunks(episode_id: str) -> dict[str, list[list[str]]]:
    """Return, by engine, the segments that need a take, in lists of one task each.

    Work over the spending cap is refused.
    """
    episode = the_episode(episode_id)
    plan = plan_of(episode)
    pending = synthesis.pending(plan.segments, plan.show, episode.takes())
    paid = (request for segment in pending for request in segment.requests if request.cost)
    budget = Budget(plan.show.spending_cap)
    budget.require(request for request in paid if not episode.store.has_audio(request.key))
    chunks: dict[str, list[list[str]]] = defaultdict(lambda: [[]])
    sizes: dict[str, int] = defaultdict(int)
    for segment in pending:
        engine = segment.requests[0].engine
        if sizes[engine] >= ENGINES[engine].task_chars:
            chunks[engine].append([])
            sizes[engine] = 0
        chunks[engine][-1].append(segment.id)
        sizes[engine] += len(segment.text)
    return dict(chunks)


def synthesize(episode_id: str, segment_ids: Sequence[str]) -> list[str]:
    episode, wanted = the_episode(episode_id), set(segment_ids)
    plan = plan_of(episode)
    segments = [segment for segment in plan.segments if segment.id in wanted]
    budget = Budget(plan.show.spending_cap)
    outcome = synthesis.synthesize(segments, plan.show, episode.takes(), budget)
    if outcome.failed:
        raise MakoletError(synthesis.describe_failures(plan, outcome))
    return outcome.synthesized


def stitch(episode_id: str) -> str:
    episode = the_episode(episode_id)
    cut = stitching.cut_of(episode.plan(), episode.takes())
    with Workbench(cut.plan, episode) as bench:
        return stitching.stitch(cut, bench).version


def check(episode_id: str) -> str:
    """Check the stitched version, and return where its audio is."""
    episode = the_episode(episode_id)
    cut, master = stitched(episode, episode.takes())
    gate.check(cut, master, episode)
    return str(episode.version_folder(master.version) / master.audio)


def deliver(episode_id: str) -> str:
    episode = the_episode(episode_id)
    try:
        with episode.lock():
            cut, master = stitched(episode, takes := episode.takes())
            rules = gate.Rules(cut.plan.show.approval)
            delivery = gate.deliver(cut, master, episode, takes, rules)
    finally:
        summarize(episode)
    after_delivery(cut.plan.show)
    return str(episode.folder_under(delivery.output) / master.audio)


def stitched(episode: Episode, takes: Takes) -> tuple[Cut, Master]:
    """Return the newest version, which a redo may have made while this run waited."""
    cut = stitching.cut_of(plan_of(episode), takes)
    if master := episode.master_of(cut):
        return cut, master
    raise MakoletError(f"Another run changed {episode.id} after it was stitched. Render again.")
