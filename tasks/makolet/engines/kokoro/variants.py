"""This picks the Kokoro to run: fp32 on a GPU, else the tuned one if it sounds right here."""

import json
import logging
from functools import cache
from pathlib import Path

from makolet.audio.sound import Sound
from makolet.engines.kokoro import parity
from makolet.engines.kokoro.model import MODEL, Model
from makolet.engines.kokoro.voices import Voices
from makolet.files import shipped
from makolet.hashing import digest, file_digest
from makolet.models.downloads import derive, fetch
from makolet.models.runtime import (
    optimize,
    processor_kind,
    runs_on_gpu,
    usable_cores,
    usable_memory,
)
from makolet.show import KokoroSettings

log = logging.getLogger(__name__)

RANGES = Path(__file__).parents[2] / "weights" / "kokoro-ranges.npz"
SWINGS = RANGES.with_name("kokoro-swings.npz")
# Enough to keep a GPU fed while the other threads store and check their takes.
_GPU_WORKERS = 4
_SHARED_BYTES = 900e6
_WORKER_BYTES = {"int8": 350e6, "fp32": 700e6}


def open_model(settings: KokoroSettings, requests: int) -> tuple[Model, int]:
    """Return the model, and how many threads should call it."""
    if runs_on_gpu(settings.device, "Kokoro"):
        workers = min(settings.workers or _GPU_WORKERS, requests)
        return Model(derived("fp32", for_gpu=True), 1, on_gpu=True), workers
    precision = settings.precision
    if precision == "int8" and (fault := _parity_fault()):
        log.warning("Kokoro runs in fp32, at a third of the speed: its tuned model %s", fault)
        precision = "fp32"
    # Calls side by side use the cores better than one call spread over them.
    cores = settings.workers or usable_cores()
    room = int((usable_memory() - _SHARED_BYTES) // _WORKER_BYTES[precision])
    workers = max(1, min(cores, requests, settings.workers or room))
    return Model(derived(precision), cores // workers), workers


def derived(precision: str, for_gpu: bool = False) -> Path:
    """Return the rewritten model file for a precision, building it on first use."""

    def build(target: Path) -> None:
        from makolet.engines.kokoro.tuning import building

        original = fetch(MODEL)
        log.info("Preparing Kokoro in %s; this happens once", precision)
        model = tuned_model() if precision == "int8" else building.build(original)
        if for_gpu:
            target.write_bytes(model)
        else:
            optimize(model, target)

    return derive(f"kokoro-{precision}-{_recipe() if for_gpu else _recipe_here()}.onnx", build)


def tuned_model(keeps_prosody: bool = False) -> bytes:
    """Build the 8-bit model that is fastest on this processor."""
    from makolet.engines.kokoro.tuning import bands, building

    swings = SWINGS if bands.pays_here() else None
    return building.build(fetch(MODEL), RANGES, swings, keeps_prosody)


def _recipe_here() -> str:
    return digest(_recipe(), processor_kind())[:12]


@cache
def _recipe() -> str:
    files = [RANGES, SWINGS, *sorted((Path(__file__).parent / "tuning").glob("*.py"))]
    return digest(MODEL.sha256, [*map(file_digest, files)])[:12]


def _parity_fault() -> str:
    """Say what is wrong with the tuned model here, or return "".

    8-bit kernels differ between processors, so each kind is tried once.
    """
    name = f"kokoro-parity-{_recipe_here()}.json"
    verdict = derive(name, lambda target: target.write_text(json.dumps(_try_parity())))
    return str(json.loads(verdict.read_bytes()))


def _try_parity() -> str:
    """Compare the tuned model's rhythm with the original's, and then its sound at that rhythm."""
    voices = Voices(shipped("voices"))

    def said(source: Path | bytes) -> list[Sound]:
        model = Model(source, usable_cores())
        return [
            model.speak(text, voices.load(who), 1, guest) for text, guest, who in parity.SAMPLES
        ]

    wanted = said(derived("fp32"))
    try:
        tuned = said(derived("int8"))
        in_step = said(tuned_model(keeps_prosody=True))
    # These say nothing of the model, and must not be remembered as its verdict.
    except (MemoryError, OSError):
        raise
    # onnxruntime's errors share no base class.
    except Exception as error:
        return f"does not run here ({str(error)[:200]})"
    if (off := max(map(parity.rhythm_distance, wanted, tuned))) > parity.MAX_RHYTHM_DISTANCE:
        return f"has another rhythm, by {off * 1000:.0f} ms a sound"
    distance = max(map(parity.spectral_distance, wanted, in_step))
    limit = f"over the limit of {parity.MAX_DISTANCE}"
    return "" if distance <= parity.MAX_DISTANCE else f"is {distance:.1f} dB from it, {limit}"
