"""Whether a typed word is also an English one."""

from functools import lru_cache

from makolet.dictionary import english_dictionary

# Three uses in ten million words; above this a spelling is a name or abbreviation in English.
_COMMON_ZIPF = 2.8


@lru_cache(maxsize=50_000)
def is_english(word: str) -> bool:
    from wordfreq import zipf_frequency

    typed = word.replace("’", "'").lower().removesuffix("'s")
    dictionary = english_dictionary()
    return (
        typed in dictionary
        or typed.capitalize() in dictionary
        or (word.isupper() and len(word) <= 4)
        or zipf_frequency(typed, "en") >= _COMMON_ZIPF
    )
