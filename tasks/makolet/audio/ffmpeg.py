"""ffmpeg is run from here, to measure loudness and to stream samples in and out."""

import re
import shutil
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, cast

import ffmpeg
import numpy as np

from makolet.audio.sound import Samples
from makolet.errors import MakoletError
from makolet.files import BLOCK_BYTES
from makolet.records import Decibels, Lufs, Record

# BS.1770 ignores all that is quieter.
_GATE_LUFS = -70.0
# With this much for each channel, LAME's slow search for where to hide its noise is not needed.
_AMPLE_KILOBITS = 128
_CODECS = {"mp3": "libmp3lame", "m4a": "aac", "wav": "pcm_s16le"}
MUXERS: dict[str, dict[str, Any]] = {
    "mp3": {"format": "mp3"},
    # On the far finer scale of copied frames, a chapter of over 76 s would overflow and be lost.
    "m4a": {"format": "ipod", "movflags": "+faststart", "movie_timescale": 1000},
    "wav": {"format": "wav", "rf64": "auto"},
}


class Loudness(Record):
    """This is what ffmpeg's EBU R128 meter read."""

    integrated: Lufs | None
    """The gated loudness, or None for audio that is silent or shorter than the meter's 400 ms."""
    true_peak: Decibels | None


class Metered(Record):
    """This is the meter's reading of one part of an episode, in a form that adds up with others."""

    blocks: dict[int, int]
    """How many of its 400 ms blocks have each loudness, in tenths of a LUFS."""
    true_peak: Decibels | None


class FfmpegError(MakoletError):
    """ffmpeg ended with an error, which the message quotes."""


@cache
def program() -> str:
    from imageio_ffmpeg import get_ffmpeg_exe

    return shutil.which("ffmpeg") or str(get_ffmpeg_exe())


def from_file(path: Path) -> Any:
    # "file:" keeps a name from being read as an option or a protocol, and the list of
    # protocols keeps a playlist from reaching the network.
    return ffmpeg.input(f"file:{path}", protocol_whitelist="file")["a:0"]


def from_pipe(rate: int, channels: int) -> Any:
    return ffmpeg.input("pipe:", format="f32le", ar=rate, ac=channels, probesize=32).audio


def from_bytes(**options: Any) -> Any:
    """Return the sound of a file that is fed to the job."""
    return ffmpeg.input("pipe:", probesize=4096, **options)["a:0"]


@contextmanager
def _running(
    job: Any, log: IO[bytes], metadata: Path | None = None, **pipes: Any
) -> Iterator["subprocess.Popen[bytes]"]:
    arguments = job.get_args()
    if metadata:
        # ffmpeg-python cannot add an input that has no streams.
        place = arguments.index("-i") + 2
        arguments[place:place] = ["-f", "ffmetadata", "-i", f"file:{metadata}"]
        arguments[-1:-1] = ["-map_metadata", "1"]
    command = [program(), "-hide_banner", "-nostats", "-nostdin", "-y", *arguments]
    with subprocess.Popen(command, stderr=log, **pipes) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        log.seek(0)
        lines = log.read().decode(errors="replace").strip().split("\n")
        causes = [
            line for line in lines if re.search("(?i)error|invalid|no space|matches no", line)
        ]
        raise FfmpegError(f"ffmpeg failed: {(causes or lines)[-1].strip()}")


def run(job: Any, blocks: Iterable[Samples | bytes] = (), metadata: Path | None = None) -> str:
    """Feed `blocks` to the job, and return its log."""
    with tempfile.TemporaryFile() as log:
        with _running(job, log, metadata, stdin=subprocess.PIPE, bufsize=0) as process:
            pipe = cast(IO[bytes], process.stdin)
            # If ffmpeg has stopped reading, its log says why.
            with suppress(BrokenPipeError):
                for block in blocks:
                    raw = block if isinstance(block, bytes) else np.asarray(block, "<f4").tobytes()
                    data = memoryview(raw)
                    while data:
                        data = data[pipe.write(data) :]
        log.seek(0)
        return log.read().decode(errors="replace")


