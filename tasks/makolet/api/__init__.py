"""This is the Python API. Every command is a thin layer over a function of this package.

Each imports its part of the pipeline when it is called, so that a command loads only what it uses.
"""

import datetime as dt
import shutil
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from makolet.engines.registry import ENGINES
from makolet.errors import InputError, MakoletError
from makolet.languages.registry import language
from makolet.records import Span, TaggedText
from makolet.show import SHOW_FILE, Show, load_show, overridden

if TYPE_CHECKING:
    from makolet.archive.backfill import Report
    from makolet.archive.repair import Repaired
    from makolet.episodes.corrections import Added
    from makolet.episodes.doubts import Doubt
    from makolet.episodes.pruning import Pruned
    from makolet.episodes.state import EpisodeStatus
    from makolet.feeds.publishing import Published
    from makolet.pipeline.run import Result
    from makolet.pipeline.synthesize import OnProgress
    from makolet.recognition.transcript import Transcript
    from makolet.store.documents import Plan

_STARTER = Path(__file__).parents[1] / "starter"


# Episodes


def init(folder: Path | str = ".") -> list[Path]:
    """Start a show, and return the files that were written. Nothing is overwritten."""
    if (show_file := Path(folder, SHOW_FILE)).exists():
        raise MakoletError(f"{show_file} exists already. Edit it, or give another folder.")
    written = []
    for source in sorted(_STARTER.rglob("*.*")):
        if not (target := Path(folder, source.relative_to(_STARTER))).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            written.append(shutil.copyfile(source, target))
    return written


def render(
    script: Path | str,
    show: Show | None = None,
    progress: "OnProgress | None" = None,
    new: bool = False,
) -> "Result":
    """Plan, synthesise what is missing, stitch, check and deliver.

    `new` makes a separate episode of a script that would pass for a renamed one.
    """
    from makolet.episodes import rendering

    show = show or load_show(script=Path(script))
    return rendering.render(script, show, progress, may_be_early=True, is_new=new)


def plan(script: Path | str, show: Show | None = None) -> "Plan":
    """Return a script's plan, by running every stage before synthesis. Nothing is stored."""
    from makolet.episodes import rendering

    return rendering.preview(script, show or load_show(script=Path(script)))


def redo(
    episode: str,
    segments: Sequence[str] = (),
    show: Show | None = None,
    failed: bool = False,
    progress: "OnProgress | None" = None,
    through_airflow: bool = False,
) -> "Result":
    """Make a new take of these segments, and of the failed ones if asked, then deliver."""
    from makolet.episodes import finishing, retakes
    from makolet.episodes.options import as_of_today
    from makolet.pipeline.standing import Rules
    from makolet.store.store import Store

    if not segments and not failed:
        raise MakoletError("Name the segments to redo, or give --failed.")
    show = show or load_show()
    found = Store.of(show).find_episode(episode)
    if through_airflow:
        from makolet.scheduling.client import Airflow

        airflow = Airflow()
        with found.lock():
            retakes.request_retakes(found, segments, failed)
            planned = found.plan()
        return airflow.finish(found, Rules(as_of_today(planned, show).show.approval))
    with found.lock():
        retakes.request_retakes(found, segments, failed)
        return finishing.finish(found, show, progress)


def accept(episode: str, segment: str, take: int, show: Show | None = None) -> "Result":
    """Use an older take, or one that failed a check, then deliver."""
    from makolet.episodes import finishing, retakes
    from makolet.store.store import Store

    show = show or load_show()
    found = Store.of(show).find_episode(episode)
    with found.lock():
        retakes.choose_take(found, segment, take)
        return finishing.finish(found, show)


