"""This runs a BIO model on onnxruntime: ours, which also takes evidence, or a Hugging Face one."""

import json
import logging
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from makolet.languages.english.frequency import base_form, english_zipf
from makolet.models.gpu import Device
from makolet.models.runtime import length_sorted_batches, open_session, runs_on_gpu, usable_cores
from makolet.tagging.evidence import Evidence, EvidenceFinder, Reading
from makolet.tagging.shape import ShapeModel

log = logging.getLogger(__name__)

LABELS = ("O", "B-GUEST", "I-GUEST", "B-NAME", "I-NAME")
MODEL_FILE, SETTINGS_FILE, TOKENIZER_FILE = "tagger.onnx", "tagger.json", "tokenizer.json"
# A window is at most 80 words of 6 pieces, inside the 512 positions of any BERT.
MOST_PIECES = 6
_CORE_WORDS, _CONTEXT_WORDS = 60, 10
_BATCH_PIECES = 2048
_RARE_ZIPF = 2.6


class WordPieces:
    """This turns words into a model's ids. A word takes the label of its first piece."""

    def __init__(self, file: Path, hidden: int | None = None) -> None:
        """Load a tokenizer.

        With `hidden`, that one id stands for any word that is rare in English.

        Our model then knows such a word only by its evidence and its context, so that it cannot
        memorise the training terms, and is as sure of a new term as it should be.
        """
        self._hidden = hidden
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self.opening, self.closing = self._tokenizer.encode("").ids
        self.of = lru_cache(maxsize=100_000)(self._of)

    def _of(self, word: str) -> list[int]:
        is_rare = word[0].isalpha() and english_zipf(base_form(word)) < _RARE_ZIPF
        if is_rare and self._hidden is not None:
            return [self._hidden]
        typed = f" {word[:80].replace('’', chr(39))}"
        ids: list[int] = self._tokenizer.encode(typed, add_special_tokens=False).ids
        return ids[:MOST_PIECES] or [self.closing]


def model_inputs(
    pieces: WordPieces, rows: Sequence[Sequence[list[int]]], evidence: Sequence[Sequence[Evidence]]
) -> tuple[dict[str, np.ndarray], list[np.ndarray]]:
    """Return one padded batch of the rows' pieces, and the place of each word's first piece."""
    counts = [np.array([len(word) for word in row]) for row in rows]
    shape = len(rows), max(int(count.sum()) for count in counts) + 2
    ids, mask = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    known = np.zeros((*shape, len(Evidence._fields)), np.float32)
    for index, row in enumerate(rows):
        flat = [pieces.opening, *(piece for word in row for piece in word), pieces.closing]
        ids[index, : len(flat)], mask[index, : len(flat)] = flat, 1
        if evidence:
            known[index, 1 : len(flat) - 1] = np.repeat(evidence[index], counts[index], axis=0)
    inputs: dict[str, np.ndarray] = {"input_ids": ids, "attention_mask": mask, "evidence": known}
    return inputs, [np.cumsum(count) - count + 1 for count in counts]


