"""This module keeps most of the silence at a call's ends, later trimmed, out of the generator.

It cannot simply be cut: it lies far from each channel's mean, so the voice changes without it. It
is thinned instead, and what is left of it weighs more in the means.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.layout import ENERGY, STEP_SAMPLES, WAVEFORM

# Silence is predicted at about -10, and the faintest speech at -3.
_SILENT_ENERGY = -6.0
_STEPS_BEFORE, _STEPS_AFTER = 6, 8
# Odd, because steps come in unlike pairs.
_THINNING = 5
_WHOLE_AT_THE_ENDS = 3
_SAMPLED_POSITIONS = 600
# The strides share no factor with the rates, at which the signals have patterns of their own.
_STRIDES = np.array([1, 1, 1, 1, 1, 1, 1, 7, 7, 7, 7, 11, 11, 13])


class Sample(NamedTuple):
    """A sample is where to measure a channel's mean and spread, with weights that add up to one."""

    positions: str
    weights: str


class Thinning:
    def __init__(self, graph: Graph) -> None:
        g = self._graph = graph
        sounding = g.Cast(g.Greater(ENERGY, _SILENT_ENERGY), to=TensorProto.INT32)
        first, last = (g.ArgMax(sounding, axis=1, keepdims=0, select_last_index=n) for n in (0, 1))
        self._steps = g.Shape(ENERGY, start=1)
        self._start = g.Max(g.Sub(first, [_STEPS_BEFORE]), [0])
        self._end = g.Min(g.Add(last, [_STEPS_AFTER]), self._steps)
        steps = g.count(self._steps)
        is_speech = self._is_between(steps, self._start, self._end)
        inner_end = g.Sub(self._steps, [_WHOLE_AT_THE_ENDS])
        is_end = g.Not(self._is_between(steps, [_WHOLE_AT_THE_ENDS], inner_end))
        is_kept = g.Or(g.Or(is_speech, is_end), g.Equal(g.Mod(steps, [_THINNING]), [0]))
        self._kept = g.Compress(steps, is_kept)
        self._is_speech = g.Compress(is_speech, is_kept)
        padded = g.Concat([-1], self._kept, self._steps, axis=0)
        self._shares = g.Sub(g.Slice(padded, [2], [2**62]), g.Slice(padded, [0], [-2]))

    def thin(self, signal: str, rate: int) -> str:
        """Return a signal with its silence thinned, and with the channels last.

        A signal at a rate over one has a position to spare.
        """
        g = self._graph
        places = g.Add(g.Unsqueeze(g.Mul(self._kept, [rate]), [1]), np.arange(rate))
        spare = [g.Mul(self._steps, [rate])] if rate > 1 else []
        places = g.Concat(g.Reshape(places, [-1]), *spare, axis=0)
        return g.Gather(g.Transpose(signal, perm=[0, 2, 1]), places, axis=1)

    def sample(self, signal: str, rate: int) -> Sample:
        """Return a sample of all the silence, and of evenly spaced positions of the speech."""
        g, length = self._graph, self._graph.Shape(signal, start=1, end=2)
        places = g.count(length)
        steps = g.Min(g.Div(places, [rate]), g.Sub(g.Shape(self._kept), [1]))
        choice = g.Min(g.Div(length, [_SAMPLED_POSITIONS]), [len(_STRIDES) - 1])
        strides = g.Where(g.Gather(self._is_speech, steps), g.Gather(_STRIDES, choice), [1])
        is_taken = g.Equal(g.Mod(places, strides), [0])
        weights = g.Compress(g.Mul(g.Gather(self._shares, steps), strides), is_taken)
        weights = g.Unsqueeze(g.Cast(weights, to=TensorProto.FLOAT), [0, 1])
        return Sample(g.Compress(places, is_taken), g.Div(weights, g.ReduceSum(weights)))

    def restore(self) -> str:
        """Return the speech with true silence around it, at full length so that word times hold."""
        g = self._graph
        first = g.ArgMax(g.Cast(self._is_speech, to=TensorProto.INT32))
        last = g.Add(first, g.Sub(self._end, self._start))
        speech = g.Slice(WAVEFORM, g.Mul(first, [STEP_SAMPLES]), g.Mul(last, [STEP_SAMPLES]), [1])
        missing = g.Concat(self._start, g.Sub(self._steps, self._end), axis=0)
        return g.Pad(speech, g.Mul(missing, [STEP_SAMPLES]), "", [1])

    def _is_between(self, values: str, start: str | list[int], end: str) -> str:
        g = self._graph
        return g.And(g.GreaterOrEqual(values, start), g.Less(values, end))