def approve(episode: str, show: Show | None = None, reject: bool = False) -> "Result":
    """Decide on the version that waits. An approved one is delivered, unless it is not due yet."""
    from makolet.episodes import approval, finishing
    from makolet.pipeline.run import NotDeliveredError, undelivered
    from makolet.pipeline.synthesize import Outcome
    from makolet.store.store import Store

    show = show or load_show()
    found = Store.of(show).find_episode(episode)
    with found.lock():
        approval.decide(found, not reject)
        if reject:
            return undelivered(found.plan(), Outcome(), "rejected")
        try:
            return finishing.finish(found, show)
        except NotDeliveredError as error:
            if error.result.held != "scheduled":
                raise
            return error.result


def status(episode: str | None = None, show: Show | None = None) -> list["EpisodeStatus"]:
    """Return the status of every episode, or of one episode with its segments."""
    from makolet.episodes.state import Inspector, with_segments

    inspector = Inspector(show or load_show())
    if not episode:
        return inspector.all()
    found = inspector.store.find_episode(episode)
    return [with_segments(each, found) for each in [inspector.status(found)] if each]


def backfill(
    folder: Path | str,
    show: Show | None = None,
    dry_run: bool = False,
    through_airflow: bool = False,
    progress: "OnProgress | None" = None,
    new_voices: bool | None = None,
    **filters: object,
) -> "Report":
    """Render or repair what is not current in a folder or a feed. `filters` are the fields of `Filters`."""
    from makolet.archive import backfill as bulk

    show = show or load_show(script=Path(folder, "script"))
    chosen = bulk.Filters.of(filters)
    return bulk.backfill(folder, show, chosen, dry_run, through_airflow, progress, new_voices)


def repair(
    audio: Path | str,
    script: Path | str | None = None,
    show: Show | None = None,
    progress: "OnProgress | None" = None,
    new_voices: bool | None = None,
) -> "Repaired":
    """Patch the sentences of a recording in which a guest word was said as English."""
    from makolet.archive import repair as repairing

    show = show or load_show(script=Path(script or audio))
    return repairing.repair(audio, script, show, new_voices, progress)


def feed(
    output: Path | str | None = None,
    base_url: str | None = None,
    source: Path | str | None = None,
    show: Show | None = None,
) -> "Published":
    """Write a feed of the delivered episodes, or `source` with them. The show's [feed] has the defaults."""
    from makolet.feeds import publishing

    given = {"file": output, "base_url": base_url, "source": source}
    settings = {name: str(value) for name, value in given.items() if value}
    return publishing.publish(overridden(show or load_show(), {"feed": settings}))


def prune(
    show: Show | None = None, older_than: dt.timedelta = dt.timedelta(days=7), delete: bool = False
) -> "Pruned":
    """Find the files that no episode uses, and delete those that are old enough if asked."""
    from makolet.episodes import pruning
    from makolet.store.store import Store

    return pruning.prune(Store.of(show or load_show()), older_than, delete)


# Lines and voices


def say(
    text: str, output: Path | str, show: Show | None = None, voice: str | None = None
) -> "Result":
    """Speak one line to a WAV, MP3 or M4A file. `voice` may be a speaker of the show."""
    from makolet.pipeline import say as saying

    return saying.say(text, Path(output), show or load_show(), voice)


def voices(show: Show | None = None, names: Sequence[str] = ()) -> dict[str, str]:
    """Return the local engine's voices, each with a description."""
    from makolet.pipeline import say as saying

    return saying.local_voices(show or load_show(), names)


def say_in_voices(text: str, output: Path | str, show: Show, names: Sequence[str] = ()) -> "Result":
    from makolet.pipeline import say as saying

    return saying.compare_voices(list(voices(show, names)), text, Path(output), show)


# Recordings and transcripts


def transcribe(
    audio: Path | str,
    output: Path | str | None = None,
    show: Show | None = None,
    progress: "OnProgress | None" = None,
    model: str = "small",
    device: str = "auto",
) -> "Transcript":
    """Write down a recording. `output` gets a script, captions or JSON, by its ending."""
    from makolet.pipeline import transcribe as transcribing

    target = Path(output) if output else None
    return transcribing.transcribe(
        Path(audio), target, show or load_show(), progress, model, device
    )


