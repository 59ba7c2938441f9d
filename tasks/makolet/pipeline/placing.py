"""This module finds each sentence of a script in an old recording, and the pauses beside it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np
from rapidfuzz import fuzz

from makolet.audio import originals
from makolet.audio.pauses import REACH_SECONDS, edges_in_pauses
from makolet.audio.sound import Sound
from makolet.pipeline.voice_match import packed
from makolet.recognition import ctc
from makolet.recognition.alignment import as_said
from makolet.recognition.locating import TELLING_LETTERS, locate
from makolet.recognition.recordings import Recording
from makolet.recognition.threads import in_order
from makolet.recognition.voiceprints import voiceprints
from makolet.recognition.wav2vec import FRAME_SECONDS, LETTERS, RATE, Wav2Vec
from makolet.records import Seconds
from makolet.store.hearings import Spot

Times = tuple[Seconds, Seconds]

# Slower than this, or with such a gap, a sentence's words were found in two places.
_SLOWEST_SECONDS_A_LETTER, _SLACK_SECONDS, _LONGEST_GAP_SECONDS = 0.11, 1.0, 1.0
_LONGEST_SEARCH_SECONDS = 90.0
# Out of 100. A few letters are found anywhere, unless there is little else to choose from.
_LEAST_SCORE, _MOST_SPARE_LETTERS = 65, 8
_PRINTS_AT_ONCE = 24


def letters_of(text: str) -> str:
    return re.sub("[^a-z]", "", "".join(map(as_said, text.split())))


def heard_letters(frames: np.ndarray) -> tuple[str, list[int]]:
    """Return the letters that were heard, and the frame of each.

    Spaces are left out, since the model puts them anywhere in a strange word.
    """
    found = [each for each in ctc.best_symbols(frames, LETTERS) if each[0].isalpha()]
    return "".join(letter for letter, _ in found), [frame for _, frame in found]


def place(texts: Sequence[str], recording: Recording, model: Wav2Vec) -> tuple[Spot | None, ...]:
    typed = [text.split() for text in texts]
    rough = [*map(_extent, typed, locate(typed, recording, model))]
    _look_again(texts, rough, recording, model)
    spots = _spots([each for each in rough if each], recording)
    return tuple(next(spots) if each else None for each in rough)


def _extent(words: Sequence[str], times: Sequence[Times | None]) -> Times | None:
    spoken = [at for word, at in zip(words, times, strict=True) if as_said(word)]
    found = [at for at in spoken if at]
    if not (found and spoken[0] and spoken[-1]):
        return None
    start, end = found[0][0], found[-1][1]
    gaps = (b[0] - a[1] for a, b in pairwise(spoken) if a and b)
    is_one = (
        end - start <= _longest(" ".join(words)) and max(gaps, default=0) <= _LONGEST_GAP_SECONDS
    )
    return (start, end) if is_one and end > start else None


def _longest(text: str) -> Seconds:
    return _SLOWEST_SECONDS_A_LETTER * len(letters_of(text)) + _SLACK_SECONDS


def _look_again(
    texts: Sequence[str], rough: list[Times | None], recording: Recording, model: Wav2Vec
) -> None:
    """Seek each lost sentence between its neighbours, and put its times into `rough`.

    A sentence beside unscripted speech is often missed at first.
    """
    known = [-1, *(index for index, each in enumerate(rough) if each), len(rough)]
    edges = [(0.0, 0.0), *(each for each in rough if each), (recording.seconds,) * 2]
    searches: list[tuple[range, Times]] = []
    for (before, after), ((_, start), (end, _)) in zip(
        pairwise(known), pairwise(edges), strict=True
    ):
        lost, half = range(before + 1, after), _LONGEST_SEARCH_SECONDS / 2
        if lost and end - start > 2 * half:
            searches += [(lost, (start, start + half)), (lost, (end - half, end))]
        elif lost and end > start:
            searches.append((lost, (start, end)))
    sounds = originals.stretches(recording.path, [times for _, times in searches], RATE)
    heard = in_order(lambda sound: model.hear(sound.samples).letters, sounds)
    for (lost, (offset, limit)), (_, frames) in zip(searches, heard, strict=True):
        letters, starts = heard_letters(frames)
        reached, done = 0, max((index for index in lost if rough[index]), default=-1)
        for index in (index for index in lost if index > done):
            if found := _find(letters_of(texts[index]), letters[reached:]):
                first, reached = reached + found[0], reached + found[1]
                start, end = (offset + starts[at] * FRAME_SECONDS for at in (first, reached - 1))
                if end - start <= 2 * _longest(texts[index]):
                    rough[index] = start, min(limit, end + 3 * FRAME_SECONDS)


def _find(written: str, heard: str) -> tuple[int, int] | None:
    is_telling = len(written) >= TELLING_LETTERS or len(heard) <= len(written) + _MOST_SPARE_LETTERS
    if not is_telling or 2 * len(heard) <= len(written):
        return None
    found = fuzz.partial_ratio_alignment(written, heard, score_cutoff=_LEAST_SCORE)
    if not found or found.dest_end <= found.dest_start:
        return None
    # That match is as long as the text, although a strange word is heard with more or fewer letters.
    starts, ends = (
        range(max(0, at - _MOST_SPARE_LETTERS), min(len(heard), at + _MOST_SPARE_LETTERS) + 1)
        for at in (found.dest_start, found.dest_end)
    )
    tried = ((start, end) for start in starts for end in ends if start < end)
    return max(tried, key=lambda each: fuzz.ratio(written, heard[slice(*each)]))


def _spots(found: Sequence[Times], recording: Recording) -> Iterator[Spot]:
    cuts = _cut_out(found, recording)
    batches = iter(lambda: list(islice(cuts, _PRINTS_AT_ONCE)), [])
    for batch, voices in in_order(lambda cut: voiceprints([sound for _, sound in cut]), batches):
        for (spot, _), voice in zip(batch, voices, strict=True):
            yield spot.model_copy(update={"voice": packed(voice)})


def _cut_out(found: Sequence[Times], recording: Recording) -> Iterator[tuple[Spot, Sound]]:
    around = [(max(0, start - REACH_SECONDS), end + REACH_SECONDS) for start, end in found]
    reached = 0.0
    for index, sound in enumerate(originals.stretches(recording.path, around, RATE)):
        offset, (start, end) = around[index][0], found[index]
        before = found[index - 1][1] if index else -np.inf
        after = found[index + 1][0] if index + 1 < len(found) else np.inf
        edges = edges_in_pauses(sound, *(time - offset for time in (before, start, end, after)))
        # Two sentences never share a moment, even if both reach for the same pause.
        edges = edges if edges and offset + edges[0] >= reached - 1e-3 else None
        first, last = edges or (start - offset, end - offset)
        reached = offset + last if edges else reached
        spot = Spot(
            start=round(offset + first, 3),
            end=round(min(offset + last, recording.seconds), 3),
            has_pauses=bool(edges),
            voice="",
        )
        yield spot, Sound(sound.samples[round(first * RATE) : round(last * RATE)], RATE)
