"""This module measures the range of each channel of the generator, which sets its 8-bit scale."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import onnx

from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.layout import GENERATOR, STAGES, layer_pairs
from makolet.models.runtime import open_session, usable_cores

Ranges = Mapping[str, np.ndarray]
"""By tensor: each channel's lowest value, then its highest."""
# This share of inputs fits wholly. Clipping the rest does less harm than coarser steps for all.
FITTING_SHARE = 0.8


def measure(original: Path, inputs: Iterable[Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Return the usual range of each channel, by tensor, over these inputs.

    The graph itself reduces each tensor, so that none is kept whole.
    """
    graph = Graph(onnx.load(original))
    names = list(dict.fromkeys(_tensors(graph)))
    ends = [
        graph.Concat(
            graph.ReduceMin(name, [2], keepdims=0), graph.ReduceMax(name, [2], keepdims=0), axis=0
        )
        for name in names
    ]
    session = open_session(graph.finish(ends).SerializeToString(), usable_cores())
    wanted = [each.name for each in session.get_inputs()]
    runs = [session.run(None, {name: given[name] for name in wanted}) for given in inputs]
    return {name: _usual(np.stack([run[i] for run in runs])) for i, name in enumerate(names)}


def _usual(ends: np.ndarray) -> np.ndarray:
    low = np.quantile(ends[:, 0], 1 - FITTING_SHARE, axis=0)
    high = np.quantile(ends[:, 1], FITTING_SHARE, axis=0)
    return np.stack([low, high]).astype(np.float32)


def entry_of(graph: Graph, block: str) -> str:
    return str(graph.node(f"{GENERATOR}/{block}/Add_2").input[1])


def _tensors(graph: Graph) -> Iterator[str]:
    for block in (block for stage in STAGES for block in (stage.source_block, *stage.blocks)):
        yield entry_of(graph, block)
        for first, second, total in layer_pairs(block):
            yield total
            for layer in (first, second):
                node = graph.node(layer.convolution)
                yield from (node.input[0], node.output[0])
