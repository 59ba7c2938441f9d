"""Timing the real command."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    """Of the largest single process."""
    output: str


def timed(*command: object, stdin: str | None = None) -> Run:
    began = time.perf_counter()
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as log:
        source.write((stdin or "").encode())
        source.seek(0)
        arguments = list(map(str, command))
        process = subprocess.Popen(arguments, stdin=source, stdout=subprocess.PIPE, stderr=log)
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{log.read().decode()}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Run(time.perf_counter() - began, kilobytes / 1024, output)


def makolet(*arguments: object, stdin: str | None = None) -> Run:
    return timed(sys.executable, "-m", "makolet", *arguments, stdin=stdin)
