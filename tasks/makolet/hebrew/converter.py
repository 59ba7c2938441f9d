"""Pass 2 as a whole."""

from collections.abc import Sequence

from makolet.lexicon.lookup import Lexicon
from makolet.records import Span, TaggedText


def convert_texts(texts: Sequence[TaggedText], lexicon: Lexicon) -> list[TaggedText]:
    return [
        text.model_copy(update={"spans": tuple(_convert(span, lexicon) for span in text.spans)})
        for text in texts
    ]


def _convert(span: Span, lexicon: Lexicon) -> Span:
    match = lexicon.find(span.surface)
    if match is None or match.entry.is_english:
        nothing = dict.fromkeys(("hebrew", "pointed", "ipa", "source"))
        return span.model_copy(update=nothing | {"confidence": 0.0})
    return span.model_copy(
        update={
            "term": match.entry.term,
            "suffix": match.suffix,
            "hebrew": match.entry.hebrew,
            "pointed": match.entry.pointed,
            "ipa": match.entry.ipa,
            "source": "show" if match.is_own else "lexicon",
            "confidence": 1.0,
        }
    )
