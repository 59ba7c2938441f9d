"""Heteronyms, names and numbers, against misaki, the front end that Kokoro was trained with.

python benchmarks/front_end.py PYTHON    (of an environment with misaki[en] and en_core_web_sm)
"""

import argparse
import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from measuring import makolet, timed

MISAKI = """
import json, sys
from misaki import en, espeak
say = en.G2P(fallback=espeak.EspeakFallback(british=False))
print(json.dumps([say(line)[0] for line in sys.stdin.read().splitlines()]))
"""


def cases() -> dict[str, list[list[str]]]:
    found = defaultdict(list)
    for line in Path(__file__).with_name("front_end_cases.txt").read_text("utf-8").splitlines()[1:]:
        if line.startswith("["):
            kind = line.strip("[]")
        else:
            found[kind].append([part.strip() for part in line.split("|")])
    return found


def ours(lines: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "cases.json")
        script.write_text(json.dumps([{"speaker": "A", "text": line} for line in lines]))
        plan = json.loads(makolet("plan", script, "--posture", "off", "--json").output)
    return [" ".join(r["input"] for r in segment["requests"]) for segment in plan["segments"]]


def is_right(kind: str, sentence: str, answers: list[str], said: dict[str, str]) -> bool:
    if kind != "numbers":
        return any(answer in said[sentence] for answer in answers)
    bare = {line: re.sub(r"[ˈˌ ,.]", "", said[line]) for line in (sentence, *answers)}
    return any(bare[sentence] == bare[answer] for answer in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    python, kinds = parser.parse_args().python, cases()
    lines = [row[0] for rows in kinds.values() for row in rows]
    lines += [answer for row in kinds["numbers"] for answer in row[1:]]
    theirs = json.loads(timed(python, "-c", MISAKI, stdin="\n".join(lines)).output)
    for name, sounds in {"makolet": ours(lines), "misaki": theirs}.items():
        said = dict(zip(lines, sounds, strict=True))
        for kind, rows in kinds.items():
            wrong = [first for first, *rest in rows if not is_right(kind, first, rest, said)]
            print(f"{name:8} {kind:21} {len(rows) - len(wrong)} of {len(rows)}")
            for sentence in wrong:
                print(f"    {sentence}  {said[sentence]}", file=sys.stderr)


if __name__ == "__main__":
    main()
