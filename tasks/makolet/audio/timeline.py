"""Where everything goes in an episode, in whole samples. Captions, chapters and QA all read it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from makolet.audio.sound import to_samples
from makolet.records import (
    Chapter,
    Clip,
    Cue,
    Decibels,
    Lufs,
    Pause,
    Piece,
    Record,
    Seconds,
    Segment,
    Take,
)
from makolet.show import AudioSettings

_OPENING_SECONDS = 0.15
_CLOSING_SECONDS = 0.5
# A speaker keeps their natural rise and fall, up to this far from their own average.
_FREE_RANGE_DB = 2.0
# More would only raise the hiss of a take or clip that is all but silent.
_MAX_GAIN_DB = 30.0


@dataclass(frozen=True)
class Recording:
    """A clip as it measures at the episode's rate and channels."""

    frames: int
    loudness: Lufs | None


@dataclass(frozen=True)
class Placement:
    source: Piece | Clip
    start: int
    frames: int
    gain: Decibels


class Slot(Record):
    segment: str
    take: int
    start: int
    end: int


class ChapterMark(Record):
    title: str
    start: int


@dataclass
class Timeline:
    rate: int
    channels: int
    frames: int = 0
    placements: list[Placement] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    chapters: list[ChapterMark] = field(default_factory=list)

    def wait(self, seconds: Seconds) -> None:
        self.frames += to_samples(seconds, self.rate)

    def place(self, source: Piece | Clip, frames: int, gain: Decibels) -> None:
        self.placements.append(Placement(source, self.frames, frames, min(gain, _MAX_GAIN_DB)))
        self.frames += frames


class Layout:
    """Lays takes and clips end to end, each levelled to the episode's loudness."""

    def __init__(
        self, settings: AudioSettings, channels: int, recordings: Mapping[str, Recording]
    ) -> None:
        self._settings = settings
        self._recordings = recordings
        self._timeline = Timeline(settings.sample_rate, channels)
        self._pause: Seconds | None = None
        self._titles: list[str] = []
        self._after_clip = False

    def arrange(
        self, takes: Sequence[tuple[Segment, Take]], closing: Sequence[Cue], title: str
    ) -> Timeline:
        timeline = self._timeline
        averages = _speaker_loudness(takes)
        # The same speech in two channels measures 3 LU louder than in one.
        target = self._settings.loudness - (3.01 if timeline.channels == 2 else 0)
        for segment, take in takes:
            self._follow(segment.cues)
            is_new = segment.opens_turn or self._after_clip
            self._gap(self._settings.turn_gap if is_new else self._settings.sentence_gap)
            start, average = timeline.frames, averages.get(segment.speaker, target)
            for piece in take.pieces:
                stray = 0.0 if piece.loudness is None else piece.loudness - average
                excess = stray - max(-_FREE_RANGE_DB, min(_FREE_RANGE_DB, stray))
                timeline.wait(piece.request.pause_before)
                timeline.place(
                    piece, to_samples(piece.seconds, timeline.rate), target - average - excess
                )
            timeline.slots.append(
                Slot(segment=segment.id, take=take.number, start=start, end=timeline.frames)
            )
            self._after_clip = False
        self._follow(closing)
        timeline.wait(_CLOSING_SECONDS if self._pause is None else self._pause)
        if not timeline.chapters or timeline.chapters[0].start > timeline.slots[0].start:
            timeline.chapters.insert(0, ChapterMark(title=title, start=0))
        timeline.chapters[0] = ChapterMark(title=timeline.chapters[0].title, start=0)
        return timeline

    def _follow(self, cues: Sequence[Cue]) -> None:
        for cue in cues:
            if isinstance(cue, Pause):
                self._pause = (self._pause or 0) + cue.seconds
            elif isinstance(cue, Chapter):
                self._titles.append(cue.title)
            else:
                self._gap(self._settings.turn_gap)
                recording = self._recordings[cue.file]
                level = (
                    self._settings.loudness if recording.loudness is None else recording.loudness
                )
                self._timeline.place(cue, recording.frames, self._settings.loudness - level)
                self._after_clip = True

    def _gap(self, natural: Seconds) -> None:
        """A written pause replaces the natural gap. A chapter starts where the gap ends."""
        timeline = self._timeline
        if not timeline.placements:
            natural = _OPENING_SECONDS
        elif self._titles:
            natural = self._settings.chapter_gap
        timeline.wait(natural if self._pause is None else self._pause)
        if self._titles:
            # Of headings with nothing between them, the last describes what follows.
            timeline.chapters.append(ChapterMark(title=self._titles[-1], start=timeline.frames))
        self._pause, self._titles = None, []


def _speaker_loudness(takes: Sequence[tuple[Segment, Take]]) -> dict[str, Lufs]:
    measured: dict[str, list[tuple[Lufs, Seconds]]] = defaultdict(list)
    for segment, take in takes:
        for piece in take.pieces:
            if piece.loudness is not None:
                measured[segment.speaker].append((piece.loudness, piece.seconds))
    return {
        speaker: fmean([level for level, _ in pairs], [seconds for _, seconds in pairs])
        for speaker, pairs in measured.items()
    }
