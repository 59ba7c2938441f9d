"""Amazon Polly, which has no Hebrew: each word is approximated with English phones."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from mutagen import MutagenError
from mutagen.ogg import OggPage

from makolet.audio.sound import Sound
from makolet.engines.cloud.engine import SAMPLE_RATE, CloudEngine, Draft
from makolet.engines.cloud.ssml import Node, at_speed, element, speak
from makolet.engines.polly_phones import english_phones
from makolet.engines.stretches import Stretch
from makolet.errors import MakoletError, SynthesisError, needs_extra
from makolet.hebrew import ipa
from makolet.hebrew.latin import romanised
from makolet.records import Request, Span
from makolet.show import Role

_MAX_BILLED, _MAX_CHARS = 3000, 6000
# Dollars for a million characters, and requests a second.
_TARIFFS = {"standard": (4, 80), "neural": (16, 8), "generative": (30, 8), "long-form": (100, 8)}
# Throttling is HTTP 400, so the code decides and not the status.
_PASSING = (
    "ThrottlingException",
    "Throttling",
    "TooManyRequestsException",
    "ServiceFailureException",
)


class Polly(CloudEngine):
    name = "polly"
    voices = tuple(
        "Joanna Matthew Ruth Stephen Danielle Gregory Kendra Joey Salli Kimberly".split()
    )
    concurrency = 18

    def can_say(self, span: Span) -> bool:
        return bool(span.ipa)

    def caveats(self, span: Span, role: Role) -> list[str]:
        return ["Polly has no Hebrew; Hebrew words are an approximation in English sounds"]

    def draft(self, stretches: Sequence[Stretch], role: Role) -> Draft:
        nodes = [node for s in stretches for node in (_phonemes(s.span) if s.span else [s.text])]
        billed = sum(len(node if isinstance(node, str) else node.text or "") for node in nodes)
        ssml = speak(*at_speed(role.speed, *nodes))
        fits = billed <= _MAX_BILLED and len(ssml) <= _MAX_CHARS
        voice = (role.voice or self.voices[0]).capitalize()
        return Draft(ssml, voice, billed, fits, {"model": self.show.polly.model})

    def tariff(self, voice: str) -> tuple[float, float]:
        return _TARIFFS[self.show.polly.model]

    def connect(self) -> Callable[[Request], Sound]:
        with needs_extra("polly"):
            from botocore import exceptions
            from botocore.config import Config

        config = Config(
            retries={"total_max_attempts": 1},
            connect_timeout=self.settings.timeout,
            read_timeout=self.settings.timeout,
            max_pool_connections=self.settings.concurrency or self.concurrency,
        )
        client = credentials(self.settings.region).client(
            "polly", endpoint_url=self.settings.endpoint, config=config
        )
        broken = (
            exceptions.ConnectionError,
            exceptions.HTTPClientError,
            exceptions.IncompleteReadError,
        )

        def call(request: Request) -> Sound:
            try:
                reply = client.synthesize_speech(
                    Text=request.input,
                    TextType="ssml",
                    VoiceId=request.voice,
                    Engine=request.settings["model"],
                    # Raw samples come at 16 kHz at most.
                    OutputFormat="ogg_vorbis",
                    SampleRate=str(SAMPLE_RATE),
                )
                return _decode(reply["AudioStream"].read())
            except exceptions.ClientError as error:
                raise _failure(error.response, request.voice) from None
            except broken as error:
                raise SynthesisError(f"Polly failed ({type(error).__name__})") from None
            except exceptions.BotoCoreError as error:
                raise MakoletError(f"Polly cannot be called: {error}") from None

        return call


def credentials(region: str | None) -> Any:
    with needs_extra("polly"):
        import boto3
        from botocore.exceptions import BotoCoreError

    try:
        session = boto3.Session(region_name=region or os.environ.get("AWS_REGION"))
        if session.region_name and session.get_credentials():
            return session
    except BotoCoreError as error:
        raise MakoletError(f"Polly cannot be called: {error}") from None
    raise MakoletError(
        "Polly needs AWS credentials and a region. Run aws configure, or set AWS_REGION."
    )


def _phonemes(span: Span) -> Iterator[Node]:
    """One tag a word. Hebrew letters are never sent, even as a tag's unspoken text."""
    sounds, words = ipa.tidy(span.ipa or "").split(), span.surface.split()
    if len(words) != len(sounds) or not span.surface.isascii():
        words = [romanised(ipa.phones_of(sound)) for sound in sounds]
    for index, (word, sound) in enumerate(zip(words, sounds, strict=True), 1):
        phones = english_phones(sound, span.suffix if index == len(sounds) else None, span.surface)
        yield element("phoneme", {"alphabet": "ipa", "ph": phones}, word)
        yield " " * (index < len(sounds))


def _failure(response: Any, voice: str) -> MakoletError:
    code, status = response["Error"].get("Code"), response["ResponseMetadata"]["HTTPStatusCode"]
    if code in _PASSING or status == 429 or status >= 500:
        return SynthesisError(f"Polly failed ({code})")
    # A refused signature is quoted back with the session's token in it.
    cause = (
        code if status in (401, 403) else f"{code}: {response['Error'].get('Message', '')[:300]}"
    )
    return MakoletError(
        f"Polly refused the request ({cause}). Check the credentials and the voice {voice}."
    )


def _decode(ogg: bytes) -> Sound:
    """The audio is streamed, so only Ogg's own last page shows that all of it came."""
    stream, is_whole = io.BytesIO(ogg), False
    with suppress(MutagenError, EOFError):
        while stream.tell() < len(ogg):
            is_whole = OggPage(stream).last
    if not is_whole:
        raise SynthesisError("Polly's audio was empty or cut off")
    return Sound.decode(ogg, "Polly")


create = Polly
