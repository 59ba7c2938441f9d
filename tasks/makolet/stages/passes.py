"""Passes 1 and 2, set up for a show."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from makolet.hebrew import guest
from makolet.hebrew.converter import Converter
from makolet.hebrew.entries import complete
from makolet.hebrew.ipa import INVENTORY, phones_of, tidy
from makolet.lexicon.lookup import Lexicon
from makolet.lexicon.table import Entry
from makolet.records import Segment, Span, TaggedText
from makolet.show import Show
from makolet.tagging.loading import load_encoder
from makolet.tagging.tagger import Tagger, spans_in_own_letters


class Passes:
    def __init__(self, show: Show, use_lexicon: bool = True) -> None:
        self._show = show
        own = show.lexicons if use_lexicon else ()
        self._lexicon = Lexicon(own, use_lexicon, keeps_places=show.posture != "expansive")

    def tag(self, texts: Iterable[str]) -> Iterator[TaggedText]:
        if self._show.posture == "off":
            return (TaggedText(text=text, spans=()) for text in texts)
        encoder = load_encoder(self._show.tagger.model, guest.reading, self._show.tagger.device)
        if self._show.tagger.device == "gpu":
            # Fails now, even if this text would never have needed the model.
            _ = encoder.session
        return Tagger(encoder, self._lexicon, self._show.posture, guest.in_own_letters).tag(texts)

    def convert(self, tagged: Iterable[TaggedText]) -> list[TaggedText]:
        return Converter(self._lexicon).convert(list(tagged))

    def annotate(self, segments: Sequence[Segment]) -> list[Segment]:
        tagged = self.tag(segment.text for segment in segments)
        if self._show.posture == "off":
            # No engine can say Hebrew letters as English.
            tagged = (
                TaggedText(
                    text=each.text,
                    spans=tuple(spans_in_own_letters(each.text, guest.in_own_letters)),
                )
                for each in tagged
            )
        return [
            segment.model_copy(
                update={"spans": _with_own_sounds(segment, text), "near_misses": text.near_misses}
            )
            for segment, text in zip(segments, self.convert(tagged), strict=True)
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
                if INVENTORY.issuperset(phones_of(tidy(ipa).replace(" ", ""))):
                    form = complete(Entry(word, Path("the script"), segment.line, ipa=ipa))
                    sound |= {"hebrew": form.hebrew, "pointed": form.pointed, "ipa": form.ipa}
                spans.append(
                    Span(start=start, end=end, surface=word, term=word).model_copy(update=sound)
                )
    return tuple(sorted(spans, key=lambda span: span.start))
