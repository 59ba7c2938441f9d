"""This module rewrites wide convolutions as 8-bit matrix products."""

from collections.abc import Iterable

import numpy as np

from makolet.engines.kokoro.tuning.graph import Graph

# Seven bits: with eight, sums of products overflow on processors that lack VNNI.
WEIGHT_LIMIT = 63


def quantize_convolutions(g: Graph, names: Iterable[str]) -> None:
    for name in names:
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
    return g.DynamicQuantizeMatMul(signal, *byte_weights(matrix), bias)


def byte_weights(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a matrix in whole numbers, and each column's step and zero."""
    step = np.abs(matrix).max(axis=0) / WEIGHT_LIMIT
    return np.rint(matrix / step).astype(np.int8), step, np.zeros(len(step), np.int8)
