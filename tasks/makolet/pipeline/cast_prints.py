"""This module takes a voiceprint of each speaker, so that they can be recognised in a recording."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from makolet.audio.sound import Sound
from makolet.engines.budget import Budget
from makolet.engines.chatterbox.references import SUFFIXES
from makolet.engines.kokoro.engine import Kokoro
from makolet.engines.protocol import load_engine
from makolet.errors import MakoletError
from makolet.hashing import digest
from makolet.models.downloads import derive
from makolet.recognition.recordings import Recording
from makolet.recognition.voiceprints import voiceprint
from makolet.records import Request
from makolet.show import Role, Show
from makolet.store.store import Store

_MOST_SECONDS = 60
_PASSAGE = (
    "Good morning, and thanks for joining us. Have you ever wondered why a short journey can feel "
    "so long? We looked into it, and the answer was quite a surprise."
)


def cast_prints(show: Show) -> dict[str, np.ndarray]:
    """Return a voiceprint for each speaker who has a recording or a local voice.

    No paid engine is called, so a cloud voice is known only by a recording of it.
    """
    remembered = {member.speaker: member.voice for member in Store.of(show).cast(show.engine)}
    # A show with a cast has no other speakers.
    voices = {
        who: role.voice or remembered.get(who) for who, role in show.cast.items()
    } or remembered
    files = sorted(show.voices.iterdir()) if show.voices.is_dir() else []
    clips = {file.stem.casefold(): file for file in files if file.suffix.lower() in SUFFIXES}
    prints = {}
    for speaker, voice in voices.items():
        if clip := clips.get(speaker.casefold()) or clips.get(Path(voice or "").stem.casefold()):
            prints[speaker] = voiceprint(Recording.open(clip).whole(_MOST_SECONDS))
        elif (found := _local_print(voice or speaker, show)) is not None:
            prints[speaker] = found
    return prints


def _local_print(voice: str, show: Show) -> np.ndarray | None:
    try:
        requests = Kokoro(show).requests(_PASSAGE, (), Role(voice=voice))
    except MakoletError:
        # It is some other engine's voice.
        return None
    return spoken_print(requests, show, Budget(None))


def spoken_print(sample: Sequence[Request], show: Show, budget: Budget) -> np.ndarray:
    """Return a voice's print, from a passage that its engine says once on each machine."""

    def record(target: Path) -> None:
        for request in sample:
            budget.charge(request)
        with load_engine(sample[0].engine, show).open(sample) as session:
            sounds = [session.synthesize(request) for request in sample]
        whole = Sound(np.concatenate([sound.samples for sound in sounds]), sounds[0].rate)
        voiceprint(whole).astype("<f4").tofile(target)

    name = f"voiceprint-{digest([request.key for request in sample])[:16]}.bin"
    return np.fromfile(derive(name, record), "<f4")
