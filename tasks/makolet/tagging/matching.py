"""Lexicon terms in a text: whole words only, the longest phrase first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from makolet.lexicon.lookup import Lexicon, Match
from makolet.lexicon.table import MAX_TERM_WORDS
from makolet.tagging.english import is_english
from makolet.tagging.words import Token, are_joined


@dataclass(frozen=True, slots=True)
class Hit:
    words: Sequence[Token]
    match: Match

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def needs_context(self) -> bool:
        """The lexicon alone never tags what could be English, unless the show listed just that."""
        if self.match.is_own and self.match.is_exact:
            return False
        return all(is_english(word.text) for word in self.words)


def find_terms(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[Hit]:
    words = [token for token in tokens if token.is_word]
    index = 0
    while index < len(words):
        run = words[index : index + 1]
        for following in words[index + 1 : index + MAX_TERM_WORDS]:
            if not lexicon.starts_a_term(text[run[0].start : run[-1].end]):
                break
            if not are_joined(text, run[-1], following):
                break
            run.append(following)
        hit = _longest(text, run, lexicon)
        if hit:
            yield hit
        index += len(hit.words) if hit else 1


def _longest(text: str, run: list[Token], lexicon: Lexicon) -> Hit | None:
    for count in range(len(run), 0, -1):
        words = run[:count]
        match = lexicon.find(text[words[0].start : words[-1].end])
        if match and (match.is_own or count == 1 or not _holds_own_english(words, lexicon)):
            return Hit(words, match)
    return None


def _holds_own_english(words: list[Token], lexicon: Lexicon) -> bool:
    matches = (lexicon.find(word.text) for word in words)
    return any(match and match.is_own and match.entry.is_english for match in matches)
