import os
import subprocess

import pytest
from hypothesis import settings

from helpers import ROOT, ToneEngine, write
from makolet.engines.chatterbox import environment

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150)
settings.load_profile("seeded")

SMALL = """
import importlib.util
if importlib.util.find_spec("chatterbox"):
    import sys
    sys.path += {paths}
    import random_chatterbox
    random_chatterbox.shrink()
    random_chatterbox.cap_tokens(lambda text: 12)
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tones(monkeypatch):
    """Kokoro's real planning, with tones for speech, so that faults can be injected quickly."""
    engine = ToneEngine()
    monkeypatch.setattr("makolet.engines.kokoro.engine.Kokoro.open", engine.open)
    return engine


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    if not (environment.folder() / "ready").exists():
        pytest.skip("run `makolet setup` first")
    folder = tmp_path_factory.mktemp("chatterbox")
    write(
        folder / "sitecustomize.py", SMALL.format(paths=[str(ROOT / "tasks"), str(ROOT / "tests")])
    )
    variables = {"PYTHONPATH": str(folder), "SMALL_WEIGHTS": str(folder / "weights")}
    build = (
        f"import random_chatterbox; random_chatterbox.save_weights({variables['SMALL_WEIGHTS']!r})"
    )
    subprocess.run([environment.python(), "-c", build], env=os.environ | variables, check=True)
    return variables


@pytest.fixture
def small_chatterbox(small_model, monkeypatch):
    for name, value in small_model.items():
        monkeypatch.setenv(name, value)
    # Random weights make noise, so the speech checks are off.
    return f'engine = "chatterbox"\n[checks]\nspeech = false\n[chatterbox]\nweights = "{small_model["SMALL_WEIGHTS"]}"\n'
