"""The Python API. The command line is a thin layer over it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from makolet.errors import MakoletError
from makolet.records import Details, Finding, Record, Script, Seconds, TaggedText, errors_in
from makolet.script.blocks import Block
from makolet.script.cleaning import clean
from makolet.script.inline import InlineReader
from makolet.script.reader import read_script
from makolet.show import Role, Show, load_show
from makolet.stages import delivery, planning, retakes, stitching, synthesis
from makolet.stages.passes import Passes
from makolet.stages.status import EpisodeStatus, episode_status
from makolet.stages.synthesis import Progress
from makolet.store import objects
from makolet.store.documents import Plan
from makolet.store.store import Episode, Store


class Result(Record):
    """What a run did. The paths are None unless it delivered the episode."""

    episode: str
    audio: str | None = None
    captions: str | None = None
    chapters: str | None = None
    transcript: str | None = None
    seconds: Seconds | None = None
    segments: int
    synthesized: int
    cached: int
    failed: tuple[str, ...]
    findings: tuple[Finding, ...]


class NotDeliveredError(MakoletError):
    """Some segments have no good take. The rest are stored, and `result` says which is which."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])


def render(
    script: Path | str, show: Show | None = None, progress: Progress | None = None
) -> Result:
    """Plan, synthesise what is missing, stitch, check and deliver."""
    file = Path(script)
    show = show or load_show(script=file)
    return _render(read_script(file, show.cast), file, show, progress)


def plan(script: Path | str, show: Show | None = None) -> Plan:
    """Everything up to synthesis. Nothing is stored."""
    return planning.preview(Path(script), show or load_show(script=Path(script)))


def redo(
    episode: str,
    segments: Sequence[str] = (),
    show: Show | None = None,
    failed: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Make a new take of these segments, and of the failed ones if asked, then deliver."""
    if not segments and not failed:
        raise MakoletError("Name the segments to redo, or give --failed.")
    found = _store(show).find_episode(episode)
    with found.lock():
        retakes.request_retakes(found, segments, failed)
        return _finish(found, progress)


def accept(episode: str, segment: str, take: int, show: Show | None = None) -> Result:
    """Use an older take, or one that failed a check, then deliver."""
    found = _store(show).find_episode(episode)
    with found.lock():
        retakes.choose_take(found, segment, take)
        return _finish(found, None)


def status(episode: str | None = None, show: Show | None = None) -> list[EpisodeStatus]:
    store = _store(show)
    if episode:
        return [episode_status(store.find_episode(episode))]
    episodes = map(store.episode, store.episode_ids())
    return [episode_status(found) for found in episodes if found.plan_file.exists()]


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
            "audio": audio,
        }
        try:
            result = _render(script, name, show.model_copy(update=bare), None)
        except NotDeliveredError:
            (failed,) = status(show=show.model_copy(update=bare))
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


def _render(script: Script, file: Path, show: Show, progress: Progress | None) -> Result:
    episode = Store(show.storage).episode(script.details.id)
    with episode.lock():
        planning.record_plan(script, file, show)
        return _finish(episode, progress)


def _finish(episode: Episode, progress: Progress | None) -> Result:
    planned = episode.plan()
    outcome = synthesis.synthesize(episode, progress=progress)
    result = Result(
        episode=episode.id,
        segments=len(planned.segments),
        synthesized=len(outcome.synthesized),
        cached=len(planned.segments) - len(outcome.synthesized) - len(outcome.failed),
        failed=tuple(segment.id for segment in planned.segments if segment.id in outcome.failed),
        findings=planned.findings,
    )
    if outcome.failed:
        raise NotDeliveredError(synthesis.describe_failures(episode, outcome), result)
    made, findings = delivery.deliver(episode, stitching.stitch(episode).version)
    stem = episode.delivery_folder / episode.id
    return result.model_copy(
        update={
            "audio": str(episode.delivery_folder / made.audio),
            "captions": f"{stem}.vtt",
            "chapters": f"{stem}.chapters.json",
            "transcript": f"{stem}.transcript.json",
            "seconds": round(made.seconds, 3),
            "findings": (*planned.findings, *findings),
        }
    )
