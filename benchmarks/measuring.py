"""Timing the real command."""

import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    """Of the largest single process."""
    output: str


# A child's peak starts from its parent's size, so a small process starts it and reports.
_STARTER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(usage.ru_maxrss, end="", file=sys.stderr)
sys.exit(bool(status))
"""


def timed(*command: object, stdin: str | None = None) -> Run:
    began = time.perf_counter()
    arguments = [sys.executable, "-Sc", _STARTER, *map(str, command)]
    done = subprocess.run(arguments, input=(stdin or "").encode(), capture_output=True)
    seconds, log = time.perf_counter() - began, done.stderr.decode()
    if done.returncode:
        sys.exit(f"{' '.join(arguments[3:])} failed:\n{log}")
    kilobytes = int(log.split()[-1]) / (1024 if sys.platform == "darwin" else 1)
    return Run(seconds, kilobytes / 1024, done.stdout.decode())


def makolet(*arguments: object, stdin: str | None = None) -> Run:
    return timed(sys.executable, "-m", "makolet", *arguments, stdin=stdin)
