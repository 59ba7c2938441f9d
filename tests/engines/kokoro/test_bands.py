"""A convolution done in bands, against the plain sum."""

from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper

from makolet.engines.kokoro.tuning import bands
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.products import Convolution
from makolet.models import runtime

CHANNELS, ZERO = 16, 90


def summed(signal, layer):
    padded = np.pad(signal[0] - float(ZERO), [(layer.reach,) * 2, (0, 0)])
    taps = (padded[tap * layer.dilation :][: signal.shape[1]] for tap in range(layer.taps))
    return sum(each @ layer.weight[..., tap].T for tap, each in enumerate(taps)) + layer.bias + 128


@pytest.mark.parametrize("dilation", [1, 3, 5])
@pytest.mark.parametrize("taps", bands.BLOCK_FOR_TAPS)
def test_bands_give_the_sum_at_every_length_and_keep_a_steady_signal_steady(taps, dilation):
    random = np.random.default_rng(taps + dilation)
    weight = random.normal(0, 0.05, (CHANNELS, CHANNELS, taps))
    layer = Convolution(weight, random.normal(0, 9, CHANNELS), dilation, np.uint8(ZERO))
    signal = random.normal(ZERO + 10, 20, (1, 9000, CHANNELS)).clip(0, 255).astype(np.uint8)
    given = helper.make_tensor_value_info("signal", TensorProto.UINT8, [1, None, CHANNELS])
    empty, opsets = helper.make_graph([], "bands", [given], []), [helper.make_opsetid("", 20)]
    graph = Graph(helper.make_model(empty, opset_imports=opsets, ir_version=9))
    result = bands.convolve_in_bands(graph, "signal", layer, 1.5 * bands.swings(signal, layer))
    session = runtime.open_session(graph.finish([result]).SerializeToString(), 1)

    for length in range(1, 240):
        part = signal[:, length : 2 * length]
        error = session.run(None, {"signal": part})[0][0] - summed(part, layer)
        assert np.abs(error).max() < 3 and error.std() < 0.7

    steady = np.repeat(signal[:, :1], 600, axis=1)
    middle = session.run(None, {"signal": steady})[0][0, 200:400]
    assert (middle == middle[0]).all()
    assert np.abs(middle - summed(steady, layer)[200:400]).max() < 0.51


def test_bands_are_chosen_where_the_processor_has_avx2_and_no_vnni():
    described = Path("/proc/cpuinfo")
    flags = described.read_text() if described.exists() else ""
    if "avx2" not in flags:
        pytest.skip("Linux names no AVX2 here")
    assert bands.pays_here() == ("vnni" not in flags)
