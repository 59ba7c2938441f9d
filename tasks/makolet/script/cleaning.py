"""Undoing what Windows and word processors do to typed text."""

import re
import unicodedata

_INVISIBLE = (
    "\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff\x1a"
)
_PLAIN = str.maketrans(
    dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys("‘’‚‛ʼ´", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2212", "-")
    | {"…": "...", "：": ":", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_SPACES = re.compile(r"[^\S\n ]")
_RANGE_DASH = re.compile(r"(?<=\d)( ?)[–—]( ?)(?=[$₪€£]?\d)")
_SENTENCE_DASH = re.compile(r"(?<=[^\d\s]) - |(?<=\d) - (?![$₪€£]?\d)| (?:-{2,3}|–)(?: |$)", re.M)
_TIGHT_DASH = re.compile(r"(?<=[\w.,!?\"'])-{2,3}(?!-)")


def clean(text: str) -> str:
    """Plain quotes and spaces, no invisible marks, and the same number of lines."""
    return unicodedata.normalize("NFC", _SPACES.sub(" ", text.translate(_PLAIN)))


def settle_dashes(text: str) -> str:
    """One dash for the several that autocorrect turns into one another."""
    text = _SENTENCE_DASH.sub(" — ", _RANGE_DASH.sub(r"\1-\2", text))
    return _TIGHT_DASH.sub("—", text)
