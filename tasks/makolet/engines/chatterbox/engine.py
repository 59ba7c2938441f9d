"""This puts Chatterbox behind the engine protocol. Planning needs neither it nor PyTorch."""

import hashlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from makolet.audio.sound import Sound
from makolet.engines.chatterbox import environment, references
from makolet.engines.chatterbox.client import Client
from makolet.engines.chatterbox.job import SpeechJob
from makolet.engines.chatterbox.sizing import callers_for
from makolet.engines.chatterbox.utterances import cut_utterances
from makolet.engines.chatterbox.weights import files_of
from makolet.engines.kokoro.voices import distinct_voices
from makolet.engines.protocol import RequestSettings, Session, unsaid
from makolet.errors import MakoletError
from makolet.hashing import digest
from makolet.models.downloads import fingerprint
from makolet.records import Request, Span
from makolet.show import Role, Show


class Connection(NamedTuple):
    speak: Callable[[SpeechJob, bytes], Sound]
    stop: Callable[[], None]
    model: str | None
    device: str
    batch_size: int


class ChatterboxRequest(RequestSettings):
    language: str
    cfg_weight: float
    reference: str
    """The name of the reference clip."""
    exaggeration: float
    temperature: float
    decoding: str


class Chatterbox:
    voice_suffixes: Sequence[str] = references.SUFFIXES

    def __init__(self, show: Show) -> None:
        self._show, self._settings = show, show.chatterbox
        self._references = references.References(show)
        self._pinned: str | None = None

    def default_voices(self) -> Sequence[str]:
        return list(distinct_voices())

    @property
    def model_name(self) -> str:
        weights, version = self._settings.weights, self._settings.version
        # v2 goes unnamed, as it does in the keys of audio that was stored before there was a choice.
        return weights if version == "v2" else f"{weights} {version}"

    def pin(self, model: str) -> None:
        self._pinned = model

    @cached_property
    def _model(self) -> str:
        files = [Path(self._settings.weights, name) for name in files_of(self._settings.version)]
        is_here = not self._settings.server and all(file.is_file() for file in files)
        return digest([*map(fingerprint, files)]) if is_here else self.model_name

    def revision(self, voice: str) -> str:
        return digest(self._model, self._references.identify(voice)[1])[:16]

    def requests(self, text: str, spans: Sequence[Span], role: Role) -> list[Request]:
        if role.speed != 1:
            raise MakoletError("Chatterbox cannot change its speed. Remove speed from the cast.")
        settings, voice = self._settings, role.voice or self.default_voices()[0]
        reference, _ = self._references.identify(voice)
        utterances = list(cut_utterances(text, spans, self._show.date_order, settings))
        is_english = all(each.language == "en" for each in utterances)
        own_cfg = settings.english_cfg_weight if is_english else None
        return [
            Request(
                engine="chatterbox",
                input=each.text,
                voice=voice,
                revision=self.revision(voice),
                settings=ChatterboxRequest(
                    language=each.language,
                    cfg_weight=settings.cfg_weight if own_cfg is None else own_cfg,
                    reference=reference,
                    exaggeration=settings.exaggeration,
                    temperature=settings.temperature,
                    decoding=settings.decoding,
                ).stored(),
                # From the text alone, so that one guest word serves every segment that has it.
                seed=zlib.crc32(each.text.encode()),
                spoken=each.spoken,
                pause_before=each.pause_before,
            )
            for each in utterances
        ]

    def caveats(self, span: Span, role: Role) -> list[str]:
        return unsaid("chatterbox", span)

    def can_vary(self, request: Request) -> bool:
        return True

    def vary(self, request: Request, number: int) -> Request:
        return request.model_copy(update={"seed": request.seed + number})

    def check(self) -> None:
        if self._settings.server:
            Client(self._settings.server).health()
        elif not environment.is_here():
            environment.own_command()

    @contextmanager
    def open(self, pending: Sequence[Request]) -> Iterator[Session]:
        self.check()
        for voice in {request.voice for request in pending}:
            self._references.load(voice)
        with ExitStack() as stack:
            connection = self._connect(stack)

            def synthesize(request: Request) -> Sound:
                clip, given = self._references.load(request.voice), ChatterboxRequest.of(request)
                job = SpeechJob(
                    text=request.input,
                    language=given.language,
                    reference=hashlib.sha256(clip).hexdigest(),
                    seed=request.seed,
                    cfg_weight=given.cfg_weight,
                    exaggeration=given.exaggeration,
                    temperature=given.temperature,
                    packed=given.decoding == "packed",
                )
                return connection.speak(job, clip)

            takes, queue = callers_for(connection.device, connection.batch_size)
            yield Session(synthesize, takes, connection.stop, queue, connection.model)

    def _connect(self, stack: ExitStack) -> Connection:
        settings = self._settings.model_copy(
            update={"weights": self._pinned or self._settings.weights}
        )
        if settings.server:
            return self._through(Client(settings.server))
        if not environment.is_here():
            return self._through(stack.enter_context(environment.private_server(settings)))
        environment.avoid_triton()
        from makolet.engines.chatterbox.synthesizer import Synthesizer

        synthesizer = Synthesizer(settings)
        batcher = synthesizer.batcher()
        stack.callback(batcher.close)
        return Connection(
            lambda job, clip: batcher.submit(job, clip).result(),
            batcher.stop,
            synthesizer.weights.origin,
            synthesizer.device,
            batcher.size,
        )

    def _through(self, client: Client) -> Connection:
        """Connect through a server, unless it has other weights.

        Their audio would be stored under the wrong key.
        """
        facts = client.health()
        version, model = facts.get("version", "v2"), facts.get("model")
        if version != self._settings.version:
            raise MakoletError(
                f"The Chatterbox server has the {version} weights. "
                f'Start it with chatterbox.version = "{self._settings.version}".'
            )
        if self._pinned and model and model != self._pinned:
            raise MakoletError(
                f"The Chatterbox server has {model}, but this show's takes were made with another "
                f'revision. Start it with chatterbox.weights = "{self._pinned}".'
            )
        return Connection(client.speak, client.stop, model, facts["device"], facts["batch_size"])
