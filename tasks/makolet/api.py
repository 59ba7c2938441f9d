"""The Python API. The command line is a thin layer over it."""

from collections.abc import Sequence
from pathlib import Path

from makolet.errors import MakoletError
from makolet.records import TaggedText
from makolet.show import Show, load_show
from makolet.stages import audition, planning, retakes
from makolet.stages.ingest import ingest
from makolet.stages.passes import Passes
from makolet.stages.running import NotDeliveredError as NotDeliveredError
from makolet.stages.running import Result, finish, run
from makolet.stages.status import EpisodeStatus, episode_status, list_episodes
from makolet.stages.synthesis import Progress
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
    return audition.say(text, Path(output), show or load_show(), voice)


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
