"""This module handles broad Israeli Hebrew IPA as sequences of phones."""

import re

from makolet.languages.syllables import stress_on_vowels

Phones = tuple[str, ...]

VOWELS = frozenset("aeiou")
STRESS = "ˈ"
_PHONE = re.compile(r"ts|tʃ|dʒ|[^ˈˌ.]")
_ALIKE = str.maketrans({"ɡ": "g", "x": "χ", "r": "ʁ", "ɾ": "ʁ", "'": STRESS, "ʦ": "ts"})
_ALIKE |= str.maketrans({"ʧ": "tʃ", "ʤ": "dʒ", "ɛ": "e", "ɔ": "o"})
_ALIKE |= str.maketrans(dict.fromkeys("\u0361\u035cʔː/[]-", ""))
INVENTORY = VOWELS | frozenset("b d f g h j k l m n p s t v w z ʃ ʒ χ ʁ ts tʃ dʒ".split())


def tidy(ipa: str) -> str:
    """Return other common ways of writing the same sounds, made ours."""
    return stress_on_vowels(ipa.translate(_ALIKE).replace(".", ""))


def phones_of(word: str) -> Phones:
    return tuple(_PHONE.findall(word))


def syllable_count(phones: Phones) -> int:
    return sum(phone in VOWELS for phone in phones)


def stress_of(word: str) -> int | None:
    """Return how many syllables follow the stressed one, or None if no stress is marked."""
    return syllable_count(phones_of(word.partition(STRESS)[2])) - 1 if STRESS in word else None


def with_stress(phones: Phones, from_end: int) -> str:
    vowels = [index for index, phone in enumerate(phones) if phone in VOWELS]
    place = vowels[-1 - from_end] if vowels else None
    return "".join(
        STRESS + phone if index == place else phone for index, phone in enumerate(phones)
    )
