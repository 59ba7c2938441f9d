import os

import pytest
from hypothesis import settings

from helpers import ToneEngine

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tones(monkeypatch):
    """Kokoro's real planning, with tones for speech, so that faults can be injected quickly."""
    engine = ToneEngine()
    monkeypatch.setattr("makolet.engines.kokoro.engine.Kokoro.open", engine.open)
    return engine
