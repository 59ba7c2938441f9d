"""onnxruntime, set up the same way for every model."""

from pathlib import Path
from typing import Any


def usable_cores() -> int:
    """Respects affinity and a container's CPU quota, which os.cpu_count does not."""
    from joblib import cpu_count

    return int(cpu_count())


def open_session(model: Path, threads: int) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Input lengths always differ, and a memory plan kept for each one only grows.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