def restore(text: str, show: Show | None = None) -> str:
    """Return another recogniser's transcript with its guest words restored, and no other change."""
    from makolet.pipeline import transcribe as transcribing

    return transcribing.restore(text, show or load_show())


# Words


def tag(
    texts: Sequence[str], show: Show | None = None, use_lexicon: bool = True
) -> list[TaggedText]:
    """Pass 1: find the guest words. The texts count as one episode."""
    from makolet.pipeline.annotate import Passes

    texts = [texts] if isinstance(texts, str) else list(texts)
    return Passes(show or load_show(), use_lexicon).tag(texts)


def convert(
    tagged: Sequence[TaggedText], show: Show | None = None, use_lexicon: bool = True
) -> list[TaggedText]:
    """Pass 2: give each span its spelling and sound."""
    from makolet.pipeline.annotate import Passes

    return Passes(show or load_show(), use_lexicon).convert(tagged)


def spelling_of(span: Span) -> str:
    """Return a span in its language's own letters, with the marks that show how to say it."""
    return language(span.language).spelling_of(span, is_marked=True) or ""


def diacritize(text: str) -> str:
    """Add vowel points to Hebrew text, and change nothing else."""
    from makolet.languages.hebrew.diacritizer import running_text

    return running_text.diacritize([text])[0]


def add_word(
    term: str,
    forms: Sequence[str] = (),
    show_file: Path | None = None,
    english: bool = False,
    language: str | None = None,
) -> "Added":
    """Add a word to the show's lexicon, or correct it. What `forms` leaves out is filled in."""
    from makolet.episodes import corrections
    from makolet.episodes.corrections import CorrectedWord

    return corrections.add_word(show_file, CorrectedWord(term, forms, english, language))


def episodes_changed_by(term: str, show: Show) -> dict[str, list[str]]:
    """Return the segments, by episode, that a word's entry would change at their next render."""
    from makolet.episodes import effects

    return dict(effects.affected_episodes(show, term))


def hears_stress(show: Show) -> bool:
    """Tell whether the show's engine is told a word's stress, rather than only its letters."""
    return ENGINES[show.engine].takes_phonemes


def check_lexicons(show: Show, files: Sequence[Path] = ()) -> tuple[int, list[InputError]]:
    """Check lexicons, and return the number of rows and their faults.

    With no files, the show's and the shipped ones are checked.
    """
    from makolet.lexicon.checking import collisions
    from makolet.lexicon.index import shipped_layers
    from makolet.pipeline.annotate import shows_entries

    layers = [shows_entries(file, show) for file in files or show.lexicons]
    guests = [language(code) for code in show.languages]
    layers += (
        []
        if files
        else [each.entries for guest in guests for each in shipped_layers(guest.alphabet)]
    )
    faults = [
        (entry, fault)
        for entries in layers
        for entry in entries
        if entry.language and (entry.ipa or not entry.is_english)
        for fault in language(entry.language).check(entry)
    ]
    for alphabet, entries in product((guest.alphabet for guest in guests), layers):
        own = [entry for entry in entries if entry.language in (None, alphabet.code)]
        faults += [each for each in collisions(own, alphabet.fold) if each not in faults]
    errors = [InputError(entry.file, entry.line, f"{entry.term}: {why}") for entry, why in faults]
    return sum(map(len, layers)), errors


def suggest(scripts: Sequence[Path], show: Show) -> list["Doubt"]:
    """Return the doubtful terms of some scripts or folders, commonest first."""
    from makolet.episodes.doubts import doubtful_terms
    from makolet.episodes.scripts import readable_scripts_of

    found = (readable_scripts_of(path, show) if path.is_dir() else [path] for path in scripts)
    return doubtful_terms([file for files in found for file in files], show)
