"""Compute the house voices and the Hebrew accents as recipes.json says, then the 8-bit ranges.

The stock voices come from the hub, or from the folder that MAKOLET_MODELS names.
"""

import json
from itertools import cycle
from pathlib import Path

import numpy as np

import makolet
from makolet.audio.sound import Samples
from makolet.engines.kokoro.model import MODEL, model_inputs
from makolet.engines.kokoro.tuning import building, ranges
from makolet.engines.kokoro.variants import RANGES, SWINGS
from makolet.engines.kokoro.voices import ACCENTS, HALF, SHAPE, Voices, house_voices, stock_voices
from makolet.models.downloads import fetch

HERE = Path(__file__).parent
# So that the ranges also hold for voices unlike ours.
OTHERS = ("af_sarah", "am_adam", "bf_emma", "bm_george", "af_nicole", "em_alex")


def blend(shares: dict[str, float]) -> Samples:
    voices = [np.fromfile(fetch(stock_voices()[name]), "<f4").reshape(SHAPE) for name in shares]
    mixed: Samples = np.average(voices, axis=0, weights=list(shares.values())).astype("<f4")
    return mixed


def main() -> None:
    recipes = json.loads((HERE / "recipes.json").read_bytes())
    for name, recipe in recipes["voices"].items():
        blend(recipe["shares"]).tofile(HERE / f"{name}.bin")
    speakers, accents = [], []
    for sex, names in recipes["accents"].items():
        english = [name for name in stock_voices() if name[:2] in (f"a{sex}", f"b{sex}")]
        speakers.append(blend(dict.fromkeys(english, 1.0)).mean(axis=0))
        accents.append(blend(dict.fromkeys(names, 1.0))[:, :HALF])
    np.savez(ACCENTS, speakers=speakers, accents=accents)
    requests = makolet.plan(HERE.parent / "examples/corner-shop/errands.md").requests
    voices = cycle(map(Voices(HERE).load, [*house_voices(), *OTHERS]))
    inputs = [model_inputs(request.input, next(voices), 1, ()) for request in requests]
    np.savez(RANGES, allow_pickle=False, **ranges.measure(fetch(MODEL), inputs))
    np.savez(SWINGS, allow_pickle=False, **building.measure_swings(fetch(MODEL), RANGES, inputs))


if __name__ == "__main__":
    main()
