"""Half precision is used only once it has agreed with full precision on this very device."""

import logging
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from makolet.engines.chatterbox.decoder import Decoder, Transformer
from makolet.engines.chatterbox.estimator import Estimator
from makolet.engines.chatterbox.flow import TokenPassage, to_mels
from makolet.engines.chatterbox.generation import Generation
from makolet.models.gpu import is_out_of_memory

log = logging.getLogger(__name__)

# About three times the 1.6% that an H100 gave for the logits of random weights.
TOLERANCE = 0.05
_PROBED_STEPS = 8


def gated_transformer(
    t3: Any, full: Transformer, dtype: torch.dtype, probe: Generation
) -> Transformer:
    """Return the lower precision if its logits agree over a prompt and a few steps."""
    spoken = t3.speech_emb(probe.voice.gen["prompt_token"][[0, 0], :_PROBED_STEPS].long())
    # The second row is shorter, so that padding is tried too.
    prompts = [probe.prompts[0], probe.prompts[0][_PROBED_STEPS:]]

    def logits(transformer: Transformer) -> Tensor:
        decoder = Decoder(transformer, prompts)
        hidden = [decoder.advance(each) for each in (decoder.prompt, *spoken.split(1, dim=1))]
        found: Tensor = t3.speech_head(t3.tfmr.norm(torch.cat(hidden)))
        return found

    half = full.to(dtype)
    return half if _agrees("tokens", lambda: logits(half), logits(full)) else full


def gated_estimator(flow: Any, full: Estimator, dtype: torch.dtype, voice: Any) -> Estimator:
    """Return the lower precision if it speaks the start of the reference as the full one does."""
    # Two seconds of the reference are enough, and keep the gate quick on a CPU.
    tokens = voice.gen["prompt_token"][:, :50]
    reference = voice.gen | {
        "prompt_token": tokens,
        "prompt_feat": voice.gen["prompt_feat"][:, : 2 * tokens.shape[1]],
    }

    # Only a GPU pads its rows, and so tries a second, shorter one.
    lengths = (25,) if tokens.is_cpu else (25, 15)

    def mel(estimator: Estimator) -> Tensor:
        random = torch.Generator(tokens.device).manual_seed(0)
        passages = [TokenPassage(tokens[0, :n].tolist(), reference, random) for n in lengths]
        return torch.cat(to_mels(flow, estimator, passages), dim=1)

    half = Estimator(flow.decoder.estimator, dtype)
    return half if _agrees("flow", lambda: mel(half), mel(full)) else full


def _agrees(part: str, compute: Callable[[], Tensor], expected: Tensor) -> bool:
    try:
        error = float((compute() - expected).norm() / expected.norm())
        if error <= TOLERANCE:
            log.info("Chatterbox's %s: half precision is within %.1f%%", part, 100 * error)
            return True
        cause = f"is off by {error:.1%}"
    except RuntimeError as failure:
        if is_out_of_memory(failure):
            raise
        cause = f"failed ({failure})"
    log.warning("Chatterbox's %s will be slower, since half precision %s", part, cause)
    return False
