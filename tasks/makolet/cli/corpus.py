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
    from makolet.training import recipe
    from makolet.training.marked import read_list

    spellings = [
        each.strip() for line in read_list(terms) for each in line.split("|") if each.strip()
    ]
    recipe.generate(spellings, language, recipe.Endpoint(model, url), sentences, work)
    rows = list(recipe.read_rows(work / recipe.GENERATED, recipe.Generated))
    kept, rejected = sum(len(row.sentences) for row in rows), sum(row.rejected for row in rows)
    print(json.dumps({"terms": len(rows), "sentences": kept, "rejected": rejected}))


@app.command()
def annotate(work: Work, model: Model, url: Url = None) -> None:
    """Step 2: have a model of another family label them blind, then write the review queue."""
    from makolet.training import recipe

    recipe.annotate(recipe.Endpoint(model, url), work)
    review(work)


@app.command()
def review(work: Work) -> None:
    """Step 3: refresh WORK/review.csv, whose last column takes the decisions, and report agreement."""
    from makolet.training.review_queue import write_queue

    print(json.dumps(write_queue(work)))


@app.command()
def split(
    terms: TermList,
    work: Work,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The corpus folder.")
    ],
) -> None:
    """Step 4: apply the decisions, and write train, validation and test with no term in two."""
    from makolet.training import splits
    from makolet.training.marked import marked, read_list
    from makolet.training.review_queue import decided_sentences

    listed = read_list(terms)
    parts, straddling = splits.split(decided_sentences(work), splits.Terms(listed))
    output.mkdir(parents=True, exist_ok=True)
    for name, lines in {"terms": listed, **{k: map(marked, v) for k, v in parts.items()}}.items():
        (output / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    print(
        json.dumps({name: len(part) for name, part in parts.items()} | {"straddling": straddling})
    )
