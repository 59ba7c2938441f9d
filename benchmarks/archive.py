"""On archives made from one script: a backfill's dry run, the lists of episodes, and DAG parsing.

python benchmarks/archive.py SCRIPT STORE [--sizes 200 2000]      (needs the airflow extra)
"""

import argparse
import datetime as dt
import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from makolet.orchestration import deployment
from makolet.orchestration.watching import active_window
from makolet.show import load_show
from measuring import fetched, makolet, review_page, timed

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


def time_the_lists(folder: Path, count: int, store: Path) -> None:
    """Every episode is a set of links to the one that was rendered."""
    (source,) = (store / "_store/episodes").iterdir()
    unneeded = shutil.ignore_patterns("versions", "summary.json")
    for name in (f"episode-{number}" for number in range(count)):
        place = folder / "listed/_store/episodes" / name
        shutil.copytree(source, place, copy_function=os.link, ignore=unneeded)
        shutil.copytree(store / source.name, folder / "listed" / name, copy_function=os.link)
    for run in ("with no summaries", "as delivered"):
        done = makolet("status", "-o", folder / "listed")
        print(f"{count} episodes, status {run}: {done.seconds:.1f} s, {done.peak_mb:.0f} MB")
    with review_page(folder / "listed") as url:
        print(f"{count} episodes, the page's list: {fetched(url):.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("store", type=Path, help="that holds one render of the script")
    parser.add_argument("--only-lists", action="store_true", help="leave out the dry runs")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000])
    arguments = parser.parse_args()
    lines = arguments.script.read_text("utf-8").splitlines()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as name:
            show, inbox = Path(name, "show.toml"), Path(name, "inbox")
            show.touch()
            fill(inbox, lines, size)
            for run in () if arguments.only_lists else ("first", "second"):
                done = makolet("backfill", inbox, "--dry-run", "--json")
                print(
                    f"{size} episodes, {run} dry run: {done.seconds:.1f} s, {done.peak_mb:.0f} MB",
                    flush=True,
                )
            time_the_lists(Path(name), size, arguments.store)
            window = active_window(load_show(show), dt.datetime.now(dt.UTC))
            os.environ.update(AIRFLOW_HOME=name, AIRFLOW_VAR_MAKOLET_WINDOW=json.dumps(window))
            os.environ.update(
                deployment.settings(show, 8080), PYTHONPATH=str(Path(__file__).parents[1] / "dags")
            )
            print(timed(sys.executable, "-c", PARSE).output.splitlines()[-1])


if __name__ == "__main__":
    main()
