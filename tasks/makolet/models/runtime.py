"""Every ONNX model is opened here, with the same settings."""

import platform
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from makolet.models.gpu import Device, chooses_gpu, find_gpu

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_CUDA_OPTIONS = {
    # Otherwise cuDNN tries all its algorithms on each new length, which is slower than a CPU.
    "cudnn_conv_algo_search": "DEFAULT",
    # TF32 keeps ten bits of a number, which is too few for the phases of Kokoro's harmonics.
    "use_tf32": "0",
}
_MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


@cache
def usable_cores() -> int:
    """Count the cores within affinity and a container's quota, which os.cpu_count ignores."""
    from joblib import cpu_count

    return int(cpu_count())


def usable_memory() -> float:
    """Return the machine's memory in bytes, or a container's limit if that is lower."""
    from psutil import virtual_memory

    limits = [file.read_text().strip() for file in _MEMORY_LIMITS if file.exists()]
    return min([float(virtual_memory().total), *(int(each) for each in limits if each.isdigit())])


def has_cuda() -> bool:
    import onnxruntime

    return _CUDA in onnxruntime.get_available_providers()


def runs_on_gpu(device: Device, part: str) -> bool:
    return chooses_gpu(device, part, gpu_obstacle)


@cache
def gpu_obstacle() -> str | None:
    """Say why onnxruntime cannot compute on a GPU, if it cannot."""
    cause = _failed_convolution() if has_cuda() else "onnxruntime-gpu is not installed"
    if cause and (gpu := find_gpu()) and gpu.obstacle:
        return gpu.obstacle
    return cause and f"{cause} (run: makolet setup --gpu)"


def _failed_convolution() -> str | None:
    """Run the smallest of convolutions, since only then does onnxruntime look for cuDNN."""
    import onnxruntime

    from makolet.models.graphs import GraphWriter

    # It prints what it misses, and standard output may be JSON.
    with redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()
    graph, ones = GraphWriter(), np.ones((1, 1, 2), np.float32)
    model = graph.finish("given", {"made": graph.add("Conv", "given", ones)})
    try:
        session = open_session(model, 1, on_gpu=True)
        # onnxruntime goes to the CPU by itself when CUDA's libraries are missing.
        if _CUDA not in session.get_providers():
            return "CUDA did not start"
        session.run(None, {"given": ones})
    # onnxruntime's errors share no base class.
    except Exception as error:
        return f"CUDA failed: {str(error).strip()[:200]}"
    return None


def open_session(
    model: Path | bytes, threads: int, on_gpu: bool = False, is_optimized: bool = False
) -> Any:
    """`on_gpu` comes from `runs_on_gpu`, which has then loaded CUDA's libraries."""
    import onnxruntime

    options = _options(threads)
    if is_optimized:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    providers = [(_CUDA, _CUDA_OPTIONS)] * on_gpu + [(_CPU, {})]
    # With its fallback, a failing GPU would give way to the CPU, and nobody be told.
    return onnxruntime.InferenceSession(model, options, providers=providers, enable_fallback=0)


def optimize(model: bytes, target: Path) -> None:
    """Write a model as onnxruntime rewrites it for this processor, which halves its loading."""
    import onnxruntime

    options = _options(1)
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(model, options, providers=[_CPU])


def processor_kind() -> object:
    """Return what decides onnxruntime's choice of kernels on this machine's CPU."""
    import onnxruntime

    return platform.machine(), np.show_config("dicts")["SIMD Extensions"], onnxruntime.__version__


def _options(threads: int) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Input lengths always differ, and a memory plan kept for each one only grows.
    options.enable_mem_pattern = False
    # Idle threads would otherwise spin, and slow the Python between calls.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options


def length_sorted_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indexes by similar length, so that a padded batch holds at most `budget`."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[index] > budget
        if batch and (is_full or lengths[index] > lengths[batch[0]] * 1.25 + 4):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
