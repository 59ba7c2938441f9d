"""Making the takes that are missing, and retrying those that fail."""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from makolet.records import EngineName, Segment, Take
from makolet.stages.budget import Budget, budget_for
from makolet.stages.retakes import redo_command
from makolet.stages.studio import Studio
from makolet.store.store import Episode
from makolet.store.takes import Takes

Progress = Callable[[int, int], None]
"""Called with the characters of text done so far, and their total."""


@dataclass
class Outcome:
    synthesized: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    """Why each segment has no take that passed."""


def pending_segments(episode: Episode) -> list[Segment]:
    return [segment for segment, _ in episode.takes().wanted(episode.plan().segments)]


def synthesize(
    episode: Episode,
    only: Collection[str] | None = None,
    progress: Progress | None = None,
    budget: Budget | None = None,
) -> Outcome:
    """Try every segment that needs a take; one that fails does not stop the others."""
    plan, takes, outcome = episode.plan(), episode.takes(), Outcome()
    budget = budget or budget_for(plan.show)
    with ExitStack() as stack:
        studios: dict[EngineName, Studio] = {}
        work: dict[EngineName, list[Segment]] = defaultdict(list)
        asked = [segment for segment in plan.segments if only is None or segment.id in only]
        for segment, number in takes.wanted(asked):
            name = segment.requests[0].engine
            if name not in studios:
                studios[name] = Studio(name, plan.show, episode.store, budget, stack)
            studios[name].expect(segment, number)
            work[name].append(segment)
        budget.require(request for studio in studios.values() for request in studio.missing)
        # All are opened first, so that one engine's missing key stops the run before another spends.
        workers = {name: studio.start() for name, studio in studios.items()}
        done, total = (
            0,
            sum(len(segment.text) for segments in work.values() for segment in segments),
        )
        for name, studio in studios.items():
            made = _record(studio, takes, work[name], workers[name], plan.show.checks.attempts)
            for segment, take in stack.enter_context(closing(made)):
                if not takes.selected(segment):
                    outcome.failed[segment.id] = "; ".join(f.message for f in take.findings)
                elif studio.made_afresh(take):
                    outcome.synthesized.append(segment.id)
                done += len(segment.text)
                if progress:
                    progress(done, total)
    return outcome


def _record(
    studio: Studio, takes: Takes, segments: Sequence[Segment], workers: int, attempts: int
) -> Generator[tuple[Segment, Take], None, None]:
    def record(segment: Segment) -> tuple[Segment, Take]:
        for _ in range(attempts):
            number = takes.next_number(segment) or 0
            # A fault that was heard in the whole take casts doubt on all of its pieces.
            misheard = [
                t.number + 1 for t in takes.of(segment) if t.was_misheard and t.number < number
            ]
            take = studio.make_take(segment, number, max([takes.first_wanted(segment), *misheard]))
            takes.add(segment, take)
            if takes.selected(segment):
                break
        return segment, take

    pool = ThreadPoolExecutor(workers)
    try:
        # Longest first, so that no core idles at the end while another starts a long one.
        ordered = sorted(segments, key=lambda segment: -len(segment.text))
        for future in as_completed([pool.submit(record, segment) for segment in ordered]):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        studio.stop()
        pool.shutdown()


def describe_failures(episode: Episode, outcome: Outcome) -> str:
    plan = episode.plan()
    failed = [segment for segment in plan.segments if segment.id in outcome.failed]
    lines = [
        f"  {s.id} ({plan.script}, line {s.line}): {outcome.failed[s.id]}" for s in failed[:20]
    ]
    return "\n".join(
        [
            f"{episode.id} was not delivered: {len(failed)} of its segments failed.",
            *lines,
            f"The other takes are kept. Run: {redo_command(episode, [s.id for s in failed])}",
        ]
    )
