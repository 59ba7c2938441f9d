"""Telling "Dana:" from "Second, the bill:"."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from makolet.records import Finding
from makolet.script.blocks import ends_sentence, note

_LABEL = re.compile(
    r"""(?P<stamp>[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?[\])]?\ )?
    (?P<open>[*_]{0,3})(?P<name>[^\W\d_](?:[^\W_]|[ .'-]|_(?=[^\W_])){0,48}?)(?P<close>[*_]{0,3})
    \ ?(?P<aside>\([^()]{1,60}\)|\[[^\[\]]{1,60}\])?(?P<late>[*_]{0,3})
    \ ?:(?!//|\\|(?<=\d:)\d)""",
    re.X,
)
_PARTICLES = frozenset("al bat ben bin da de del der di el la le van von".split())
# Words that open a sentence with a colon far more often than they name a speaker.
_NOT_NAMES = frozenset(
    """actually advice again also alright analogy and another answer anyway aside attention
    background basically bonus bottom but caution caveat chapter conclusion cons consider context
    correction cost crucially date day deadline definition disclaimer duration edit episode example
    exception fact fifth finally first firstly fourth fun fyi goal hint honestly however imagine
    important item key last lastly lesson listen location look meaning meanwhile method month moral
    myth nb next no note notes now number ok okay one option or otherwise overview part phase plan
    plus point price pro problem pros ps question quote reality reason recap remember reminder
    result right round rule scene season second secondly section segment seriously short so solution
    source sources spoiler stage step subject summary takeaway then third thirdly three time tip
    title tldr today tomorrow topic total translation two update verdict version warning website
    week well why yes sunday monday tuesday wednesday thursday friday saturday""".split()
)


@dataclass(frozen=True)
class Label:
    name: str
    rest: str
    aside: str
    """A timestamp or a direction such as "(laughing)" that came with the name."""
    is_bold: bool


def find_labels(
    lines: dict[int, str], cast: Collection[str], findings: list[Finding]
) -> dict[int, Label]:
    """The lines that start with a speaker's name, judged against the whole script."""
    known = {name.casefold() for name in cast}
    candidates = {
        number: label
        for number, text in lines.items()
        if (label := _read_label(text)) and not text.startswith(("- ", "* ", "+ "))
    }
    likely = {
        number: label
        for number, label in candidates.items()
        if _is_name(label.name) and not _wraps(label, lines.get(number - 1, ""))
    }
    counts = Counter(label.name.casefold() for label in likely.values())
    known |= {name for name, count in counts.items() if count > 1}
    known |= {label.name.casefold() for label in likely.values() if label.is_bold}
    labels = {n: label for n, label in candidates.items() if label.name.casefold() in known}
    spoken = [number for number, text in lines.items() if text and text[0] not in "#[(<-=*|"]
    is_dialogue = bool(labels) or len(likely) * 3 >= len(spoken) or spoken[0] in likely
    types_lower_case = any(label.rest[:1].islower() for label in labels.values()) or not labels
    for number, label in likely.items():
        if number in labels:
            continue
        reads_as_prose = label.rest[:1].islower() and not types_lower_case
        # A slip of the pen must reach the cast check instead of being read aloud.
        is_misspelt = get_close_matches(label.name.casefold(), known, 1, cutoff=0.75)
        if is_dialogue and (not reads_as_prose or is_misspelt):
            labels[number] = label
        else:
            message = f'"{label.name}:" is spoken as text; if it is a speaker, add them to the cast'
            findings.append(note("label", number, message))
    return labels


def _read_label(text: str) -> Label | None:
    match = _LABEL.match(text)
    if not match:
        return None
    rest = text[match.end() :]
    if match["open"] and not (match["close"] or match["late"]):
        # The colon is inside the bold, or the whole line is.
        closed = rest.startswith(match["open"])
        rest = rest.removeprefix(match["open"]) if closed else match["open"] + rest.lstrip()
    aside = f"{match['stamp'] or ''}{match['aside'] or ''}".strip()
    return Label(match["name"].strip(), rest.strip(), aside, len(match["open"]) > 1)


def _is_name(name: str) -> bool:
    words = name.split()
    first = words[0].casefold()
    if (
        len(words) > 4
        or first in _NOT_NAMES
        or (first == "the" and words[-1].lower() in _NOT_NAMES)
    ):
        return False
    if any(word.endswith(".") and len(word) > 5 for word in words):
        return False
    if name.islower():
        return len(words) == 1 or (len(words) == 2 and words[1].isdigit())
    return not words[-1][0].islower() and all(
        not word[0].islower() or word.split("-")[0] in _PARTICLES for word in words
    )


def _wraps(label: Label, previous: str) -> bool:
    """Whether the line only continues a sentence: "here is the / thing: it costs"."""
    is_open = bool(previous) and not ends_sentence(previous) and not _LABEL.match(previous)
    return label.name.islower() and is_open and previous[0] != "#"
