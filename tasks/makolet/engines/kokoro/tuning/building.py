"""This module makes the models that are derived from the original."""

from pathlib import Path

import numpy as np
import onnx

from makolet.engines.kokoro.tuning.generator import Generator
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.harmonics import simplify_harmonics
from makolet.engines.kokoro.tuning.layout import DURATIONS, WAVEFORM, WIDE_CONVOLUTIONS
from makolet.engines.kokoro.tuning.products import quantize_convolutions
from makolet.engines.kokoro.tuning.prosody import quantize_prosody
from makolet.engines.kokoro.tuning.spectrum import replace_transform
from makolet.engines.kokoro.tuning.steering import add_steering


def build(original: Path, ranges: Path | None = None, keeps_prosody: bool = False) -> bytes:
    """Return a model with word times and steering. Given `ranges`, most of it is put on 8 bits.

    One that `keeps_prosody` has the original's timing and pitch, so that its sound can be compared.
    """
    graph = Graph(onnx.load(original))
    add_steering(graph)
    simplify_harmonics(graph)
    replace_transform(graph)
    if ranges:
        quantize_convolutions(graph, WIDE_CONVOLUTIONS)
        if not keeps_prosody:
            quantize_prosody(graph)
    waveform = Generator(graph, dict(np.load(ranges))).build() if ranges else WAVEFORM
    return bytes(graph.finish([waveform, DURATIONS]).SerializeToString())
