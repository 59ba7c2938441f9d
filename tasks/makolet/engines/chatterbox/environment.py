"""Chatterbox gets its own Python environment, since its dependencies conflict with Airflow's."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from makolet.engines.chatterbox.client import Client
from makolet.engines.chatterbox.job import TOKEN_VARIABLE
from makolet.errors import MakoletError
from makolet.files import shipped
from makolet.models.downloads import cache_folder
from makolet.models.installing import pip
from makolet.show import ChatterboxSettings

# Runs this very copy of Makolet there, and none of the packages beside it.
_BOOTSTRAP = """
import importlib.util as util, runpy, sys
spec = util.spec_from_file_location("makolet", sys.argv.pop(1))
sys.modules["makolet"] = util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["makolet"])
sys.argv[0] = "makolet"
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
# The first start may download 3 GB of weights.
_STARTUP_SECONDS = 7200


def is_here() -> bool:
    """Say whether this very process can import Chatterbox."""
    return find_spec("chatterbox") is not None


def folder() -> Path:
    return Path(os.environ.get("MAKOLET_CHATTERBOX_ENV") or cache_folder() / "chatterbox")


def python() -> Path:
    return folder() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def own_command(module: str = "makolet") -> list[str]:
    """Return the command that runs `makolet`, or one of its modules, inside Chatterbox's environment."""
    if not (folder() / "ready").exists():
        raise MakoletError(
            "Chatterbox is not installed. Run: makolet setup, or set chatterbox.server."
        )
    package = Path(__file__).parents[2] / "__init__.py"
    return [str(python()), "-Pc", _BOOTSTRAP, str(package), module]


def avoid_triton() -> None:
    """Keep PyTorch from Triton, which needs a C compiler and Python's headers. Call before its import.

    It would be used for one table, which the fast path computes once.
    """
    os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")


def examine_device(wanted: str) -> Any:
    """Ask Chatterbox's own PyTorch for the `device` that it would use, and any `obstacle` to a GPU."""
    module = "makolet.engines.chatterbox.devices"
    command = [sys.executable, "-m", module] if is_here() else own_command(module)
    done = subprocess.run([*command, wanted], capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise MakoletError(f"Chatterbox's PyTorch does not start ({cause}). Run: makolet setup")
    return json.loads(done.stdout.splitlines()[-1])


def set_up() -> Path:
    pins = shipped("docker") / "chatterbox"
    wanted = [requirement.partition(";") for requirement in requires("makolet") or ()]
    ours = [name for name, _, condition in wanted if "extra" not in condition]
    listening = [name for name, _, condition in wanted if "listen" in condition]
    uv = shutil.which("uv")
    create = (
        [uv, "venv", "--allow-existing", "--python", sys.executable]
        if uv
        else [sys.executable, "-m", "venv"]
    )
    install, install_here = pip("install", str(python())), pip("install")
    (folder() / "ready").unlink(missing_ok=True)
    for command in (
        [*create, str(folder())],
        [*install, "-r", str(pins / "requirements.txt"), *ours],
        [*install, "--no-deps", "-r", str(pins / "without-dependencies.txt")],
        # Its takes are listened to by whichever process renders.
        [*install_here, *listening],
    ):
        if subprocess.run(command, stdout=sys.stderr).returncode:
            raise MakoletError("Chatterbox's environment did not install; the cause is above.")
    if subprocess.run([python(), "-c", "import torchaudio"], capture_output=True).returncode:
        # Its compiled parts are built for one CUDA, and Chatterbox uses only its Python ones.
        for library in folder().glob("**/torchaudio/lib/*.so"):
            library.unlink()
    (folder() / "ready").touch()
    return folder()


@contextmanager
def private_server(settings: ChatterboxSettings) -> Iterator[Client]:
    """Start a server for this run alone, which ends with it even if the run is killed."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_urlsafe()
    command = [
        *own_command(),
        "serve",
        "--port",
        str(port),
        "--settings",
        settings.model_dump_json(),
    ]
    environment = os.environ | {TOKEN_VARIABLE: token}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=2) as process:
        try:
            client = Client(f"http://127.0.0.1:{port}", token, lambda: process.poll() is None)
            try:
                client.health(_STARTUP_SECONDS)
            except MakoletError:
                raise MakoletError("Chatterbox did not start; the cause is above.") from None
            yield client
        finally:
            process.kill()
