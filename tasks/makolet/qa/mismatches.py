"""Which differences between a script and what was heard are faults of the take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from makolet.qa.transcripts import Expected, likeness, outline, plain_words
from makolet.records import Seconds

Fault = tuple[str, str]
"""A kind, and a message."""

_NOT_IN_SCRIPT = "but is not in the script"
_NUMBER_WORDS = frozenset(
    """a and oh zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion point dot oclock dollars cents shekels percent to the of""".split()
)
# benchmarks/listening.py measures what these catch, and their false alarms.
_SLIGHT_LETTERS = 2
_SOUND_SECONDS, _LAST_WORD_SHARE, _GUEST_SHARE = 0.06, 0.65, 0.35
_SLACK_SOUNDS, _SLACK_FOR_A_FREE_SOUND = 2, 0.1
_WRONG_SOUNDS, _WRONG_FOR_A_FREE_SOUND = 3, 0.25
_LEAST_SHARE = 0.55
_UNLIKELY = 0.005
_SUSPECTS = 4
_PRIMED_LIKENESS = 0.8
_SPARE_SECONDS, _SPARE_BEFORE_A_PAUSE, _SPARE_FOR_A_RARE_WORD = 0.34, 0.25, 0.2


@dataclass(frozen=True)
class Hearing:
    """A transcript, and how each stretch between spaces of the script's own text fits the sound."""

    transcript: str
    likelihoods: Sequence[float]
    voiced: Sequence[Seconds]
    repeat_likelihood: Callable[[int], float] = lambda _: 0.0
    """That this stretch was said twice. Each call is a pass of the recogniser."""
    primed: Callable[[], str] | None = None
    """Another transcript, by a recogniser that has just been shown the Hebrew words."""


def faults_in(
    text: str, expected: Sequence[Expected], hearing: Hearing, speed: float = 1
) -> list[Fault]:
    faults = list(_in_words(expected, hearing))
    # Whisper sometimes skips a Hebrew word that is there, or makes an English phrase of it.
    if faults and hearing.primed and not any(_NOT_IN_SCRIPT in message for _, message in faults):
        again = replace(hearing, transcript=hearing.primed())
        written = "".join(map(outline, plain_words(again.transcript)))
        guests = (outline(word.letters) for word in expected if word.is_guest)
        has_them = all(likeness(guest, written) >= _PRIMED_LIKENESS for guest in guests)
        faults = [] if has_them and not any(_in_words(expected, again)) else faults
    if faults or not hearing.voiced or not expected:
        return faults
    chunks, sounds = text.split(), np.zeros(len(hearing.voiced))
    for word in expected:
        sounds[word.chunk] += len(outline(word.letters)) + 1
    too_short = _too_short(chunks, expected, hearing, sounds * _SOUND_SECONDS / speed)
    return list(too_short) or list(_too_long(chunks, expected, hearing, sounds))


def _in_words(expected: Sequence[Expected], hearing: Hearing) -> Iterator[Fault]:
    heard = plain_words(hearing.transcript)
    matcher = SequenceMatcher(None, [word.letters for word in expected], heard, autojunk=False)
    for _, start, end, first, last in matcher.get_opcodes():
        wanted, found = expected[start:end], heard[first:last]
        said, instead = " ".join(word.letters for word in wanted), " ".join(found)
        is_by_a_number = any(word.is_written_out for word in expected[max(0, start - 1) : end + 1])
        if said.replace(" ", "") == "".join(found) or (is_by_a_number and _rewords(wanted, found)):
            continue
        if (kind := _kind(wanted, found, hearing)) and found:
            place = f'in place of "{said}"' if said else _NOT_IN_SCRIPT
            yield kind, f'"{instead[:80]}" was heard {place}'
        elif kind:
            yield kind, f'"{said}" was not heard'


def _rewords(wanted: Sequence[Expected], found: Sequence[str]) -> bool:
    """Such as "fifteen hundred" for "one thousand five hundred"."""
    is_number = set(found) <= _NUMBER_WORDS and all(word.is_written_out for word in wanted)
    return is_number and abs(len(wanted) - len(found)) <= 2


