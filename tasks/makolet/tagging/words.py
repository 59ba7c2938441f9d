"""The words of a text, and which of them may be tagged."""

import re
from dataclasses import dataclass

from makolet.addresses import EMAIL, URL

_CHAR = r"(?:[^\W_][\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u00ad]*)"
_UNTAGGABLE = (
    rf"`[^`\n]{{1,500}}`|(?<![\w.+-])(?:{EMAIL}|{URL})|(?<!\w)(?:[@#]|--|~?\.{{0,2}}/)[^\W\d][\w/-]*"
    r"|(?<!\w)[^\W_]{1,80}(?:(?:_+|\\|::|=|\.(?=[a-z]))[^\W_]{1,80})+|(?<!\w)\w{1,80}\(\)"
)
_TOKEN = re.compile(
    rf"(?P<untaggable>{_UNTAGGABLE})"
    rf"|(?P<word>(?:[א-ת][\u0591-\u05c7]*(?:[\"״](?=[א-ת])|['׳])?)+|{_CHAR}+(?:['’‘ʼ`]{_CHAR}+)*)"
    r"|[^\s\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)
_PHRASE_GAP = re.compile(r"[^\S\n]{1,3}|[-\u2010\u2011־]")


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a mark, or a whole address or piece of code."""

    text: str
    start: int
    end: int
    is_word: bool


def tokenize(text: str) -> list[Token]:
    return [
        Token(match[0], match.start(), match.end(), match.lastgroup == "word")
        for match in _TOKEN.finditer(text)
    ]


def are_joined(text: str, left: Token, right: Token) -> bool:
    """Whether two words can belong to one phrase."""
    return bool(_PHRASE_GAP.fullmatch(text, left.end, right.start))
