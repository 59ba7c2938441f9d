"""A backfill's dry run on archives made from one script, and parsing the DAGs for them.

python benchmarks/archive.py SCRIPT [--sizes 200 2000]        (needs the airflow extra)
"""

import argparse
import datetime as dt
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from makolet.orchestration import deployment
from makolet.orchestration.watching import active_window
from makolet.show import load_show
from measuring import makolet, timed

WORDS = 4300
PARSE = """
import sys, time
from airflow.dag_processing.dagbag import DagBag
began = time.perf_counter()
count = len(DagBag().dags)
assert "onnxruntime" not in sys.modules
print(f"\\n{count} DAGs in {time.perf_counter() - began:.1f} s")
"""


def fill(folder: Path, lines: list[str], count: int) -> None:
    folder.mkdir()
    for number in range(count):
        chosen, words = [], 0
        for line in random.Random(number).sample(lines, len(lines)):
            if words < WORDS:
                chosen.append(line)
                words += len(line.split())
        (folder / f"episode-{number}.txt").write_text("\n".join(chosen), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000])
    arguments = parser.parse_args()
    lines = arguments.script.read_text("utf-8").splitlines()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as name:
            show, inbox = Path(name, "show.toml"), Path(name, "inbox")
            show.touch()
            fill(inbox, lines, size)
            for run in ("first", "second"):
                done = makolet("backfill", inbox, "--dry-run", "--json")
                print(
                    f"{size} episodes, {run} dry run: {done.seconds:.1f} s, {done.peak_mb:.0f} MB",
                    flush=True,
                )
            window = active_window(load_show(show), dt.datetime.now(dt.UTC))
            os.environ.update(AIRFLOW_HOME=name, AIRFLOW_VAR_MAKOLET_WINDOW=json.dumps(window))
            os.environ.update(
                deployment.settings(show, 8080), PYTHONPATH=str(Path(__file__).parents[1] / "dags")
            )
            print(timed(sys.executable, "-c", PARSE).output.splitlines()[-1])


if __name__ == "__main__":
    main()
