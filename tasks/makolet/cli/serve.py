import os
import sys
import threading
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
    from makolet.engines.chatterbox import environment
    from makolet.engines.chatterbox.job import TOKEN_VARIABLE
    from makolet.network import required_token
    from makolet.show import ChatterboxSettings, load_show

    required_token(host, TOKEN_VARIABLE)
    if not environment.is_here():
        command = environment.own_command()
        os.execv(command[0], [*command, *sys.argv[1:]])
    from makolet.engines.chatterbox import server

    if settings:
        # Started by a render, which holds the other end of standard input for as long as it lives.
        threading.Thread(target=_exit_with_parent, daemon=True).start()
    chosen = (
        ChatterboxSettings.model_validate_json(settings) if settings else load_show(show).chatterbox
    )
    server.serve(chosen, host, port)


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)
