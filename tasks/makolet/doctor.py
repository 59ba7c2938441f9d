"""This module reports what is installed and configured on this machine."""

import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from makolet.audio.ffmpeg import program
from makolet.engines.chatterbox import environment
from makolet.engines.chatterbox.client import Client
from makolet.engines.protocol import load_engine
from makolet.engines.registry import ENGINES
from makolet.errors import MakoletError, install_advice
from makolet.languages.registry import language
from makolet.models.downloads import cache_folder
from makolet.models.gpu import find_gpu
from makolet.models.runtime import gpu_obstacle, has_cuda, usable_cores
from makolet.pipeline.say import say
from makolet.recognition import whisper
from makolet.show import CheckSettings, Show

# The package that shows each extra to be installed, besides the engines'.
_PACKAGES = {
    "airflow": "apache-airflow",
    "listen": "ctranslate2",
    "review": "fastapi",
    "s3": "s3fs",
    "train": "torch",
}


class DoctorRow(NamedTuple):
    part: str
    state: str
    detail: str
    is_needed: bool = False


def examine(show: Show) -> Iterator[DoctorRow]:
    import onnxruntime

    has_gpu = has_cuda()
    yield DoctorRow("python", "ready", f"{sys.version.split()[0]}, {usable_cores()} cores")
    yield DoctorRow(
        "onnxruntime", "ready", f"{onnxruntime.__version__}, {'GPU' if has_gpu else 'CPU'} build"
    )
    yield DoctorRow("ffmpeg", "ready", program())
    yield DoctorRow("models", "ready", f"fetched on first use, and checked, under {cache_folder()}")
    needed = {show.engine, *(role.engine for role in show.cast.values())}
    packages = {name: engine.package for name, engine in ENGINES.items()} | _PACKAGES
    for name, package in packages.items():
        try:
            detail = f"{package} {version(package)}" if package else "comes with Makolet"
            if name in needed:
                load_engine(name, show).check()
            elif not package:
                # With default settings, so that no server is asked. A cloud engine is left alone,
                # since looking for credentials can mean asking a metadata server.
                load_engine(name, Show()).check()
            yield DoctorRow(
                name, "ready" if name in needed else "installed", detail, name in needed
            )
        except PackageNotFoundError:
            extra = ENGINES[name].extra if name in ENGINES else name
            yield DoctorRow(name, "missing", install_advice(extra or name), name in needed)
        except MakoletError as error:
            yield DoctorRow(name, "not set up", str(error), name in needed)
    yield from _devices(show, needs_chatterbox="chatterbox" in needed)


def _devices(show: Show, needs_chatterbox: bool) -> Iterator[DoctorRow]:
    """Say where each part would run. A GPU that it cannot use is a warning."""
    gpu = find_gpu()
    if gpu and gpu.obstacle:
        yield DoctorRow("gpu", "warning", f"{gpu.description}: {gpu.obstacle}")
    else:
        yield DoctorRow(
            "gpu", "ready" if gpu else "none", gpu.description if gpu else "no NVIDIA driver"
        )
    on_gpu = f"GPU: {gpu.description}" if gpu else "GPU"
    parts = [("tagger", show.tagger.device), ("kokoro", show.kokoro.device)]
    if gpu and find_spec("ctranslate2"):
        parts += [("wav2vec", show.checks.device), ("whisper", show.checks.device)]
    for name, wanted in parts:
        find_obstacle = whisper.gpu_obstacle if name == "whisper" else gpu_obstacle
        if wanted != "cpu" and not (obstacle := find_obstacle()):
            yield DoctorRow(f"{name} device", "ready", on_gpu)
        elif wanted == "gpu" or (wanted == "auto" and gpu):
            yield DoctorRow(f"{name} device", "warning", f"not on the GPU: {obstacle}")
        else:
            yield DoctorRow(f"{name} device", "ready", "CPU")
    # Starting PyTorch takes seconds, which only a GPU or a show that uses Chatterbox is worth.
    if needs_chatterbox or (gpu and not show.chatterbox.server):
        yield from _chatterbox_device(show, on_gpu)


def _chatterbox_device(show: Show, on_gpu: str) -> Iterator[DoctorRow]:
    part, settings = "chatterbox device", show.chatterbox
    try:
        load_engine("chatterbox", show).check()
    except MakoletError:
        # The engine's own row has already reported that it is not set up.
        return
    try:
        if settings.server:
            facts = Client(settings.server).health()
            place = f"{facts['device']}, at {settings.server}"
        else:
            facts = environment.examine_device(settings.device)
            device = on_gpu if facts["device"] == "cuda" else facts["device"].upper()
            place = f"{device}, with PyTorch {facts['torch']}"
    except MakoletError as error:
        yield DoctorRow(part, "warning", str(error))
        return
    obstacle = facts.get("obstacle")
    yield (
        DoctorRow(part, "warning", f"{place}: {obstacle}")
        if obstacle
        else DoctorRow(part, "ready", place)
    )


def test_call(show: Show) -> str:
    """Have the show's engine say one word, and report that it did.

    The request holds only a guest word, so a service that skips its language returns silence.
    """
    guest = language(show.languages[0])
    roles = {name: role for name, role in show.cast.items() if role.engine in (None, show.engine)}
    once = {
        "checks": CheckSettings(attempts=1),
        "posture": "conservative",
        "lexicons": (),
        "cast": roles,
    }
    with tempfile.TemporaryDirectory() as folder:
        try:
            say(guest.example, Path(folder, "call.wav"), show.model_copy(update=once), None)
        except MakoletError as error:
            problem = f"{show.engine} did not say the {guest.alphabet.name} word."
            raise MakoletError(f"{problem} {error}") from None
    return f'{show.engine} said "{guest.example}", and it was not silent.'
