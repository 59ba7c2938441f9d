"""The files that an episode was planned from, and whether they have changed since."""

from pathlib import Path
from typing import Self

from makolet.files import shipped
from makolet.hashing import digest
from makolet.records import Record
from makolet.show import Show, find_show
from makolet.store import objects
from makolet.store.documents import Plan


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
