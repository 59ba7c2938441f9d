import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

from helpers import ROOT, ToneEngine, write
from makolet.engines.chatterbox import environment
from makolet.models.downloads import cache_folder
from makolet.models.runtime import usable_cores

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# PyTorch's idle threads would otherwise spin on the core that another test is using.
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"

# Each worker may hold a few GB of models.
MOST_WORKERS = 4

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


def pytest_configure():
    """Give the tests their own cache, which shares only the user's downloads."""
    downloads, own = cache_folder() / "models", ROOT / ".pytest_cache" / "makolet"
    downloads.mkdir(parents=True, exist_ok=True)
    own.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (own / "models").symlink_to(downloads, target_is_directory=True)
    os.environ["MAKOLET_CHATTERBOX_ENV"] = str(environment.folder())
    os.environ["MAKOLET_CACHE"] = str(own)
    # Hundreds of commands would each compile every module. This keeps it out of the source tree.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ["PYTHONPYCACHEPREFIX"] = str(own / "bytecode")


def pytest_xdist_auto_num_workers(config):
    """Named files start sooner in one process, and the cluster's tests share one cluster."""
    paths = [Path(each).resolve() for each in config.args]
    is_parallel = all(path.is_dir() and path.name != "cluster" for path in paths)
    return min(usable_cores(), MOST_WORKERS) if is_parallel else 0


def pytest_collection_modifyitems(items):
    """Start the slow tests first, so that no worker ends the run alone."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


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
    paths = os.pathsep.join([str(folder), str(ROOT / "tasks")])
    variables = {"PYTHONPATH": paths, "SMALL_WEIGHTS": str(folder / "weights")}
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
