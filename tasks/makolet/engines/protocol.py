"""What every engine provides."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from makolet.audio.sound import Sound
from makolet.records import Request, Span
from makolet.show import Role


@dataclass(frozen=True)
class Session:
    """A loaded model or an open client."""

    synthesize: Callable[[Request], Sound]
    """Safe on `concurrency` threads. SynthesisError fails one take; MakoletError stops the run."""
    concurrency: int


class Engine(Protocol):
    """Only `open` may need an SDK, a key or the speech model; planning needs none."""

    def default_voices(self) -> Sequence[str]:
        """Distinct voices for speakers that have none, best first."""

    def requests(self, text: str, spans: Sequence[Span], role: Role) -> list[Request]:
        """What to send for one segment: within the engine's limits, never cut inside a span."""

    def vary(self, request: Request, number: int) -> Request:
        """The request for a later take. Its key differs for every `number` above zero."""

    def open(self, pending: Sequence[Request]) -> AbstractContextManager[Session]:
        """Get ready for about these requests."""
