"""Plain text and Markdown, with labels, Person tags or neither."""

import re
from collections.abc import Collection
from pathlib import Path

from makolet.errors import InputError
from makolet.records import Finding
from makolet.script.blocks import Block, ends_sentence, unspoken
from makolet.script.labels import Label, find_labels

_PERSON = re.compile(r"<(Person ?\d+)>(.*?)(?:</Person ?\d+>|(?=<Person ?\d+>)|\Z)", re.I | re.S)
_PERSON_END = re.compile(r"</Person ?\d+>", re.I)
_QUOTED = re.compile(r'(\s*)"([^"]*)"(\s*)')
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|^ ?(```|~~~)[^\n`]*\n.*?(?:^ ?\1|\Z)", re.S | re.M)
_HEADING = re.compile(r"(#{1,6})(?: |$|(?=[A-Z][a-z]+ ))(.*)")
_RULE = re.compile(r"[-*_=— ]{3,}")
_BULLET = re.compile(r"[-*+•◦▪·–] (?:\[[ xX]\] )?")
_NUMBERED = re.compile(r"\d{1,3}[.)] ")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[|: -]+")
_LINK_DEFINITION = re.compile(r"\[[^\]^]+\]: (?:https?://|www\.)\S+(?: \".*\")?")
# Editors wrap at 70 to 80 columns; a shorter line was ended on purpose.
_WRAPPED_CHARS = 55


def read_prose(
    text: str, file: Path, cast: Collection[str], findings: list[Finding]
) -> list[Block]:
    text = _PERSON_END.sub("", _PERSON.sub(_as_voice_marker, _hide(text, file, findings)))
    lines = {
        number: re.sub(r"^(?:> ?)+", "", line.strip())
        for number, line in enumerate(text.split("\n"), 1)
    }
    labels = find_labels(lines, cast, findings)
    blocks: list[Block] = []
    wrapped: dict[int, list[str]] = {}
    previous, in_table = "", False
    for number, line in lines.items():
        following = lines.get(number + 1, "")
        in_table = "|" in line and (in_table or bool(_TABLE_RULE.fullmatch(following)))
        count = len(blocks)
        if not line or _RULE.fullmatch(line) or _TABLE_RULE.fullmatch(line):
            pass
        elif _LINK_DEFINITION.fullmatch(line):
            findings.append(unspoken(number, "link address", line))
        elif number in labels:
            blocks.append(_labelled(number, labels[number], findings))
        elif heading := _heading(number, line, previous, following):
            blocks.append(heading)
        elif in_table or (line[0] == "|" == line[-1]):
            blocks.append(Block(number, _row_as_sentence(line)))
        elif bullet := _BULLET.match(line):
            blocks.append(Block(number, line[bullet.end() :]))
        elif _continues(previous, line):
            wrapped.setdefault(count - 1, []).append(line)
            previous = line
            continue
        else:
            blocks.append(Block(number, line))
        is_speech = len(blocks) > count and blocks[-1].kind == "speech" and not in_table
        previous = line if is_speech else ""
    for index, more in wrapped.items():
        blocks[index].text = "\n".join([blocks[index].text, *more])
    return blocks


def _hide(text: str, file: Path, findings: list[Finding]) -> str:
    line, counted = 1, 0

    def blank(match: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        what, end = ("code block", match[1]) if match[1] else ("comment", "-->")
        if not match[0].endswith(end):
            raise InputError(file, line, f"this {what} is never closed. End it with {end}")
        findings.append(unspoken(line, what, match[0]))
        return "\n" * match[0].count("\n")

    return _HIDDEN.sub(blank, text)


def _as_voice_marker(match: re.Match[str]) -> str:
    quoted = _QUOTED.fullmatch(match[2])
    return f"<<VOICE:{match[1]}>>{''.join(quoted.groups()) if quoted else match[2]}"


def _labelled(number: int, label: Label, findings: list[Finding]) -> Block:
    if label.aside:
        findings.append(unspoken(number, "direction", label.aside))
    return Block(number, label.rest, label.name)


def _heading(number: int, line: str, previous: str, following: str) -> Block | None:
    if match := _HEADING.fullmatch(line):
        return Block(number, match[2].rstrip("# "), kind="title" if match[1] == "#" else "heading")
    if not previous and not ends_sentence(line) and re.fullmatch(r"={3,}|-{3,}", following):
        return Block(number, line, kind="title" if following[0] == "=" else "heading")
    return None


def _row_as_sentence(row: str) -> str:
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", row) if cell.strip()]
    return " ".join(
        cell if ends_sentence(cell) else cell + ("," if index < len(cells) else ".")
        for index, cell in enumerate(cells, 1)
    )


def _continues(previous: str, line: str) -> bool:
    """Whether `line` goes on with a sentence that the editor wrapped."""
    if not previous or _NUMBERED.match(line):
        return False
    if line[0].islower():
        return True
    is_open = not ends_sentence(previous)
    return is_open and (previous.endswith(",") or len(previous) >= _WRAPPED_CHARS)
