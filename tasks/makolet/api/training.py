"""These functions make corpora, and train and judge the models that Makolet ships."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from makolet.api import tag
from makolet.errors import needs_extra
from makolet.languages.registry import language
from makolet.show import Show

if TYPE_CHECKING:
    from makolet.training.evaluation import Score


def generate_corpus(
    terms: Path, work: Path, language: str, model: str, url: str | None, sentences: int
) -> dict[str, int]:
    from makolet.training import commands

    return commands.generate_corpus(terms, work, language, model, url, sentences)


def annotate_corpus(work: Path, model: str, url: str | None) -> object:
    from makolet.training import commands

    return commands.annotate_corpus(work, model, url)


def review_corpus(work: Path) -> object:
    from makolet.training.review_queue import write_queue

    return write_queue(work)


def split_corpus(terms: Path, work: Path, output: Path) -> dict[str, int]:
    from makolet.training import commands

    return commands.split_corpus(terms, work, output)


def train_tagger(
    corpus: Path,
    output: Path,
    lists: Sequence[Sequence[Path]],
    *,
    encoder: str,
    layers: int,
    examples: int,
    seed: int,
    code: str | None,
) -> None:
    """Train a tagger on a corpus, and write it to `output`.

    `lists` are the terms, rare words, held-out sentences, prose, names and other corpora that join
    it. `code` is the language whose real words the tagger is told about, if any.
    """
    from makolet.training import commands
    from makolet.training.corpus import load_corpus

    guest = language(code) if code else None
    commands.train(load_corpus(corpus, *lists), output, encoder, layers, examples, seed, guest)


def export_tagger(trained: Path, sentences: Path, output: Path) -> float:
    from makolet.training import commands

    return commands.export(trained, sentences, output)


def evaluate_tagger(sentences: Path, show: Show, use_lexicon: bool = True) -> "Score":
    from makolet.training.evaluation import score
    from makolet.training.marked import read_marked, text_of

    gold = read_marked(sentences)
    return score(gold, tag(list(map(text_of, gold)), show, use_lexicon))


def train_heteronyms(homographs: Path, treebank: Path, phrases: Path, output: Path) -> int:
    with needs_extra("train"):
        from makolet.training import heteronym_training

    return heteronym_training.train_heteronyms(homographs, treebank, phrases, output)


def write_word_lists(dictionary: Path, output: Path, code: str) -> None:
    language(code).write_word_lists(dictionary, output)


def train_hebrew_forms(
    wiktionary: Path, corpus: Path, lists: Path, hold_out: Sequence[Path], output: Path, seed: int
) -> None:
    from makolet.training.corpus import load_corpus
    from makolet.training.marked import read_list

    with needs_extra("train"):
        from makolet.languages.hebrew.training.forms import train_forms

    rows = [line.split("\t") for file in hold_out for line in read_list(file)]
    held = [spelling for row in rows for cell in row[1:2] for spelling in cell.split("|")]
    loaded = load_corpus(corpus, [lists / "terms.txt"], [lists / "rare.txt"])
    train_forms(wiktionary, loaded, held, output, seed)
