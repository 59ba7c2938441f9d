"""This module knows the frames of an MP3 of one bit rate, so that streams can be joined."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

FRAME_SAMPLES = 1152
# LAME starts this many samples late, and the header tells players to skip them.
_ENCODER_DELAY = 576
_PADDING_BIT = 0x02
_HAS_FRAMES_BYTES_AND_SEEK_TABLE = 0x0F
_SEEK_POINTS = 100


class Stream(NamedTuple):
    """This is the shape that all frames of a file share."""

    rate: int
    channels: int
    kilobits: int

    @property
    def frame_bytes(self) -> int:
        """Return the size of a frame. Some have one byte more, to keep the average rate."""
        return FRAME_SAMPLES // 8 * self.kilobits * 1000 // self.rate

    def size_of(self, header: bytes) -> int:
        return self.frame_bytes + bool(header[2] & _PADDING_BIT)


def info_frame(parts: Sequence[Path], stream: Stream, frames: int, samples: int) -> bytes:
    """Return the silent first frame, whose Xing and LAME tags give players the exact length.

    `frames` counts the frames in `parts`, which hold `samples`.
    """
    size = stream.frame_bytes + sum(part.stat().st_size for part in parts)
    with parts[0].open("rb") as first:
        header = bytearray(first.read(4))
    header[2] &= ~_PADDING_BIT
    side_information = bytes(17 if stream.channels == 1 else 32)
    seek_table = bytes(point * 256 // _SEEK_POINTS for point in range(_SEEK_POINTS))
    xing = struct.pack(
        ">4sIII100sI", b"Info", _HAS_FRAMES_BYTES_AND_SEEK_TABLE, frames, size, seek_table, 0
    )
    padding = min(max(frames * FRAME_SAMPLES - samples - _ENCODER_DELAY, 0), 0xFFF)
    skipped = (_ENCODER_DELAY << 12 | padding).to_bytes(3)
    lame = struct.pack(">9s12x3s4xI2x", b"LAME".ljust(9), skipped, size)
    tag = bytes(header) + side_information + xing + lame
    return (tag + _crc16(tag).to_bytes(2)).ljust(stream.frame_bytes, b"\0")


def _crc16(data: bytes) -> int:
    """Return the CRC-16/ARC with which LAME's tag ends."""
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return crc