class Encoder:
    def __init__(
        self, model: Path, pieces: WordPieces, labels: Sequence[str], device: Device = "auto"
    ) -> None:
        self._model, self._device = model, device
        self._pieces = pieces
        self._to_our_labels = np.eye(len(LABELS))[[_our_label(label, labels) for label in labels]]
        self.finder: EvidenceFinder | None = None
        self.homographs: frozenset[str] = frozenset()

    @classmethod
    def from_folder(
        cls, folder: Path, reading: Reading | None, device: Device = "auto"
    ) -> "Encoder":
        """Load a folder that `makolet train export` wrote."""
        settings = json.loads((folder / SETTINGS_FILE).read_bytes())
        encoder = cls(
            folder / MODEL_FILE,
            WordPieces(folder / TOKENIZER_FILE, settings["hidden"]),
            LABELS,
            device,
        )
        likeness = ShapeModel.load(folder).likeness
        encoder.finder = EvidenceFinder(likeness, reading if language_of(folder) else None)
        encoder.homographs = frozenset(settings["homographs"])
        return encoder

    @cached_property
    def session(self) -> Any:
        on_gpu = runs_on_gpu(self._device, "The tagger")
        _tell_device("GPU" if on_gpu else "CPU")
        return open_session(self._model, usable_cores(), on_gpu)

    def is_worth_a_look(self, word: str) -> bool:
        if self.finder is None or word.lower() in self.homographs:
            return True
        return self.finder.evidence(word).is_worth_a_look

    def is_heard(self, word: str) -> bool:
        if self.finder is None or word.lower() in self.homographs:
            return True
        return self.finder.evidence(word).is_common_sound

    def label(
        self, texts: Sequence[Sequence[str]], wanted: Sequence[Sequence[int]]
    ) -> list[dict[int, list[float]]]:
        """Return, for each text, the odds of LABELS at the wanted words and at their neighbours."""
        windows = [
            (
                number,
                core,
                range(
                    max(0, core.start - _CONTEXT_WORDS), min(len(words), core.stop + _CONTEXT_WORDS)
                ),
            )
            for number, words in enumerate(texts)
            for core in _cores(wanted[number])
        ]
        words_of = [texts[number][seen.start : seen.stop] for number, _, seen in windows]
        rows = [[self._pieces.of(word) for word in words] for words in words_of]
        results: list[dict[int, list[float]]] = [{} for _ in texts]
        for batch in length_sorted_batches([sum(map(len, row)) for row in rows], _BATCH_PIECES):
            odds = self._run([rows[i] for i in batch], [words_of[i] for i in batch])
            for index, by_word in zip(batch, odds, strict=True):
                number, core, seen = windows[index]
                for place, each in zip(seen, by_word.tolist(), strict=True):
                    is_near = core.start - 3 <= place < core.stop + 3
                    if place in core or (is_near and place not in results[number]):
                        results[number][place] = each
        return results

    def _run(self, rows: list[list[list[int]]], words: list[Sequence[str]]) -> list[np.ndarray]:
        evidence = [list(map(self.finder.evidence, row)) for row in words] if self.finder else []
        inputs, firsts = model_inputs(self._pieces, rows, evidence)
        inputs["token_type_ids"] = np.zeros_like(inputs["input_ids"])
        taken = {given.name: inputs[given.name] for given in self.session.get_inputs()}
        logits = self.session.run(None, taken)[0]
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        odds = odds / odds.sum(-1, keepdims=True) @ self._to_our_labels
        return [odds[row, first] for row, first in enumerate(firsts)]


def language_of(folder: Path) -> str | None:
    """Return the code of the language whose real words a tagger was told about, if any."""
    settings = json.loads((folder / SETTINGS_FILE).read_bytes())
    # Taggers from before there was a second language say only whether it is Hebrew.
    code: str | None = settings.get("language", "he" if settings.get("reads_hebrew") else None)
    return code


@cache
def _tell_device(name: str) -> None:
    """Say where the tagging runs, once for all of a show's languages."""
    log.info("Tagging on the %s", name)


def _cores(wanted: Sequence[int]) -> Iterator[range]:
    """Yield stretches that hold all the wanted words. Near ones share a window."""
    core = None
    for index in wanted:
        if core and index - core.stop < _CONTEXT_WORDS and index - core.start < _CORE_WORDS:
            core = range(core.start, index + 1)
        else:
            if core:
                yield core
            core = range(index, index + 1)
    if core:
        yield core


def _our_label(label: str, labels: Sequence[str]) -> int:
    """Return the index in LABELS that a model's label stands for.

    A model with one kind of span means the guest language by it, whatever it calls it.
    """
    if label in LABELS:
        return LABELS.index(label)
    kinds = {each[2:].upper() for each in labels if each[:2] in ("B-", "I-")}
    if label[:2] in ("B-", "I-") and (len(kinds) == 1 or label[2:].upper().startswith("HE")):
        return LABELS.index(f"{label[0]}-GUEST")
    return 0
