"""This finds the machine's NVIDIA GPU through its driver, whatever any library makes of it.

It also holds the one rule for when a part runs there.
"""

import ctypes
import logging
import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from makolet.errors import MakoletError

log = logging.getLogger(__name__)

Device = Literal["auto", "cpu", "gpu"]

# What the CUDA 13 builds of PyTorch and onnxruntime-gpu need.
_OLDEST_DRIVER, _OLDEST_CAPABILITY = 580, 7.5
_DEVICE_FILE = Path("/dev/nvidiactl")
_QUERY = ["--query-gpu=name,driver_version,memory.total,compute_cap", "--format=csv,noheader"]


class Gpu(NamedTuple):
    description: str
    obstacle: str | None = None
    """Why the card or its driver may be of no use."""


@cache
def find_gpu() -> Gpu | None:
    program = shutil.which("nvidia-smi")
    if not program:
        return Gpu("an NVIDIA card, without nvidia-smi") if _DEVICE_FILE.exists() else None
    try:
        done = subprocess.run([program, *_QUERY], capture_output=True, text=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired) as error:
        return Gpu("an NVIDIA card", f"nvidia-smi did not answer ({type(error).__name__})")
    first = (done.stdout or done.stderr).strip().partition("\n")[0]
    if first.startswith("No devices"):
        return None
    if done.returncode or first.count(", ") != 3:
        return Gpu("an NVIDIA card", f"nvidia-smi says: {first}")
    name, driver, memory, capability = first.split(", ")
    return Gpu(f"{name}, {memory}, driver {driver}", _obstacle(driver, capability))


def chooses_gpu(device: Device, part: str, find_obstacle: Callable[[], str | None]) -> bool:
    """Tell whether a part is to run on the GPU.

    An obstacle is an error if the GPU was asked for, and else a warning if the machine has one.
    """
    if device == "cpu":
        return False
    if not (obstacle := find_obstacle()):
        return True
    if device == "gpu":
        raise MakoletError(f"The GPU was asked for, but {obstacle}. Or use the CPU.")
    if find_gpu():
        _warn_of_idle_gpu(part, obstacle)
    return False


@cache
def _warn_of_idle_gpu(part: str, obstacle: str) -> None:
    log.warning("%s is on the CPU, although there is a GPU: %s", part, obstacle)


def is_out_of_memory(error: BaseException) -> bool:
    """Tell whether an error means that memory ran out.

    This goes by the message, since MPS, the CPU and onnxruntime have no error of their own for it.
    """
    return isinstance(error, MemoryError) or bool(
        re.search("out of memory|can't allocate|Failed to allocate|ALLOC_FAILED", str(error))
    )


@cache
def load_cublas_12() -> bool:
    """Load the library that CTranslate2 asks for by name, from pip's folder if it is there."""
    is_windows = os.name == "nt"
    names = (
        ("cublasLt64_12.dll", "cublas64_12.dll")
        if is_windows
        else ("libcublasLt.so.12", "libcublas.so.12")
    )
    folder = Path(sysconfig.get_path("platlib"), "nvidia/cublas", "bin" if is_windows else "lib")
    try:
        for name in names:
            ctypes.CDLL(str(folder / name) if (folder / name).exists() else name)
    except OSError:
        return False
    return True


def _obstacle(driver: str, capability: str) -> str | None:
    major = driver.partition(".")[0]
    if major.isdigit() and int(major) < _OLDEST_DRIVER:
        return f"driver {driver} is older than the {_OLDEST_DRIVER} that CUDA 13 needs"
    if capability.replace(".", "", 1).isdigit() and float(capability) < _OLDEST_CAPABILITY:
        return (
            f"compute capability {capability} is below the {_OLDEST_CAPABILITY} that CUDA 13 needs"
        )
    return None
