from pathlib import Path
from typing import Annotated

import typer

from makolet.cli import options
from makolet.cli.output import print_findings


def say(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="One line, in quotes.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .wav, .mp3 or .m4a to write.")
    ],
    voice: Annotated[
        str | None, typer.Option(metavar="V", help="A voice, or a speaker of the show's cast.")
    ] = None,
    posture: options.PostureOption = None,
    show: options.ShowOption = None,
    engine: options.EngineOption = None,
) -> None:
    """Speak one line, to audition a word or a voice."""
    from makolet import api

    result = api.say(text, output, api.load_show(show, engine=engine, posture=posture), voice)
    print_findings(finding for finding in result.findings if finding.kind != "speaker")
    print(result.audio)
