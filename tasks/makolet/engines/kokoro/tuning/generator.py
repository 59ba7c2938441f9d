"""This module rebuilds the waveform generator on 8-bit tensors with the channels last.

Between two convolutions the original makes fourteen passes over a float tensor. On 8 bits they are
all one table of 256 entries for each channel, computed on each call and then looked up.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from onnx import TensorProto

from makolet.engines.kokoro.tuning.bands import convolve_in_bands
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.layout import GENERATOR, STAGES, STYLE, Layer, Stage, layer_pairs
from makolet.engines.kokoro.tuning.products import ONE, PLAIN, Convolution, byte_product, convolve
from makolet.engines.kokoro.tuning.ranges import Ranges, entry_of
from makolet.engines.kokoro.tuning.silence import Sample, Thinning

_EPSILON = 1e-5


@dataclass(frozen=True)
class Bytes:
    """This is a tensor of bytes, each of which stands for (byte - 128) * scale + centre.

    Its shape is (1, positions, channels).
    """

    name: str
    centre: np.ndarray
    scale: np.ndarray

    @property
    def lowest(self) -> np.ndarray:
        """Return what the byte 0 stands for."""
        return np.asarray(self.centre - 128 * self.scale)


class Generator:
    def __init__(self, graph: Graph, ranges: Ranges, swings: Ranges) -> None:
        """The convolutions that have `swings` are done in bands."""
        self._graph, self._ranges, self._swings = graph, ranges, swings
        self.convolutions: dict[str, tuple[str, Convolution]] = {}
        """By the original's name: each convolution that was built, after the bytes it reads."""
        self._thinning = Thinning(graph)
        self._sample = Sample("", "")

    def build(self) -> str:
        """Return the name of the new waveform."""
        g = self._graph
        signal = self._thinning.thin(g.node(f"{GENERATOR}/LeakyRelu").input[0], 1)
        harmonics = self._thinning.thin(f"{GENERATOR}/Concat_3_output_0", STAGES[-1].rate)
        for stage in STAGES:
            signal = self._stage(g.LeakyRelu(signal, alpha=0.1), harmonics, stage)
        spectrum = self._plain(g.LeakyRelu(signal, alpha=0.01), f"{GENERATOR}/conv_post/Conv")
        g.redirect(f"{GENERATOR}/conv_post/Conv_output_0", spectrum)
        return self._thinning.restore()

    def _plain(self, signal: str, node: str) -> str:
        g = self._graph
        weight, bias = g.weights(node)
        # As an image one row high, for which onnxruntime has faster kernels.
        first = g.Unsqueeze(g.Transpose(signal, perm=[0, 2, 1]), [2])
        return g.Squeeze(g.Conv(first, weight[:, :, None], bias, pads=[0, 3, 0, 3]), [2])

    def _stage(self, signal: str, harmonics: str, stage: Stage) -> str:
        """Return the mean of the stage's blocks, of the raised signal plus the processed source.

        What brings a sum to the scale of its bytes is folded into the weights that make it.
        """
        g = self._graph
        fit = _fit(self._ranges[entry_of(g, stage.source_block)])
        source = self._source(harmonics, stage, *fit)
        self._sample = self._thinning.sample(source, stage.rate)
        added = self._block(Bytes(g.QuantizeLinear(source, *PLAIN), *fit), stage.source_block)
        centre, scale = _fit(self._ranges[entry_of(g, stage.blocks[0])])
        raised = self._upsample(signal, stage, centre - added.lowest, scale)
        mixed = g.Add(raised, self._times(added, 1 / scale))
        start = Bytes(g.QuantizeLinear(mixed, *PLAIN), centre, scale)
        ends = [self._block(start, block) for block in stage.blocks]
        total = reduce(g.Add, [self._times(end, 1 / len(ends)) for end in ends])
        return g.Add(total, np.mean([end.lowest for end in ends], axis=0))

    def _upsample(self, signal: str, stage: Stage, centre: np.ndarray, scale: np.ndarray) -> str:
        """Raise a signal's rate, by the stage's transposed convolution as one matrix product.

        Its kernel is two strides long, so two neighbouring positions give a stride of output.
        """
        g, node = self._graph, f"{GENERATOR}/ups.{stage.number}/ConvTranspose"
        (weight, bias), stride = g.weights(node), g.attribute(node, "strides")
        weight, bias = weight / scale[:, None], (bias - centre) / scale
        halves = np.concatenate([weight[..., stride:], weight[..., :stride]])
        pairs = g.Concat(g.Pad(signal, [1, 0], "", [1]), g.Pad(signal, [0, 1], "", [1]), axis=2)
        matrix = halves.transpose(0, 2, 1).reshape(len(halves), -1)
        product = byte_product(g, pairs, matrix, np.tile(bias, stride))
        spread = g.Reshape(product, [1, -1, len(bias)])
        # The last stage has one more position, at its start.
        return g.Slice(spread, [stride // 2 - stage.number], [-stride // 2], [1])

    def _source(self, harmonics: str, stage: Stage, centre: np.ndarray, scale: np.ndarray) -> str:
        g, node = self._graph, f"{GENERATOR}/noise_convs.{stage.number}/Conv"
        weight, bias = g.weights(node)
        weight, bias = weight / scale[:, None, None], (bias - centre) / scale
        if weight.shape[2] == 1:
            return g.Add(g.MatMul(harmonics, weight[..., 0].T), bias)
        strides, pads = [g.attribute(node, "strides")], [g.attribute(node, "pads")] * 2
        first = g.Transpose(harmonics, perm=[0, 2, 1])
        return g.Transpose(g.Conv(first, weight, bias, strides=strides, pads=pads), perm=[0, 2, 1])

    def _block(self, start: Bytes, block: str) -> Bytes:
        return reduce(self._residual, layer_pairs(block), start)

    def _times(self, signal: Bytes, factor: np.ndarray | float) -> str:
        """Return as floats how far a signal is above its lowest value, times a factor."""
        g = self._graph
        return g.Mul(g.Cast(signal.name, to=TensorProto.FLOAT), signal.scale * factor)

    def _residual(self, stream: Bytes, pair: tuple[Layer, Layer, str]) -> Bytes:
        """Add a pair of layers to the residual stream, and return the sum.

        Bytes can be added only on one scale, so both sides are brought to that of their sum.
        """
        g, (first, second, total) = self._graph, pair
        inner = self._layer(stream, first, *_fit(self._output_range(first)))
        centre, needed = _fit(self._ranges[total])
        added = centre - stream.centre
        needed = np.maximum(needed, np.abs(self._output_range(second) - added).max(axis=0) / 127)
        factor = np.clip(np.floor(255 * stream.scale / needed), 1, 255)
        scale = stream.scale * 255 / factor
        by = (factor.astype(np.uint8), np.float32(1 / 255), np.uint8(0))
        rescaled = g.QLinearMul(stream.name, *PLAIN, *by, *PLAIN)
        change = self._layer(inner, second, added, scale)
        return Bytes(g.QLinearAdd(rescaled, *PLAIN, change.name, *PLAIN, *PLAIN), centre, scale)

    def _output_range(self, layer: Layer) -> np.ndarray:
        return self._ranges[self._graph.node(layer.convolution).output[0]]

    def _layer(self, signal: Bytes, layer: Layer, centre: np.ndarray, scale: np.ndarray) -> Bytes:
        g, node = self._graph, self._graph.node(layer.convolution)
        step, zero = _input_scales(self._ranges[node.input[0]])
        table = g.QuantizeLinear(g.Mul(self._activations(signal, layer), 1 / step), ONE, zero)
        looked_up = g.GatherElements(table, g.Cast(signal.name, to=TensorProto.INT32), axis=1)
        weight, bias = g.weights(layer.convolution)
        convolution = Convolution(
            weight * step[:, None] / scale[:, None, None],
            (bias - centre) / scale,
            g.attribute(layer.convolution, "dilations"),
            zero,
        )
        self.convolutions[layer.convolution] = looked_up, convolution
        if layer.convolution in self._swings:
            name = convolve_in_bands(g, looked_up, convolution, self._swings[layer.convolution])
        else:
            name = convolve(g, looked_up, convolution)
        return Bytes(name, centre, scale)

    def _activations(self, signal: Bytes, layer: Layer) -> str:
        """Return what the layer makes of each of the 256 bytes, in each channel."""
        g = self._graph
        sample = g.Cast(g.Gather(signal.name, self._sample.positions, axis=1), to=TensorProto.FLOAT)
        mean = g.MatMul(self._sample.weights, sample)
        deviation = g.Sub(sample, mean)
        variance = g.MatMul(self._sample.weights, g.Mul(deviation, deviation))
        spread = g.Sqrt(g.Add(variance, _EPSILON / signal.scale**2))
        weight, bias = g.weights(layer.style)
        gain, shift = (
            g.Gemm(STYLE, matrix, offset, transB=1)
            for matrix, offset in zip(np.split(weight, 2), np.split(bias, 2), strict=True)
        )
        every_byte = np.arange(256.0)[None, :, None]
        styled = g.Add(g.Mul(g.Sub(every_byte, mean), g.Div(g.Add(gain, 1.0), spread)), shift)
        alpha = g.constant(layer.alpha).ravel()
        sine = g.Sin(g.Mul(styled, alpha))
        return g.Add(styled, g.Mul(g.Mul(sine, sine), 1 / alpha))


def _fit(ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each channel's centre and scale."""
    return ends.mean(axis=0), (ends[1] - ends[0]) / 254


def _input_scales(ends: np.ndarray) -> tuple[np.ndarray, np.uint8]:
    """Return each channel's step for a convolution's input, and the byte that means zero.

    Padding is one byte for all channels, so they share the byte that means zero.
    """
    zeros = np.arange(1, 255)[:, None]
    steps = np.maximum(np.maximum(-ends[0] / zeros, ends[1] / (255 - zeros)), 1e-8)
    best = np.log(steps).sum(axis=1).argmin()
    return steps[best], np.uint8(zeros[best, 0])
