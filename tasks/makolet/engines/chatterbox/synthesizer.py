"""The loaded model turns a batch of jobs into watermarked audio."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from makolet.audio.sound import Sound
from makolet.engines.chatterbox.batching import Batcher
from makolet.engines.chatterbox.devices import examine_device, free_memory
from makolet.engines.chatterbox.generation import Generation
from makolet.engines.chatterbox.job import SpeechJob
from makolet.engines.chatterbox.loading import is_proven, load_model
from makolet.engines.chatterbox.recipe import CROPPED_TOKENS
from makolet.engines.chatterbox.sizing import jobs_that_fit, sizes_for
from makolet.engines.chatterbox.stages import Stages
from makolet.engines.chatterbox.weights import find_weights
from makolet.errors import MakoletError, SynthesisError, UnspeakableError
from makolet.show import ChatterboxSettings

log = logging.getLogger(__name__)

_VOICES_KEPT = 32
# The watermark crashes on 20 ms, and holds from 120.
_FEWEST_SPEECH_TOKENS = 3 + CROPPED_TOKENS


class Synthesizer:
    """This holds the model and its prepared voices. Only one thread may use it at a time."""

    def __init__(self, settings: ChatterboxSettings) -> None:
        self.device, self.obstacle = examine_device(settings.device)
        if self.obstacle:
            log.warning("Chatterbox is on the CPU, although there is a GPU: %s", self.obstacle)
        self.weights = find_weights(settings.weights, settings.version)
        self.model = load_model(self.weights, self.device)
        self.stages: Stages | None = None
        if settings.fast and is_proven():
            self.stages = Stages(self.model, self.device, settings.precision == "auto")
        elif settings.fast:
            log.warning(
                "This is not the chatterbox-tts that the fast path was proven on; using stock generate"
            )
        log.info("Chatterbox is on %s", self.device)
        self.voice = lru_cache(_VOICES_KEPT)(self._prepare_voice)
        # Stock speaks one job at a time, so a larger batch would only hold its answers back.
        self._batch_size = (
            (settings.batch_size or sizes_for(self.device).pieces) if self.stages else 1
        )

    def batcher(self) -> Batcher:
        """Start the thread that owns this model from now on."""
        return Batcher(self.speak, self._batch_size, self._how_many_fit)

    def _how_many_fit(self, jobs: Sequence[SpeechJob]) -> int:
        each = self.stages.transformer.bytes_per_position if self.stages else 0
        return jobs_that_fit(jobs, each, free_memory(self.device))

    def speak(self, batch: Sequence[tuple[SpeechJob, bytes]]) -> list[Sound | MakoletError]:
        """Return each job's sound or its error, so that one bad job spares the others."""
        from makolet.engines.chatterbox import stock

        results: dict[int, Sound | MakoletError] = {}
        started: dict[int, Generation] = {}
        for index, (job, clip) in enumerate(batch):
            try:
                self._require_speakable(job)
                if self.stages:
                    started[index] = self.begin(job, clip)
                else:
                    sound = stock.generate(self.model, job, self.voice(clip, job.exaggeration))
                    results[index] = replace(sound, model=self.weights.origin)
            except MakoletError as error:
                results[index] = error
        if self.stages and started:
            results |= zip(started, self._finish(self.stages, list(started.values())), strict=True)
        if self.device == "cuda":
            # PyTorch would keep a batch's memory, which listening may need.
            torch.cuda.empty_cache()
        return [results[index] for index in range(len(batch))]

    def begin(self, job: SpeechJob, clip: bytes) -> Generation:
        voice, text = self.voice(clip, job.exaggeration), self._text_ids(job.text, job.language)
        with torch.inference_mode():
            return Generation(self.model.t3, job, voice, text)

    def _finish(self, stages: Stages, started: Sequence[Generation]) -> list[Sound | MakoletError]:
        with torch.inference_mode():
            stages.sample(started)
            made = dict(
                stages.decode([g for g in started if len(g.tokens) >= _FEWEST_SPEECH_TOKENS])
            )
        return [
            Sound(made[each], self.model.sr, stop=each.stop, model=self.weights.origin)
            if each in made
            else SynthesisError(f"Chatterbox stopped at once ({each.stop})")
            for each in started
        ]

    def _prepare_voice(self, clip: bytes, exaggeration: float) -> Any:
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            Path(folder, "clip.wav").write_bytes(clip)
            self.model.prepare_conditionals(Path(folder, "clip.wav"), exaggeration=exaggeration)
        return self.model.conds

    def _text_ids(self, text: str, language: str) -> list[int]:
        from chatterbox.mtl_tts import punc_norm

        ids: list[int] = self.model.tokenizer.encode(punc_norm(text), language_id=language)
        return ids

    def _require_speakable(self, job: SpeechJob) -> None:
        """Refuse a character that has no token."""
        unknown = self.model.tokenizer.tokenizer.token_to_id("[UNK]")
        if unknown in self._text_ids(job.text, job.language):
            for word in job.text.split():
                for char in word:
                    if unknown in self._text_ids(char, job.language):
                        raise UnspeakableError(word, char, "Chatterbox")
