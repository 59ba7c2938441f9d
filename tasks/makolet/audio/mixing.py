"""This module turns a timeline into a stream of samples, with one piece in memory at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import soxr

from makolet.audio import ffmpeg
from makolet.audio.sound import Samples, Sound, gain, to_samples
from makolet.audio.timeline import EDGE_FADE_SECONDS, MeasuredClip, Placement, Timeline
from makolet.errors import InputError
from makolet.records import Clip, Piece

_SILENCE_BLOCK = 1 << 18


def measure_clip(file: Path, rate: int, channels: int) -> MeasuredClip:
    frames = 0

    def counted() -> Iterator[Samples]:
        nonlocal frames
        for block in ffmpeg.decode(ffmpeg.from_file(file), rate, channels):
            frames += len(block)
            yield block

    loudness = ffmpeg.integrated(ffmpeg.from_pipe(rate, channels), counted())
    if not frames:
        raise InputError(file, None, "holds no audio. Replace it.")
    return MeasuredClip(frames, loudness)


def mix(timeline: Timeline, load: Callable[[Piece], Sound]) -> Iterator[Samples]:
    """Yield blocks of shape (frames, channels) that add up to exactly `timeline.frames`."""
    position = 0
    for placement in timeline.placements:
        yield from _silence(placement.start - position, timeline.channels)
        offset = 0
        for block in _blocks(placement, timeline, load):
            yield _shaped(block, offset, placement, timeline.rate)
            offset += len(block)
        if offset != placement.frames and isinstance(placement.source, Clip):
            raise InputError(placement.source.file, None, "changed during the render. Run again.")
        position = placement.start + placement.frames
    yield from _silence(timeline.frames - position, timeline.channels)


def _blocks(
    placement: Placement, timeline: Timeline, load: Callable[[Piece], Sound]
) -> Iterator[Samples]:
    source = placement.source
    if isinstance(source, Clip):
        yield from ffmpeg.decode(
            ffmpeg.from_file(Path(source.file)), timeline.rate, timeline.channels
        )
        return
    sound = load(source)
    speech = soxr.resample(sound.samples[source.start : source.end], sound.rate, timeline.rate)
    # The resampler may round the length the other way.
    block = np.zeros((placement.frames, timeline.channels), np.float32)
    block[: len(speech)] = speech[: placement.frames, None]
    yield block


def _shaped(block: Samples, offset: int, placement: Placement, rate: int) -> Samples:
    """Return a block levelled, and faded where it touches either end of its placement."""
    shaped = block * np.float32(gain(placement.gain))
    fade = to_samples(EDGE_FADE_SECONDS, rate)
    head = np.arange(offset, min(fade, offset + len(block)))
    shaped[: len(head)] *= (head / fade)[:, None]
    tail = np.arange(max(offset, placement.frames - fade), offset + len(block))
    shaped[len(block) - len(tail) :] *= ((placement.frames - 1 - tail) / fade)[:, None]
    return shaped


def _silence(frames: int, channels: int) -> Iterator[Samples]:
    for start in range(0, frames, _SILENCE_BLOCK):
        yield np.zeros((min(_SILENCE_BLOCK, frames - start), channels), np.float32)
