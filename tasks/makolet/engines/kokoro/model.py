"""The Kokoro model on onnxruntime."""

import shutil
from pathlib import Path

import numpy as np

from makolet.audio.sound import Samples, Sound
from makolet.engines.kokoro.phonemes import SYMBOL_IDS
from makolet.errors import SynthesisError
from makolet.models import HubFile, derive, fetch
from makolet.runtime import open_session

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
REVISION = "1939ad2a8e416c0acfeecc08a694d14ef25f2231"
MODEL = HubFile(
    REPOSITORY,
    REVISION,
    "onnx/model.onnx",
    "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
)
SAMPLE_RATE = 24_000
_DURATIONS = "/encoder/Clip_output_0"
_FRAME_SECONDS = 600 / SAMPLE_RATE
# A sound starts about two frames before the durations say that it does.
_EARLY_FRAMES = 2


class Model:
    """One set of weights, shared by all the threads that call it."""

    def __init__(self, threads_per_call: int) -> None:
        original = fetch(MODEL)
        timed = derive(f"kokoro-{MODEL.sha256[:12]}.onnx", lambda to: _add_durations(original, to))
        self._session = open_session(timed, threads_per_call)

    def speak(self, symbols: str, voice: Samples, speed: float) -> Sound:
        inputs = {
            "input_ids": np.array([[0, *(SYMBOL_IDS[symbol] for symbol in symbols), 0]], np.int64),
            "style": voice[None, len(symbols) - 1],
            "speed": np.array([speed], np.float32),
        }
        waveform, frames = self._session.run(None, inputs)
        samples = waveform[0]
        if not np.isfinite(samples).all():
            raise SynthesisError("Kokoro returned numbers that are not audio")
        # The output is floating point, so a peak over full scale is not clipped yet.
        samples /= max(1.0, float(np.abs(samples).max()) / 0.95)
        times = (np.cumsum(frames[0])[:-1] - _EARLY_FRAMES) * _FRAME_SECONDS
        return Sound(samples, SAMPLE_RATE, [round(float(time), 3) for time in times])


def _add_durations(original: Path, target: Path) -> None:
    import onnx

    # Protobuf merges messages laid end to end, so the weights never pass through memory.
    extra = onnx.ModelProto(graph=onnx.GraphProto(output=[onnx.ValueInfoProto(name=_DURATIONS)]))
    shutil.copyfile(original, target)
    with target.open("ab") as stream:
        stream.write(extra.SerializeToString())
