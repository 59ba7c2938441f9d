"""Results go to standard output; progress, findings and logs go to standard error."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from makolet import Result
    from makolet.pipeline.synthesize import OnProgress
    from makolet.records import Finding

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Replace control characters, since a script's text must not drive the terminal."""
    return _CONTROLS.sub("?", text)


class StderrHandler(logging.Handler):
    """This handler looks sys.stderr up each time, because a progress bar swaps it."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator["OnProgress"]:
    """Show progress as a bar on a terminal, and as a line for each tenth in a log."""
    if not sys.stderr.isatty():
        yield _progress_lines(label)
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(label)
    with ExitStack() as drawing:

        def update(done: int, total: int) -> None:
            # Drawn from the first result on, so that it does not fight a model's download bar.
            if done and not bar.live.is_started:
                drawing.enter_context(bar)
            bar.update(task, completed=done, total=total)
            if done == total:
                drawing.close()

        yield update


def _progress_lines(label: str) -> "OnProgress":
    tenths = 0

    def update(done: int, total: int) -> None:
        nonlocal tenths
        if done * 10 // total > tenths:
            tenths = done * 10 // total
            print(f"{label}: {done / total:.0%}", file=sys.stderr)

    return update


def describe(finding: "Finding") -> str:
    place = f"line {finding.line}: " if finding.line else ""
    return printable(f"{finding.severity.capitalize()}: {place}{finding.message}")


def print_findings(findings: Iterable["Finding"]) -> None:
    for finding in findings:
        print(describe(finding), file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print plain columns that are never cut short, so that ids can be copied and piped."""
    table = [header, *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(len(row[column]) for row in table) for column in range(len(header))]
    for row in table:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def run_and_report(job: Callable[["OnProgress"], "Result"], as_json: bool) -> None:
    """Run a render with a progress bar, then print its findings and its result."""
    from makolet import NotDeliveredError
    from makolet.records import clock

    try:
        with progress_bar("Synthesising") as progress:
            result = job(progress)
    except NotDeliveredError as error:
        print_findings(error.result.findings)
        if as_json:
            print(error.result.model_dump_json(indent=2))
        raise
    print_findings(result.findings)
    if result.held:
        said = "rejected" if result.held == "rejected" else "approved, and waits until it is due"
        print(f"{result.episode} is {said}.", file=sys.stderr)
        print(result.model_dump_json(indent=2) + "\n" if as_json else "", end="")
        return
    counts = f"{result.synthesized} synthesised, {result.cached} cached"
    summary = f"{result.episode}: {clock(result.seconds)}, {result.segments} segments ({counts})"
    print(summary, file=sys.stderr)
    print(result.model_dump_json(indent=2) if as_json else result.audio)
