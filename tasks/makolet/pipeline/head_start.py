"""This module encodes an episode's first sections while its later takes are still being made."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager

from makolet.audio.levelling import sample_of, speaker_levels
from makolet.audio.sections import part_of
from makolet.pipeline.workbench import Workbench
from makolet.records import Segment, Take
from makolet.store.takes import Takes

# So many of the last segments, for each thread that speaks, are made longest first.
_LAST_SEGMENTS = 3


class HeadStart:
    """This follows synthesis on a thread of its own, and hands each whole section to the encoder.

    It only saves time. Stitching lays the episode out again, and uses a section only if it is the
    same in every way, so the result never depends on how far this got.
    """

    def __init__(self, bench: Workbench, takes: Takes) -> None:
        self._bench, self._takes = bench, takes
        self._sample = sample_of(bench.plan.segments)
        self._awaited: dict[str, threading.Event] = {}
        self._is_over = False

    def in_order(self, segments: Sequence[Segment], workers: int) -> list[Segment]:
        """Return the order of synthesis that completes sections soonest.

        The sample that sets each speaker's level comes first, and then the rest as they are heard.
        """
        sampled = {segment.id for segment in self._sample}
        rest = [segment for segment in segments if segment.id not in sampled]
        last = max(0, len(rest) - _LAST_SEGMENTS * workers)
        first = longest_first(segment for segment in segments if segment.id in sampled)
        return [*first, *rest[:last], *longest_first(rest[last:])]

    @contextmanager
    def following(self, unfinished: Iterable[Segment]) -> Iterator[None]:
        """Follow the synthesis of these segments. Each is then reported to `finished`."""
        self._awaited = {segment.id: threading.Event() for segment in unfinished}
        with ThreadPoolExecutor(1, "stitching") as pool:
            if self._awaited:
                # Its error is not read, since stitching will meet the same one and report it.
                pool.submit(self._follow)
            try:
                yield
            finally:
                self._is_over = True
                for event in self._awaited.values():
                    event.set()

    def finished(self, segment: Segment) -> None:
        self._awaited[segment.id].set()

    def _follow(self) -> None:
        bench, start = self._bench, 0
        layout, encoder = bench.layout(), bench.encoder
        levels = speaker_levels([(segment, self._take_of(segment)) for segment in self._sample])
        for cut in layout.lay(bench.plan.segments, self._take_of, levels):
            encoder.start(part_of(layout.timeline, start, cut))
            start = cut

    def _take_of(self, segment: Segment) -> Take:
        if event := self._awaited.get(segment.id):
            event.wait()
        if self._is_over or not (take := self._takes.selected(segment)):
            raise CancelledError
        return take


def longest_first(segments: Iterable[Segment]) -> list[Segment]:
    """Sort segments so that no core idles at the end while another starts a long one."""
    return sorted(segments, key=lambda segment: -len(segment.text))
