"""wav2vec and an ear listen to each take's words, and Whisper to the guest words that are in doubt."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from makolet.audio.sound import Samples, Sound, frame_levels, to_samples
from makolet.errors import needs_extra
from makolet.languages.registry import language
from makolet.models.gpu import Device, find_gpu, is_out_of_memory
from makolet.qa.transcripts import expected_words, likeness
from makolet.qa.verdicts import judge
from makolet.recognition.ear import EAR_WHISPER, Ear
from makolet.recognition.threads import workers
from makolet.recognition.wav2vec import FRAME_SECONDS, RATE, Wav2Vec, at_model_rate
from makolet.recognition.whisper import MAX_SECONDS, Whisper
from makolet.records import Finding, Segment, Span
from makolet.show import Show

log = logging.getLogger(__name__)

# Breath and a room's echo are quieter than this.
_VOICED_UNDER_PEAK_DB = 35.0
# Guest words are cut out of their takes and heard together, with this much silence between them.
_GAP_SECONDS, _WORDS_HEARD_TOGETHER = 0.4, 5
# A guest word is reported as unclear if nothing that was heard is this like its spelling.
_LEAST_LIKENESS = 0.5


class _Cut(NamedTuple):
    """One guest word's sound, and the findings of the take that it is from."""

    span: Span
    samples: Samples
    findings: list[Finding]


class _Models:
    """Each model is loaded on first use, by one thread."""

    def __init__(self, whisper_size: str, device: Device) -> None:
        self.device, self._loading = device, threading.Lock()
        self._wav2vec = cache(partial(Wav2Vec, device))
        self._whisper = cache(partial(Whisper, whisper_size, workers(), device))

    def wav2vec(self) -> Wav2Vec:
        with self._loading:
            return self._wav2vec()

    def whisper(self) -> Whisper:
        with self._loading:
            return self._whisper()


class Listener:
    """The listener checks a show's takes against their text."""

    def __init__(self, show: Show) -> None:
        with needs_extra("listen"):
            import faster_whisper  # noqa: F401
        self._show = show
        self._models = _Models(show.checks.whisper, show.checks.device)

    def check(self, takes: Sequence[tuple[Segment, Sound]]) -> list[list[Finding]]:
        """Return each take's errors or, if it has none, warnings about its guest words."""
        models = self._models
        try:
            return self._check(takes)
        # onnxruntime's errors share no base class.
        except Exception as error:
            if not (models.device == "auto" and find_gpu() and is_out_of_memory(error)):
                raise
        if self._models is models:
            log.warning("Listening goes on on the CPU, since the GPU's memory is full")
            self._models = _Models(self._show.checks.whisper, "cpu")
        return self._check(takes)

    def _check(self, takes: Sequence[tuple[Segment, Sound]]) -> list[list[Finding]]:
        found: list[list[Finding]] = [[] for _ in takes]
        cuts: dict[str, list[_Cut]] = defaultdict(list)
        for (segment, sound), findings in zip(takes, found, strict=True):
            for cut in self._check_words(segment, sound, findings):
                cuts[cut.span.language].append(cut)
        for code, each in cuts.items():
            for start in range(0, len(each), _WORDS_HEARD_TOGETHER):
                self._check_clarity(code, each[start : start + _WORDS_HEARD_TOGETHER])
        return found

    def _check_words(
        self, segment: Segment, sound: Sound, findings: list[Finding]
    ) -> Iterator[_Cut]:
        """Add to the findings, and yield the guest words that are worth a closer hearing."""
        wav2vec = self._models.wav2vec()
        samples, expected = at_model_rate(sound), expected_words(segment, self._show.date_order)
        frames, levels = wav2vec.hear(samples), frame_levels(Sound(samples, RATE), FRAME_SECONDS)
        is_voiced = levels > levels.max(initial=-120) - _VOICED_UNDER_PEAK_DB
        ears = {code: ear for code in self._show.languages if (ear := _ear(code))}
        verdict = judge(expected, frames, is_voiced, ears, None)
        # The ear knows a voice's own way with guest words better with Whisper's help, at a cost.
        may_look_again = ears and self._show.checks.whisper == EAR_WHISPER
        if may_look_again and verdict.doubts_a_guest:
            verdict = judge(expected, frames, is_voiced, ears, self._encoded(samples))
        findings += [
            Finding(severity="error", kind=f.kind, message=f.message) for f in verdict.faults
        ]
        for span, place, is_english, is_clear in verdict.guests:
            if is_english:
                name = language(span.language).alphabet.name
                findings.append(_warning("as-english", span, f"sounds English rather than {name}"))
            # The ear checks a word against its IPA, which in a show's row may not be its spelling's.
            elif not is_clear or span.source == "show":
                first, last = (to_samples(frame * FRAME_SECONDS, RATE) for frame in place)
                yield _Cut(span, samples[first:last], findings)

    def _encoded(self, samples: Samples) -> np.ndarray:
        whisper = self._models.whisper()
        size, rows = MAX_SECONDS * RATE, round(MAX_SECONDS / FRAME_SECONDS)
        parts = (Sound(samples[at : at + size], RATE) for at in range(0, len(samples), size))
        return np.concatenate([whisper.encode(part).features[:rows] for part in parts])

    def _check_clarity(self, code: str, cuts: Sequence[_Cut]) -> None:
        """Warn of each word that does not sound like its spelling, among others and then alone.

        These are not errors, since Whisper misspells many guest words that are said well.
        """
        whisper = self._models.whisper()
        guest, gap = language(code), np.zeros(to_samples(_GAP_SECONDS, RATE), np.float32)
        together = np.concatenate([gap, *(part for cut in cuts for part in (cut.samples, gap))])
        parts = np.array_split(together, -(-len(together) // (MAX_SECONDS * RATE)))
        heard = " ".join(whisper.hear(Sound(part, RATE), code) for part in parts)
        for cut in cuts:
            wanted = guest.by_sound(guest.spelling_of(cut.span) or "")
            if likeness(wanted, guest.by_sound(heard)) >= _LEAST_LIKENESS:
                continue
            if len(cuts) > 1:
                self._check_clarity(code, [cut])
            else:
                problem = f'may not be clear: Whisper heard "{heard[:60]}"'
                cut.findings.append(_warning("doubtful", cut.span, problem))


@cache
def _ear(code: str) -> Ear | None:
    file = language(code).ear
    return Ear(file) if file else None


def _warning(kind: str, span: Span, problem: str) -> Finding:
    return Finding(
        severity="warning", kind=kind, message=f'"{span.stem}" {problem}', term=span.stem
    )
