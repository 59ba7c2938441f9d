"""From a recording to a transcript."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from makolet.audio.sound import Sound
from makolet.models.gpu import Device
from makolet.models.runtime import usable_cores
from makolet.recognition.candidates import Guest
from makolet.recognition.choosing import Chosen, chosen
from makolet.recognition.compounds import with_compounds_joined
from makolet.recognition.drafting import Drafted, draft
from makolet.recognition.ear import EAR_WHISPER, Ear
from makolet.recognition.recordings import Recording, Window
from makolet.recognition.speakers import speakers_of
from makolet.recognition.threads import in_order, workers
from makolet.recognition.transcript import Transcript, Word
from makolet.recognition.vocabulary import Vocabulary
from makolet.recognition.voiceprints import voiceprint
from makolet.recognition.wav2vec import FRAME_SECONDS, Wav2Vec
from makolet.recognition.whisper import MAX_SECONDS, Encoded, Whisper
from makolet.records import Seconds

# The speaker may change at the end of a sentence, or at a pause this long.
_TURN_PAUSE_SECONDS = 0.6
_LARGER_MODELS = ("large-v3-turbo",)


class Stretch(NamedTuple):
    """Words that are taken to have one speaker."""

    words: list[Word]
    voice: np.ndarray

    @property
    def seconds(self) -> Seconds:
        return self.words[-1].end - self.words[0].start


def transcribe(
    recording: Recording,
    vocabularies: Sequence[Vocabulary],
    cast: Mapping[str, np.ndarray],
    model: str,
    device: Device,
    progress: Callable[[int, int], None] | None = None,
) -> Transcript:
    """`cast` has the voiceprint of each speaker who may be named."""
    # A short recording has too few windows to give every core one.
    busy = min(workers(), int(recording.seconds // MAX_SECONDS) + 1)
    whisper = Whisper(model, busy, device, usable_cores() // busy)
    wav2vec = Wav2Vec(device)
    ears = [(each, Ear(each.language.ear)) for each in vocabularies if each.language.ear]
    earless = [each for each in vocabularies if not each.language.ear]
    # An ear was trained beside one Whisper. Under a larger one, that encoder adds little time.
    helper = Whisper(EAR_WHISPER, busy, device) if ears and model in _LARGER_MODELS else None

    def for_an_ear(sound: Sound, encoded: Encoded) -> np.ndarray | None:
        if helper:
            return helper.encode(sound).features
        return encoded.features if model == EAR_WHISPER else None

    codes = [each.language.alphabet.code for each in vocabularies]

    def hear(window: Window) -> tuple[list[Drafted], list[Guest]]:
        frames, encoded = wav2vec.hear(window.sound.samples), whisper.encode(window.sound)
        beside = for_an_ear(window.sound, encoded) if ears else None
        guests = [Guest(each, ear.hear(frames.features, beside)) for each, ear in ears]
        return draft(window, frames.letters, encoded, whisper, codes), guests

    stretches: list[Stretch] = []
    total = int(recording.seconds) + 1
    for window, (drafted, guests) in in_order(hear, recording.windows()):
        stretches += _stretches(window, list(_timed(window, chosen(drafted, guests, earless))))
        if progress:
            progress(min(total - 1, int(window.start + window.sound.seconds)), total)
    if progress:
        progress(total, total)
    return _with_speakers(stretches, cast)


def _timed(window: Window, words: Sequence[Chosen]) -> Iterator[Word]:
    for word in words:
        start, end = (round(window.start + frame * FRAME_SECONDS, 3) for frame in word.place)
        yield Word(text=word.text, start=start, end=end, language=word.language, ipa=word.ipa)


def _stretches(window: Window, words: Sequence[Word]) -> Iterator[Stretch]:
    held: list[Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        held.append(word)
        if not following or word.ends_sentence or following.start - word.end > _TURN_PAUSE_SECONDS:
            rate = window.sound.rate
            first, last = (
                round((time - window.start) * rate) for time in (held[0].start, word.end)
            )
            yield Stretch(held, voiceprint(Sound(window.sound.samples[first:last], rate)))
            held = []


def _with_speakers(stretches: Sequence[Stretch], cast: Mapping[str, np.ndarray]) -> Transcript:
    if not stretches:
        return Transcript(words=())
    prints = np.array([stretch.voice for stretch in stretches])
    names = speakers_of(prints, [stretch.seconds + FRAME_SECONDS for stretch in stretches], cast)
    words = (
        word.model_copy(update={"speaker": name})
        for stretch, name in zip(stretches, names, strict=True)
        for word in stretch.words
    )
    return Transcript(words=tuple(with_compounds_joined(list(words))))
