"""What goes wrong in synthesised speech, done on purpose to a good take."""

from collections.abc import Callable
from random import Random

import numpy as np

from speaking import Spoken

_FADE = 240
Injection = Callable[[Spoken, Spoken, Random], np.ndarray | None]
"""Given a take and another of its voice. None if the take does not lend itself to the fault."""


def _splice(*parts: np.ndarray) -> np.ndarray:
    """With fades, so that no click gives a fault away."""
    ramps = [np.minimum(np.arange(len(p)), np.arange(len(p))[::-1]) / _FADE for p in parts]
    return np.concatenate([p * np.minimum(r, 1) for p, r in zip(parts, ramps, strict=True)])


def _run_of_words(take: Spoken, count: int, random: Random) -> tuple[int, int] | None:
    """First and last sample of some English words, which hold at least four letters."""
    words, spans = take.take.words, take.segment.spans
    runs = [
        run
        for run in (words[start : start + count] for start in range(len(words) - count + 1))
        if run[-1].end - run[0].start >= 4
        and not any(s.start < run[-1].end and run[0].start < s.end for s in spans)
    ]
    if not runs or len(words) < count + 3:
        return None
    run = random.choice(runs)
    return round(run[0].begins * take.rate), round(run[-1].ends * take.rate)


def _edit(counts: range, make: Callable[..., list[np.ndarray]]) -> Injection:
    def inject(take: Spoken, _: Spoken, random: Random) -> np.ndarray | None:
        if not (at := _run_of_words(take, random.choice(counts), random)):
            return None
        before, words, after = np.split(take.samples, at)
        return _splice(before, *make(words, random), after)

    return inject


def _babble(words: np.ndarray, random: Random) -> list[np.ndarray]:
    grains = np.array_split(words[::-1], max(2, len(words) // 2400))
    return random.sample(grains, len(grains))


def _truncate(take: Spoken, _: Spoken, random: Random) -> np.ndarray | None:
    end = random.uniform(0.5, 0.92) * len(take.samples)
    return _splice(take.samples[: round(min(end, len(take.samples) - 0.4 * take.rate))])


def _add_tail(take: Spoken, other: Spoken, random: Random) -> np.ndarray | None:
    tail = other.samples[-round(random.uniform(0.7, 2.5) * take.rate) :]
    gap = np.zeros(round(random.uniform(0.05, 0.6) * take.rate))
    return _splice(take.samples, gap, tail)


def _add_silence(take: Spoken, _: Spoken, random: Random) -> np.ndarray | None:
    if len(take.take.words) < 2:
        return None
    at = round(random.choice(take.take.words[1:]).begins * take.rate)
    silence = np.zeros(round(random.uniform(3, 8) * take.rate))
    return _splice(take.samples[:at], silence, take.samples[at:])


def _silence_hebrew(take: Spoken, _: Spoken, random: Random) -> np.ndarray | None:
    if not (spans := [span for span in take.segment.spans if span.hebrew]):
        return None
    span = random.choice(spans)
    (word,) = (word for word in take.take.words if word.start == span.start)
    at = round(word.begins * take.rate), round(word.ends * take.rate)
    before, said, after = np.split(take.samples, at)
    return _splice(before, np.zeros(random.choice([0, len(said)])), after)


FAULTS: dict[str, Injection] = {
    "silent Hebrew word": _silence_hebrew,
    "dropped word": _edit(range(1, 2), lambda words, _: []),
    "dropped phrase": _edit(range(2, 6), lambda words, _: []),
    "repeated word": _edit(range(1, 2), lambda words, _: [words, words]),
    "repeated phrase": _edit(range(2, 6), lambda words, _: [words, words]),
    "truncation": _truncate,
    "invented tail": _add_tail,
    "babble": _edit(range(3, 7), _babble),
    "dead air": _add_silence,
}