def decode(stream: Any, rate: int, channels: int) -> Iterator[Samples]:
    """Yield a stream's samples in blocks of shape (frames, channels)."""
    job = stream.output("pipe:", format="f32le", ar=rate, ac=channels)
    with tempfile.TemporaryFile() as log, _running(job, log, stdout=subprocess.PIPE) as process:
        while data := cast(IO[bytes], process.stdout).read(BLOCK_BYTES):
            yield np.frombuffer(data, "<f4").reshape(-1, channels)


def integrated(stream: Any, blocks: Iterable[Samples]) -> Lufs | None:
    return combined([meter(stream, blocks, true_peak=False)]).integrated


def meter(stream: Any, blocks: Iterable[Samples | bytes] = (), true_peak: bool = True) -> Metered:
    job = stream.filter("ebur128", peak="true" if true_peak else "none", framelog="info")
    log, _, summary = run(job.output("-", format="null"), blocks).rpartition("Summary:")
    levels = (round(float(level) * 10) for level in re.findall(r" M: *(-?[\d.]+) ", log))
    peak = re.search(r"\bPeak: +(-?[\d.]+) ", summary)
    return Metered(
        blocks=Counter(level for level in levels if level > _GATE_LUFS * 10),
        true_peak=float(peak[1]) if peak else None,
    )


def combined(parts: Sequence[Metered]) -> Loudness:
    """Return the gated loudness of BS.1770 for parts that are played one after another."""
    powers = np.array([10 ** (level / 100) for part in parts for level in part.blocks])
    counts = np.array([count for part in parts for count in part.blocks.values()])
    integrated = None
    if len(powers):
        counts = counts * (powers > np.average(powers, weights=counts) / 10)
        integrated = round(10 * float(np.log10(np.average(powers, weights=counts))), 1)
    peaks = [part.true_peak for part in parts if part.true_peak is not None]
    return Loudness(integrated=integrated, true_peak=max(peaks, default=None))


def encode(
    job: Any,
    blocks: Iterable[Samples],
    target: Path,
    decoding: Mapping[str, Any] | None,
    metadata: Path | None = None,
) -> Metered:
    """Run a job that writes `target`, and measure that file.

    With options for `decoding` it as a stream, it is measured as it grows.
    """
    if not decoding:
        run(job, blocks, metadata)
        return meter(from_file(target))
    target.write_bytes(b"")
    is_written = threading.Event()

    def written() -> Iterator[bytes]:
        with target.open("rb", buffering=0) as stream:
            is_last = False
            while not is_last:
                is_last = is_written.wait(0.05)
                yield from iter(lambda: stream.read(BLOCK_BYTES), b"")

    with ThreadPoolExecutor(1) as pool:
        metered = pool.submit(meter, from_bytes(**decoding), written())
        try:
            run(job, blocks, metadata)
        finally:
            is_written.set()
        return metered.result()


def codec_options(kind: str, kilobits: int, channels: int) -> dict[str, Any]:
    """Return ffmpeg's options for the codec of one of the delivery formats."""
    options = {"acodec": _CODECS[kind], "audio_bitrate": f"{kilobits}k"}
    is_ample = kind == "mp3" and kilobits >= _AMPLE_KILOBITS * channels
    return options | {"compression_level": "7"} if is_ample else options


def stated_seconds(path: Path) -> float | None:
    """Return the length that a file of sound alone says that it has, unless that is a guess."""
    log = run(from_file(path).output("-", format="null", t=0.1)).partition("Stream mapping")[0]
    has_film = re.search(r"Stream #.*Video: (?!.*attached pic)", log)
    return None if has_film else duration_in(log)


def duration_in(log: str) -> float | None:
    """Return the length that ffmpeg took from a header, or None if it only guessed one."""
    found = re.search(r"^  Duration: (\d+):(\d\d):([\d.]+)", log, re.M)
    if not found or "Estimating duration from bitrate" in log:
        return None
    return int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3])


def is_stereo(path: Path) -> bool:
    log = run(from_file(path).output("-", format="null", t=0.1))
    return not re.search(r"Audio: .*?, (?:mono|1 channels)", log.partition("Stream mapping")[0])
