"""Callers' jobs are gathered into batches for the one thread that owns the model."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from makolet.audio.sound import Sound
from makolet.engines.chatterbox.job import SpeechJob
from makolet.errors import MakoletError, SynthesisError
from makolet.models.gpu import is_out_of_memory

log = logging.getLogger(__name__)

Speak = Callable[[Sequence[tuple[SpeechJob, bytes]]], Sequence[Sound | MakoletError]]

MAX_WAITING = 512
# An episode's jobs arrive one by one, and can be sorted only once they are all here.
_QUIET_SECONDS, _MOST_GATHER_SECONDS = 0.1, 2


class Waiting(NamedTuple):
    job: SpeechJob
    clip: bytes
    future: Future[Sound]


class Batcher:
    """The batcher queues jobs from any thread.

    When memory runs out it halves its batch, until the queue is empty.
    """

    def __init__(
        self, speak: Speak, size: int, how_many_fit: Callable[[Sequence[SpeechJob]], int] = len
    ) -> None:
        self._speak, self.size, self._how_many_fit = speak, size, how_many_fit
        self._size_now = size
        self._waiting: list[Waiting] = []
        self._changed = threading.Condition()
        self._last_arrival, self._is_closed = 0.0, False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def submit(self, job: SpeechJob, clip: bytes) -> Future[Sound]:
        """Queue a job, or raise queue.Full rather than keep the caller waiting for ever."""
        future: Future[Sound] = Future()
        with self._changed:
            if self._is_closed:
                raise MakoletError("Chatterbox was stopped.")
            if len(self._waiting) >= MAX_WAITING:
                raise queue.Full
            self._waiting.append(Waiting(job, clip, future))
            self._last_arrival = time.monotonic()
            self._changed.notify()
        return future

    def stop(self) -> None:
        """Give up the jobs that have not begun."""
        with self._changed:
            self._is_closed = True
            for each in self._waiting:
                if each.future.set_running_or_notify_cancel():
                    each.future.set_exception(MakoletError("Chatterbox was stopped."))
            self._waiting.clear()
            self._changed.notify()

    def close(self) -> None:
        self.stop()
        self._thread.join()

    def _work(self) -> None:
        while not self._is_closed:
            self._run(self._next_batch())

    def _next_batch(self) -> list[Waiting]:
        """Take the longest jobs that are no longer than the oldest, then the next longer ones.

        Rows of a length waste least on padding, and the oldest job is never left behind.
        """
        with self._changed:
            if not self._waiting:
                # What took the memory may have gone by the time that more jobs come.
                self._size_now = self.size
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            latest = time.monotonic() + _MOST_GATHER_SECONDS
            while (left := min(latest, self._last_arrival + _QUIET_SECONDS) - time.monotonic()) > 0:
                self._changed.wait(left)
            if not self._waiting:
                return []
            oldest = len(self._waiting[0].job.text)
            order = sorted(
                self._waiting,
                key=lambda w: (len(w.job.text) > oldest, abs(len(w.job.text) - oldest)),
            )[: self._size_now]
            try:
                count = self._how_many_fit([each.job for each in order])
            # A device that has failed fails the job too, whose caller then hears why.
            except RuntimeError:
                count = 1
            taken = {each.future for each in order[:count]}
            self._waiting = [each for each in self._waiting if each.future not in taken]
        return [each for each in order[:count] if each.future.set_running_or_notify_cancel()]

    def _run(self, batch: list[Waiting]) -> None:
        while batch:
            some = batch[: self._size_now]
            try:
                results: Sequence[Sound | Exception] = self._speak(
                    [(each.job, each.clip) for each in some]
                )
            # Whatever goes wrong, no caller may be left waiting.
            except Exception as error:
                if is_out_of_memory(error) and len(some) > 1:
                    self._size_now = len(some) // 2
                    log.warning("Out of memory; the batch is now %d", self._size_now)
                    continue
                results = [
                    SynthesisError(f"Chatterbox failed ({type(error).__name__}: {error})")
                ] * len(some)
            for (_, _, future), result in zip(some, results, strict=True):
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)
            batch = batch[len(some) :]
