"""Passes 1 and 2, set up for a show."""

import re
from collections.abc import Sequence

from makolet.hebrew.converter import convert_texts
from makolet.lexicon.lookup import Lexicon
from makolet.records import Segment, Span, TaggedText
from makolet.show import Show
from makolet.tagging.tagger import tag_texts


class Passes:
    def __init__(self, show: Show, use_lexicon: bool = True) -> None:
        self._show = show
        self._lexicon = Lexicon(show.lexicons if use_lexicon else (), use_lexicon)

    def tag(self, texts: Sequence[str]) -> list[TaggedText]:
        return tag_texts(texts, self._lexicon, self._show.posture)

    def convert(self, tagged: Sequence[TaggedText]) -> list[TaggedText]:
        return convert_texts(tagged, self._lexicon)

    def annotate(self, segments: Sequence[Segment]) -> list[Segment]:
        converted = self.convert(self.tag([segment.text for segment in segments]))
        return [
            segment.model_copy(
                update={"spans": _with_own_sounds(segment, text), "near_misses": text.near_misses}
            )
            for segment, text in zip(segments, converted, strict=True)
        ]


def _with_own_sounds(segment: Segment, text: TaggedText) -> tuple[Span, ...]:
    """What the script says about a word, in backticks or as [shuk](ʃuk), has the last word."""
    spans = list(text.spans)
    for word, ipa in segment.sounds.items():
        for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", segment.text):
            start, end = match.span()
            spans = [span for span in spans if span.end <= start or span.start >= end]
            if ipa:
                sound = {"ipa": ipa, "source": "script", "score": 1.0, "confidence": 1.0}
                spans.append(
                    Span(start=start, end=end, surface=word, term=word).model_copy(update=sound)
                )
    return tuple(sorted(spans, key=lambda span: span.start))
