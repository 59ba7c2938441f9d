"""This is the one gate to the listeners. Every way in passes it.

It checks the audio, approval and the render time, and replaces only files that Makolet wrote.
"""

import datetime as dt
import hashlib
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from makolet.audio.originals import repaired_ending
from makolet.audio.side_files import SIDE_ENDINGS
from makolet.errors import InputError, MakoletError
from makolet.files import blocks_of
from makolet.pipeline.standing import Hold, Rules, Standing, is_transcribed
from makolet.pipeline.stitch import cut_of
from makolet.qa.episode import check_master
from makolet.qa.findings import all_findings
from makolet.records import errors_in
from makolet.report.pages import report_html
from makolet.store import objects
from makolet.store.documents import Cut, Delivery, Master, Plan, Segmented
from makolet.store.episode import MASTER_FILE, REPORT_FILE, Episode
from makolet.store.objects import Location
from makolet.store.paths import movable_output
from makolet.store.show_files import locate_script
from makolet.store.takes import Takes


class HeldError(MakoletError):
    """A version is whole and checked, but may not go out yet."""

    def __init__(self, message: str, hold: Hold) -> None:
        super().__init__(message)
        self.hold = hold


class WithdrawnError(MakoletError):
    """The script no longer says the words that were held."""


def deliver(cut: Cut, master: Master, episode: Episode, takes: Takes, rules: Rules) -> Delivery:
    """Copy a version to the episode's stable names, then record that. The caller holds the lock."""
    plan, before = cut.plan, episode.delivery()
    check(cut, master, episode)
    if not (before and before.master.is_of(cut)):
        _require_release(plan, master, episode, before, rules)
    folder, version = episode.folder_under(plan.show.output), episode.version_folder(master.version)
    report = report_html(plan, master, all_findings(plan, takes, master)).encode()
    files = master.files | {REPORT_FILE: hashlib.sha256(report).hexdigest()}
    written = episode.written(folder)
    found = _replaceable(episode, folder, files, written | set(files.values()))
    # A bucket has no lock, so another run may have planned or redone something meanwhile.
    is_locked = isinstance(episode.folder, Path)
    if not is_locked and cut_of(episode.plan(), episode.takes()).version != cut.version:
        raise MakoletError(f"Another run changed {episode.id} after it was stitched. Render again.")
    if not written.issuperset(files.values()):
        # Listed first, so that the files of a run that is killed now are known as ours.
        episode.save_written(written | set(files.values()))
    if not objects.holds(version / REPORT_FILE, files[REPORT_FILE]):
        objects.put(version / REPORT_FILE, report)
    changed = (name for name, sha256 in files.items() if found[name] != sha256)
    objects.put_together({folder / name: version / name for name in changed})
    # After a change of format, the old file would otherwise pass for the current episode.
    for name in before.files.keys() - files.keys() if before else ():
        if objects.sha256_of(folder / name) in written:
            (folder / name).unlink()
    delivery = Delivery(
        master=master,
        output=movable_output(plan),
        files=files,
        words=plan.words,
        script_sha256=plan.script_sha256,
        details=plan.details.model_copy(update={"cover": None}),
    )
    episode.save_delivery(delivery)
    return delivery


def check(cut: Cut, master: Master, episode: Episode) -> None:
    """Raise unless this version is whole and within the delivery limits."""
    segment_ids = [segment.id for segment, _ in cut.takes]
    errors = errors_in(tuple(check_master(master, segment_ids, cut.plan.show.audio.loudness)))
    if master.repair:
        # It keeps the level at which it was published.
        errors = [error for error in errors if error.kind not in ("loudness", "peak")]
    if errors:
        # Its record is deleted, so that the next run masters afresh and does not reuse the file.
        (episode.version_folder(master.version) / MASTER_FILE).unlink(missing_ok=True)
        causes = "; ".join(error.message for error in errors)
        raise MakoletError(f"{episode.id} failed its checks and was not delivered: {causes}")