def _kind(wanted: Sequence[Expected], found: Sequence[str], hearing: Hearing) -> str | None:
    if not found or not wanted:
        letters = sum(len(word.letters) for word in wanted) + sum(map(len, found))
        if letters <= _SLIGHT_LETTERS + bool(found) and not any(word.is_guest for word in wanted):
            return None
        return "heard-extra" if found else "heard-missing"
    right, heard = "".join(outline(word.letters) for word in wanted), "".join(map(outline, found))
    # Hebrew and rare words may be written any way, but must be there at about their length.
    free = sum(len(outline(word.letters)) for word in wanted if not word.is_common)
    slack = _SLACK_SOUNDS + _SLACK_FOR_A_FREE_SOUND * free
    if len(right) - len(heard) > slack or len(heard) < _LEAST_SHARE * len(right):
        return "heard-missing"
    if len(heard) - len(right) > slack:
        return "heard-extra"
    shared = sum(block.size for block in SequenceMatcher(None, right, heard).get_matching_blocks())
    likelihoods = [hearing.likelihoods[word.chunk] for word in wanted if hearing.likelihoods]
    is_unlikely = not free and min(likelihoods, default=1) < _UNLIKELY
    allowed = 1 if is_unlikely else _WRONG_SOUNDS + _WRONG_FOR_A_FREE_SOUND * free
    return "heard-wrong" if max(len(right), len(heard)) - shared > allowed else None


def _too_short(
    chunks: Sequence[str], expected: Sequence[Expected], heard: Hearing, usual: np.ndarray
) -> Iterator[Fault]:
    """Whisper finishes a word that was cut off, and may write one that it was primed with."""
    last = expected[-1]
    if not last.is_written_out and heard.voiced[last.chunk] < _LAST_WORD_SHARE * usual[last.chunk]:
        yield "heard-missing", f'the take ends before "{chunks[last.chunk]}" does'
    for is_guest, words in groupby(expected, lambda word: word.is_guest):
        places = sorted({word.chunk for word in words})
        if is_guest and sum(heard.voiced[at] for at in places) < _GUEST_SHARE * usual[places].sum():
            yield "heard-missing", f'"{" ".join(chunks[at] for at in places)}" was not heard'


def _too_long(
    chunks: Sequence[str], expected: Sequence[Expected], heard: Hearing, sounds: np.ndarray
) -> Iterator[Fault]:
    """Whisper leaves some repeats and babble out of its transcript, but their time is still there."""
    spare = np.array(
        [_SPARE_SECONDS + _SPARE_BEFORE_A_PAUSE * (not c[-1].isalnum()) for c in chunks]
    )
    for word in expected:
        is_spelt_out = any(map(str.isupper, chunks[word.chunk][1:]))
        spare[word.chunk] += (
            np.inf if is_spelt_out else _SPARE_FOR_A_RARE_WORD * (not word.is_common)
        )
        if word.is_written_out:
            # Part of a number's time goes to the words beside it.
            spare[max(0, word.chunk - 1) : word.chunk + 2] = np.inf
    # "$2 million" is one amount, whose words all count for its first part.
    spare[sounds == 0] = np.inf
    excess = np.array(heard.voiced) - sounds * sum(heard.voiced) / sounds.sum()
    for index in np.flatnonzero(excess > spare).tolist():
        yield "heard-extra", f'{excess[index]:.1f} s of unexplained sound at "{chunks[index]}"'
    # A repeat's time may have been given to either neighbour.
    around = np.convolve(excess, [0.6, 1, 0.8])[1:-1]
    for index in np.argsort(-around)[:_SUSPECTS].tolist():
        openings = [plain_words(chunk)[:1] for chunk in chunks[index : index + 2]]
        is_alike = len({word[:2] for words in openings for word in words}) < len(openings)
        if not is_alike and around[index] > 0 and heard.repeat_likelihood(index) > _UNLIKELY:
            yield "heard-extra", f'"{chunks[index]}" seems to be said twice'
