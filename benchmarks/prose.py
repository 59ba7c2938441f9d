"""Print the paragraphs of HTML and text files, one a line, as plain English to tag.

python benchmarks/prose.py FILE...
"""

import html
import re
import sys
from pathlib import Path

_SHORTEST_WORDS = 8

for file in map(Path, sys.argv[1:]):
    text = file.read_text("utf-8", errors="replace")
    if file.suffix == ".html":
        found = re.findall(r"<p[ >](.*?)</p>", text, re.S)
        paragraphs = [html.unescape(re.sub(r"<[^>]*>|^[^<>]*\">", "", each)) for each in found]
    else:
        paragraphs = re.split(r"\n%?\n" if "\n\n" in text or "\n%\n" in text else "\n", text)
    for words in map(str.split, paragraphs):
        line = " ".join(words)
        # These brackets would read as marks.
        if len(words) >= _SHORTEST_WORDS and not re.search(r"\[\[|<<|\{\{|\(\(|[\0-\x1f]", line):
            print(line)
