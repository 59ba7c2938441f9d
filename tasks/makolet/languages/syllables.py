"""This module divides a word's phones into syllables, and puts stress marks where they belong."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

# IPA's vowels, and the capitals that Kokoro has for diphthongs.
_VOWELS = "aeiouæɐɑɒɔəɚɛɜɝɪɨʊʌAIOWY"


def stress_on_vowels(ipa: str, marks: str = "ˈ") -> str:
    """Move each stress mark from the start of its syllable to right before the vowel."""
    return re.sub(f"([{marks}])([^{_VOWELS} ]+)", r"\2\1", ipa)


def divided(phones: Sequence[str], vowels: Collection[str]) -> list[tuple[str, ...]]:
    """Return one part for each vowel. Each later vowel takes one consonant with it."""
    places = [index for index, phone in enumerate(phones) if phone in vowels]
    starts = [0, *(max(before + 1, vowel - 1) for before, vowel in pairwise(places)), len(phones)]
    return [tuple(phones[start:end]) for start, end in pairwise(starts)]
