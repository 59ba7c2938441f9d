"""Making the takes that are missing, and retrying those that fail."""

from collections import defaultdict
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field

from makolet.records import EngineName, Segment, Take
from makolet.stages.retakes import redo_command
from makolet.stages.studio import Studio
from makolet.store.store import Episode

Progress = Callable[[int, int], None]
"""Called with the characters of text done so far, and their total."""


@dataclass
class Outcome:
    synthesized: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    """Why each segment has no take that passed."""


def pending_segments(episode: Episode) -> list[str]:
    takes = episode.takes()
    return [s.id for s in episode.plan().segments if takes.next_number(s) is not None]


def synthesize(
    episode: Episode, only: Collection[str] | None = None, progress: Progress | None = None
) -> Outcome:
    """Try every segment that needs a take; one that fails does not stop the others."""
    plan, takes, outcome = episode.plan(), episode.takes(), Outcome()
    work: dict[EngineName, list[tuple[Segment, int]]] = defaultdict(list)
    for segment in plan.segments:
        if (only is None or segment.id in only) and (
            number := takes.next_number(segment)
        ) is not None:
            work[segment.requests[0].engine].append((segment, number))
    done, total = 0, sum(len(segment.text) for jobs in work.values() for segment, _ in jobs)
    if progress and total:
        progress(0, total)

    def record(studio: Studio, segment: Segment) -> tuple[Segment, Take]:
        for _ in range(plan.show.checks.attempts):
            take = studio.make_take(segment, takes.next_number(segment) or 0)
            takes.add(segment, take)
            if takes.selected(segment):
                break
        return segment, take

    for name, jobs in work.items():
        with ExitStack() as stack:
            studio = Studio(name, plan.show, episode.store, stack)
            pool = ThreadPoolExecutor(studio.prepare(jobs))
            stack.callback(pool.shutdown, cancel_futures=True)
            # Longest first, so that no core idles at the end while another starts a long one.
            ordered = sorted((segment for segment, _ in jobs), key=lambda s: -len(s.text))
            for future in as_completed([pool.submit(record, studio, s) for s in ordered]):
                segment, take = future.result()
                if not takes.selected(segment):
                    outcome.failed[segment.id] = "; ".join(f.message for f in take.findings)
                elif studio.made_afresh(take):
                    outcome.synthesized.append(segment.id)
                done += len(segment.text)
                if progress:
                    progress(done, total)
    return outcome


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
