"""This module says how much to turn each take up or down, so that all speakers are equally loud."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from makolet.hashing import digest
from makolet.records import Decibels, Lufs, Piece, Seconds, Segment, Take

# A speaker keeps their natural rise and fall, up to this far from their own level.
_FREE_RANGE_DB = 2.0
# Levels move in steps, so that one new take leaves the gain of its speaker's others as it was.
_STEP_DB = 0.2
# With Kokoro, a sample of this size is within the tolerance more than 99 times in 100.
_SAMPLE_SEGMENTS = 24
_SAMPLE_TOLERANCE_DB = 0.4


def sample_of(segments: Iterable[Segment]) -> list[Segment]:
    """Return the segments that stand for their speakers' loudness.

    They are chosen by hash, so they come from all over the episode and an edit seldom changes them.
    """
    spoken: dict[str, list[Segment]] = defaultdict(list)
    for segment in sorted(segments, key=lambda each: digest("level", each.id)):
        spoken[segment.speaker].append(segment)
    return [segment for own in spoken.values() for segment in own[:_SAMPLE_SEGMENTS]]


def speaker_levels(takes: Sequence[tuple[Segment, Take]]) -> dict[str, Lufs]:
    """Return each speaker's loudness: that of their sample, unless all their takes show it wrong.

    The sample's takes alone therefore nearly always give the same, so stitching can begin early.
    """
    sampled = {segment.id for segment in sample_of(segment for segment, _ in takes)}
    estimates = _averages(pair for pair in takes if pair[0].id in sampled)
    levels = {}
    for speaker, average in _averages(takes).items():
        estimate = _stepped(estimates.get(speaker, average))
        is_close = abs(estimate - average) <= _SAMPLE_TOLERANCE_DB
        levels[speaker] = estimate if is_close else _stepped(average)
    return levels


def piece_gain(piece: Piece, speaker_level: Lufs, target: Lufs) -> Decibels:
    stray = 0.0 if piece.loudness is None else piece.loudness - speaker_level
    excess = stray - max(-_FREE_RANGE_DB, min(_FREE_RANGE_DB, stray))
    return target - speaker_level - excess


def _averages(takes: Iterable[tuple[Segment, Take]]) -> dict[str, Lufs]:
    measured: dict[str, list[tuple[Lufs, Seconds]]] = defaultdict(list)
    for segment, take in takes:
        for piece in take.pieces:
            if piece.loudness is not None:
                measured[segment.speaker].append((piece.loudness, piece.seconds))
    return {
        speaker: fmean([level for level, _ in pairs], [seconds for _, seconds in pairs])
        for speaker, pairs in measured.items()
    }


def _stepped(level: Lufs) -> Lufs:
    return round(level / _STEP_DB) * _STEP_DB
