"""This module puts on 8 bits the layers that decide how long each sound lasts, and its pitch."""

from functools import cache

import numpy as np

from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.layout import PITCH_CONVOLUTIONS, READER
from makolet.engines.kokoro.tuning.products import byte_weights, quantize_convolutions

_LSTM_INPUTS = 8


def quantize_prosody(g: Graph) -> None:
    _quantize_reader(g)
    _quantize_lstms(g)
    quantize_convolutions(g, PITCH_CONVOLUTIONS)


def _quantize_reader(g: Graph) -> None:
    # Its twelve layers share their weights.
    weights_of = cache(lambda name: [*map(g.name_of, byte_weights(g.constant(name)))])
    for node in g.nodes("MatMul"):
        signal, matrix = node.input
        if node.name.startswith(READER) and g.is_constant(matrix):
            # The runtime gives all symbols one scale, under which a strong one blurs a faint one.
            peaks = g.ReduceMax(g.Abs(signal), [2])
            product = g.DynamicQuantizeMatMul(g.Div(signal, peaks), *weights_of(matrix))
            g.redirect(node.output[0], g.Mul(product, peaks))


def _quantize_lstms(g: Graph) -> None:
    for node in g.nodes("LSTM"):
        node.input.extend([""] * (_LSTM_INPUTS - len(node.input)))
        # The weights of its input and of its state, each with a matrix for either direction.
        for index in (1, 2):
            directions = [byte_weights(matrix.T) for matrix in g.constant(node.input[index])]
            whole, *scaling = (g.name_of(np.stack(each)) for each in zip(*directions, strict=True))
            node.input[index] = whole
            node.input.extend(scaling)
        node.op_type, node.domain = "DynamicQuantizeLSTM", "com.microsoft"
        for unknown in [each for each in node.attribute if each.name == "layout"]:
            node.attribute.remove(unknown)
