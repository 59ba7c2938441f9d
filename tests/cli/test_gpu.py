"""`doctor` and `setup` beside a GPU, for which a script stands in as the driver's program."""

import os
import re
from pathlib import Path

import pytest

from helpers import run, write
from makolet.api import machine
from makolet.engines.chatterbox import environment
from makolet.models import runtime
from makolet.models.gpu import find_gpu

H100 = "echo 'NVIDIA H100, 580.65.06, 81559 MiB, 9.0'"


@pytest.fixture
def program(monkeypatch):
    """Gives a function that puts a shell script on the path."""
    if runtime.has_cuda():
        pytest.skip("this machine has the GPU build")
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("MAKOLET_CHATTERBOX_ENV", "nowhere")
    find_gpu.cache_clear()
    yield lambda name, script: Path(write(f"bin/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)
    find_gpu.cache_clear()


@pytest.mark.parametrize(
    ("driver", "card", "cause"),
    [
        (
            H100,
            "ready +NVIDIA H100, 81559 MiB, driver 580.65.06",
            "onnxruntime-gpu is not installed",
        ),
        ("echo 'Tesla T4, 535.1, 15360 MiB, 7.5'", "warning +Tesla T4", "driver 535.1 is older"),
        ("echo 'Tesla V100, 580.1, 16384 MiB, 7.0'", "warning +Tesla V100", "capability 7.0"),
        ("echo 'Driver/library version mismatch'; exit 18", "warning", "version mismatch"),
    ],
)
def test_doctor_says_why_a_gpu_is_idle(program, driver, card, cause):
    program("nvidia-smi", driver)
    printed = run("doctor").stdout
    assert re.search(f"gpu +{card}", printed)
    assert re.search(f"kokoro device +warning +not on the GPU: .*{cause}", printed)
    assert re.search("whisper device +warning", printed)
    assert re.search(f"wav2vec device +warning +not on the GPU: .*{cause}", printed)


def test_an_idle_gpu_is_a_warning_unless_the_cpu_was_chosen(program):
    program("nvidia-smi", H100)
    assert "although there is a GPU: onnxruntime-gpu" in run("tag", stdin="Sababa, then.").stderr
    write("show.toml", '[tagger]\ndevice = "cpu"\n[checks]\ndevice = "cpu"')
    on_the_cpu = re.findall(r"(\w+) device +ready +CPU", run("doctor").stdout)
    assert on_the_cpu == ["tagger", "wav2vec", "whisper"]


def test_each_part_that_speaks_or_listens_warns_of_an_idle_gpu(program):
    program("nvidia-smi", H100)
    write("words.csv", "term,hebrew\nzarbuvit,שולחן")
    write("show.toml", 'lexicons = "words.csv"\n[checks]\nlisten = true')
    log = run("render", write("a.md", "Please put it on the zarbuvit for now.")).stderr
    warned = re.findall(r"(\w+) is on the CPU, although there is a GPU", log)
    assert warned == ["tagger", "Kokoro", "wav2vec", "Whisper"]


@pytest.mark.parametrize(("gpu", "installs"), [(None, 2), (False, 0)])
def test_setup_brings_cudas_libraries_to_a_gpu(program, monkeypatch, gpu, installs):
    program("nvidia-smi", H100)
    program("uv", 'echo "$@" >> asked')
    write("asked", "")
    monkeypatch.setattr(environment, "set_up", Path)
    machine.set_up_chatterbox(gpu)
    assert Path("asked").read_text().count("onnxruntime-gpu[cuda,cudnn]") == installs
