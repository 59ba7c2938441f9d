"""How far Kokoro's tuned model is from the original: in timing and pitch, and in sound.

python benchmarks/parity.py SCRIPT [--every 8]
"""

import argparse
from itertools import cycle
from pathlib import Path

import numpy as np
import onnx

import makolet
from makolet.engines.kokoro import parity, variants
from makolet.engines.kokoro.model import MODEL, Model, Voice, model_inputs
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.layout import DURATIONS
from makolet.engines.kokoro.tuning.prosody import quantize_prosody
from makolet.engines.kokoro.tuning.steering import add_steering
from makolet.engines.kokoro.voices import Voices, house_voices
from makolet.files import shipped
from makolet.models.downloads import fetch
from makolet.models.runtime import open_session, usable_cores

LOWEST_VOICED_HERTZ = 60


def prosody(lines: list[tuple[str, Voice]], is_tuned: bool) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return for each symbol of each line its frames, and its median pitch if it is voiced."""
    graph = Graph(onnx.load(fetch(MODEL)))
    add_steering(graph)
    if is_tuned:
        quantize_prosody(graph)
    outputs = [DURATIONS, graph.node("/encoder/F0_proj/Conv").output[0]]
    session, found = open_session(graph.finish(outputs).SerializeToString(), usable_cores()), []
    for symbols, voice in lines:
        frames, pitch = (a.ravel() for a in session.run(None, model_inputs(symbols, voice, 1, ())))
        parts = np.split(pitch, 2 * np.cumsum(frames.astype(int))[:-1])
        hertz = [np.median(each) if each.min() > LOWEST_VOICED_HERTZ else np.nan for each in parts]
        found.append((frames, np.array(hertz)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--every", type=int, default=8, help="say one request in this many")
    arguments = parser.parse_args()
    requests = list(makolet.plan(arguments.script).requests)[:: arguments.every]
    voices = map(Voices(shipped("voices")).load, cycle(house_voices()))
    lines = [(request.input, voice) for request, voice in zip(requests, voices, strict=False)]
    (frames, hertz), (tuned_frames, tuned_hertz) = (
        map(np.concatenate, zip(*prosody(lines, is_tuned), strict=True))
        for is_tuned in (False, True)
    )
    moved = np.abs(tuned_frames - frames)
    print(f"{len(lines)} lines, {len(frames)} symbols, in the house voices")
    print(f"timing: {np.mean(moved > 0):.1%} differ, {np.mean(moved > 1):.2%} by more than a frame")
    print(f"length: {tuned_frames.sum() / frames.sum():.2%} of the original's")
    median, high = np.nanpercentile(np.abs(12 * np.log2(tuned_hertz / hertz)), [50, 95])
    print(f"pitch: {median:.2f} semitones at the median, {high:.2f} at the 95th percentile")
    in_step = variants.tuned_model(keeps_prosody=True)
    models = [Model(source, usable_cores()) for source in (variants.derived("fp32"), in_step)]
    distances = [
        parity.spectral_distance(*(model.speak(symbols, voice, 1) for model in models))
        for symbols, voice in lines
    ]
    print(f"sound, at the same timing: {np.mean(distances):.2f} dB, at most {max(distances):.2f}")


if __name__ == "__main__":
    main()
