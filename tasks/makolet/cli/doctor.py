from typing import Annotated

import typer

from makolet.cli import options
from makolet.cli.output import print_table


def doctor(
    engine: options.EngineOption = None,
    show: options.ShowOption = None,
    call: Annotated[
        bool,
        typer.Option(
            "--call", help="Make one small real call, and check that a guest word is heard."
        ),
    ] = False,
) -> None:
    """Say what is installed and configured. Fails if the show's engines are not ready."""
    from makolet.api import load_show, machine
    from makolet.errors import MakoletError

    settings = load_show(show, engine=engine)
    rows = machine.doctor(settings)
    print_table(["PART", "STATE", "DETAIL"], ([row.part, row.state, row.detail] for row in rows))
    if unready := [row for row in rows if row.is_needed and row.state != "ready"]:
        raise MakoletError(f"{unready[0].part} is not ready. {unready[0].detail}")
    if call:
        print(machine.try_engine(settings))
