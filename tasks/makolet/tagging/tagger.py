"""Pass 1 as a whole."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from makolet.lexicon.lookup import Lexicon
from makolet.records import Posture, Span, TaggedText
from makolet.tagging.encoder import Encoder
from makolet.tagging.judging import Judge, Verdict
from makolet.tagging.matching import find_terms
from makolet.tagging.words import Token, tokenize

OwnLetters = Callable[[str], Iterable[tuple[int, int]]]
"""Where a text is already in the guest language's own letters."""

_TEXTS_AT_ONCE = 2000
_POSSESSIVE = re.compile(r"(?i)(?<=\w\w)['’]s$")
_ENGLISH_ENDING = re.compile(r"['’]?s\b")
_TRAILING_DIGITS = re.compile(r"(?<=[^\W\d]{2})\d+$")


class Tagger:
    def __init__(
        self, encoder: Encoder, lexicon: Lexicon, posture: Posture, own_letters: OwnLetters
    ) -> None:
        self._encoder, self._lexicon = encoder, lexicon
        self._posture, self._own_letters = posture, own_letters

    def tag(self, texts: Iterable[str]) -> Iterator[TaggedText]:
        remaining = iter(texts)
        while some := list(islice(remaining, _TEXTS_AT_ONCE)):
            yield from self._tag(some)

    def _tag(self, texts: Sequence[str]) -> Iterator[TaggedText]:
        tokens = [tokenize(text) for text in texts]
        hits = [list(find_terms(*pair, self._lexicon)) for pair in zip(texts, tokens, strict=True)]
        wanted = [
            sorted(
                {place for hit in found if hit.wants_a_look for place in hit.places}
                | {
                    i
                    for i, t in enumerate(each)
                    if t.is_word and self._encoder.is_worth_a_look(t.text)
                }
            )
            for each, found in zip(tokens, hits, strict=True)
        ]
        odds = self._encoder.label([[token.text for token in each] for each in tokens], wanted)
        for index, text in enumerate(texts):
            judge = Judge(
                text,
                tokens[index],
                odds[index],
                self._posture == "expansive",
                self._encoder,
            )
            verdicts = judge.verdicts(hits[index])
            spans = [_span(text, tokens[index], v) for v in verdicts if v.is_tagged]
            spans += spans_in_own_letters(text, self._own_letters, tokens[index])
            yield TaggedText(
                text=text,
                spans=tuple(sorted(spans, key=lambda span: span.start)),
                near_misses=tuple(
                    _span(text, tokens[index], v) for v in verdicts if not v.is_tagged
                ),
            )


def spans_in_own_letters(
    text: str, own_letters: OwnLetters, tokens: Sequence[Token] = ()
) -> Iterator[Span]:
    for start, end in own_letters(text):
        index = bisect_right(tokens, start, key=lambda token: token.start) - 1
        if index < 0 or tokens[index].kind != "code":
            ending = _ENGLISH_ENDING.match(text, end)
            term, suffix = text[start:end], ending[0] if ending else None
            surface = term + (suffix or "")
            yield Span(
                start=start,
                end=start + len(surface),
                surface=surface,
                term=term,
                score=1.0,
                suffix=suffix,
            )


def _span(text: str, tokens: Sequence[Token], verdict: Verdict) -> Span:
    start = tokens[verdict.first].start
    surface = text[start : tokens[verdict.last].end]
    if verdict.hit:
        term, suffix = verdict.hit.match.entry.term, verdict.hit.match.suffix
    else:
        # Digits stay English unless a lexicon says otherwise.
        surface = _TRAILING_DIGITS.sub("", surface)
        ending = _POSSESSIVE.search(surface)
        suffix = ending[0] if ending else None
        term = surface.removesuffix(suffix or "").lower()
    end, score = start + len(surface), round(verdict.score, 3)
    return Span(start=start, end=end, surface=surface, term=term, score=score, suffix=suffix)
