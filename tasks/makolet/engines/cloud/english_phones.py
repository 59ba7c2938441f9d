"""This module writes a sound as the nearest phones of a cloud service's American English."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from makolet.engines.cloud.ssml import Node, element
from makolet.errors import UnspeakableError
from makolet.languages.english.spoken.endings import ending_after
from makolet.languages.syllables import stress_on_vowels
from makolet.records import Span

_VOWELS = "aɪ aʊ eɪ oʊ ɔɪ ə ɚ æ ɑ ɝ ɛ i ɪ ɔ u ʊ ʌ".split()
_CONSONANTS = "d͡ʒ t͡ʃ b d ð f ɡ h j k l m n ŋ p ɹ s ʃ t θ v w z ʒ".split()
INVENTORY = frozenset(_VOWELS + _CONSONANTS)
_NEAREST = {"a": "ɑ", "e": "ɛ", "o": "oʊ", "aj": "aɪ", "ej": "eɪ", "oj": "ɔɪ", "g": "ɡ", "ʁ": "ɹ"}
_NEAREST |= {"tʃ": "t͡ʃ", "dʒ": "d͡ʒ", "r": "ɹ", "ɾ": "ɹ", "ɨ": "ɪ"}
_PHONE = re.compile("ˈ?(?:[aeo]j(?!ˈ?[aeiou])|aɪ|aʊ|eɪ|oʊ|ɔɪ|tʃ|dʒ|[^ˌ.])")


class Dialect(NamedTuple):
    """A dialect says how one service writes the phones that differ from Polly's."""

    name: str
    symbols: Mapping[str, str]


POLLY = Dialect("Polly", {})
AZURE = Dialect("Azure", {"d͡ʒ": "dʒ", "t͡ʃ": "tʃ", "ɡ": "g"})
GOOGLE = Dialect(
    "Google", {"d͡ʒ": "ʤ", "t͡ʃ": "ʧ", "ɑ": "ɑː", "ɔ": "ɔː", "i": "iː", "u": "uː", "ɝ": "ɚ"}
)


def phoneme_tags(
    words: Sequence[str], sounds: Sequence[str], suffix: str | None, dialect: Dialect
) -> Iterator[Node]:
    """Yield a <phoneme> tag for each word, since the services ask for one a word."""
    for index, (word, sound) in enumerate(zip(words, sounds, strict=True), 1):
        phones = english_phones(sound, suffix if index == len(sounds) else None, word, dialect)
        yield element("phoneme", {"alphabet": "ipa", "ph": phones}, word)
        yield " " * (index < len(sounds))


def respelt_tags(span: Span, dialect: Dialect) -> Iterator[Node]:
    words, sounds = re.split("[ -]", span.surface), (span.ipa or "").split()
    if len(words) != len(sounds):
        # The tag's text is not spoken, so only the number of words matters.
        words = [*words, *words[-1:] * len(sounds)][: len(sounds)]
    return phoneme_tags(words, sounds, span.suffix, dialect)


def english_phones(sound: str, suffix: str | None, word: str, dialect: Dialect = POLLY) -> str:
    """Return one word's phones with every syllable marked, or stress may land on the wrong one."""
    sound = stress_on_vowels(sound.replace("ː", ""))
    typed = _PHONE.findall(sound + (ending_after(sound, suffix) if suffix else ""))
    phones = [_NEAREST.get(phone.lstrip("ˈ"), phone.lstrip("ˈ")) for phone in typed]
    nuclei = [index for index, phone in enumerate(phones) if phone in _VOWELS]
    # A syllable starts with the one consonant before its vowel.
    starts = [0, *(index - (phones[index - 1] not in _VOWELS) for index in nuclei[1:])]
    syllables = []
    for start, end in zip(starts, [*starts[1:], len(phones)], strict=True):
        # English has h only before a vowel; elsewhere k is nearer to χ.
        parts = [
            ("h" if i + 1 in nuclei else "k") if phones[i] in ("χ", "x") else phones[i]
            for i in range(start, end)
        ]
        if unknown := next((phone for phone in parts if phone not in INVENTORY), None):
            raise UnspeakableError(word, unknown, dialect.name)
        parts = [dialect.symbols.get(phone, phone) for phone in parts]
        syllables.append("ˈ" * any("ˈ" in phone for phone in typed[start:end]) + "".join(parts))
    return ".".join(syllables)
