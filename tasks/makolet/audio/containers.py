"""Each delivery format says here how it is encoded as bare frames, and how those are joined."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from makolet.audio import ffmpeg, mp3
from makolet.errors import MakoletError
from makolet.files import blocks_of
from makolet.records import Decibels, Record

# It is enough of an MP3 or ADTS frame to tell its size.
_HEADER_BYTES = 6


class Levels(Record):
    """These are the gain before the limiter, and the limiter's ceiling."""

    boost: Decibels
    ceiling: Decibels


@dataclass(frozen=True)
class Container(ABC):
    """This is a delivery format at one rate, number of channels and bit rate."""

    rate: int
    channels: int
    kilobits: int

    ending: ClassVar[str]
    bare_format: ClassVar[str]
    """ffmpeg's name for its frames with nothing around them."""
    frame_samples: ClassVar[int]
    usual_levels: ClassVar[Levels]
    """The ceiling leaves room for the codec's overshoot, and the boost makes up for what limiter
    and codec take from typical speech."""

    @property
    def encoding(self) -> dict[str, Any]:
        """Return ffmpeg's options for writing bare frames."""
        options = ffmpeg.codec_options(self.ending, self.kilobits, self.channels)
        return options | {"format": self.bare_format}

    @property
    @abstractmethod
    def decoding(self) -> dict[str, Any]:
        """Return ffmpeg's options for reading them."""

    @abstractmethod
    def keep_frames(self, file: Path, most: int | None) -> int:
        """Cut a file of bare frames down to `most` frames, and return how many it then has."""

    def join(
        self, parts: Sequence[Path], frames: int, samples: int, target: Path, metadata: Path | None
    ) -> None:
        """Write files of bare frames as one file, without encoding them again, and delete them.

        `frames` counts theirs, which hold `samples`.
        """
        job = self._joined().output(f"file:{target}", acodec="copy", **ffmpeg.MUXERS[self.ending])
        ffmpeg.run(job, _consumed(parts), metadata)

    def frames_of(self, audio: Path, scratch: Path) -> Path:
        """Return a file that ends with a joined file's bare frames, which may be `scratch`."""
        # Through a pipe, since it may lie in a bucket.
        whole = ffmpeg.from_bytes(format=self.ending)
        job = whole.output(f"file:{scratch}", acodec="copy", format=self.bare_format)
        ffmpeg.run(job, blocks_of(audio))
        return scratch

    def _joined(self) -> Any:
        return ffmpeg.from_bytes(**self.decoding)


class _Compressed(Container):
    """Its frames differ in size. None needs a later one, so what is left after a cut is whole."""

    def keep_frames(self, file: Path, most: int | None) -> int:
        count = position = 0
        with file.open("r+b") as frames:
            while count != most and (header := frames.read(_HEADER_BYTES)):
                if len(header) < _HEADER_BYTES or header[0] != 0xFF:
                    raise MakoletError(f"ffmpeg wrote a broken frame at byte {position}.")
                position += self._frame_bytes(header)
                frames.seek(position)
                count += 1
            frames.truncate(position)
        return count

    @abstractmethod
    def _frame_bytes(self, header: bytes) -> int: ...


class _Mp3(_Compressed):
    ending = bare_format = "mp3"
    frame_samples = mp3.FRAME_SAMPLES
    usual_levels = Levels(boost=0.8, ceiling=-2.5)

    @property
    def encoding(self) -> dict[str, Any]:
        return super().encoding | {"write_xing": 0, "id3v2_version": 0}

    @property
    def decoding(self) -> dict[str, Any]:
        return {"format": "mp3"}

    def join(
        self, parts: Sequence[Path], frames: int, samples: int, target: Path, metadata: Path | None
    ) -> None:
        stream = mp3.Stream(self.rate, self.channels, self.kilobits)
        with target.open("wb") as joined:
            joined.write(mp3.info_frame(parts, stream, frames, samples))
            joined.writelines(_consumed(parts))

    def frames_of(self, audio: Path, scratch: Path) -> Path:
        return audio

    def _frame_bytes(self, header: bytes) -> int:
        return mp3.Stream(self.rate, self.channels, self.kilobits).size_of(header)


class _M4a(_Compressed):
    ending, bare_format = "m4a", "adts"
    frame_samples = 1024
    usual_levels = Levels(boost=0.5, ceiling=-3.0)

    @property
    def decoding(self) -> dict[str, Any]:
        return {"format": "aac"}

    def _joined(self) -> Any:
        # The encoder starts a frame late. Given a time before zero, players are told to skip it.
        return ffmpeg.from_bytes(**self.decoding, itsoffset=f"{-self.frame_samples / self.rate:f}")

    def _frame_bytes(self, header: bytes) -> int:
        return int.from_bytes(header[3:6]) >> 5 & 0x1FFF


class _Wav(Container):
    ending, bare_format = "wav", "s16le"
    frame_samples = 1
    usual_levels = Levels(boost=0.3, ceiling=-2.3)

    @property
    def decoding(self) -> dict[str, Any]:
        return {"format": self.bare_format, "ar": self.rate, "ac": self.channels}

    def keep_frames(self, file: Path, most: int | None) -> int:
        return file.stat().st_size // (2 * self.channels)


CONTAINERS: dict[str, type[Container]] = {each.ending: each for each in (_Mp3, _M4a, _Wav)}


def _consumed(parts: Iterable[Path]) -> Iterator[bytes]:
    for part in parts:
        yield from blocks_of(part)
        part.unlink()
