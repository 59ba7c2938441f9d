"""Hearing speech with Whisper."""

import numpy as np
import soxr

from makolet.audio.sound import Sound
from makolet.errors import needs_extra
from makolet.qa.whisper_weights import converted_files, tokenizer_file

_RATE = 16_000
_WINDOW_SAMPLES = 30 * _RATE
_WINDOW_FRAMES = 3000
# Several times what speech needs, and an end to Whisper's loops.
_TOKENS_PER_SECOND = 14


class Whisper:
    """int8 and greedy. `workers` threads may call it at once."""

    def __init__(self, size: str, workers: int = 1) -> None:
        with needs_extra("listen"):
            import ctranslate2
            from faster_whisper.feature_extractor import FeatureExtractor
            from tokenizers import Tokenizer

        self._view = ctranslate2.StorageView.from_array
        self._features = FeatureExtractor()
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file(size)))
        self._model = ctranslate2.models.Whisper(
            size, files=converted_files(size), inter_threads=workers, intra_threads=1
        )

    def hear(self, sound: Sound, language: str) -> str:
        """At most 30 seconds."""
        samples = soxr.resample(sound.samples, sound.rate, _RATE)
        padded = np.pad(samples, (0, _WINDOW_SAMPLES - len(samples)))
        features = np.ascontiguousarray(self._features(padded)[None, :, :_WINDOW_FRAMES])
        prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        # CTranslate2 generates half of max_length.
        most = min(448, 2 * (12 + round(len(samples) / _RATE * _TOKENS_PER_SECOND)))
        result = self._model.generate(self._view(features), [prompt], beam_size=1, max_length=most)
        return str(self._tokenizer.decode(result[0].sequences_ids[0])).strip()
