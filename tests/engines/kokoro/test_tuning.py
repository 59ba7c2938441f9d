"""The tuned Kokoro against the original, and the choice between them."""

import numpy as np
import onnx
import pytest
import soundfile
from onnx import TensorProto, helper, numpy_helper

from helpers import ROOT, run
from makolet.audio.sound import Sound
from makolet.audio.trimming import speech_bounds
from makolet.engines.kokoro import parity, variants
from makolet.engines.kokoro.model import MODEL, Model, model_inputs
from makolet.engines.kokoro.tuning import building
from makolet.engines.kokoro.tuning.graph import Graph
from makolet.engines.kokoro.tuning.harmonics import simplify_harmonics
from makolet.engines.kokoro.tuning.layout import GENERATOR
from makolet.engines.kokoro.tuning.spectrum import replace_transform
from makolet.engines.kokoro.voices import Voices, house_voices
from makolet.models import runtime
from makolet.models.downloads import fetch
from makolet.show import KokoroSettings

SYMBOLS, GUEST = "wi mˈɛt æt ðə tˈaxanatʰ dˈelekʰ jˈɛstəɹdˌA.", ((14, 31),)


@pytest.fixture(scope="module")
def models():
    """A processor uses one of the two kinds of convolution, but each runs anywhere."""
    sources = {precision: variants.derived(precision) for precision in ("int8", "fp32")}
    for name, swings in (("direct", None), ("in bands", variants.SWINGS)):
        sources[name] = building.build(fetch(MODEL), variants.RANGES, swings, keeps_prosody=True)
    return {name: Model(source, 2) for name, source in sources.items()}


@pytest.mark.parametrize(
    ("symbols", "guest", "name", "limit"),
    [
        (SYMBOLS, GUEST, "maya", parity.MAX_DISTANCE),
        ("jˈɛs.", (), "boaz", parity.MAX_DISTANCE),
        # The shortest input. A lone hiss is mostly noise, and up to 1.9 dB off in the house voices.
        ("ʃ", (), "boaz", 2.0),
    ],
)
def test_at_the_originals_rhythm_it_sounds_like_the_original(models, symbols, guest, name, limit):
    voice = Voices(ROOT / "voices").load(name)
    original = models["fp32"].speak(symbols, voice, 1, guest)
    for kind in ("direct", "in bands"):
        tuned = models[kind].speak(symbols, voice, 1, guest)
        assert parity.spectral_distance(original, tuned) < limit, kind
        assert tuned.times == original.times
        assert speech_bounds(tuned) == pytest.approx(speech_bounds(original), abs=0.06 * tuned.rate)


@pytest.mark.parametrize("name", ["maya", "boaz"])
def test_it_keeps_the_originals_rhythm_and_pitch(models, name):
    voice = Voices(ROOT / "voices").load(name)
    tuned, original = (models[each].speak(SYMBOLS, voice, 1, GUEST) for each in ("int8", "fp32"))
    assert parity.rhythm_distance(original, tuned) < parity.MAX_RHYTHM_DISTANCE
    slower = models["fp32"].speak(SYMBOLS, voice, 0.85, GUEST)
    assert parity.rhythm_distance(original, slower) > parity.MAX_RHYTHM_DISTANCE

    def period(sound, symbol):
        start = round(sound.times[symbol] * sound.rate)
        part = sound.samples[start : start + 1500]
        return 60 + np.correlate(part, part, "full")[len(part) + 59 : len(part) + 320].argmax()

    stressed = [at + 1 for at, symbol in enumerate(SYMBOLS) if symbol == "ˈ"]
    ratios = [period(tuned, at) / period(original, at) for at in stressed]
    assert np.median(np.abs(12 * np.log2(ratios))) < 0.5


