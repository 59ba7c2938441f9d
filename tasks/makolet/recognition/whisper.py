"""Whisper writes down speech."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import soxr

from makolet.audio.sound import Sound
from makolet.errors import needs_extra
from makolet.models.gpu import Device, chooses_gpu, load_cublas_12
from makolet.recognition.whisper_weights import converted_files, tokenizer_file
from makolet.records import Seconds

MAX_SECONDS = 28
_RATE, _HOP = 16_000, 160
_WINDOW_SECONDS = 30
# Half of the window that they were trained on hears as well, in a third of the time.
_SHORTEST_WINDOW_SECONDS = {"base": 15, "small": 15}
_PADDING_SECONDS = 2
# Several times what speech needs, and an end to Whisper's loops.
_TOKENS_PER_SECOND = 14


class Encoded(NamedTuple):
    """A sound as Whisper's encoder gives it, which is half of the work of writing it down."""

    features: np.ndarray
    """A row for every 20 ms of the sound, and of the silence that pads it."""
    seconds: Seconds


def gpu_obstacle() -> str | None:
    """Say why Whisper's runtime cannot compute on a GPU, if that can be told without a model."""
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        return "CTranslate2 finds no CUDA device"
    return None if load_cublas_12() else "cuBLAS 12 is not installed (run: makolet setup --gpu)"


class Whisper:
    """This runs Whisper in int8 on up to MAX_SECONDS of sound.

    `workers` threads may call it at once, and on a processor each uses `threads` cores.
    """

    def __init__(
        self, size: str, workers: int = 1, device: Device = "auto", threads: int = 1
    ) -> None:
        with needs_extra("listen"):
            import ctranslate2
            from faster_whisper.feature_extractor import FeatureExtractor
            from tokenizers import Tokenizer

        def load(place: str) -> None:
            files = converted_files(size)
            self._model = ctranslate2.models.Whisper(
                size, place, files=files, inter_threads=workers, intra_threads=threads
            )
            self._features = FeatureExtractor(self._model.n_mels)

        self._view = ctranslate2.StorageView.from_array
        self._float32 = ctranslate2.DataType.float32
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file(size)))
        self._shortest = _SHORTEST_WINDOW_SECONDS.get(size, _WINDOW_SECONDS)

        def start_on_gpu() -> str | None:
            if obstacle := gpu_obstacle():
                return obstacle
            try:
                load("cuda")
                # CUDA's libraries are loaded, and may be missed, only on first use.
                self.hear(Sound(np.zeros(_RATE, np.float32), _RATE), "en")
            except (RuntimeError, ValueError) as error:
                return f"Whisper did not start there ({error})"
            return None

        if not chooses_gpu(device, "Whisper", start_on_gpu):
            load("cpu")

    def hear(self, sound: Sound, language: str, before: str = "") -> str:
        """`before` is a prompt whose style and spellings Whisper follows."""
        return self.readings(self.encode(sound), language, 1, before)[0]

    def encode(self, sound: Sound) -> Encoded:
        output = self._model.encode(self._spectrum(sound), to_cpu=True)
        return Encoded(np.array(output.to(self._float32))[0], sound.seconds)

    def readings(self, sound: Encoded, language: str, count: int, before: str = "") -> list[str]:
        """Return the likeliest texts, best first, from a search that keeps `count` of them."""
        prompt = self._ids(f"<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>")
        prompt = (self._ids(f"<|startofprev|> {before}") if before else []) + prompt
        # CTranslate2 generates half of max_length.
        most = min(448, 2 * (len(prompt) + 8 + round(sound.seconds * _TOKENS_PER_SECOND)))
        (result,) = self._model.generate(
            self._view(sound.features[None]),
            [prompt],
            beam_size=count,
            num_hypotheses=count,
            max_length=most,
        )
        return [str(self._tokenizer.decode(ids)).strip() for ids in result.sequences_ids]

    def language_of(self, sound: Encoded, codes: Sequence[str]) -> str:
        """Return whichever of these languages the sound is likeliest to be in."""
        (chances,) = map(dict, self._model.detect_language(self._view(sound.features[None])))
        return max(codes, key=lambda code: chances.get(f"<|{code}|>", 0))

    def _spectrum(self, sound: Sound) -> Any:
        samples = soxr.resample(sound.samples, sound.rate, _RATE)
        seconds = max(self._shortest, -(-len(samples) // _RATE) + _PADDING_SECONDS)
        window = min(_WINDOW_SECONDS, seconds) * _RATE
        features = self._features(np.pad(samples, (0, window - len(samples))))
        return self._view(np.ascontiguousarray(features[None, :, : window // _HOP]))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
