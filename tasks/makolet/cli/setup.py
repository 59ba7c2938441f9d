from typing import Annotated

import typer


def setup(
    gpu: Annotated[
        bool | None,
        typer.Option(
            "--gpu/--no-gpu",
            help="Also put the tagger and Kokoro on an NVIDIA GPU. The default where there is one.",
        ),
    ] = None,
) -> None:
    """Install Chatterbox in an environment of its own (a few GB), and the listening check here."""
    from makolet.api import machine

    print(machine.set_up_chatterbox(gpu))
