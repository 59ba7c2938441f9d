"""This runs the Kokoro model on onnxruntime."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from makolet.audio.sound import Samples, Sound
from makolet.engines.kokoro.phonemes import SYMBOL_IDS
from makolet.errors import SynthesisError
from makolet.models.downloads import HubFile
from makolet.models.runtime import open_session

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
REVISION = "1939ad2a8e416c0acfeecc08a694d14ef25f2231"
MODEL = HubFile(
    REPOSITORY,
    REVISION,
    "onnx/model.onnx",
    "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
)
SAMPLE_RATE = 24_000
_FRAME_SECONDS = 600 / SAMPLE_RATE
# A sound starts about two frames before the durations say that it does.
_EARLY_FRAMES = 2

GuestRanges = tuple[tuple[int, int], ...]


class Voice(NamedTuple):
    """A voice is two tables of style values, each with a row for every length of input."""

    style: Samples
    accent: Samples
    """The values that take the place of the style's sound half during guest words."""


class Model:
    """This holds one set of weights, shared by all the threads that call it."""

    def __init__(self, model: Path | bytes, threads_per_call: int, on_gpu: bool = False) -> None:
        """A file for the CPU has been optimized for it already."""
        is_optimized = isinstance(model, Path) and not on_gpu
        self._session = open_session(model, threads_per_call, on_gpu, is_optimized)

    def speak(self, symbols: str, voice: Voice, speed: float, guest: GuestRanges = ()) -> Sound:
        waveform, frames = self._session.run(None, model_inputs(symbols, voice, speed, guest))
        samples = waveform[0]
        if not np.isfinite(samples).all():
            raise SynthesisError("Kokoro returned numbers that are not audio")
        # The output is floating point, so a peak over full scale is not clipped yet.
        samples /= max(1.0, float(np.abs(samples).max()) / 0.95)
        times = (np.cumsum(frames[0])[:-1] - _EARLY_FRAMES) * _FRAME_SECONDS
        return Sound(samples, SAMPLE_RATE, [round(float(time), 3) for time in times])


def model_inputs(
    symbols: str, voice: Voice, speed: float, guest: GuestRanges
) -> dict[str, np.ndarray]:
    """Return the model's tensors.

    `guest` gives the start and end of each guest word in `symbols`.
    """
    style, accent = (part[None, len(symbols) - 1] for part in voice)
    is_guest = np.zeros(len(symbols) + 2, np.float32)
    for start, end in guest:
        # From the symbol before, in whose frames a word's first sound begins.
        is_guest[start : end + 1] = 1
    return {
        "input_ids": np.array([[0, *(SYMBOL_IDS[symbol] for symbol in symbols), 0]], np.int64),
        "style": style,
        "speed": np.array([speed], np.float32),
        "guest": is_guest,
        "accent": accent - style[:, : accent.shape[1]],
    }
