"""The `makolet` command is put together here, and turns expected errors into short messages."""

import atexit
import errno
import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from makolet.cli import (
    accept,
    airflow,
    approve,
    backfill,
    compare,
    convert,
    corpus,
    diacritize,
    doctor,
    feed,
    init,
    lexicon,
    plan,
    prune,
    redo,
    render,
    repair,
    review,
    say,
    serve,
    setup,
    status,
    tag,
    train,
    transcribe,
    voices,
)
from makolet.cli.output import StderrHandler, printable

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    init.init,
    render.render,
    plan.plan,
    say.say,
    voices.voices,
    status.status,
    redo.redo,
    accept.accept,
    approve.approve,
    review.review,
    tag.tag,
    convert.convert,
    diacritize.diacritize,
    repair.repair,
    transcribe.transcribe,
    backfill.backfill,
    feed.feed,
    prune.prune,
    doctor.doctor,
    setup.setup,
    serve.serve,
    compare.compare,
):
    app.command()(command)
app.add_typer(lexicon.app, name="lexicon")
app.add_typer(airflow.app, name="airflow")
app.add_typer(corpus.app, name="corpus")
app.add_typer(train.app, name="train")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"makolet {version('makolet')}")
        raise typer.Exit


@app.callback()
def makolet(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn English podcast scripts into episodes in which Hebrew words are spoken as Hebrew.

    Start with `makolet init` or `makolet render script.md`. Exit status 0 means done and whole.
    """


def main() -> None:
    # Ends as Ctrl-C does, so that scratch files and servers are cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("makolet")
    log.addHandler(StderrHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # The work is spread over the cores already, and NumPy's idle threads would spin beside it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading modules, lexicons and plans makes many objects and little garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Python would otherwise search them all once more on its way out.
    atexit.register(gc.freeze)
    try:
        app()
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        advice = "Free some space" if is_full else "Check the path and its permissions"
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"Error: {place}{error.strerror or error}. {advice}, then run again; takes are kept."
        )
    except Exception as error:
        from makolet.errors import MakoletError

        if not isinstance(error, MakoletError):
            raise
        sys.exit(f"Error: {printable(str(error))}")
