"""This loads chatterbox-tts, with its unwanted downloads and rewriting of text turned off."""

import hashlib
import logging
import warnings
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from makolet.engines.chatterbox.weights import Weights, files_of
from makolet.errors import MakoletError

# Upstream has changed these without changing its version number, so the source itself is compared.
_PROVEN_FILES = (
    "mtl_tts.py",
    "models/t3/t3.py",
    "models/s3gen/s3gen.py",
    "models/s3gen/flow.py",
    "models/s3gen/flow_matching.py",
    "models/s3gen/decoder.py",
    "models/s3gen/hifigan.py",
)
_PROVEN_SOURCE = "e0534b781aaaa6f84c6dd7e90812a550c3b1a35f72f0de3077cd8794b6cf24d6"
_PROVEN_TRANSFORMERS = "5.2.0"


def is_proven() -> bool:
    """Say whether the installed code is what the fast path was shown to match, token for token."""
    import chatterbox
    import transformers

    files = [Path(chatterbox.__file__).parent / name for name in _PROVEN_FILES]
    source = b"".join(file.read_bytes() for file in files if file.exists())
    return (hashlib.sha256(source).hexdigest(), transformers.__version__) == (
        _PROVEN_SOURCE,
        _PROVEN_TRANSFORMERS,
    )


def _without_random_weights() -> AbstractContextManager[object]:
    """Skip drawing weights that the files replace, which is half of the time of loading them.

    The proven source loads strictly, so none can be left undrawn.
    """
    if not is_proven():
        return nullcontext()
    from transformers.initialization import no_init_weights

    skipping: AbstractContextManager[object] = no_init_weights()
    return skipping


def load_model(weights: Weights, device: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        import perth
        from chatterbox import mtl_tts
        from chatterbox.models.tokenizers import tokenizer
        from safetensors.torch import load_file

        if perth.PerthImplicitWatermarker is None:
            raise MakoletError('The watermarker did not load. Run: pip install "setuptools<81"')
        # The first downloads Chinese tables even offline; the others would redo our points and accents.
        tokenizer.ChineseCangjieConverter = lambda *_: None
        tokenizer.add_hebrew_diacritics = tokenizer.add_russian_stress = lambda text: text
        # Why a generation stopped is recorded with its take instead.
        logging.getLogger("chatterbox").setLevel(logging.ERROR)
        folder, language_model = weights.folder, files_of(weights.version)[0]
        # 0.1.7 knows only the name of v2's file.
        mtl_tts.load_safetensors = lambda _: load_file(folder / language_model)
        try:
            with _without_random_weights():
                return mtl_tts.ChatterboxMultilingualTTS.from_local(folder, device)
        # PyTorch, pickle, safetensors and tokenizers each have their own error for a bad file.
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            raise MakoletError(
                f"The weights in {folder} did not load ({cause}). Fetch them again."
            ) from error
