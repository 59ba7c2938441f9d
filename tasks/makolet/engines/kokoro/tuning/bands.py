"""This module does a long 8-bit convolution band by band, with a third of the multiplications.

The signal is cut into overlapping blocks, and each block is split into Fourier bands. There the
convolution is one matrix product for each band. Splitting and joining have a cost of their own, so
this pays only on a processor that is slow to multiply bytes.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.products import MIDDLE, PLAIN, Convolution, convolve
from makolet.models.graphs import GraphWriter
from makolet.models.runtime import open_session

BLOCK_FOR_TAPS = {7: 24, 11: 32}
"""How many positions a block has, for each length of kernel that is worth splitting."""
_MEASURED_BLOCKS = 100


class Transform(NamedTuple):
    """These matrices split a block, split a kernel, and join a result. Each row is a band."""

    signal: np.ndarray
    kernel: np.ndarray
    result: np.ndarray


def pays_here() -> bool:
    """Say whether this is an x86 processor without VNNI, which takes three steps for a product.

    No library reports every kind of VNNI. But the three steps overflow, and so give themselves away.
    """
    graph, largest = GraphWriter(), np.full((16, 16), 127, np.int8)
    whole = graph.add("MatMulInteger", graph.add("Cast", "given", to=TensorProto.UINT8), largest)
    model = graph.finish("given", {"sums": graph.add("Cast", whole, to=TensorProto.FLOAT)})
    given = np.full((16, 16), 255, np.float32)
    (sums,) = open_session(model, 1).run(None, {"given": given})
    return not np.array_equal(sums, given @ largest)


def transform(taps: int) -> Transform:
    """Return the matrices for every frequency but zero.

    A product of complex numbers takes three real ones, a third of a turn apart. So a frequency has
    three bands, except the highest, which is real.
    """
    size = BLOCK_FOR_TAPS[taps]
    bands = [(size // 2, 0), *((each, third) for each in range(1, size // 2) for third in range(3))]
    frequency, third = np.array(bands).T[..., None]
    angles, turn = 2 * np.pi * frequency * np.arange(size) / size, 2 * np.pi * third / 3
    share, waves = np.where(frequency < size // 2, 8 / 3, 1), np.cos(angles + turn)
    return Transform(
        np.cos(angles - turn) / size, waves[:, :taps], share * waves[:, : size - taps + 1]
    )


def swings(signal: np.ndarray, layer: Convolution) -> np.ndarray:
    """Return how far each band of these bytes swings, and then each band of the layer's result."""
    split = transform(layer.taps)
    strand = signal[0, :: layer.dilation].astype(np.float32)
    blocks = np.lib.stride_tricks.sliding_window_view(strand, split.signal.shape[1], axis=0)
    bands = (blocks[:: 1 + len(blocks) // _MEASURED_BLOCKS] @ split.signal.T).transpose(2, 0, 1)
    results = bands @ _band_weights(layer)
    return np.stack([np.abs(each).max(axis=(1, 2)) for each in (bands, results)])


def convolve_in_bands(g: Graph, signal: str, layer: Convolution, usual_swings: np.ndarray) -> str:
    split, channels = transform(layer.taps), len(layer.weight)
    band_steps, result_steps = usual_swings[..., None] / 127
    padding, taken, placed = _places(g, signal, layer)
    blocks = g.Gather(g.Pad(signal, padding, layer.zero, [1]), taken, axis=1)
    blocks = g.Reshape(blocks, [BLOCK_FOR_TAPS[layer.taps], -1])
    bands = g.Reshape(_split(g, blocks, split.signal / band_steps), [len(band_steps), -1, channels])
    matrices = _band_weights(layer) * (band_steps / result_steps)[..., None]
    # As convolutions of one tap, which onnxruntime does faster than matrix products of bytes.
    results = [
        convolve(g, band, Convolution(matrix.T[..., None], np.zeros(channels), 1, MIDDLE))
        for band, matrix in zip(g.split(bands, len(matrices)), matrices, strict=True)
    ]
    joined = _join(g, _mean_result(g, blocks, layer), results, split.result * result_steps)
    return g.Gather(g.Reshape(joined, [1, -1, channels]), placed, axis=1)


def _band_weights(layer: Convolution) -> np.ndarray:
    return np.asarray((layer.weight @ transform(layer.taps).kernel.T).transpose(2, 1, 0))


def _split(g: Graph, blocks: str, matrix: np.ndarray) -> str:
    unit = np.abs(matrix).max() / 126
    # Each row still adds up to zero, or a steady signal would leak into it and come out as a buzz.
    whole = np.diff(np.rint(np.cumsum(matrix / unit, axis=1)), prepend=0)
    return _mix(g, whole, unit, blocks)


def _mean_result(g: Graph, blocks: str, layer: Convolution) -> str:
    """Return the result of each block's mean, in floats: rounded, it would be most of the noise."""
    size = BLOCK_FOR_TAPS[layer.taps]
    sums = g.MatMulInteger(np.ones((1, size), np.uint8), blocks, np.uint8(0), layer.zero)
    sums = g.Reshape(g.Cast(sums, to=TensorProto.FLOAT), [1, -1, len(layer.weight)])
    return g.Add(g.MatMul(sums, layer.weight.sum(axis=2).T / size), layer.bias)


def _join(g: Graph, mean: str, results: list[str], matrix: np.ndarray) -> str:
    """Return the blocks of the result. The mean goes in as a byte, and a byte for what is left."""
    units = np.floor(127 / max(1, np.abs(matrix).max()))
    coarse = g.QuantizeLinear(mean, *PLAIN)
    left = g.Sub(mean, g.DequantizeLinear(coarse, *PLAIN))
    fine = g.QuantizeLinear(left, np.float32(1 / units), MIDDLE)
    each = np.ones((1, matrix.shape[1]))
    whole = np.concatenate([each * units, each, np.rint(matrix * units)])
    rows = g.Reshape(g.Concat(coarse, fine, *results, axis=0), [len(whole), -1])
    return _mix(g, whole.T, 1 / units, rows)


def _mix(g: Graph, whole: np.ndarray, unit: float, rows: str) -> str:
    matrix = (whole + MIDDLE).astype(np.uint8)
    return g.QLinearMatMul(matrix, np.float32(unit), MIDDLE, rows, *PLAIN, *PLAIN)


def _places(g: Graph, signal: str, layer: Convolution) -> tuple[str, str, str]:
    """Return the padding, the places that the blocks read, and those where the result lies.

    A dilated kernel reads interleaved strands of the signal, and each has blocks of its own.
    """
    size, strands = BLOCK_FOR_TAPS[layer.taps], layer.dilation
    span, length = (size - layer.taps + 1) * strands, g.Shape(signal, start=1, end=2)
    spans = g.Div(g.Add(length, [span - 1]), [span])
    numbers = g.Unsqueeze(g.count(spans), [1])
    after = g.Add(g.Sub(g.Mul(spans, [span]), length), [layer.reach])
    taken = g.Add(np.arange(size * strands).reshape(size, 1, strands), g.Mul(numbers, [span]))
    row, strand = np.divmod(np.arange(span), strands)
    placed = g.Add(g.Add(g.Mul(spans, row * strands), strand), g.Mul(numbers, [strands]))
    return (
        g.Concat([layer.reach], after, axis=0),
        g.Reshape(taken, [-1]),
        g.Slice(g.Reshape(placed, [-1]), [0], length),
    )
