import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

_STARTER = Path(__file__).parents[1] / "starter"


def init(
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Made if need be.")] = Path(),
) -> None:
    """Start a show: its settings, its own lexicon and a first script. Nothing is overwritten."""
    from makolet.errors import MakoletError
    from makolet.show import SHOW_FILE

    if (folder / SHOW_FILE).exists():
        raise MakoletError(f"{folder / SHOW_FILE} exists already. Edit it, or give another folder.")
    for source in sorted(_STARTER.rglob("*.*")):
        if not (target := folder / source.relative_to(_STARTER)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            print(shutil.copyfile(source, target))
    moving = f"cd {shlex.quote(str(folder))} && " if folder != Path() else ""
    print(f"Next: {moving}makolet render inbox/pilot.md", file=sys.stderr)
