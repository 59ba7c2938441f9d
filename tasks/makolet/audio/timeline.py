"""The timeline places all of an episode in whole samples, for captions, chapters and QA to read."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from makolet.audio.sound import to_samples
from makolet.records import (
    Bed,
    Clip,
    Decibels,
    Lufs,
    Piece,
    Record,
    Seconds,
)

# More would only raise the hiss of a take or clip that is all but silent.
MAX_GAIN_DB = 30.0
EDGE_FADE_SECONDS = 0.005
# The silence before a cut, in samples. It covers an encoder's delay and the overlap of its frames.
CUT_MARGIN = 3456


@dataclass(frozen=True)
class MeasuredClip:
    """This is a clip's length and loudness, as measured at the episode's rate and channels."""

    frames: int
    loudness: Lufs | None


@dataclass(frozen=True)
class Placement:
    source: Piece | Clip
    start: int
    frames: int
    gain: Decibels


@dataclass(frozen=True)
class Underlay:
    """An underlay is a recording under the placements. It repeats if shorter than its place."""

    file: str
    bed: Bed
    start: int
    end: int
    file_frames: int
    gain: Decibels
    fade_in: int
    fade_out: int


class Slot(Record):
    segment: str
    take: int
    start: int
    end: int


class ChapterMark(Record):
    title: str
    start: int


def moved(
    seconds: Seconds, replaced: Sequence[tuple[int, int]], slots: Sequence[Slot], rate: int
) -> Seconds:
    """Return when a moment of a recording is heard, once slots have replaced some of its frames."""
    frame = seconds * rate
    index = bisect_right(replaced, frame, key=lambda frames: frames[0]) - 1
    if index < 0:
        return seconds
    (start, end), slot = replaced[index], slots[index]
    if frame >= end:
        return seconds + (slot.end - end) / rate
    return (slot.start + (slot.end - slot.start) * (frame - start) / (end - start)) / rate


@dataclass
class Timeline:
    rate: int
    channels: int
    frames: int = 0
    placements: list[Placement] = field(default_factory=list)
    underlays: list[Underlay] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    chapters: list[ChapterMark] = field(default_factory=list)
    cuts: list[int] = field(default_factory=list)
    """Where sections meet: in silence, and on the edge of one of the codec's frames."""
    offset: int = 0
    """Where it starts in the episode, if it is one section."""

    def wait(self, seconds: Seconds) -> None:
        self.frames += to_samples(seconds, self.rate)

    def cut_within(self, gap: Seconds, codec_frame: int) -> None:
        """Wait for a gap, give or take half a codec's frame, and start a section inside it.

        The section is then the same samples, however long the one before it is.
        """
        self.cuts.append(round((self.frames + CUT_MARGIN) / codec_frame) * codec_frame)
        self.frames = self.cuts[-1] + to_samples(gap, self.rate) - CUT_MARGIN

    def place(self, source: Piece | Clip, frames: int, gain: Decibels) -> None:
        self.placements.append(Placement(source, self.frames, frames, min(gain, MAX_GAIN_DB)))
        self.frames += frames
