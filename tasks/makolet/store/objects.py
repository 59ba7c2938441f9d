"""Whole-object reads and writes, alike on a disk and in a bucket."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError
from upath import UPath

from makolet.errors import DamagedError, MakoletError
from makolet.files import replacing
from makolet.hashing import file_digest
from makolet.records import Stored

log = logging.getLogger(__name__)

Location = Path | UPath
StoredT = TypeVar("StoredT", bound=Stored)
ItemT = TypeVar("ItemT")
FoundT = TypeVar("FoundT")
_READS_AT_ONCE = 16


def locate(root: str | Path) -> Location:
    if "://" not in str(root):
        return Path(os.path.expanduser(root)).absolute()
    try:
        # Other workers write here too, so a remembered listing would be wrong.
        remote = UPath(root, use_listings_cache=False)
        remote.fs.invalidate_cache()
    except (ImportError, ValueError) as error:
        protocol = str(root).partition("://")[0]
        raise MakoletError(f"Cannot open a {protocol}:// store: {error}") from None
    return Path(remote.path) if remote.protocol == "file" else remote


def read_each(
    place: Location, read: Callable[[ItemT], FoundT], items: Iterable[ItemT]
) -> list[FoundT]:
    """Side by side in a bucket, where each read waits for a round trip."""
    if isinstance(place, Path):
        return list(map(read, items))
    with ThreadPoolExecutor(_READS_AT_ONCE) as pool:
        return list(pool.map(read, items))


def put(target: Location, content: bytes | Location) -> None:
    put_together({target: content})


def put_together(contents: Mapping[Location, bytes | Location]) -> None:
    """A bucket shows only whole objects. On a disk, all are written before any is renamed."""
    with ExitStack() as renames:
        for target, content in contents.items():
            if not isinstance(target, Path):
                # A streamed upload that failed half way would be closed as if it were whole.
                target.write_bytes(content if isinstance(content, bytes) else content.read_bytes())
            elif isinstance(content, bytes):
                renames.enter_context(replacing(target)).write_bytes(content)
            else:
                scratch = renames.enter_context(replacing(target))
                with content.open("rb") as source, scratch.open("wb") as copy:
                    shutil.copyfileobj(source, copy)


def save(target: Location, record: Stored) -> None:
    put(target, record.model_dump_json().encode())


def load(source: Location, kind: type[StoredT]) -> StoredT | None:
    """None if there is no such object; DamagedError if it does not parse."""
    try:
        return parse(source.read_bytes(), source, kind)
    except FileNotFoundError:
        return None


def parse(data: bytes, source: Location, kind: type[StoredT]) -> StoredT:
    try:
        record = kind.model_validate_json(data)
        version = record.format
    except ValidationError:
        record, version = None, _format_of(data)
    if version > kind.model_fields["format"].default:
        raise MakoletError(f"{source} was written by a newer Makolet. Upgrade to open it.")
    if record is None:
        raise DamagedError(f"{source} is damaged. Restore it from a backup, or delete it.")
    return record


def load_or_forget(source: Location, kind: type[StoredT]) -> StoredT | None:
    """For records that are simply made again if they are damaged."""
    try:
        return load(source, kind)
    except DamagedError:
        log.warning("%s is damaged; the next render makes it again", source)
        return None


def _format_of(data: bytes) -> int:
    try:
        return int(json.loads(data)["format"])
    except (ValueError, KeyError, TypeError):
        return 0


def names_in(folder: Location) -> list[str]:
    try:
        names = (
            os.listdir(folder) if isinstance(folder, Path) else [c.name for c in folder.iterdir()]
        )
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(name for name in names if not name.startswith("."))


def stamp(location: Location) -> str | None:
    """Changes when the object is written again."""
    try:
        if not isinstance(location, Path):
            return str(location.fs.ukey(location.path))
        stat = location.stat()
    except FileNotFoundError:
        return None
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ino}"


def holds(location: Location, sha256: str) -> bool:
    try:
        return file_digest(location) == sha256
    except FileNotFoundError:
        return False


@contextmanager
def locked(path: Location, waiting: str | None = None) -> Iterator[None]:
    """Saves double work on a disk. Buckets have no locks, so nothing may depend on it."""
    if not isinstance(path, Path):
        yield
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if waiting:
            log.info(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
