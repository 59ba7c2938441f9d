"""This module handles Russian IPA: its phones, its syllables and its Latin spelling."""

import re

from rapidfuzz.distance import Levenshtein

from makolet.languages.protocol import Syllable
from makolet.languages.russian.phonology import SOFT, STRESS
from makolet.languages.syllables import divided, stress_on_vowels

VOWELS = frozenset("aeiouɨɐəɪ")
_CONSONANTS = frozenset("b d f g j k l m n p r s t v x z ʃ ʒ ts tʃ".split())
_PHONE = re.compile(f"(?:ts|tʃ|[^{STRESS}]){SOFT}?")
# The narrow symbols that dictionaries print, as our broad ones.
_NARROW = {
    "tɕʲ": "tʃ",
    "tɕ": "tʃ",
    "ʨ": "tʃ",
    "ʧ": "tʃ",
    "tʂ": "tʃ",
    "ʦ": "ts",
    "ɕʲ": "ʃʲ",
    "ɕ": "ʃʲ",
    "ʑ": "ʒ",
    "ʂ": "ʃ",
    "ʐ": "ʒ",
}
_NARROW |= {"ɡ": "g", "ɫ": "l", "ɾ": "r", "χ": "x", "'": STRESS, "æ": "a", "ɑ": "a", "ʌ": "ɐ"}
_NARROW |= {"ɛ": "e", "ɵ": "o", "ɔ": "o", "ʉ": "u", "ʊ": "u"}
_NARROWLY_WRITTEN = re.compile("|".join(_NARROW))
_UNSAID = re.compile(r"⁽ʲ⁾|[\u0361\u035cːˌ./\[\]()‿-]")
_LATIN = {
    "ɨ": "y",
    "ɐ": "a",
    "ə": "a",
    "ɪ": "i",
    "j": "y",
    "x": "kh",
    "ʃ": "sh",
    "ʒ": "zh",
    "tʃ": "ch",
}
_GLIDE = re.compile(f"(?<!ʃ){SOFT}(?={STRESS}?[aouɐə]|{STRESS}e)")
_SIMPLER = str.maketrans("ɐəɪr", "aaiɾ", SOFT)
_PHONES_FOR_A_SLIP = 6
_DEVOICED = str.maketrans("bdgvzʒ", "ptkfsʃ", SOFT + "j" + STRESS)


def tidy(ipa: str) -> str:
    """Return a sound in our symbols, with the stress mark right before its vowel."""
    broad = _NARROWLY_WRITTEN.sub(lambda match: _NARROW[match[0]], _UNSAID.sub("", ipa))
    return stress_on_vowels(broad)


def simplified(ipa: str) -> str:
    """Return a sound with full vowels, a tapped r, and a glide where softness is heard as one.

    Kokoro says a weak vowel in the English way, and ʲ as a syllable. A foreign sound is left alone.
    """
    return ipa if foreign_phones(ipa) else _GLIDE.sub("j", ipa).translate(_SIMPLER)


def phones_of(word: str) -> list[str]:
    return _PHONE.findall(word)


def foreign_phones(ipa: str) -> list[str]:
    """Return the phones of a sound that Russian does not have."""
    phones = {phone.removesuffix(SOFT) for word in ipa.split() for phone in phones_of(word)}
    return sorted(phones - VOWELS - _CONSONANTS)


def syllable_count(word: str) -> int:
    return sum(symbol in VOWELS for symbol in word)


def stressed_syllable(word: str) -> int | None:
    return syllable_count(word.partition(STRESS)[0]) if STRESS in word else None


def outline(ipa: str) -> str:
    """Return what two readings of one word share: the consonants, and the places of the vowels."""
    voiceless = ipa.replace(" ", "").replace("ʃtʃ", "ʃ").translate(_DEVOICED)
    return "".join(
        "V" if each in VOWELS else each for each in re.sub(r"([ptkfsʃmnlr])\1", r"\1", voiceless)
    )


def are_near(one: str, other: str) -> bool:
    """Say whether two sounds could be one word, said with care and in a hurry."""
    careful, hurried = sorted(map(outline, (one, other)), key=len, reverse=True)
    return Levenshtein.distance(careful, hurried) <= len(careful) // _PHONES_FOR_A_SLIP


def in_latin(ipa: str) -> str:
    return " ".join(_typed(phones_of(word)) for word in ipa.split())


def syllables_of(ipa: str) -> list[list[Syllable]]:
    """Return each word's syllables, or nothing for a sound that is not Russian."""
    words = ipa.split()
    if foreign_phones(ipa) or not all(map(syllable_count, words)):
        return []
    return [
        [
            Syllable(_typed(list(part)), index == (stressed_syllable(word) or 0))
            for index, part in enumerate(divided(phones_of(word), VOWELS))
        ]
        for word in words
    ]


def _typed(phones: list[str]) -> str:
    letters = []
    for phone, following in zip(phones, [*phones[1:], ""], strict=False):
        plain = phone.removesuffix(SOFT)
        has_glide = phone != plain and plain != "ʃ" and following in ("a", "o", "u", "ə")
        letters.append(_LATIN.get(plain, plain) + "y" * has_glide)
    return "".join(letters)
