"""This module says noises and drawn-out words, which would otherwise be spelt letter by letter."""

import re
from collections.abc import Callable
from itertools import product

from makolet.languages.english.frequency import english_zipf

_NOISES = {
    "s+h{2,}|s{2,}h+|sh": "ʃː",
    "ps+t+": "pst",
    "p+f+t+|pf{2,}": "pft",
    "br{2,}": "bˈɜɹ",
    "gr{2,}": "ɡˈɜɹ",
    "u+g+h+": "ˈʌɡ",
    "a+r+g+h+": "ˈɑɹɡ",
    # The dictionary has these with no vowel, of which Kokoro makes two or three syllables.
    "h+m+": "hˈʌm",
    "m{2,}": "ˈʌm",
    "m+h+m+": "əmhˈʌm",
    "hm+ph|hmpf": "hˈʌmf",
    "tsk+": "tˈɪsk",
    "z{3,}": "zː",
    "e+w{2,}|ew": "ˈiu",
    "a+w{2,}": "ˈɔ",
    "a{2,}h+|a+h{2,}": "ˈɑ",
    "o{2,}h+": "ˈu",
    "oh{2,}": "ˈO",
    "u+h{2,}": "ˈʌ",
    "u+m{2,}": "ˈʌm",
    "er+m+": "ˈɜɹm",
}
_NOISE = re.compile("|".join(f"({pattern})" for pattern in _NOISES))
_RUN = re.compile(r"([a-z])\1{2,}")
_MAX_RUNS = 4


def noise(word: str) -> str | None:
    # Short capitals such as SSH and HM are initials.
    match = None if word.isupper() and len(word) < 4 else _NOISE.fullmatch(word.lower())
    return list(_NOISES.values())[match.lastindex - 1] if match and match.lastindex else None


def drawn_out(word: str, known: Callable[[str], str | None]) -> str | None:
    """Read "sooo" and "goood" as the commonest word that they can be shortened to."""
    parts = _RUN.split(word.lower())
    if not 1 < len(parts) <= 2 * _MAX_RUNS + 1 or len({*word.lower()}) < 2:
        return None
    choices = [(part, part * 2) if index % 2 else (part,) for index, part in enumerate(parts)]
    spellings = ["".join(choice) for choice in product(*choices)]
    # "Tooo" is "too", though "to" is commoner.
    commonest = max(spellings, key=lambda spelling: english_zipf(spelling) * (spelling != "to"))
    return known(commonest) if english_zipf(commonest) > 3 else None
