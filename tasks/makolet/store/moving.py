"""A show's folder can be moved or copied, though its plans hold absolute paths."""

import os
from pathlib import Path
from typing import Any

from makolet.records import Clip, Cue
from makolet.store.documents import Plan

_PATH_SETTINGS = {"file", "lexicons", "intro", "outro", "voices", "storage", "output", "watch"}


def show_folder(plan: Plan) -> Path:
    return (plan.show.file or Path(plan.show.storage).absolute()).parent


def as_found_in(root: Path, plan: Plan) -> Plan:
    """If the show came along with its store, the plan now means the files in its new folder."""
    old, stored = show_folder(plan), Path(plan.show.storage)
    if root == stored or not stored.is_relative_to(old):
        return plan
    inner = stored.relative_to(old).parts
    new = Path(*root.parts[: len(root.parts) - len(inner)])

    def moved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(moved, value))
        if isinstance(value, str | Path) and Path(value).is_relative_to(old):
            return type(value)(new / Path(value).relative_to(old))
        return value

    def cues(given: tuple[Cue, ...]) -> tuple[Cue, ...]:
        return tuple(
            cue.model_copy(update={"file": moved(cue.file)}) if isinstance(cue, Clip) else cue
            for cue in given
        )

    witness = Path(moved(plan.show.file or plan.script))
    if moved(stored) != root or not (witness.is_relative_to(new) and witness.exists()):
        return plan
    settings = {name: moved(getattr(plan.show, name)) for name in _PATH_SETTINGS}
    changes = {
        "script": moved(plan.script),
        "sources": {moved(file): sha256 for file, sha256 in plan.sources.items()},
        "show": plan.show.model_copy(update=settings),
        "segments": tuple(s.model_copy(update={"cues": cues(s.cues)}) for s in plan.segments),
        "closing": cues(plan.closing),
    }
    return plan.model_copy(update=changes)


def movable_output(plan: Plan) -> str | None:
    """Relative to the store, if the show's folder holds both."""
    places = plan.show.output, plan.show.storage
    if plan.show.output and all(
        Path(each or "").is_relative_to(show_folder(plan)) for each in places
    ):
        return os.path.relpath(plan.show.output, plan.show.storage)
    return plan.show.output
