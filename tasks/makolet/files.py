"""This module reads users' text files, writes files whole, and finds the data that we ship."""

import io
import json
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from makolet.errors import InputError

if TYPE_CHECKING:
    from upath import UPath

_NOT_SPACE = re.compile(r"\S")
BLOCK_BYTES = 1 << 20
# About 66 hours of speech; a half-hour script is 30 KB.
MAX_SCRIPT_BYTES = 4_000_000
MAX_TABLE_BYTES = 20_000_000


def read_text(path: Path, limit: int, verbatim: bool = False) -> str:
    return read_stream(io.BytesIO(read_bytes(path, limit)), str(path), limit, verbatim)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return _read_within(stream, str(path), limit)
    except OSError as error:
        raise InputError(
            path, None, f"cannot be read ({error.strerror}). Check the path."
        ) from None


def _read_within(stream: BinaryIO, name: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(name, None, f"is over the limit of {limit / 1e6:g} MB. Split it up.")
    return data


def read_stream(stream: BinaryIO, name: str, limit: int, verbatim: bool = False) -> str:
    """Decode UTF-8, with no BOM and every line ending made a newline, unless `verbatim`."""
    data = _read_within(stream, name, limit)
    advice = "is not UTF-8 text. Save it as plain text or CSV with the UTF-8 encoding."
    try:
        text = data.decode("utf-8" if verbatim else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(name, data.count(b"\n", 0, error.start) + 1, advice) from None
    if "\0" in text:
        raise InputError(name, text.count("\n", 0, text.index("\0")) + 1, advice)
    return text if verbatim else text.replace("\r\n", "\n").replace("\r", "\n")


def blocks_of(path: "Path | UPath") -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from iter(lambda: stream.read(BLOCK_BYTES), b"")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` in one step, so a kill never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        os.replace(scratch, path)
    except OSError as error:
        # A full disk names no file, and the scratch name would mean nothing to the user.
        if error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def shipped(folder: str) -> Path:
    """Return a top-level data folder: inside the package in a wheel, at the top in a checkout."""
    package = Path(__file__).parent
    in_wheel = package / "data" / folder
    return in_wheel if in_wheel.is_dir() else package.parents[1] / folder


def json_documents(text: str) -> Iterator[Any]:
    """Yield each of the JSON documents that follow one another in a text, as in JSON Lines."""
    position, decoder = 0, json.JSONDecoder(strict=False)
    while start := _NOT_SPACE.search(text, position):
        document, position = decoder.raw_decode(text, start.start())
        yield document
