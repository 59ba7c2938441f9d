"""Mastering finds the gain and ceiling at which an encoded episode measures right, and joins it."""

from pathlib import Path
from typing import NamedTuple

from makolet.audio import ffmpeg, sections
from makolet.audio.containers import Levels
from makolet.audio.encoder import Encoder
from makolet.audio.ffmpeg import Loudness
from makolet.audio.mix_monitor import waveform_of
from makolet.audio.sections import Section
from makolet.audio.timeline import Timeline
from makolet.records import Decibels, Finding, Lufs

MAX_TRUE_PEAK: Decibels = -1.0
LOUDNESS_TOLERANCE: Decibels = 1.0
# Well inside the tolerance, so that another meter agrees.
_CLOSE_ENOUGH: Decibels = 0.6
_PEAK_MARGIN: Decibels = 0.15
_MAX_PASSES = 6


class Mastered(NamedTuple):
    """This is what was measured of an episode while it was encoded."""

    loudness: Loudness
    waveform: tuple[int, ...]
    findings: tuple[Finding, ...]
    levels: Levels
    sections: tuple[Section, ...]


def master(
    timeline: Timeline, encoder: Encoder, wanted: Lufs, target: Path, metadata: Path | None
) -> Mastered:
    """Write an episode as an audio file, and return what was measured of it.

    If it measures wrong, it is encoded afresh from the samples, never from the result.
    """
    parts, levels = sections.split(timeline), encoder.first_levels
    for passes_left in reversed(range(_MAX_PASSES)):
        made, files, findings = zip(*encoder.encode(parts, levels), strict=True)
        loudness = ffmpeg.combined([section.metered for section in made])
        if not (passes_left and (better := _corrected(levels, loudness, wanted))):
            break
        levels = better
    frames = sum(section.frames for section in made)
    encoder.container.join(files, frames, timeline.frames, target, metadata)
    waveform = waveform_of("".join(section.peaks for section in made))
    return Mastered(loudness, waveform, tuple(f for each in findings for f in each), levels, made)


def _corrected(levels: Levels, measured: Loudness, wanted: Lufs) -> Levels | None:
    """Return levels that should correct what was measured, or None if these are right."""
    peak_limit = MAX_TRUE_PEAK - _PEAK_MARGIN
    short_by = 0.0 if measured.integrated is None else wanted - measured.integrated
    over_by = 0.0 if measured.true_peak is None else measured.true_peak - peak_limit
    if abs(short_by) <= _CLOSE_ENOUGH and over_by <= 0:
        return None
    return Levels(
        # The limiter eats part of any rise.
        boost=levels.boost + short_by * (1.25 if short_by > 0 else 1),
        ceiling=max(-12.0, levels.ceiling - over_by - 0.3) if over_by > 0 else levels.ceiling,
    )
