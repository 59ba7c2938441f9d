import signal
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from makolet.cli import options

app = typer.Typer(no_args_is_help=True, help="Run the show on Airflow.")

Port = Annotated[int, typer.Option(help="Of the web page and the API.")]


@app.command()
def up(show: options.ShowOption = None, port: Port = 8080) -> None:
    """Start Airflow on loopback, with pools and a login. It renders what is in the watched folder."""
    from makolet.api import machine

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with machine.airflow_up(show, port) as airflow:
        print(f"http://127.0.0.1:{port}", flush=True)
        print(f"{airflow.login} Ctrl-C stops Airflow.", file=sys.stderr)
        while True:
            airflow.require_alive()
            time.sleep(1)


@app.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
def run(
    service: Annotated[
        list[str], typer.Argument(metavar="SERVICE...", help="Such as: celery worker -q gpu")
    ],
    show: Annotated[Path | None, typer.Option(envvar="MAKOLET_SHOW", help="The show file.")] = None,
    port: Port = 8080,
) -> None:
    """Run one service of a cluster. The api-server first makes the database, pools and login."""
    from makolet.api import machine

    machine.airflow_run(service, show, port)
