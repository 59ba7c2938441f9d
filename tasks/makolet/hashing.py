"""Content hashes, which name everything that is stored."""

import hashlib
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, cast

from pydantic_core import to_json

if TYPE_CHECKING:
    from upath import UPath


def digest(*values: object) -> str:
    """SHA-256 of records and plain values, the same in every process."""
    return hashlib.sha256(to_json(values)).hexdigest()


def file_digest(path: "Path | UPath") -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(cast(BufferedIOBase, stream), "sha256").hexdigest()
