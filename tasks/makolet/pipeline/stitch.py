"""This module joins the selected takes into a mastered, tagged and captioned version."""

import datetime as dt
import hashlib
import logging
from contextlib import suppress
from pathlib import Path

import mutagen

from makolet.audio import captions, tags
from makolet.audio.mastering import master
from makolet.audio.sections import Sections
from makolet.audio.side_files import write_side_files
from makolet.errors import InputError, MakoletError
from makolet.pipeline.splice import splice
from makolet.pipeline.synthesize import redo_command
from makolet.pipeline.workbench import CHANGED, SECTIONS_FILE, Workbench
from makolet.records import Cover
from makolet.store import objects
from makolet.store.documents import Cut, Master, Plan
from makolet.store.episode import MASTER_FILE
from makolet.store.takes import Takes

log = logging.getLogger(__name__)


def cut_of(plan: Plan, takes: Takes) -> Cut:
    """Return the plan with one take for every segment, or raise: an episode is only made whole."""
    chosen = takes.selection(plan.segments)
    if missing := [segment.id for segment, take in chosen if take is None]:
        raise MakoletError(
            f"{plan.details.id} is not whole: {len(missing)} segments have no good take. "
            f"Run: {redo_command(plan, missing)}"
        )
    return Cut(plan=plan, takes=tuple((segment, take) for segment, take in chosen if take))


def stitch(cut: Cut, bench: Workbench) -> Master:
    """Return the stored version of this cut if it is intact, else a new one."""
    episode = bench.episode
    made = episode.master_of(cut)
    folder = episode.version_folder(made.version if made else cut.version)
    if made and all(objects.holds(folder / name, sha256) for name, sha256 in made.files.items()):
        return made
    log.info("Stitching and mastering")
    original = cut.plan.original
    made = splice(episode, cut, original, bench.folder) if original else _produce(cut, bench)
    folder = episode.version_folder(made.version)
    for name in filter(None, [*made.files, made.repair.before if made.repair else None]):
        objects.put(folder / name, bench.folder / name)
    objects.save(folder / MASTER_FILE, made)
    return made


def _produce(cut: Cut, bench: Workbench) -> Master:
    plan, settings, audio = cut.plan, cut.plan.show.audio, bench.folder / bench.audio_name
    # A clip may have been saved over during synthesis, after the workbench measured it.
    bench.require_planned_clips()
    timeline = bench.layout().arrange(cut.takes, plan.closing, plan.details.title)
    metadata = bench.folder / "metadata" if settings.format == "m4a" else None
    if metadata:
        metadata.write_text(tags.ffmetadata(timeline, plan.details, plan.show.title), "utf-8")
    cover = _picture(plan.details.cover) if plan.details.cover else None
    mastered = master(timeline, bench.encoder, settings.loudness, audio, metadata)
    if timeline.cuts:
        known = Sections(version=cut.version, levels=mastered.levels, sections=mastered.sections)
        objects.save(bench.episode.folder / SECTIONS_FILE, known)
    if metadata:
        tags.write_mp4(audio, plan.details, cover)
    else:
        tags.write_id3(audio, timeline, plan.details, plan.show.title, cover)
    cues = captions.captions(timeline, cut.takes)
    files = write_side_files(audio, cues, plan.details.title, tags.listed_chapters(timeline))
    return Master(
        version=cut.version,
        blueprint=plan.blueprint,
        made=dt.datetime.now(dt.UTC),
        audio=audio.name,
        files=files,
        sample_rate=timeline.rate,
        frames=timeline.frames,
        encoded_seconds=mutagen.File(audio).info.length,
        loudness=mastered.loudness,
        slots=tuple(timeline.slots),
        chapters=tuple(timeline.chapters),
        waveform=mastered.waveform,
        findings=mastered.findings,
    )


def _picture(cover: Cover) -> bytes:
    with suppress(OSError):
        data = Path(cover.file).read_bytes()
        if hashlib.sha256(data).hexdigest() == cover.sha256:
            return data
    raise InputError(cover.file, None, CHANGED)
