"""This module makes the models that are derived from the original."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnx

from makolet.engines.kokoro.tuning import bands
from makolet.engines.kokoro.tuning.generator import Generator
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.harmonics import simplify_harmonics
from makolet.engines.kokoro.tuning.layout import DURATIONS, WAVEFORM, WIDE_CONVOLUTIONS
from makolet.engines.kokoro.tuning.products import quantize_convolutions
from makolet.engines.kokoro.tuning.prosody import quantize_prosody
from makolet.engines.kokoro.tuning.ranges import FITTING_SHARE
from makolet.engines.kokoro.tuning.spectrum import replace_transform
from makolet.engines.kokoro.tuning.steering import add_steering
from makolet.models.runtime import open_session, usable_cores


def build(
    original: Path,
    ranges: Path | None = None,
    swings: Path | None = None,
    keeps_prosody: bool = False,
) -> bytes:
    """Return a model with word times and steering. Given `ranges`, most of it is put on 8 bits.

    Given `swings` too, its long convolutions are done in bands. One that `keeps_prosody` has the
    original's timing and pitch, so that its sound can be compared.
    """
    graph, waveform = _rewritten(original), WAVEFORM
    if ranges:
        quantize_convolutions(graph, WIDE_CONVOLUTIONS)
        if not keeps_prosody:
            quantize_prosody(graph)
        usual_swings = dict(np.load(swings)) if swings else {}
        waveform = Generator(graph, dict(np.load(ranges)), usual_swings).build()
    return bytes(graph.finish([waveform, DURATIONS]).SerializeToString())


def measure_swings(
    original: Path, ranges: Path, inputs: Iterable[Mapping[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    """Return the usual swings of each long convolution's bands, over these inputs."""
    graph = _rewritten(original)
    generator = Generator(graph, dict(np.load(ranges)), {})
    generator.build()
    long = {
        name: (signal, layer)
        for name, (signal, layer) in generator.convolutions.items()
        if layer.taps in bands.BLOCK_FOR_TAPS
    }
    signals, layers = zip(*long.values(), strict=True)
    session = open_session(graph.finish(signals).SerializeToString(), usable_cores())
    runs = [[*map(bands.swings, session.run(None, given), layers)] for given in inputs]
    return {
        name: np.quantile(found, FITTING_SHARE, axis=0).astype(np.float32)
        for name, *found in zip(long, *runs, strict=True)
    }


def _rewritten(original: Path) -> Graph:
    graph = Graph(onnx.load(original))
    add_steering(graph)
    simplify_harmonics(graph)
    replace_transform(graph)
    return graph
