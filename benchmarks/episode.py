"""Time and memory of a whole render, a repeat, a redo, and the same script ten times over.

python benchmarks/episode.py SCRIPT [-o DIR]
"""

import argparse
import json
import tempfile
from pathlib import Path

from measuring import Run, makolet


def report(name: str, run: Run) -> None:
    result = json.loads(run.output)
    print(
        f"{name:18} {run.seconds:7.1f} s {run.peak_mb:6.0f} MB  {result['seconds']:8.0f} s audio,"
        f" {result['synthesized']} of {result['segments']} segments synthesised",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="keep the episodes in this new folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = ("-o", arguments.output or folder, "--json")
        makolet("say", "Ready.", "-o", Path(folder, "warm.wav"))
        report("render", makolet("render", arguments.script, *store))
        report("unchanged", makolet("render", arguments.script, *store))
        plan = json.loads(makolet("plan", arguments.script, *store).output)
        middle = sorted(plan["segments"], key=lambda s: len(s["text"]))[len(plan["segments"]) // 2]
        report("redo one", makolet("redo", plan["episode"], middle["id"], *store))
        # The audio is cached by now, so these two time all but the synthesis.
        for times in (1, 10):
            longer = Path(folder, f"times-{times}.txt")
            longer.write_text(f"{arguments.script.read_text('utf-8')}\n" * times, "utf-8")
            report(f"cached audio x{times}", makolet("render", longer, *store))


if __name__ == "__main__":
    main()
