"""The files that an episode was planned from, and whether they have changed since."""

from pathlib import Path
from typing import Self

from makolet.files import shipped
from makolet.hashing import digest
from makolet.records import Record
from makolet.show import SHOW_FILE, Show, find_show, load_show
from makolet.store import objects
from makolet.store.documents import Plan
from makolet.store.store import Episode


class Sources(Record):
    script: str
    had_show: bool
    files: dict[str, str]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        return cls(script=plan.script, had_show=bool(plan.show.file), files=plan.sources)

    def changed(self) -> list[str]:
        is_local = "://" not in self.script
        new_show = find_show(Path(self.script)) if is_local and not self.had_show else None
        return [str(new_show)] * bool(new_show) + [
            file
            for file, sha256 in self.files.items()
            if not objects.holds(source := objects.locate(file), sha256) and source.exists()
        ]


def context_of(show: Show) -> str:
    """All but the script that decides a plan: settings, lexicons, voices, models and our code."""
    models = [Path(name) for name in (show.tagger.model, show.chatterbox.weights) if name]
    ours = Path(__file__).parents[1], shipped("lexicons"), shipped("voices")
    files = [f for folder in (*ours, show.voices, *models) for f in sorted(folder.rglob("*"))]
    stamps = [
        (file.name, objects.stamp(file))
        for file in (*show.lexicons, *files)
        if file.suffix != ".pyc" and file.is_file()
    ]
    return digest(show, stamps)


def show_file_of(plan: Plan) -> Path:
    """Its show file, or where one would have to be for the next render to find it."""
    script = None if "://" in plan.script else Path(plan.script)
    if found := plan.show.file or find_show(script):
        return found
    store = objects.locate(plan.show.storage)
    is_default = isinstance(store, Path) and store.name == "episodes"
    return Path(str(store.parent) if is_default else Path.cwd(), SHOW_FILE)


def show_today(episode: Episode) -> Show:
    """The settings to plan an episode anew with: as it was rendered, but for edits to the files."""
    plan, storage = episode.plan(), str(episode.store.root)
    file = show_file_of(plan)
    if plan.show.file or file.exists():
        return load_show(file, script=None, **plan.show.overrides | {"storage": storage})
    return plan.show.model_copy(update={"storage": storage})
