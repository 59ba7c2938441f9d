"""What the tagger and the listening check are told about Hebrew. They know nothing else of it."""

import re
from collections.abc import Iterator

from makolet.hebrew import ipa, latin
from makolet.hebrew.letters import WORD
from makolet.hebrew.sounds import zipf_of_sound
from makolet.hebrew.spelling import spellings

LANGUAGE = "he"
_ALIKE = str.maketrans("ךםןףץקחטע", "כמנפצככתא")
_RUN = re.compile(rf"{WORD.pattern}(?:(?:[^\S\n]+|[-־]){WORD.pattern})*")
# Few enough words to say in one breath, since a span is never cut.
_UP_TO_TWELVE_WORDS = re.compile(rf"{WORD.pattern}(?:[^א-ת]+{WORD.pattern}){{0,11}}")


def reading(word: str) -> tuple[float, float, float]:
    """The Zipf of the likeliest word with these letters, its misfit, and the Zipf of this sound."""
    typed = latin.normalize(word)
    found = spellings(typed)
    if not found:
        return 0.0, 0.0, 0.0
    heard = max(zipf_of_sound(phones) - cost / 2 for cost, phones in latin.readings(typed))
    return found[0].zipf, found[0].cost, max(0.0, heard)


def in_own_letters(text: str) -> Iterator[tuple[int, int]]:
    for run in _RUN.finditer(text):
        yield from (part.span() for part in _UP_TO_TWELVE_WORDS.finditer(text, *run.span()))


def by_sound(text: str) -> str:
    """Only its Hebrew letters, with those that sound alike made one."""
    return re.sub("[^א-ת]", "", text).translate(_ALIKE)


def in_latin(sound: str) -> str:
    """IPA as an English speaker might type it."""
    return " ".join(latin.romanised(ipa.phones_of(word)) for word in sound.split())
