"""Gain, a limiter and one encoding, judged by measuring the encoded file."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from makolet.audio import ffmpeg
from makolet.audio.ffmpeg import Loudness
from makolet.audio.sound import Samples, gain
from makolet.audio.timeline import Timeline
from makolet.records import Decibels
from makolet.show import AudioSettings

MAX_TRUE_PEAK: Decibels = -1.0
LOUDNESS_TOLERANCE: Decibels = 1.0
# Well inside the tolerance, so that another meter agrees.
_CLOSE_ENOUGH: Decibels = 0.6
_PEAK_MARGIN: Decibels = 0.15
_MAX_PASSES = 6
# With this much for each channel, LAME's slow search for where to hide its noise is not needed.
_AMPLE_BITRATE = 128
# The codec, the limiter's ceiling that leaves room for the codec's overshoot, and the gain
# that makes up for what limiter and codec take from typical speech.
_FORMATS = {
    "mp3": ({"acodec": "libmp3lame", "format": "mp3"}, -2.5, 0.8),
    "m4a": ({"acodec": "aac", "format": "ipod", "movflags": "+faststart"}, -3.0, 0.5),
    "wav": ({"acodec": "pcm_s16le", "format": "wav", "rf64": "auto"}, -1.7, 0.3),
}


def master(
    timeline: Timeline,
    samples: Callable[[], Iterator[Samples]],
    settings: AudioSettings,
    target: Path,
    metadata: Path | None = None,
) -> Loudness:
    """Encode to `target`. If it measures wrong, encode afresh from the samples, never from it."""
    codec, ceiling, boost = _FORMATS[settings.format]
    if settings.format == "mp3" and settings.bitrate >= _AMPLE_BITRATE * timeline.channels:
        codec = codec | {"compression_level": "7"}
    for _ in range(_MAX_PASSES):
        stream = (
            ffmpeg.from_pipe(timeline.rate, timeline.channels)
            .filter("volume", f"{boost:.2f}dB")
            .filter("alimiter", limit=gain(ceiling), attack=2, release=40, level=0, latency=1)
        )
        job = stream.output(f"file:{target}", audio_bitrate=f"{settings.bitrate}k", **codec)
        measured = _encode(job, samples(), target, metadata)
        short_by = 0.0 if measured.integrated is None else settings.loudness - measured.integrated
        peak_limit = MAX_TRUE_PEAK - _PEAK_MARGIN
        over_by = 0.0 if measured.true_peak is None else measured.true_peak - peak_limit
        if abs(short_by) <= _CLOSE_ENOUGH and over_by <= 0:
            break
        # The limiter eats part of any rise.
        boost += short_by * (1.25 if short_by > 0 else 1)
        ceiling = max(-12.0, ceiling - over_by - 0.3) if over_by > 0 else ceiling
    return measured


def _encode(job: Any, samples: Iterator[Samples], target: Path, metadata: Path | None) -> Loudness:
    if target.suffix != ".mp3":
        ffmpeg.run(job, samples, metadata)
        return ffmpeg.measure(ffmpeg.from_file(target), true_peak=True)
    target.write_bytes(b"")
    is_written = Event()
    with ThreadPoolExecutor(1) as pool:
        meter = pool.submit(ffmpeg.measure_growing_mp3, target, is_written)
        try:
            ffmpeg.run(job, samples)
        finally:
            is_written.set()
        return meter.result()
