"""Making one take: raw audio from the cache or the engine, trimmed, measured and checked."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from makolet.audio.ffmpeg import speech_loudness
from makolet.audio.sound import Sound
from makolet.audio.trimming import speech_bounds
from makolet.engines import load_engine
from makolet.engines.protocol import Session
from makolet.errors import SynthesisError
from makolet.qa.signal import check_sound
from makolet.records import EngineName, Finding, Piece, Request, Seconds, Segment, Take, WordTime
from makolet.show import Show
from makolet.store.store import Store


class Studio:
    """Makes takes with one engine, which is opened only if the cache lacks some audio."""

    def __init__(self, name: EngineName, show: Show, store: Store, stack: ExitStack) -> None:
        self._engine = load_engine(name, show)
        self._store = store
        self._stack = stack
        self._pending: list[Request] = []
        self._session: Session | None = None
        self._guard = threading.Lock()
        self._key_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._fresh: set[str] = set()

    def prepare(self, jobs: Sequence[tuple[Segment, int]]) -> int:
        """Returns how many takes to make at once."""
        self._pending = [r for segment, number in jobs for r in self._requests(segment, number)]
        if all(self._store.has_audio(r.key) for r in self._pending):
            return 1
        return self._open().concurrency

    def made_afresh(self, take: Take) -> bool:
        return any(piece.request.key in self._fresh for piece in take.pieces)

    def make_take(self, segment: Segment, number: int) -> Take:
        pieces: list[Piece] = []
        words: list[WordTime] = []
        findings: list[Finding] = []
        elapsed = 0.0
        try:
            for request in self._requests(segment, number):
                sound, sha256 = self._audio(request)
                start, end = speech_bounds(sound)
                loudness = speech_loudness(sound.samples[start:end], sound.rate)
                piece = Piece(
                    request=request,
                    sha256=sha256,
                    sample_rate=sound.rate,
                    start=start,
                    end=end,
                    loudness=loudness,
                )
                pieces.append(piece)
                words += _word_times(piece, sound, elapsed + request.pause_before)
                findings += check_sound(sound, request)
                elapsed += request.pause_before + piece.seconds
        except SynthesisError as error:
            pieces, words = [], []
            findings = [Finding(severity="error", kind="engine", message=str(error))]
        place = {"line": segment.line, "segment": segment.id}
        placed = tuple(finding.model_copy(update=place) for finding in findings)
        return Take(number=number, pieces=tuple(pieces), words=tuple(words), findings=placed)

    def _requests(self, segment: Segment, number: int) -> list[Request]:
        return [self._engine.vary(r, number) if number else r for r in segment.requests]

    def _open(self) -> Session:
        with self._guard:
            if self._session is None:
                self._session = self._stack.enter_context(self._engine.open(self._pending))
            return self._session

    def _audio(self, request: Request) -> tuple[Sound, str]:
        with self._guard:
            key_lock = self._key_locks[request.key]
        # Two segments with the same words wait for one request.
        with key_lock:
            if stored := self._store.load_audio(request.key):
                return stored
            sound = self._open().synthesize(request)
            if not len(sound.samples):
                raise SynthesisError("the engine returned no audio")
            self._fresh.add(request.key)
            return self._store.save_audio(request.key, sound)


def _word_times(piece: Piece, sound: Sound, offset: Seconds) -> Iterator[WordTime]:
    def time_of(position: int) -> Seconds:
        inside = sound.times[position] - piece.start / sound.rate
        return round(offset + min(max(inside, 0), piece.seconds), 3)

    for start, end, first, last in piece.request.words if sound.times else ():
        yield WordTime(start=start, end=end, begins=time_of(first), ends=time_of(last))
