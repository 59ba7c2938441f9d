"""This starts the resident server, moving into Chatterbox's environment if need be."""

import os
import sys
import threading
from pathlib import Path

from makolet.engines.chatterbox import environment
from makolet.engines.chatterbox.job import TOKEN_VARIABLE
from makolet.network import required_token
from makolet.show import ChatterboxSettings, load_show


def serve(show: Path | None, host: str, port: int, settings: str | None) -> None:
    required_token(host, TOKEN_VARIABLE)
    if not environment.is_here():
        command = environment.own_command()
        os.execv(command[0], [*command, *sys.argv[1:]])
    environment.avoid_triton()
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
