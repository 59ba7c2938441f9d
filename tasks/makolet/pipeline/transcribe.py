"""This module transcribes for a show, with its languages, its own words and its cast."""

import re
from pathlib import Path
from typing import cast, get_args

from makolet.errors import InputError, MakoletError
from makolet.files import replacing
from makolet.models.gpu import Device
from makolet.pipeline.annotate import Passes
from makolet.pipeline.synthesize import OnProgress
from makolet.recognition.restoring import restored
from makolet.recognition.transcript import WRITERS, Transcript
from makolet.recognition.vocabulary import Vocabulary
from makolet.show import Show


def transcribe(
    audio: Path,
    target: Path | None,
    show: Show,
    progress: OnProgress | None,
    model: str,
    device: str,
) -> Transcript:
    from makolet.pipeline.cast_prints import cast_prints
    from makolet.recognition import transcriber
    from makolet.recognition.recordings import Recording
    from makolet.recognition.whisper_weights import RELEASES

    if target and target.suffix.lower() not in WRITERS:
        raise MakoletError(f"Cannot write {target}: its name must end in {', '.join(WRITERS)}.")
    for name, value, known in (("model", model, RELEASES), ("device", device, get_args(Device))):
        if value not in known:
            raise MakoletError(f'There is no {name} "{value}". Use one of {", ".join(known)}.')
    recording, vocabularies = Recording.open(audio), _vocabularies(show, _passes(show))
    found = transcriber.transcribe(
        recording, vocabularies, cast_prints(show), model, cast(Device, device), progress
    )
    if not found.words:
        raise InputError(
            audio, None, "holds no speech that could be heard. Check that it is the right file."
        )
    if target:
        with replacing(target) as scratch:
            scratch.write_text(WRITERS[target.suffix.lower()](found), "utf-8")
    return found


def restore(text: str, show: Show) -> str:
    passes = _passes(show)
    vocabularies, parts = _vocabularies(show, passes), re.split(r"(\r\n|\r|\n)", text)
    parts[::2] = [restored(line, vocabularies) for line in passes.tag(parts[::2])]
    return "".join(parts)


def _passes(show: Show) -> Passes:
    """Return the passes with tagging on, so that a show with it off still has its words found."""
    return Passes(show.model_copy(update={"posture": "conservative"}))


def _vocabularies(show: Show, passes: Passes) -> list[Vocabulary]:
    guests = map(passes.guest, show.languages)
    return [Vocabulary(guest.language, guest.lexicon, list(show.cast)) for guest in guests]
