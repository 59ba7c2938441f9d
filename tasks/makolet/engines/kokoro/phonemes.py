"""A segment's words, English and guest alike, are turned into Kokoro's symbols."""

import re
from collections.abc import Sequence

from makolet.errors import UnspeakableError
from makolet.languages.english.pronunciation import pronounce, with_ending
from makolet.languages.english.spoken.words import Word
from makolet.languages.registry import language
from makolet.languages.syllables import stress_on_vowels
from makolet.records import ENGLISH, Span

# Position is the model's id; "_" marks an unused one. Kept here so that planning needs no
# model, and tested against the model's own tokenizer.json.
_SYMBOLS = (
    '$;:,.!?__—…"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopq'
    "rstuvwxyzɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθ"
    "œ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ"
)
SYMBOL_IDS = {symbol: index for index, symbol in enumerate(_SYMBOLS) if index and symbol != "_"}

# Kokoro learnt x and ɾ from Spanish, and guest words are recognised better with them than χ and ʁ.
_GUEST_SOUNDS = {"χ": "x", "ʁ": "ɾ", "ts": "ʦ", "tʃ": "ʧ", "dʒ": "ʤ", "g": "ɡ", "-": "", ".": ""}
_GUEST = re.compile("|".join(map(re.escape, _GUEST_SOUNDS)))
# American IPA in the conventions of the dictionary that Kokoro was trained on.
_ENGLISH_SOUNDS = {"eɪ": "A", "aɪ": "I", "oʊ": "O", "aʊ": "W", "ɔɪ": "Y", "ɝ": "ɜɹ", "ɚ": "əɹ"}
_ENGLISH_SOUNDS |= {"tʃ": "ʧ", "dʒ": "ʤ", "g": "ɡ", "r": "ɹ", "χ": "x", "ː": "", ".": "", "'": "ˈ"}
_ENGLISH = re.compile("|".join(map(re.escape, _ENGLISH_SOUNDS)))
_STRESS_MARKS = "ˈˌ"
_TIE_BARS = str.maketrans("", "", "\u0361\u035c")


def phonemize(words: Sequence[Word]) -> list[str]:
    """Return one string of symbols for each word. An unknown symbol raises UnspeakableError."""
    sounds = [""] * len(words)
    following = ""
    # Backwards, because "the" and "to" depend on the sound that comes next.
    for index in reversed(range(len(words))):
        word = words[index]
        if word.kind == "mark":
            sound = word.text
        elif word.span and word.span.language == ENGLISH:
            sound = _respelt(word.span)
        else:
            sound = _guest(word.span) if word.span else pronounce(words, index, following)
        lacking = next((symbol for symbol in sound if symbol not in SYMBOL_IDS), None)
        if lacking or not sound:
            raise UnspeakableError(word.text, lacking or word.text[0], "Kokoro")
        sounds[index] = sound
        if word.text not in '"(':
            following = "" if word.kind == "mark" else sound
    return sounds


def join(words: Sequence[Word], sounds: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """Return the model's input, and where each word lies in it."""
    text, places = "", []
    after_opener = True
    for index, (word, sound) in enumerate(zip(words, sounds, strict=True)):
        is_next_to_word = (
            index + 1 < len(words)
            and words[index + 1].start == word.end
            and words[index + 1].kind != "mark"
        )
        opens = word.text == "(" or (word.text == '"' and is_next_to_word)
        if word.text == '"':
            sound = "“" if opens else "”"
        if not after_opener and (opens or word.kind != "mark"):
            text += " "
        places.append((len(text), len(text) + len(sound)))
        text += sound
        after_opener = opens
    return text, places


def _respelt(span: Span) -> str:
    typed = _ENGLISH.sub(lambda m: _ENGLISH_SOUNDS[m[0]], (span.ipa or "").translate(_TIE_BARS))
    sound = stress_on_vowels(typed, _STRESS_MARKS)
    return with_ending(sound, span.suffix) if span.suffix else sound


def _guest(span: Span) -> str:
    ipa = language(span.language).simplified(span.ipa or "")
    ipa = ipa.translate(_TIE_BARS).strip("/[]").replace("'", "ˈ")
    sound = stress_on_vowels(_GUEST.sub(lambda m: _GUEST_SOUNDS[m[0]], ipa), _STRESS_MARKS)
    if span.suffix and sound:
        return with_ending(sound, span.suffix)
    # English swallows a final stop before the next word ("makolek closes"); a guest word keeps it.
    return f"{sound}ʰ" if sound.endswith(("t", "k", "p")) else sound
