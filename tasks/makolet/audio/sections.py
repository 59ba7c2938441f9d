"""An episode is encoded in sections that meet in silence.

So encoding can begin before the last take is made, and use all cores. After a redo or an edit,
only the sections that changed are encoded again.
"""

import threading
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from makolet.audio.containers import Container, Levels
from makolet.audio.ffmpeg import FfmpegError, Metered
from makolet.audio.timeline import Placement, Slot, Timeline, Underlay
from makolet.files import BLOCK_BYTES, blocks_of
from makolet.hashing import digest
from makolet.records import Clip, Record, Stored

PlacedT = TypeVar("PlacedT", Placement, Slot, Underlay)


class Section(Record):
    """This is one encoded section, and all that was measured of it."""

    key: str | None
    """A hash of what went into it. None if it had a finding, and so must be mixed again."""
    size: int
    crc: int
    frames: int
    metered: Metered
    peaks: str
    """Its waveform, as `MixMonitor.peaks` gives it."""


class Sections(Stored):
    """This lists the sections with which a version's audio ends. It is kept only to save time."""

    version: str
    levels: Levels
    sections: tuple[Section, ...]


def split(timeline: Timeline) -> list[Timeline]:
    """Return each section as a timeline of its own, which starts from zero."""
    edges = pairwise([0, *timeline.cuts, timeline.frames])
    return [part_of(timeline, start, end) for start, end in edges]


def part_of(timeline: Timeline, start: int, end: int) -> Timeline:
    """Return what lies between two cuts as a timeline of its own."""

    def within(items: list[PlacedT]) -> list[PlacedT]:
        first, last = (bisect_left(items, at, key=attrgetter("start")) for at in (start, end))
        return items[first:last]

    part = Timeline(timeline.rate, timeline.channels, end - start, offset=start)
    part.placements = [
        replace(each, start=each.start - start) for each in within(timeline.placements)
    ]
    part.slots = [
        each.model_copy(update={"start": each.start - start, "end": each.end - start})
        for each in within(timeline.slots)
    ]
    part.underlays = [
        replace(each, start=each.start - start, end=each.end - start)
        for each in within(timeline.underlays)
    ]
    return part


def key_of(part: Timeline, clips: Mapping[str, str], *settings: object) -> str:
    """Return a hash of all that decides a section's sound.

    `clips` gives each recording's SHA-256.
    """
    music = [(clips[each.file], repr(replace(each, file=""))) for each in part.underlays]
    placed = [(_sound_of(each), each.start, each.frames, each.gain) for each in part.placements]
    return digest(part.rate, part.channels, part.frames, placed, music, *settings)[:24]


def _sound_of(placement: Placement) -> object:
    source = placement.source
    return source.sha256 if isinstance(source, Clip) else (source.sha256, source.start, source.end)


class Earlier:
    """These are the sections of an earlier version, which a new one may copy."""

    def __init__(self, known: Sections, audio: Path, container: Container, scratch: Path) -> None:
        self.levels, self._places = known.levels, dict(_places_from_the_end(known.sections))
        self._unpack = partial(container.frames_of, audio, scratch)
        self._guard = threading.Lock()

    def copy(self, key: str, target: Path) -> Section | None:
        """Copy out and return the section with this key, or None if it is gone or damaged."""
        if key not in self._places:
            return None
        with self._guard:
            frames = self._frames
        if not frames:
            return None
        section, distance = self._places[key]
        with suppress(OSError, ValueError), frames.open("rb") as old, target.open("wb") as new:
            old.seek(-distance, 2)
            for start in range(0, section.size, BLOCK_BYTES):
                new.write(old.read(min(BLOCK_BYTES, section.size - start)))
        return section if target.exists() and crc_of(target) == section.crc else None

    @cached_property
    def _frames(self) -> Path | None:
        with suppress(OSError, FfmpegError):
            return self._unpack()
        return None


def _places_from_the_end(
    sections: Sequence[Section],
) -> Iterator[tuple[str | None, tuple[Section, int]]]:
    """Yield each section's key, the section, and how far from the file's end it starts.

    It is counted from the end, since tags of any length come first.
    """
    distance = 0
    for section in reversed(sections):
        distance += section.size
        yield section.key, (section, distance)


def crc_of(file: Path) -> int:
    crc = 0
    for block in blocks_of(file):
        crc = zlib.crc32(block, crc)
    return crc
