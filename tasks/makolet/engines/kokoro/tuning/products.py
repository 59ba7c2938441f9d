"""This module writes convolutions and matrix products on 8 bits."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from makolet.engines.kokoro.tuning.graph import Graph

# Seven bits: with eight, sums of products overflow on processors that lack VNNI.
_WEIGHT_LIMIT = 63
ONE, MIDDLE = np.float32(1), np.uint8(128)
PLAIN = (ONE, MIDDLE)
"""The step and the zero of bytes whose scale has been folded into the weights."""


class Convolution(NamedTuple):
    """This takes bytes that count from `zero`, and gives as many that count from the middle."""

    weight: np.ndarray
    bias: np.ndarray
    dilation: int
    zero: np.uint8

    @property
    def taps(self) -> int:
        return int(self.weight.shape[2])

    @property
    def reach(self) -> int:
        """Return how many positions it reads on either side."""
        return self.taps // 2 * self.dilation


def convolve(g: Graph, signal: str, layer: Convolution) -> str:
    """Convolve bytes that have their channels last."""
    whole, step, zeros = byte_weights(layer.weight.reshape(len(layer.weight), -1).T)
    return g.QLinearConv(
        *(signal, ONE, layer.zero),
        *(whole.T.reshape(layer.weight.shape), step, zeros),
        *PLAIN,
        np.rint(layer.bias / step).astype(np.int32),
        dilations=[layer.dilation],
        pads=[layer.reach] * 2,
        channels_last=1,
    )


def quantize_convolutions(g: Graph, names: Iterable[str]) -> None:
    """Rewrite wide convolutions of floats as matrix products."""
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
    step = np.abs(matrix).max(axis=0) / _WEIGHT_LIMIT
    return np.rint(matrix / step).astype(np.int8), step, np.zeros(len(step), np.int8)
