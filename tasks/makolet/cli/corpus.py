import json
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, help="Build a tagger's corpus for any guest language.")

Work = Annotated[
    Path, typer.Argument(metavar="WORK", help="The folder that holds each step's file.")
]
Model = Annotated[str, typer.Option(help="The model's name at the endpoint.")]
Url = Annotated[
    str | None, typer.Option(help="An OpenAI-compatible endpoint. The key is OPENAI_API_KEY.")
]
TermList = Annotated[Path, typer.Argument(help="One term a line; its other spellings after |.")]


@app.command()
def generate(
    terms: TermList,
    work: Work,
    language: Annotated[str, typer.Option(help="The guest language, such as Hebrew.")],
    model: Model,
    url: Url = None,
    sentences: Annotated[int, typer.Option(min=1, help="For each spelling of a term.")] = 4,
) -> None:
    """Step 1: ask for sentences around each term, and keep those that hold it as a whole word."""
    from makolet.api import training

    print(json.dumps(training.generate_corpus(terms, work, language, model, url, sentences)))


@app.command()
def annotate(work: Work, model: Model, url: Url = None) -> None:
    """Step 2: have a model of another family label them blind, then write the review queue."""
    from makolet.api import training

    print(json.dumps(training.annotate_corpus(work, model, url)))


@app.command()
def review(work: Work) -> None:
    """Step 3: refresh WORK/review.csv, whose last column takes the decisions, and report agreement."""
    from makolet.api import training

    print(json.dumps(training.review_corpus(work)))


@app.command()
def split(
    terms: TermList,
    work: Annotated[
        Path, typer.Argument(metavar="WORK", help="That folder, or a file of marked sentences.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The corpus folder.")
    ],
) -> None:
    """Step 4: apply the decisions, and write train, validation and test with no term in two."""
    from makolet.api import training

    print(json.dumps(training.split_corpus(terms, work, output)))
