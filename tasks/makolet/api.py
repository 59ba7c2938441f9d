"""The Python API. The command line is a thin layer over it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from makolet.errors import MakoletError
from makolet.records import Details, Finding, Script, TaggedText, errors_in
from makolet.script.blocks import Block
from makolet.script.cleaning import clean
from makolet.script.inline import InlineReader
from makolet.show import Role, Show, load_show
from makolet.stages import planning, retakes
from makolet.stages.ingest import draft_plan, ingest
from makolet.stages.passes import Passes
from makolet.stages.running import NotDeliveredError, Result, finish, run
from makolet.stages.status import EpisodeStatus, episode_status, list_episodes
from makolet.stages.synthesis import Progress
from makolet.store import objects
from makolet.store.documents import Plan
from makolet.store.store import Store


def render(
    script: Path | str, show: Show | None = None, progress: Progress | None = None
) -> Result:
    """Plan, synthesise what is missing, stitch, check and deliver."""
    return run(ingest(script, show or load_show(script=Path(script))), progress)


def plan(script: Path | str, show: Show | None = None) -> Plan:
    """Everything up to synthesis. Nothing is stored."""
    return planning.preview(script, show or load_show(script=Path(script)))


def redo(
    episode: str,
    segments: Sequence[str] = (),
    show: Show | None = None,
    failed: bool = False,
    progress: Progress | None = None,
    through_airflow: bool = False,
) -> Result:
    """Make a new take of these segments, and of the failed ones if asked, then deliver."""
    if not segments and not failed:
        raise MakoletError("Name the segments to redo, or give --failed.")
    found = _store(show).find_episode(episode)
    if through_airflow:
        from makolet.orchestration.client import Airflow

        airflow = Airflow()
        with found.lock():
            retakes.request_retakes(found, segments, failed)
        return airflow.finish(found)
    with found.lock():
        retakes.request_retakes(found, segments, failed)
        return finish(found, progress)


def accept(episode: str, segment: str, take: int, show: Show | None = None) -> Result:
    """Use an older take, or one that failed a check, then deliver."""
    found = _store(show).find_episode(episode)
    with found.lock():
        retakes.choose_take(found, segment, take)
        return finish(found)


def status(episode: str | None = None, show: Show | None = None) -> list[EpisodeStatus]:
    store = _store(show)
    if episode:
        return [episode_status(store.find_episode(episode))]
    return list_episodes(store)


def say(
    text: str, output: Path | str, show: Show | None = None, voice: str | None = None
) -> Result:
    """Speak one line to a WAV, MP3 or M4A file. `voice` may be a speaker of the show."""
    show, target, name = show or load_show(), Path(output), Path("the text")
    findings: list[Finding] = []
    items = InlineReader(name, findings).read(Block(1, clean(text)))
    if not any(hasattr(item, "text") for item in items):
        raise MakoletError("There is nothing to say. Give some words.")
    kind = target.suffix.lower().lstrip(".")
    if kind not in ("wav", "mp3", "m4a"):
        raise MakoletError(f"Cannot write {target}: its name must end in .wav, .mp3 or .m4a.")
    roles = {speaker.casefold(): role for speaker, role in show.cast.items()}
    role = (
        roles.get(voice.casefold(), Role(voice=voice))
        if voice
        else next(iter(roles.values()), Role())
    )
    script = Script(
        details=Details(id="line", title=text[:80]), items=tuple(items), findings=tuple(findings)
    )
    with tempfile.TemporaryDirectory(prefix="makolet-") as scratch:
        audio = show.audio.model_copy(update={"format": kind})
        bare = {
            "cast": {"Speaker": role},
            "intro": (),
            "outro": (),
            "storage": scratch,
            "output": None,
            "audio": audio,
        }
        try:
            result = run(draft_plan(script, name, show.model_copy(update=bare), {}))
        except NotDeliveredError:
            (failed,) = status("line", show.model_copy(update=bare))
            causes = "; ".join(error.message for error in errors_in(failed.findings))
            raise MakoletError(f"The line failed its checks: {causes}.") from None
        objects.put(target.absolute(), Path(result.audio or ""))
    files = dict.fromkeys(("captions", "chapters", "transcript")) | {"audio": str(target)}
    return result.model_copy(update=files)


def tag(
    texts: Sequence[str], show: Show | None = None, use_lexicon: bool = True
) -> list[TaggedText]:
    """Pass 1."""
    return list(Passes(show or load_show(), use_lexicon).tag(_many(texts)))


def convert(
    tagged: Sequence[TaggedText], show: Show | None = None, use_lexicon: bool = True
) -> list[TaggedText]:
    """Pass 2."""
    return Passes(show or load_show(), use_lexicon).convert(tagged)


def _many(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _store(show: Show | None) -> Store:
    return Store((show or load_show()).storage)
