"""This module decides where takes, clips, pauses and music go on an episode's timeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from makolet.audio.containers import CONTAINERS
from makolet.audio.levelling import piece_gain, speaker_levels
from makolet.audio.sound import to_samples
from makolet.audio.timeline import (
    CUT_MARGIN,
    EDGE_FADE_SECONDS,
    MAX_GAIN_DB,
    ChapterMark,
    MeasuredClip,
    Slot,
    Timeline,
    Underlay,
)
from makolet.hashing import digest
from makolet.records import (
    Bed,
    Chapter,
    Cue,
    Decibels,
    Lufs,
    MusicStop,
    Pause,
    Seconds,
    Segment,
    Take,
)
from makolet.show import AudioSettings

_OPENING_SECONDS = 0.15
_CLOSING_SECONDS = 0.5
# Music is heard alone for this long before the words that it lies under, and after the last ones.
_LEAD_SECONDS, _TAIL_SECONDS = 2.0, 3.0
_FADE_IN_SECONDS, _FADE_OUT_SECONDS = 0.5, 2.0
# A shorter loop is a buzz.
_MIN_LOOP_SECONDS = 0.25
_ENDLESS = 1 << 62
# A section has at least this many segments, and usually twice that, which is a minute of speech.
_SECTION_SEGMENTS = 5


class Layout:
    """This lays takes and clips end to end with music under them, at the episode's loudness."""

    def __init__(
        self, settings: AudioSettings, channels: int, recordings: Mapping[str, MeasuredClip]
    ) -> None:
        self._settings = settings
        self._recordings = recordings
        self.timeline = Timeline(settings.sample_rate, channels)
        self._pause: Seconds | None = None
        self._titles: list[str] = []
        self._after_clip = False
        self._lead: Seconds | None = None
        """The natural gap after music that has just begun."""
        self._is_playing = False

    def arrange(
        self, takes: Sequence[tuple[Segment, Take]], closing: Sequence[Cue], title: str
    ) -> Timeline:
        """Lay a whole episode."""
        timeline, by_id = self.timeline, {segment.id: take for segment, take in takes}
        segments = [segment for segment, _ in takes]
        for _ in self.lay(segments, lambda segment: by_id[segment.id], speaker_levels(takes)):
            pass
        self._follow(closing)
        self._stop_music(_TAIL_SECONDS)
        timeline.wait(_CLOSING_SECONDS if self._pause is None else self._pause)
        timeline.frames = max([timeline.frames, *(each.end for each in timeline.underlays)])
        timeline.cuts = [cut for cut in timeline.cuts if not _is_under_music(cut, timeline)]
        if not timeline.chapters or timeline.chapters[0].start > timeline.slots[0].start:
            timeline.chapters.insert(0, ChapterMark(title=title, start=0))
        timeline.chapters[0] = ChapterMark(title=timeline.chapters[0].title, start=0)
        return timeline

    def lay(
        self,
        segments: Sequence[Segment],
        take_of: Callable[[Segment], Take],
        levels: Mapping[str, Lufs],
    ) -> Iterator[int]:
        """Lay each segment in turn, and yield each cut before asking for the take that follows it.

        `levels` gives each speaker's loudness.
        """
        timeline, openers = self.timeline, _section_openers([each.id for each in segments])
        # The same speech in two channels measures 3 LU louder than in one.
        target = self._settings.loudness - (3.01 if timeline.channels == 2 else 0)
        for segment in segments:
            self._follow(segment.cues)
            is_new, cuts = segment.opens_turn or self._after_clip, len(timeline.cuts)
            natural = self._settings.turn_gap if is_new else self._settings.sentence_gap
            self._gap(natural, may_cut=segment.id in openers)
            yield from (cut for cut in timeline.cuts[cuts:] if not _is_under_music(cut, timeline))
            start, take = timeline.frames, take_of(segment)
            for piece in take.pieces:
                timeline.wait(piece.request.pause_before)
                gain = piece_gain(piece, levels.get(segment.speaker, target), target)
                timeline.place(piece, self._frames(piece.seconds), gain)
            timeline.slots.append(
                Slot(segment=segment.id, take=take.number, start=start, end=timeline.frames)
            )
            self._after_clip = False

    def _follow(self, cues: Sequence[Cue]) -> None:
        for cue in cues:
            if isinstance(cue, Pause):
                self._pause = (self._pause or 0) + cue.seconds
            elif isinstance(cue, Chapter):
                self._titles.append(cue.title)
            elif isinstance(cue, MusicStop):
                self._stop_music()
            elif cue.bed and cue.bed.role == "outro":
                self._lay_outro(cue.file, cue.bed)
            elif cue.bed:
                self._start_music(cue.file, cue.bed)
            else:
                self._gap(self._settings.turn_gap)
                self.timeline.place(cue, self._recordings[cue.file].frames, self._gain(cue.file))
                self._after_clip = True

    def _gain(self, file: str) -> Decibels:
        level = self._recordings[file].loudness
        return 0.0 if level is None else min(self._settings.loudness - level, MAX_GAIN_DB)

    def _frames(self, seconds: Seconds) -> int:
        return to_samples(seconds, self.timeline.rate)

    def _overlap(self, file: str, bed: Bed) -> int:
        """Return how many frames of an intro or an outro lie under the words.

        However much is asked for, some of it is heard alone.
        """
        length = self._recordings[file].frames
        return min(
            self._frames(bed.overlap), length - min(self._frames(_LEAD_SECONDS), length // 2)
        )

    def _lay(self, file: str, bed: Bed, start: int, fade_in: int, fade_out: int) -> None:
        length, edge = self._recordings[file].frames, self._frames(EDGE_FADE_SECONDS)
        loops = bed.loops and length >= self._frames(_MIN_LOOP_SECONDS)
        end = _ENDLESS if loops else start + length
        fades = max(edge, fade_in), max(edge, fade_out)
        underlay = Underlay(file, bed, start, end, length, self._gain(file), *fades)
        self.timeline.underlays.append(underlay)

    def _start_music(self, file: str, bed: Bed) -> None:
        timeline, length = self.timeline, self._recordings[file].frames
        self._stop_music()
        self._gap(self._settings.turn_gap)
        if bed.role == "intro":
            overlap = self._overlap(file, bed)
            self._lay(file, bed, timeline.frames, 0, overlap)
            timeline.frames += length - overlap
            self._lead = 0.0
        else:
            # A short sting would otherwise be nothing but fades.
            fade_in = min(self._frames(_FADE_IN_SECONDS), length // 10)
            fade_out = min(self._frames(_FADE_OUT_SECONDS), length // 4)
            self._lay(file, bed, timeline.frames, fade_in, fade_out)
            self._lead = _LEAD_SECONDS if bed.loops else min(_LEAD_SECONDS, length / timeline.rate)
        self._is_playing = True

    def _stop_music(self, natural: Seconds = 0.0) -> None:
        """End the music that is playing, if there is any.

        The fade begins after any written pause, and goes on under whatever comes next.
        """
        if not self._is_playing:
            return
        timeline, playing = self.timeline, self.timeline.underlays[-1]
        if self._lead and self._pause is None:
            # With nothing to lie under, it is heard once through, to its own ending.
            timeline.frames += playing.file_frames
            edge = self._frames(EDGE_FADE_SECONDS)
            timeline.underlays[-1] = replace(playing, end=timeline.frames, fade_out=edge)
            self._after_clip = True
        else:
            wait = natural if self._pause is None else self._pause
            self._fade_from(timeline.frames + self._frames(wait))
        self._is_playing, self._lead = False, None

    def _fade_from(self, position: int) -> None:
        last = self.timeline.underlays[-1]
        # No longer than it has played, so that beds in quick succession never pile up.
        fade = min(self._frames(_FADE_OUT_SECONDS), position - last.start)
        fade = max(fade, self._frames(EDGE_FADE_SECONDS))
        if position + fade < last.end:
            self.timeline.underlays[-1] = replace(last, end=position + fade, fade_out=fade)

    def _lay_outro(self, file: str, bed: Bed) -> None:
        """Add the outro, which begins under the last words and takes over from any music there."""
        timeline = self.timeline
        self._stop_music()
        start = max(timeline.frames - self._overlap(file, bed), timeline.slots[0].start)
        if timeline.underlays:
            heard = timeline.underlays[-1].start + self._frames(_LEAD_SECONDS)
            start = min(timeline.frames, max(start, heard))
            self._fade_from(start)
        fade_in = min(self._frames(_FADE_OUT_SECONDS), timeline.frames - start)
        self._lay(file, bed, start, fade_in, 0)
        timeline.wait(self._pause or 0)
        timeline.frames = max(timeline.frames, timeline.underlays[-1].end)
        self._pause = None

    def _gap(self, natural: Seconds, may_cut: bool = False) -> None:
        """Leave the gap before the next sound, and start any new chapter where it ends.

        A written pause replaces the natural gap.
        """
        timeline = self.timeline
        if self._lead is not None:
            natural = self._lead
        elif not (timeline.placements or timeline.underlays):
            natural = _OPENING_SECONDS
        elif self._titles:
            natural = self._settings.chapter_gap
        if may_cut and self._pause is None and self._frames(natural) >= 2 * CUT_MARGIN:
            timeline.cut_within(natural, CONTAINERS[self._settings.format].frame_samples)
        else:
            timeline.wait(natural if self._pause is None else self._pause)
        if self._titles:
            # Of headings with nothing between them, the last describes what follows.
            timeline.chapters.append(ChapterMark(title=self._titles[-1], start=timeline.frames))
        self._pause, self._titles, self._lead = None, [], None


def _section_openers(ids: Sequence[str]) -> set[str]:
    """Return the ids of the segments that start sections.

    They are those whose hash is the lowest around, so that an edit moves only the cuts near it.
    """
    hashes, reach = [digest(each) for each in ids], _SECTION_SEGMENTS
    inner = range(reach, len(ids) - reach)
    return {ids[at] for at in inner if hashes[at] == min(hashes[at - reach : at + reach + 1])}


def _is_under_music(cut: int, timeline: Timeline) -> bool:
    return any(each.start <= cut < each.end + CUT_MARGIN for each in timeline.underlays)
