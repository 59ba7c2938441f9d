"""Every engine is described once, here. A new one is a module with `create(show)`, and a line.

Airflow reads this while it parses the DAGs, so it imports nothing of the engines themselves.
"""

from dataclasses import dataclass

GPU = "gpu"


@dataclass(frozen=True)
class Description:
    """This is what the rest of Makolet knows of an engine without importing it."""

    extra: str | None = None
    """The extra of Makolet's that it needs."""
    package: str | None = None
    """The distribution whose presence shows that the extra is installed."""
    pool: str = ""
    """Airflow's pool for its tasks; its own if left out. One task uses a whole rate or machine."""
    task_chars: int = 16_000
    """How many characters one task says: about a minute of work, the most that a redo waits."""
    is_listened_to: bool = False
    """Whether its takes are listened to unless the show says otherwise."""
    takes_phonemes: bool = False
    """Whether it is sent phonemes, and so says any language and its stress, rather than letters."""
    languages: frozenset[str] = frozenset()
    """The languages that it reads in their own letters, besides those with `voices` for it."""


_CHATTERBOX = frozenset("ar da de el es fi fr he hi it ja ko ms nl no pl pt ru sv sw tr zh".split())
_POLLY = frozenset("cs da de es fi fr hi is it ja ko nb nl pl pt ro ru sv tr".split())

ENGINES = {
    "kokoro": Description(pool="makolet_local", takes_phonemes=True),
    "chatterbox": Description(
        pool=GPU, task_chars=64_000, is_listened_to=True, languages=_CHATTERBOX
    ),
    "azure": Description("azure", "azure-cognitiveservices-speech"),
    "google": Description("google", "google-cloud-texttospeech"),
    "polly": Description("polly", "boto3", takes_phonemes=True, languages=_POLLY),
}


def pool_of(name: str) -> str:
    return ENGINES[name].pool or f"makolet_{name}"
