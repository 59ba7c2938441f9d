"""This module rewrites the wide convolutions before the generator as 8-bit matrix products."""

import numpy as np

from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.layout import WIDE_CONVOLUTIONS

# Seven bits: with eight, sums of products overflow on processors that lack VNNI.
WEIGHT_LIMIT = 63


def quantize_convolutions(g: Graph) -> None:
    for name in WIDE_CONVOLUTIONS:
        node, (weight, bias) = g.node(name), g.weights(name)
        signal, size = g.Transpose(node.input[0], perm=[0, 2, 1]), weight.shape[2]
        if size > 1:
            padded = g.Pad(signal, [size // 2] * 2, "", [1])
            taps = (g.Slice(padded, [tap], [tap + 1 - size or 2**62], [1]) for tap in range(size))
            signal = g.Concat(*taps, axis=2)
        result = byte_product(g, signal, weight.transpose(2, 1, 0).reshape(-1, len(weight)), bias)
        g.redirect(node.output[0], g.Transpose(result, perm=[0, 2, 1]))


def byte_product(g: Graph, signal: str, matrix: np.ndarray, bias: np.ndarray) -> str:
    """Multiply on 8 bits, with the signal's range measured on each call."""
    step = np.abs(matrix).max(axis=0) / WEIGHT_LIMIT
    weights, zeros = np.rint(matrix / step).astype(np.int8), np.zeros(len(step), np.int8)
    return g.DynamicQuantizeMatMul(signal, weights, step, zeros, bias)
