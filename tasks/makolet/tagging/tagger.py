"""Pass 1 as a whole."""

from collections.abc import Sequence

from makolet.lexicon.lookup import Lexicon
from makolet.records import Posture, Span, TaggedText
from makolet.tagging.matching import find_terms
from makolet.tagging.words import tokenize


def tag_texts(texts: Sequence[str], lexicon: Lexicon, posture: Posture) -> list[TaggedText]:
    if posture == "off":
        return [TaggedText(text=text, spans=()) for text in texts]
    return [_tag(text, lexicon) for text in texts]


def _tag(text: str, lexicon: Lexicon) -> TaggedText:
    spans: list[Span] = []
    near_misses: list[Span] = []
    for hit in find_terms(text, tokenize(text), lexicon):
        if not hit.match.entry.is_english:
            (near_misses if hit.needs_context else spans).append(
                Span(
                    start=hit.start,
                    end=hit.end,
                    surface=text[hit.start : hit.end],
                    term=hit.match.entry.term,
                    score=0.5 if hit.needs_context else 1.0,
                    suffix=hit.match.suffix,
                )
            )
    return TaggedText(text=text, spans=tuple(spans), near_misses=tuple(near_misses))
