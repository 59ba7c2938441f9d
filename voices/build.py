"""Compute the house voices from Kokoro's published ones, as recipes.json says.

The stock voices come from the hub, or from the folder that MAKOLET_MODELS names.
"""

import json
from pathlib import Path

import numpy as np

from makolet.audio.sound import Samples
from makolet.engines.kokoro.voices import SHAPE, stock_voices
from makolet.models import fetch

HERE = Path(__file__).parent
# The first half of each row steers the sound, and decides how Hebrew comes out.
# The second steers rhythm and pitch, and keeps the English native.
HALF = SHAPE[1] // 2


def blend(shares: dict[str, float]) -> Samples:
    voices = [np.fromfile(fetch(stock_voices()[name]), "<f4").reshape(SHAPE) for name in shares]
    mixed: Samples = np.average(voices, axis=0, weights=list(shares.values())).astype("<f4")
    return mixed


def main() -> None:
    for name, recipe in json.loads((HERE / "recipes.json").read_bytes()).items():
        voice = np.hstack([blend(recipe["sound"])[:, :HALF], blend(recipe["rhythm"])[:, HALF:]])
        voice.tofile(HERE / f"{name}.bin")


if __name__ == "__main__":
    main()
