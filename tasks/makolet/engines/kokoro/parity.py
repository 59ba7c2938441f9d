"""This measures whether the tuned model, on this processor, sounds like the original."""

import numpy as np

from makolet.audio.sound import Sound
from makolet.records import Decibels, Seconds

# Speech coding takes a mean of 1 dB for inaudible; broken arithmetic gives 5 and more.
MAX_DISTANCE: Decibels = 1.5
# A sound lasts whole frames of 25 ms, and rounding tips about one in thirty to the next.
MAX_RHYTHM_DISTANCE: Seconds = 0.006
# Symbols, the guest word among them, and a voice. None was used to measure the ranges.
SAMPLES = (
    ("ʃi lˈɛft ðə tˈofes ˌɔn mI dˈɛsk.", ((12, 18),), "noa"),
    ("wˈʌz ðə ɾakˈevetʰ lˈAt əɡˈɛn?", ((8, 17),), "gil"),
)
_WINDOW, _HOP, _BANDS = 1024, 256, 64
_SPEECH_RANGE_DB, _AUDIBLE_RANGE_DB = 40, 60


def spectral_distance(original: Sound, other: Sound) -> Decibels:
    """Return the mean difference in mel bands, over the frames in which the original speaks."""
    if len(original.samples) != len(other.samples):
        return float("inf")
    wanted, found = _mel_levels(original), _mel_levels(other)
    floor, speaks = (
        wanted.max() - _AUDIBLE_RANGE_DB,
        wanted.max(1) > wanted.max() - _SPEECH_RANGE_DB,
    )
    return float(np.abs(np.maximum(wanted, floor) - np.maximum(found, floor))[speaks].mean())


def rhythm_distance(original: Sound, other: Sound) -> Seconds:
    """Return the mean difference in how long each symbol lasts."""
    return float(np.abs(np.diff(original.times) - np.diff(other.times)).mean())


def _mel_levels(sound: Sound) -> np.ndarray:
    frames = np.lib.stride_tricks.sliding_window_view(sound.samples, _WINDOW)[::_HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW))) ** 2
    hertz = np.geomspace(700, 700 + sound.rate / 2, _BANDS + 1)[:-1] - 700
    edges = np.unique(np.rint(hertz * _WINDOW / sound.rate).astype(int))
    return np.asarray(10 * np.log10(np.add.reduceat(power, edges, axis=1) + 1e-12))
