"""This chooses the device for Chatterbox, and says what it can do. Run, it prints the choice."""

import json
import sys
import warnings

import psutil
import torch

from makolet.errors import MakoletError
from makolet.models.gpu import find_gpu
from makolet.models.runtime import usable_memory

# wav2vec and Whisper share the card from another process, and load only after the first batch.
_LISTENERS_BYTES = 2.5e9


def cuda_obstacle() -> str | None:
    """Say why PyTorch cannot compute on CUDA, if it cannot."""
    if not torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        return f"PyTorch {torch.__version__} is built without CUDA"
    try:
        # A card that is too old for this build is "available", and fails only at a kernel.
        with warnings.catch_warnings(action="ignore"):
            torch.ones(2, 2, device="cuda").square().sum().item()
    except RuntimeError as error:
        gpu = find_gpu()
        return (gpu and gpu.obstacle) or str(error).strip().partition("\n")[0]
    return None


def examine_device(wanted: str) -> tuple[str, str | None]:
    """Return the device to use, and why it is not the GPU if this machine has one."""
    has_mps = torch.backends.mps.is_available()
    if wanted == "mps" and not has_mps:
        raise MakoletError("PyTorch finds no mps device. Change chatterbox.device.")
    if wanted in ("cpu", "mps"):
        return wanted, None
    if not (obstacle := cuda_obstacle()):
        return "cuda", None
    if wanted == "cuda":
        raise MakoletError(f"PyTorch finds no cuda device: {obstacle}. Change chatterbox.device.")
    return "mps" if has_mps else "cpu", obstacle if find_gpu() else None


def half_types(device: str) -> tuple[torch.dtype | None, torch.dtype | None]:
    """Return the lower precision that the hardware has for tokens, and for the flow."""
    if device == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if has_bfloat16 else torch.float16, torch.float16
    has_bfloat16 = device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return None, torch.bfloat16 if has_bfloat16 else None


def free_memory(device: str) -> float:
    """Return the bytes that a batch could take now."""
    if device == "cuda":
        cached = torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        return float(torch.cuda.mem_get_info()[0] + cached - _LISTENERS_BYTES)
    left = usable_memory() - psutil.Process().memory_info().rss
    return float(min(psutil.virtual_memory().available, left))


if __name__ == "__main__":
    try:
        chosen, cause = examine_device(sys.argv[1])
    except MakoletError as refusal:
        chosen, cause = "none", str(refusal)
    print(json.dumps({"device": chosen, "obstacle": cause, "torch": torch.__version__}))
