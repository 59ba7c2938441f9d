"""This module opens the tagger that a show names."""

import json
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from makolet.errors import MakoletError, needs_extra
from makolet.hashing import digest
from makolet.models.downloads import derive, hub_folder
from makolet.models.gpu import Device
from makolet.tagging.encoder import SETTINGS_FILE, TOKENIZER_FILE, Encoder, WordPieces, language_of
from makolet.tagging.evidence import Reading

_HUB_FILES = ["config.json", "tokenizer.json", "model.safetensors", "model.onnx", "onnx/model.onnx"]


@cache
def load_encoder(name: str, reading: Reading, device: Device) -> Encoder:
    """Load a folder from `makolet train export`, or a Hugging Face model by folder or name."""
    folder = Path(name)
    if (folder / SETTINGS_FILE).is_file():
        return Encoder.from_folder(folder, reading, device)
    if not folder.is_dir():
        folder = hub_folder(name, _HUB_FILES, "tagger.model")
    for file in ("config.json", TOKENIZER_FILE):
        if not (folder / file).is_file():
            raise MakoletError(
                f"The tagger {name} has no {file}. Name a token-classification model."
            )
    numbered = json.loads((folder / "config.json").read_bytes()).get("id2label", {})
    labels = [numbered[number] for number in sorted(numbered, key=int)]
    kinds = {label[2:].upper() for label in labels if label.startswith("B-")}
    if len(kinds) != 1 and not any(kind.startswith("HE") for kind in kinds):
        raise MakoletError(f"The tagger {name} has the labels {labels}. It needs O, B-HE and I-HE.")
    return Encoder(_onnx_of(folder), WordPieces(folder / TOKENIZER_FILE), labels, device)


def knows_real_words(name: str | None, code: str) -> bool:
    """Tell whether a tagger was trained with its language's word list. No model is loaded."""
    if not name or not Path(name, SETTINGS_FILE).is_file():
        return True
    trained_for = language_of(Path(name))
    if trained_for not in (None, code):
        raise MakoletError(
            f'The tagger {name} is for the language "{trained_for}". Put that first in languages.'
        )
    return bool(trained_for)


def _onnx_of(folder: Path) -> Path:
    for file in (folder / "onnx/model.onnx", folder / "model.onnx"):
        if file.is_file():
            return file
    weights = (folder / "model.safetensors").resolve()
    if not weights.is_file():
        raise MakoletError(f"{folder} has neither model.onnx nor model.safetensors. Add one.")

    def build(target: Path) -> None:
        with needs_extra("train"):
            import torch  # noqa: F401
            from transformers import AutoModelForTokenClassification

        export_onnx(AutoModelForTokenClassification.from_pretrained(folder), {}, target)

    state = digest(str(weights), weights.stat().st_size, weights.stat().st_mtime_ns)
    return derive(f"tagger-{state[:16]}.onnx", build)


def export_onnx(model: Any, extra_widths: dict[str, int], target: Path) -> None:
    """Write a PyTorch token classifier as ONNX, for any batch size and length."""
    import torch

    mask = torch.ones(2, 9, dtype=torch.long)
    mask[0, 6:] = 0
    inputs = {"input_ids": mask * 100, "attention_mask": mask}
    inputs |= {name: torch.zeros(2, 9, width) for name, width in extra_widths.items()}
    axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model.eval(),
            kwargs=inputs,
            dynamic_shapes=dict.fromkeys(inputs, axes),
            dynamo=True,
            verbose=False,
        )
    graph = program.model_proto  # type: ignore[union-attr]
    # The exporter notes the source file of every node, which would ship this machine's paths.
    for part in (graph.graph, *graph.graph.node, *graph.graph.value_info, *graph.graph.initializer):
        del part.metadata_props[:]
    target.write_bytes(graph.SerializeToString())
