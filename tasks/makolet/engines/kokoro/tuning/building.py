"""This module makes the two models that are derived from the original."""

from pathlib import Path

import numpy as np
import onnx

from makolet.engines.kokoro.tuning.generator import Generator
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.harmonics import simplify_harmonics
from makolet.engines.kokoro.tuning.layout import DURATIONS, WAVEFORM
from makolet.engines.kokoro.tuning.products import quantize_convolutions
from makolet.engines.kokoro.tuning.spectrum import replace_transform
from makolet.engines.kokoro.tuning.steering import add_steering


def build(original: Path, ranges: Path | None = None) -> bytes:
    """Return a model with word times and steering. Given `ranges`, most of it is put on 8 bits."""
    graph = Graph(onnx.load(original))
    add_steering(graph)
    simplify_harmonics(graph)
    replace_transform(graph)
    if ranges:
        quantize_convolutions(graph)
    waveform = Generator(graph, dict(np.load(ranges))).build() if ranges else WAVEFORM
    return bytes(graph.finish([waveform, DURATIONS]).SerializeToString())
