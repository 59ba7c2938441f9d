"""This module makes the takes that are missing, and retries those that fail."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain
from queue import SimpleQueue

from makolet.engines.budget import Budget
from makolet.pipeline.head_start import HeadStart, longest_first
from makolet.pipeline.listen import BATCH_TAKES, Listening, is_unheard, listens_to
from makolet.pipeline.record import Recorder
from makolet.recognition.threads import workers as listening_workers
from makolet.records import Segment, Take
from makolet.show import Show
from makolet.store.documents import Plan
from makolet.store.store import Store
from makolet.store.takes import Takes

OnProgress = Callable[[int, int], None]
"""Called with how much is done so far, and the total."""

_MOST_IDS_IN_A_COMMAND = 5


@dataclass
class Outcome:
    """This is what one pass of synthesis did, by segment id."""

    synthesized: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    """Why each segment has no take that passed."""


def synthesize(
    segments: Sequence[Segment],
    show: Show,
    takes: Takes,
    budget: Budget,
    progress: OnProgress | None = None,
    head_start: HeadStart | None = None,
) -> Outcome:
    """Try every segment that needs a take; one that fails does not stop the others."""
    store, outcome = Store.of(show), Outcome()
    with ExitStack() as stack:
        recorders: dict[str, Recorder] = {}
        work: dict[str, list[Segment]] = defaultdict(list)
        numbers = {segment.id: number for segment, number in takes.wanted(segments)}
        for segment in _pending(segments, show, takes, numbers):
            name = segment.requests[0].engine
            if name not in recorders:
                recorders[name] = Recorder(name, show, store, budget, stack)
            if segment.id in numbers:
                recorders[name].expect(segment, numbers[segment.id])
            work[name].append(segment)
        budget.require(request for recorder in recorders.values() for request in recorder.missing)
        listened_to = [name for name in recorders if listens_to(name, show)]
        listening = Listening(show, store, takes) if listened_to else None
        if head_start:
            stack.enter_context(head_start.following(chain(*work.values())))
        # All are opened first, so that one engine's missing key stops the run before another spends.
        workers = {name: recorder.start() for name, recorder in recorders.items()}
        done, total = 0, sum(len(segment.text) for each in work.values() for segment in each)
        for name, recorder in recorders.items():
            loop = _TakeLoop(recorder, listening if name in listened_to else None, takes, show)
            # An engine that batches makes its pieces by length, whatever is waited for.
            if head_start and not recorder.is_queued:
                ordered = head_start.in_order(work[name], workers[name])
            else:
                ordered = longest_first(work[name])
            for segment in stack.enter_context(closing(loop.finish(ordered, workers[name]))):
                if head_start:
                    head_start.finished(segment)
                if not (take := takes.selected(segment)):
                    findings = loop.last_take[segment.id].findings
                    outcome.failed[segment.id] = "; ".join(f.message for f in findings)
                elif recorder.made_afresh(take):
                    outcome.synthesized.append(segment.id)
                done += len(segment.text)
                if progress:
                    progress(done, total)
    return outcome


def pending(segments: Sequence[Segment], show: Show, takes: Takes) -> list[Segment]:
    """Return the segments that need a take, or whose take has yet to be listened to."""
    return _pending(segments, show, takes, {segment.id for segment, _ in takes.wanted(segments)})


def _pending(
    segments: Sequence[Segment], show: Show, takes: Takes, wanted: Container[str]
) -> list[Segment]:
    return [
        segment
        for segment in segments
        if segment.id in wanted
        or (listens_to(segment.requests[0].engine, show) and is_unheard(takes.selected(segment)))
    ]


class _TakeLoop:
    """This passes segments between an engine's threads and the listener's until each is done."""

    def __init__(
        self, recorder: Recorder, listening: Listening | None, takes: Takes, show: Show
    ) -> None:
        self._recorder, self._listening, self._takes = recorder, listening, takes
        self._attempts = show.checks.attempts
        self._tries: Counter[str] = Counter()
        self.last_take: dict[str, Take] = {}

    def finish(self, segments: Sequence[Segment], workers: int) -> Generator[Segment, None, None]:
        """Yield each segment once it has a good take, or has used its attempts."""
        speaking = ThreadPoolExecutor(workers, "speaking")
        hearing = ThreadPoolExecutor(listening_workers(), "listening")
        finished: SimpleQueue[Future[Sequence[Segment]]] = SimpleQueue()
        ready = segments
        unheard: list[Segment] = []
        recordings: set[Future[Sequence[Segment]]] = set()
        running, is_first_pass = 0, True
        try:
            while True:
                started = []
                for segment in ready:
                    if self._needs_a_take(segment, is_first_pass):
                        started.append(speaking.submit(self._record, segment))
                        recordings.add(started[-1])
                    elif self._listening and is_unheard(self._takes.selected(segment)):
                        unheard.append(segment)
                    else:
                        yield segment
                while unheard and (len(unheard) >= BATCH_TAKES or not recordings):
                    started.append(hearing.submit(self._listen, unheard[:BATCH_TAKES]))
                    del unheard[:BATCH_TAKES]
                for future in started:
                    future.add_done_callback(finished.put)
                if not (running := running + len(started)):
                    return
                recordings.discard(future := finished.get())
                ready, running, is_first_pass = future.result(), running - 1, False
        finally:
            for pool in (speaking, hearing):
                pool.shutdown(wait=False, cancel_futures=True)
            self._recorder.stop()
            for pool in (speaking, hearing):
                pool.shutdown()

    def _needs_a_take(self, segment: Segment, checks_audio: bool) -> bool:
        if checks_audio:
            return self._takes.next_number(segment) is not None
        return self._tries[segment.id] < self._attempts and not self._takes.selected(segment)

    def _record(self, segment: Segment) -> Sequence[Segment]:
        takes = self._takes
        while True:
            number = takes.next_number(segment) or 0
            # A fault that was heard in the whole take casts doubt on all of its pieces.
            misheard = [
                t.number + 1 for t in takes.of(segment) if t.was_misheard and t.number < number
            ]
            first = max([takes.first_wanted(segment), *misheard])
            self.last_take[segment.id] = self._recorder.make_take(segment, number, first)
            takes.add(segment, self.last_take[segment.id])
            self._tries[segment.id] += 1
            if not self._needs_a_take(segment, checks_audio=False):
                return [segment]

    def _listen(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        if self._listening:
            self.last_take.update(self._listening.check(segments))
        return segments


def redo_command(plan: Plan, segment_ids: Sequence[str]) -> str:
    which = segment_ids if len(segment_ids) <= _MOST_IDS_IN_A_COMMAND else ["--failed"]
    return shlex.join(["makolet", "redo", plan.details.id, *which, "-o", plan.show.storage])


def describe_failures(plan: Plan, outcome: Outcome) -> str:
    failed = [segment for segment in plan.segments if segment.id in outcome.failed]
    lines = [
        f"  {s.id} ({plan.script}, line {s.line}): {outcome.failed[s.id]}" for s in failed[:20]
    ]
    return "\n".join(
        [
            f"{plan.details.id} was not delivered: {len(failed)} of its segments failed.",
            *lines,
            f"The other takes are kept. Run: {redo_command(plan, [s.id for s in failed])}",
        ]
    )
