"""Words as a script and a recogniser can agree on them."""

import re

from slugify import slugify

from makolet.spoken.words import spoken_words


def plain_words(text: str) -> list[str]:
    """Numbers and signs written out, in lower-case letters with no marks."""
    words = (word.text for word in spoken_words(text, (), None) if word.kind != "mark")
    return [part for word in words for part in _letters(word)]


def _letters(word: str) -> list[str]:
    return re.findall("[a-z]+", slugify(word.replace("'", "")))
