"""This calls chatterbox-tts's own `generate`, with its makers' current recipe."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from chatterbox.models.t3 import t3
from torch import Tensor

from makolet.audio.sound import Sound
from makolet.engines.chatterbox import recipe
from makolet.engines.chatterbox.job import SpeechJob
from makolet.errors import SynthesisError
from makolet.models.gpu import is_out_of_memory

_MOST_TOKENS = 1000


def generate(model: Any, job: SpeechJob, voice: Any) -> Sound:
    model.conds = voice
    torch.manual_seed(job.seed)
    settings = job.model_dump(include={"exaggeration", "cfg_weight", "temperature"})
    settings |= {"repetition_penalty": recipe.REPETITION_PENALTY, "min_p": recipe.MIN_P}
    try:
        with _current_recipe(model):
            samples = model.generate(job.text, job.language, **settings)[0].numpy()
    except (IndexError, RuntimeError, ValueError) as error:
        if is_out_of_memory(error):
            raise
        raise SynthesisError(f"Chatterbox crashed on this seed ({type(error).__name__})") from None
    tokens = round(len(samples) / recipe.SAMPLES_PER_TOKEN) + recipe.CROPPED_TOKENS
    return Sound(samples, model.sr, stop="limit" if tokens >= _MOST_TOKENS else "not recorded")


class _NoAnalyzer:
    def __init__(self, *_: object, eos_idx: int, **__: object) -> None:
        self.eos_idx = eos_idx

    def step(self, logits: Tensor, **_: object) -> Tensor:
        return logits


@contextmanager
def _current_recipe(model: Any) -> Iterator[None]:
    """Take 0.1.7's analyzer out, and crop the last token. Later versions do both themselves."""
    if not hasattr(t3, "AlignmentStreamAnalyzer"):
        yield
        return
    analyzer, inference = t3.AlignmentStreamAnalyzer, model.s3gen.inference

    def cropped(speech_tokens: Tensor, **given: object) -> tuple[Tensor, Tensor]:
        waveform, source = inference(speech_tokens=speech_tokens, **given)
        kept = max(1, speech_tokens.shape[-1] - recipe.CROPPED_TOKENS)
        return waveform[:, : kept * recipe.SAMPLES_PER_TOKEN], source

    t3.AlignmentStreamAnalyzer, model.s3gen.inference = _NoAnalyzer, cropped
    try:
        yield
    finally:
        t3.AlignmentStreamAnalyzer, model.s3gen.inference = analyzer, inference
