"""`makolet render`, whole, against kokoro-onnx doing bare synthesis with its model already loaded.

python benchmarks/local_speed.py SCRIPT PYTHON [-o DIR]   (of an environment with kokoro-onnx 0.6.1)
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from makolet.engines.kokoro.model import MODEL
from makolet.engines.kokoro.voices import SHAPE
from makolet.files import shipped
from measuring import makolet, timed

PEER = """
import sys, time
from kokoro_onnx import Kokoro
kokoro = Kokoro(*sys.argv[1:])
kokoro.create("Ready.", "tamar")
began = time.perf_counter()
made = [kokoro.create(line, "tamar") for line in sys.stdin.read().splitlines()]
print(sum(len(audio) / rate for audio, rate in made), time.perf_counter() - began)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("python")
    parser.add_argument("-o", "--output", type=Path, help="keep the episode in this new folder")
    parser.add_argument("--every", type=int, default=3, help="the peer says one line in this many")
    arguments = parser.parse_args()
    lines = [line for line in arguments.script.read_text("utf-8").splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        makolet("say", "Ready.", "-o", Path(folder, "warm.wav"))
        run = makolet("render", arguments.script, "-o", arguments.output or folder, "--json")
        audio = json.loads(run.output)["seconds"]
        ours = audio / run.seconds
        print(f"makolet: {audio:.0f} s in {run.seconds:.1f} s, {ours:.2f}x, {run.peak_mb:.0f} MB")
        voices = Path(folder, "voices.npz")
        style = np.fromfile(shipped("voices") / "tamar.bin", "<f4")
        np.savez(voices, tamar=style.reshape(SHAPE[0], 1, SHAPE[1]))
        for name, every in (("model", arguments.every), ("model_quantized", 4 * arguments.every)):
            model = hf_hub_download(MODEL.repository, f"onnx/{name}.onnx", revision=MODEL.revision)
            peer = timed(
                arguments.python, "-c", PEER, model, voices, stdin="\n".join(lines[::every])
            )
            audio, seconds = map(float, peer.output.split())
            speeds = f"{audio / seconds:.2f}x; ours is {ours * seconds / audio:.2f} times that"
            print(f"kokoro-onnx, {name}: {audio:.0f} s in {seconds:.1f} s, {speeds}", flush=True)


if __name__ == "__main__":
    main()
