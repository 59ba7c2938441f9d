"""This module makes a take: it gets raw audio, cached or new, and trims, measures and checks it."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from makolet.audio.loudness import speech_loudness
from makolet.audio.sound import Sound
from makolet.audio.trimming import speech_bounds
from makolet.engines.budget import Budget
from makolet.engines.protocol import Engine, Pinnable, Session, load_engine
from makolet.errors import MakoletError, SynthesisError
from makolet.models.runtime import usable_cores
from makolet.qa.signal import check_sound
from makolet.records import Finding, Piece, Request, Seconds, Segment, Take, WordTime, distinct
from makolet.show import Show
from makolet.store.store import Store


class Recorder:
    """This makes takes with one engine, which is opened only if the cache lacks some audio."""

    def __init__(
        self, name: str, show: Show, store: Store, budget: Budget, stack: ExitStack
    ) -> None:
        self._engine = load_engine(name, show)
        self._store, self._budget, self._stack = store, budget, stack
        self._checks_speech = show.checks.speech
        self.missing: list[Request] = []
        self._session: Session | None = None
        self._guard = threading.Lock()
        self._key_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._fresh: set[str] = set()

    def expect(self, segment: Segment, number: int) -> None:
        requests = (self._varied(request, number) for request in segment.requests)
        self.missing += [request for request in requests if not self._store.has_audio(request.key)]

    def start(self) -> int:
        """Open the engine if any audio is missing, and return how many takes to make at once."""
        if not self.missing:
            return usable_cores()
        session = self._open()
        if session.queue:
            self._queue_missing(session)
        return session.concurrency

    def _queue_missing(self, session: Session) -> None:
        """Ask for all the audio now, and store each piece as it comes, whoever is waiting for it.

        A request that fails here is made again by its take, which reports the cause.
        """
        pool = self._stack.enter_context(ThreadPoolExecutor(session.queue))
        self._stack.callback(session.stop)
        self._stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        for request in sorted(distinct(self.missing), key=lambda each: -len(each.input)):
            pool.submit(self._audio, request)

    @property
    def is_queued(self) -> bool:
        """Tell whether all the audio was asked for at the start."""
        return bool(self._session and self._session.queue)

    def stop(self) -> None:
        if self._session:
            self._session.stop()

    def made_afresh(self, take: Take) -> bool:
        return any(piece.request.key in self._fresh for piece in take.pieces)

    def make_take(self, segment: Segment, number: int, first: int) -> Take:
        """Make take `number` of a segment.

        Takes from `first` on have failed, but their good pieces are not asked for again.
        """
        pieces: list[Piece] = []
        words: list[WordTime] = []
        findings: list[Finding] = []
        elapsed = 0.0
        try:
            for planned in segment.requests:
                request = self._good_before(planned, range(first, number)) or self._varied(
                    planned, number
                )
                sound, sha256 = self._audio(request)
                start, end = speech_bounds(sound)
                piece = Piece(
                    request=request,
                    sha256=sha256,
                    sample_rate=sound.rate,
                    start=start,
                    end=end,
                    stop=sound.stop,
                    model=sound.model,
                    loudness=speech_loudness(sound.samples[start:end], sound.rate),
                )
                pieces.append(piece)
                words += _word_times(piece, sound, elapsed + request.pause_before)
                findings += self._check(sound, request)
                elapsed += request.pause_before + piece.seconds
        except SynthesisError as error:
            pieces, words = [], []
            findings = [Finding(severity="error", kind="engine", message=str(error))]
        place = {"line": segment.line, "segment": segment.id}
        return Take(
            number=number,
            pieces=tuple(pieces),
            words=tuple(words),
            findings=tuple(finding.model_copy(update=place) for finding in findings),
        )

    def _check(self, sound: Sound, request: Request) -> list[Finding]:
        return check_sound(sound, request) if self._checks_speech else []

    def _varied(self, request: Request, number: int) -> Request:
        return self._engine.vary(request, number) if number else request

    def _good_before(self, planned: Request, numbers: Sequence[int]) -> Request | None:
        for request in (self._varied(planned, number) for number in numbers):
            if (stored := self._store.load_audio(request.key)) and not self._check(
                stored[0], request
            ):
                return request
        return None

    def _open(self, request: Request | None = None) -> Session:
        with self._guard:
            if self._session is None:
                pending = self.missing or [*filter(None, [request])]
                require_planned_voices(self._engine, pending)
                self._session = self._open_pinned(pending)
            return self._session

    def _open_pinned(self, pending: Sequence[Request]) -> Session:
        """Open the engine at the store's revision of its model.

        A store keeps to the revision of a model that it began with, on every machine.
        """
        engine = self._engine
        if not isinstance(engine, Pinnable):
            return self._stack.enter_context(engine.open(pending))
        if pinned := self._store.pinned(engine.model_name):
            engine.pin(pinned)
        session = self._stack.enter_context(engine.open(pending))
        if session.model and not pinned:
            self._store.pin(engine.model_name, session.model)
        return session

    def _audio(self, request: Request) -> tuple[Sound, str]:
        with self._guard:
            key_lock = self._key_locks[request.key]
        # Two segments with the same words wait for one request.
        with key_lock:
            if stored := self._store.load_audio(request.key):
                return stored
            self._budget.charge(request)
            sound = self._open(request).synthesize(request)
            if not len(sound.samples):
                raise SynthesisError("the engine returned no audio")
            self._fresh.add(request.key)
            return self._store.save_audio(request.key, sound)


def require_planned_voices(engine: Engine, requests: Iterable[Request]) -> None:
    """Raise if a voice has changed since these requests were planned.

    Audio is stored under its voice's content, so a voice that has changed must make none.
    """
    for voice, revision in {(request.voice, request.revision) for request in requests}:
        if engine.revision(voice) != revision:
            raise MakoletError(
                f'The voice "{voice}", or its model, has changed since the episode was planned. '
                "Render the script to use the new one, or put the old one back."
            )


def _word_times(piece: Piece, sound: Sound, offset: Seconds) -> Iterator[WordTime]:
    def time_of(position: int) -> Seconds:
        inside = sound.times[position] - piece.start / sound.rate
        return round(offset + min(max(inside, 0), piece.seconds), 3)

    for start, end, first, last in piece.request.words if sound.times else ():
        yield WordTime(start=start, end=end, begins=time_of(first), ends=time_of(last))
