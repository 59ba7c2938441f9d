"""Finding a known script in a long recording, with wav2vec alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Indel

from makolet.recognition.alignment import Place, as_said, heard_words, places_of
from makolet.recognition.recordings import Recording, Window
from makolet.recognition.threads import in_order
from makolet.recognition.wav2vec import FRAME_SECONDS, LETTERS, Frames, Wav2Vec
from makolet.records import Seconds

# Words with fewer letters than this between them agree by chance.
_ANCHOR_LETTERS = 9
# Between two anchors, script and sound share this much of their letters, or are other words.
_LEAST_LIKENESS = 0.5
# A shorter sentence, such as "Okay", may be misheard whole or found anywhere, so its letters alone
# prove nothing.
TELLING_LETTERS = 12
_MARGIN_FRAMES = 8
_LONGEST_GAP_FRAMES = 3000
# The recording is sped up, which saves as much time. Up to so many letters a second, nine in
# ten are still heard right, and that is plenty for finding a known text.
_BEARABLE_PACE, _MOST_TEMPO = 28.0, 1.8
# Shorter parts than usual, which cost less and hold as many words.
_PART_FRAMES, _CONTEXT_FRAMES = 380, 10


def locate(
    sentences: Sequence[Sequence[str]], recording: Recording, model: Wav2Vec
) -> list[list[tuple[Seconds, Seconds] | None]]:
    """Return when each word of each sentence is said, or None for those that were not found.

    Music, and speech that is in no script, are passed over. The times are close enough to find a
    sentence; `alignment.places_of` then gives its words' edges. It holds up to 23 MB for each hour.
    """
    said = [as_said(word) for words in sentences for word in words]
    pace = len(" ".join(said)) / recording.seconds
    tempo = round(float(np.clip(_BEARABLE_PACE / max(pace, 1), 1, _MOST_TEMPO)), 2)
    letters = _letters_of(replace(recording, tempo=tempo), model)
    frames, step = _frames_of(said, letters), FRAME_SECONDS * tempo
    times: list[list[tuple[Seconds, Seconds] | None]] = []
    for start, end in pairwise(accumulate(map(len, sentences), initial=0)):
        found = {index: frames[index] for index in range(start, end) if index in frames}
        if not _sounds_so([said[index] for index in found], [*found.values()], letters):
            found = {}
        places = map(found.get, range(start, end))
        times.append([(at.first * step, at.last * step) if at else None for at in places])
    return times


def _frames_of(said: Sequence[str], letters: np.ndarray) -> dict[int, Place]:
    """Place the words that were heard as they are written, and then those between them."""
    heard = heard_words(letters)
    wanted = [word.replace("'", "") for word in said]
    # The most words in order. Taking the longest run first would pair a passage with its repeat.
    matching = Indel.editops(wanted, [word for word, _ in heard]).as_matching_blocks()
    blocks = [
        block
        for block in matching
        if sum(map(len, wanted[block.a : block.a + block.size])) >= _ANCHOR_LETTERS
    ]
    anchors = [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]
    frames = {index: heard[at][1] for index, at in anchors}
    for (start, after), (end, before) in pairwise([(-1, -1), *anchors, (len(said), len(heard))]):
        between, sounded = said[start + 1 : end], heard[after + 1 : before]
        if not (between and sounded and _is_like(between, sounded)):
            continue
        first = max(frames.get(start, (0, 0))[1], sounded[0][1].first - _MARGIN_FRAMES)
        last = min(frames.get(end, (len(letters), 0))[0], sounded[-1][1].last + _MARGIN_FRAMES)
        places = (
            places_of(between, letters[first:last]) if last - first < _LONGEST_GAP_FRAMES else ()
        )
        for index, place in enumerate(places or (), start + 1):
            frames[index] = Place(first + place.first, first + place.last)
    return frames


def _sounds_so(said: Sequence[str], places: Sequence[Place], letters: np.ndarray) -> bool:
    """Judge one sentence alone: between two anchors, a true one can carry one that nobody says."""
    if sum(map(len, said)) < TELLING_LETTERS:
        return True
    return _is_like(said, heard_words(letters[places[0].first : places[-1].last]))


def _is_like(said: Sequence[str], heard: Sequence[tuple[str, Place]]) -> bool:
    spelt = "".join(word for word, _ in heard)
    return Indel.normalized_similarity("".join(said), spelt) >= _LEAST_LIKENESS


def _letters_of(recording: Recording, model: Wav2Vec) -> np.ndarray:
    """Return the letters of the whole recording, with spaces where nobody speaks."""
    frames_in_all = round(recording.seconds / recording.tempo / FRAME_SECONDS) + _MARGIN_FRAMES
    letters = np.full((frames_in_all, len(LETTERS)), -20, np.float32)
    letters[:, 0], letters[:, LETTERS.index(" ")] = -0.1, 0

    def hear(window: Window) -> Frames:
        return model.hear(window.sound.samples, _PART_FRAMES, _CONTEXT_FRAMES)

    for window, frames in in_order(hear, recording.windows()):
        first = round(window.start / FRAME_SECONDS)
        letters[first : first + len(frames.letters) - 1] = frames.letters[:-1]
    return letters
