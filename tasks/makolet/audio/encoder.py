"""Sections are mixed, limited, encoded and measured here, on all cores and each only once."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from makolet.audio import beds, ffmpeg, sections
from makolet.audio.bed_monitor import BedMonitor
from makolet.audio.containers import Container, Levels
from makolet.audio.ffmpeg import Metered
from makolet.audio.mixing import mix
from makolet.audio.sections import Earlier, Section
from makolet.audio.sound import Samples, Sound, gain
from makolet.audio.timeline import Timeline
from makolet.errors import InputError
from makolet.hashing import file_digest
from makolet.models.runtime import usable_cores
from makolet.records import Clip, Finding, Piece


class Encoded(NamedTuple):
    section: Section
    file: Path
    findings: tuple[Finding, ...]


class _Job(NamedTuple):
    future: Future[Encoded]
    is_unwanted: threading.Event


class Encoder:
    """This encodes one episode's sections into a scratch folder. One thread at a time calls it."""

    def __init__(
        self,
        container: Container,
        load: Callable[[Piece], Sound],
        clips: Mapping[str, str],
        earlier: Earlier | None,
        folder: Path,
    ) -> None:
        """`clips` gives the SHA-256 of each recording."""
        self.container = container
        self.first_levels = earlier.levels if earlier else container.usual_levels
        self._load, self._clips, self._earlier, self._folder = load, clips, earlier, folder
        self._pool = ThreadPoolExecutor(usable_cores(), "encoding")
        self._jobs: dict[Path, _Job] = {}

    def start(self, part: Timeline) -> None:
        """Begin on a section that is likely to be wanted, and is not the episode's last."""
        self._submit(part, self.first_levels, is_last=False)

    def encode(self, parts: Sequence[Timeline], levels: Levels) -> list[Encoded]:
        """Return all of an episode's sections. Those begun for nothing are thrown away."""
        # What made an early one fail, such as a full disk, may have passed since.
        ended = {file: job.future for file, job in self._jobs.items() if job.future.done()}
        self._drop({file for file, future in ended.items() if future.exception()})
        files = [self._submit(part, levels, part is parts[-1]) for part in parts]
        self._drop(self._jobs.keys() - files)
        return [self._jobs[file].future.result() for file in files]

    def close(self) -> None:
        self._drop({*self._jobs})
        self._pool.shutdown()

    def _submit(self, part: Timeline, levels: Levels, is_last: bool) -> Path:
        settings = self.container.encoding, levels.model_dump(), is_last
        key = sections.key_of(part, self._clips, *settings)
        # The same sound may come twice, and each has its own findings.
        file = self._folder / f"{part.offset}.{key}.part"
        if file not in self._jobs:
            is_unwanted = threading.Event()
            future = self._pool.submit(self._section, part, levels, is_last, key, file, is_unwanted)
            self._jobs[file] = _Job(future, is_unwanted)
        return file

    def _drop(self, files: set[Path]) -> None:
        jobs = [self._jobs.pop(file) for file in files]
        for job in jobs:
            job.is_unwanted.set()
        wait([job.future for job in jobs if not job.future.cancel()])
        for file in files:
            file.unlink(missing_ok=True)

    def _section(
        self,
        part: Timeline,
        levels: Levels,
        is_last: bool,
        key: str,
        file: Path,
        is_unwanted: threading.Event,
    ) -> Encoded:
        if self._earlier and (same := self._earlier.copy(key, file)):
            return Encoded(same, file, ())
        monitor = BedMonitor(part)
        samples = takewhile(lambda _: not is_unwanted.is_set(), self._samples(part, monitor))
        metered = self._encode(samples, levels, file)
        self._require_planned_clips(part)
        # The frames that the encoder adds at the end hold only silence.
        most = None if is_last else part.frames // self.container.frame_samples
        frames, findings = self.container.keep_frames(file, most), tuple(monitor.findings())
        section = Section(
            key=None if findings else key,
            size=file.stat().st_size,
            crc=sections.crc_of(file),
            frames=frames,
            metered=metered,
            peaks=monitor.peaks(),
        )
        return Encoded(section, file, findings)

    def _require_planned_clips(self, part: Timeline) -> None:
        """Raise if a recording was saved over, since the section's key has its planned content."""
        placed = (each.source.file for each in part.placements if isinstance(each.source, Clip))
        for file in {*placed, *(each.file for each in part.underlays)}:
            if file_digest(Path(file)) != self._clips[file]:
                raise InputError(file, None, "changed during the render. Run again.")

    def _samples(self, part: Timeline, monitor: BedMonitor) -> Iterator[Samples]:
        words = monitor.watch(mix(part, self._load))
        music = (
            (each.start, monitor.watch_bed(each, beds.play(each, part))) for each in part.underlays
        )
        return monitor.watch_sum(beds.overlay(words, music))

    def _encode(self, samples: Iterator[Samples], levels: Levels, file: Path) -> Metered:
        job = (
            ffmpeg.from_pipe(self.container.rate, self.container.channels)
            .filter("volume", f"{levels.boost:.2f}dB")
            .filter(
                "alimiter", limit=gain(levels.ceiling), attack=2, release=40, level=0, latency=1
            )
            .output(f"file:{file}", **self.container.encoding)
        )
        return ffmpeg.encode(job, samples, file, self.container.decoding)
