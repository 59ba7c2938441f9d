import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from makolet.cli import options

app = typer.Typer(no_args_is_help=True, help="Train, export and evaluate the tagger, and pass 2.")

Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
CorpusArgument = Annotated[Path, typer.Argument(help="A folder of marked sentences.")]
Code = Annotated[str, typer.Option(metavar="CODE", help="The guest language, such as ru.")]
Wiktionary = Annotated[Path, typer.Argument(help="A CSV of word, nikkud and transliteration.")]


def _files(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="FILE", help=f"{text} Can be repeated.")
    return option


@app.command()
def words(
    dictionary: Annotated[Path, typer.Argument(help="The language's own; see the manual.")],
    output: Folder,
    language: Code = "he",
) -> None:
    """Write a language's word lists for `tagger`, and the tables that it ships."""
    from makolet.api import training

    training.write_word_lists(dictionary, output, language)


@app.command()
def tagger(
    corpus: CorpusArgument,
    output: Folder,
    terms: Annotated[list[Path] | None, _files("Everyday terms, one a line.")] = None,
    rare: Annotated[list[Path] | None, _files("More guest words, used less often.")] = None,
    hold_out: Annotated[
        list[Path] | None, _files("Marked sentences whose terms it must never see.")
    ] = None,
    prose: Annotated[list[Path] | None, _files("Plain English, one sentence a line.")] = None,
    names: Annotated[list[Path] | None, _files("More names of people and places.")] = None,
    borrow: Annotated[
        list[Path] | None, _files("Another language's corpus, whose words are not this one's.")
    ] = None,
    encoder: Annotated[
        str, typer.Option(help="A BERT-like model.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    layers: Annotated[int, typer.Option(min=1, help="How many of its layers to keep.")] = 4,
    examples: Annotated[int, typer.Option(min=1, help="Sentences to generate.")] = 100_000,
    seed: int = 0,
    language: Code = "he",
    no_words: Annotated[
        bool,
        typer.Option(
            "--no-words", "--no-hebrew", help="For a language that Makolet does not have."
        ),
    ] = False,
) -> None:
    """Train a tagger."""
    from makolet.api import training

    training.train_tagger(
        corpus,
        output,
        [files or () for files in (terms, rare, hold_out, prose, names, borrow)],
        encoder=encoder,
        layers=layers,
        examples=examples,
        seed=seed,
        code=None if no_words else language,
    )


@app.command()
def export(
    trained: Annotated[Path, typer.Argument(help="The folder that `tagger` wrote.")],
    sentences: Annotated[Path, typer.Argument(help="Marked sentences for the parity gate.")],
    output: Folder,
) -> None:
    """Export a trained tagger to quantised ONNX, if that changes almost none of its labels."""
    from makolet.api import training

    print(json.dumps({"agreement": training.export_tagger(trained, sentences, output)}))


@app.command()
def evaluate(
    sentences: Annotated[Path, typer.Argument(help="Marked sentences, or plain English.")],
    no_lexicon: options.NoLexiconOption = False,
    show: options.ShowOption = None,
    errors: Annotated[bool, typer.Option("--errors", help="List each false tag and miss.")] = False,
) -> None:
    """Score what `makolet tag` finds, by exact span."""
    from makolet.api import load_show, training

    result = training.evaluate_tagger(sentences, load_show(show), not no_lexicon)
    for kind, found in (("false", result.false_tags), ("miss", result.misses)) if errors else ():
        for place in found:
            print(f"{kind}: {place}", file=sys.stderr)
    print(json.dumps(result.summary()))


@app.command()
def forms(
    wiktionary: Wiktionary,
    corpus: CorpusArgument,
    output: Folder,
    lists: Annotated[Path, typer.Argument(help="The folder that `words` wrote.")],
    hold_out: Annotated[
        list[Path] | None, _files("Tab-separated term, spelling, IPA to keep out.")
    ] = None,
    seed: int = 0,
) -> None:
    """Fit pass 2's stress model and its ranking of spellings."""
    from makolet.api import training

    training.train_hebrew_forms(wiktionary, corpus, lists, hold_out or (), output, seed)


@app.command()
def heteronyms(
    homographs: Annotated[Path, typer.Argument(help="WikipediaHomographData's data folder.")],
    treebank: Annotated[Path, typer.Argument(help="An English treebank, as a .conllu file.")],
    phrases: Annotated[Path, typer.Argument(help="Labelled lines, as in corpus/heteronyms.")],
    output: Folder,
) -> None:
    """Fit the model that chooses between the sounds of English words such as "record"."""
    from makolet.api import training

    examples = training.train_heteronyms(homographs, treebank, phrases, output)
    print(json.dumps({"examples": examples}))
