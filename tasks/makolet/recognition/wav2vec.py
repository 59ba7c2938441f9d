"""wav2vec 2.0 says which letter each 20 ms of speech sounds like. It knows no words to fill in."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import soxr

from makolet.audio.sound import Samples, Sound
from makolet.models.gpu import Device
from makolet.models.runtime import open_session, runs_on_gpu
from makolet.recognition.wav2vec_weights import model_file

RATE = 16_000
FRAME_SECONDS = 0.02
# The model's outputs in order. The first is the blank, and the next three are never used.
LETTERS = "_<>? etaonihsrdlumwcfgypbvk'xjqz"
_HOP, _FIELD = 320, 400
# Attention's cost grows with the square of the length, so longer sounds are heard in parts.
_PART_FRAMES, _CONTEXT_FRAMES = 750, 40
# It drops letters from speech that starts or ends at the very edge.
_MARGIN_FRAMES = 8


class Frames(NamedTuple):
    """Each has a row for every FRAME_SECONDS of a sound."""

    letters: np.ndarray
    """The log probability of each of LETTERS."""
    features: np.ndarray


def at_model_rate(sound: Sound) -> Samples:
    samples: Samples = soxr.resample(sound.samples, sound.rate, RATE)
    return samples


class Wav2Vec:
    """Any number of threads may call it at once. On a processor, each uses one core."""

    def __init__(self, device: Device = "auto") -> None:
        # Its GPU runtime is installed apart from Whisper's, so it is used only if it is there.
        on_gpu = runs_on_gpu("cpu" if device == "cpu" else "auto", "wav2vec")
        self._session = open_session(model_file(in_int8=not on_gpu), 1, on_gpu)

    def hear(
        self, samples: Samples, part_frames: int = _PART_FRAMES, context: int = _CONTEXT_FRAMES
    ) -> Frames:
        count, margin = max(1, len(samples) // _HOP), _MARGIN_FRAMES * _HOP
        padded = np.pad(samples, (margin, margin + _FIELD))
        parts = []
        edges = np.linspace(0, count, -(-count // part_frames) + 1).astype(int) + _MARGIN_FRAMES
        for first, last in pairwise(edges):
            start = max(0, first - context)
            part = padded[start * _HOP : (last + context) * _HOP]
            level = ((part - part.mean()) / np.sqrt(part.var() + 1e-7)).astype(np.float32)
            outputs = self._session.run(None, {"samples": level})
            parts.append([each[first - start : last - start] for each in outputs])
        return Frames(*map(np.concatenate, zip(*parts, strict=True)))