def require_room(planned: Segmented, episode: Episode) -> None:
    """Raise before any synthesis if the gate would refuse to replace a file."""
    old = planned.original
    endings = (repaired_ending(old.file) if old else planned.show.audio.format, *SIDE_ENDINGS)
    names = dict.fromkeys([*(f"{episode.id}.{ending}" for ending in endings), REPORT_FILE])
    folder = episode.folder_under(planned.show.output)
    _replaceable(episode, folder, names, episode.written(folder))


def todays_render_time(plan: Plan) -> dt.datetime | None:
    """Return the script's render time as it is now.

    Raises if the script has other words, or is gone.
    """
    # Reading scripts is slow to import, and most deliveries need none.
    from makolet.pipeline.ingest import ingest, read_source

    name = plan.details.id
    if not locate_script(plan.script).is_file():
        problem = f"{plan.script} is gone, so what waited for {name} is withdrawn."
        raise WithdrawnError(f"{problem} Put the script back, or render it where it is now.")
    draft = ingest(read_source(plan.script, plan.show), plan.show)
    if draft.details.title == Path(plan.script).stem:
        # A renamed script keeps the title that its first file name gave it.
        details = draft.details.model_copy(update={"title": plan.details.title})
        draft = draft.model_copy(update={"details": details})
    if draft.words != plan.words:
        problem = f"{plan.script} was edited after this version of {name} was made."
        raise WithdrawnError(f"{problem} Render it, and the new version takes its place.")
    return draft.details.render_at


def _require_release(
    plan: Plan, master: Master, episode: Episode, before: Delivery | None, rules: Rules
) -> None:
    standing = Standing.of(plan, episode, before)
    if not standing.are_words_out and _was_ever_held(plan, rules):
        standing = standing.model_copy(update={"render_at": todays_render_time(plan)})
    if hold := standing.hold(rules):
        approve = shlex.join(["makolet", "approve", episode.id, "-o", plan.show.storage])
        advice = {
            "waiting": f"Hear {episode.version_folder(master.version) / master.audio}, "
            f"then run: {approve}",
            "rejected": f"Edit the script, or run: {approve}",
            "scheduled": f"To deliver it now, run: makolet render {shlex.quote(plan.script)}",
        }
        raise HeldError(
            f"{episode.id} is not delivered: {standing.explain(hold)}. {advice[hold]}", hold
        )


def _was_ever_held(plan: Plan, rules: Rules) -> bool:
    """Tell whether new words may have lain in the store while their script went on changing."""
    if rules.needs_approval or plan.details.render_at or is_transcribed(plan):
        return True
    if objects.sha256_of(locate_script(plan.script)) not in (None, plan.script_sha256):
        from makolet.pipeline.ingest import read_source

        with suppress(MakoletError):
            return bool(read_source(plan.script, plan.show).script.details.render_at)
    return False


def _replaceable(
    episode: Episode, folder: Location, names: Mapping[str, object], ours: frozenset[str]
) -> dict[str, str | None]:
    """Return the SHA-256 of the file that is under each name now.

    Raises if one of them is not ours.
    """
    found = {name: objects.sha256_of(folder / name) for name in names}
    for name, sha256 in found.items():
        if sha256 and sha256 not in ours and not _is_cut_short(episode, folder / name):
            problem = "is in the way: Makolet did not write it, or it was changed since."
            advice = "Move or delete it, or deliver elsewhere with -o or the show's output."
            raise InputError(folder / name, None, f"{problem} {advice}")
    return found


def _is_cut_short(episode: Episode, file: Location) -> bool:
    """Tell whether a file is only the start of the delivered one, so that nothing can be lost."""
    if not (delivery := episode.delivery()):
        return False
    original = episode.version_folder(delivery.master.version) / file.name
    if not original.exists():
        return not file.stat().st_size
    with original.open("rb") as whole:
        return all(block == whole.read(len(block)) for block in blocks_of(file))
