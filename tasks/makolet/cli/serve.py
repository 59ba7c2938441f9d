from typing import Annotated

import typer

from makolet.cli import options


def serve(
    host: Annotated[
        str, typer.Option(help="Any but loopback needs MAKOLET_CHATTERBOX_TOKEN.")
    ] = "127.0.0.1",
    port: int = 8765,
    show: options.ShowOption = None,
    settings: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Keep Chatterbox loaded, and batch the requests of all who call it."""
    from makolet.api import machine

    machine.serve_chatterbox(show, host, port, settings)