def test_the_accent_changes_the_hebrew_and_not_the_timing(models):
    voice = Voices(ROOT / "voices").load("tamar")
    plain, steered = (models["fp32"].speak(SYMBOLS, voice, 1, guest) for guest in ((), GUEST))

    def distance(first, last):
        start, end = (round(plain.times[at] * plain.rate) for at in (first, last))
        cuts = (Sound(each.samples[start:end], each.rate) for each in (plain, steered))
        return parity.spectral_distance(*cuts)

    assert plain.times == steered.times and distance(14, 31) > 2 * distance(0, 10)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_DISTANCE", "dB from it, over the limit"), ("MAX_RHYTHM_DISTANCE", "another rhythm")],
)
def test_a_tuned_model_that_fails_its_gate_is_not_used(monkeypatch, caplog, tmp_path, limit, cause):
    real = variants.derive

    def judged_afresh(name, build):
        if "parity" not in name:
            return real(name, build)
        build(tmp_path / name)
        return tmp_path / name

    opened = []
    monkeypatch.setattr(variants, "derive", judged_afresh)
    monkeypatch.setattr(variants, "Model", lambda file, *a: opened.append(file) or Model(file, *a))
    monkeypatch.setattr(parity, limit, -1)
    variants.open_model(KokoroSettings(), 1)
    assert "fp32" in opened[-1].name and cause in caplog.text


def test_workers_fit_a_containers_memory(monkeypatch, tmp_path):
    (tmp_path / "memory.max").write_text("1700000000\n")
    monkeypatch.setattr(runtime, "_MEMORY_LIMITS", [tmp_path / "memory.max"])
    monkeypatch.setattr(variants, "usable_cores", lambda: 8)
    assert variants.open_model(KokoroSettings(), 100)[1] == 2


def test_voices_are_listed_and_auditioned():
    listed = run("voices").stdout
    assert len(house_voices()) >= 8 and all(name in listed for name in house_voices())
    run("voices", "noa", "gil", "--text", "Sababa.", "-o", "two.wav")
    samples, rate = soundfile.read("two.wav")
    assert 3 < len(samples) / rate < 8 and np.abs(samples).max() > 0.1
    assert 'Did you mean "noa"' in run("voices", "noah", status=1).stderr


def test_the_simpler_harmonics_are_the_originals():
    inputs = model_inputs(SYMBOLS, Voices(ROOT / "voices").load("noa"), 1, ())
    graph, found = Graph(onnx.load(fetch(MODEL))), []
    for change in (lambda _: None, simplify_harmonics):
        change(graph)
        source = graph.finish([f"{GENERATOR}/m_source/l_tanh/Tanh_output_0"])
        session = runtime.open_session(source.SerializeToString(), 1)
        found += session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})
    original, simpler = found
    # The original's own phases are rounded to a hundredth of a radian, which shows as 0.001.
    assert original.std() > 0.02 and np.abs(simpler - original).max() < 0.003


def test_the_transform_as_a_convolution_is_a_fourier_transform():
    window = np.hanning(21)[:20].astype(np.float32)
    constants = [
        numpy_helper.from_array(v, k) for k, v in {"w": window, "hop": np.array(5)}.items()
    ]
    nodes = [
        helper.make_node("STFT", ["x", "hop", "w", ""], ["old"], f"{GENERATOR}/STFT"),
        helper.make_node("Identity", [f"{GENERATOR}/Gather_4_output_0"], ["real"], "real"),
        helper.make_node("Identity", [f"{GENERATOR}/Gather_5_output_0"], ["imag"], "imag"),
    ]
    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 100])]
    opsets = [helper.make_opsetid("", 20)]
    original = helper.make_graph(nodes, "stft", inputs, [], constants)
    graph = Graph(helper.make_model(original, opset_imports=opsets, ir_version=9))
    replace_transform(graph)
    session = runtime.open_session(graph.finish(["real", "imag"]).SerializeToString(), 1)
    signal = np.random.default_rng(0).normal(size=100).astype(np.float32)
    real, imaginary = session.run(None, {"x": signal[None]})
    wanted = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(signal, 20)[::5] * window).T
    assert np.allclose(real[0] + 1j * imaginary[0], wanted, atol=1e-5)
    assert (imaginary[0, [0, -1]] > 0).all()
