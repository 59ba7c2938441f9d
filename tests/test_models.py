import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from helpers import write
from makolet import MakoletError, models


@dataclass
class Source:
    replies: list
    path: str = "onnx/model.onnx"
    sha256: str = hashlib.sha256(b"weights").hexdigest()
    origin: str = "a test"
    calls: list = field(default_factory=list)

    def download(self, again):
        self.calls.append(again)
        return write("hub/model.onnx", self.replies.pop(0))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("MAKOLET_CACHE", str(tmp_path / "cache"))


def test_a_model_is_fetched_once_and_again_when_it_changes_on_disk():
    source = Source([b"weights", b"weights"])
    assert models.fetch(source) == models.fetch(source) and len(source.calls) == 1
    write("hub/model.onnx", b"weighty")
    assert models.fetch(source).read_bytes() == b"weights"


def test_a_download_that_never_matches_is_refused():
    with pytest.raises(MakoletError, match="does not match its checksum"):
        models.fetch(Source([b"bad", b"bad"]))


def test_a_users_folder_is_used_and_checked(monkeypatch):
    monkeypatch.setenv("MAKOLET_MODELS", "mine")
    own = write("mine/model.onnx", b"weights")
    assert models.fetch(Source([])) == own
    own.write_bytes(b"weighty")
    with pytest.raises(MakoletError, match=r"model\.onnx is damaged"):
        models.fetch(Source([]))


def test_a_derived_file_is_rebuilt_only_when_it_changes():
    built = []

    def build(target: Path):
        built.append(target.write_bytes(b"tuned"))

    models.derive("tuned", build)
    models.derive("tuned", build).write_bytes(b"tunes")
    assert len(built) == 1
    assert models.derive("tuned", build).read_bytes() == b"tuned"
