"""Joining the selected takes into a mastered, tagged and captioned version."""

import datetime as dt
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import mutagen

from makolet.audio import captions, ffmpeg, tags
from makolet.audio.mastering import master
from makolet.audio.mixing import measure_clip, mix
from makolet.audio.timeline import Layout, Timeline
from makolet.audio.watching import Watcher
from makolet.errors import InputError, MakoletError
from makolet.hashing import digest, file_digest
from makolet.records import Clip, Cue, Segment, Take
from makolet.stages.retakes import redo_command
from makolet.store import objects
from makolet.store.documents import Master, Plan
from makolet.store.store import Episode

log = logging.getLogger(__name__)

Selection = list[tuple[Segment, Take]]


def select_takes(episode: Episode, plan: Plan) -> Selection:
    """One take for every segment, or an error: an episode is whole or it is not made."""
    chosen = episode.takes().selection(plan.segments)
    if missing := [segment.id for segment, take in chosen if take is None]:
        raise MakoletError(
            f"{episode.id} is not whole: {len(missing)} segments have no good take. "
            f"Run: {redo_command(episode, missing)}"
        )
    return [(segment, take) for segment, take in chosen if take]


def version_of(plan: Plan, selection: Selection) -> str:
    """Changes with whatever could change a delivered file."""
    made_of = [
        (
            segment.id,
            segment.speaker,
            segment.opens_turn,
            _placeless(segment.cues),
            take.number,
            [(piece.sha256, piece.request.pause_before) for piece in take.pieces],
        )
        for segment, take in selection
    ]
    tagged = (plan.details.title, plan.details.date, plan.show.title)
    return digest(tagged, plan.show.audio, made_of, _placeless(plan.closing))[:16]


def _placeless(cues: Sequence[Cue]) -> list[object]:
    return [cue.sha256 if isinstance(cue, Clip) else cue for cue in cues]


def stitch(episode: Episode) -> Master:
    plan = episode.plan()
    selection = select_takes(episode, plan)
    version = version_of(plan, selection)
    folder = episode.version_folder(version)
    made = episode.master(version)
    if made and all(objects.holds(folder / name, sha256) for name, sha256 in made.files.items()):
        return made
    log.info("Stitching and mastering")
    with tempfile.TemporaryDirectory(prefix="makolet-") as scratch:
        made = _produce(episode, plan, selection, Path(scratch))
        for name in made.files:
            objects.put(folder / name, Path(scratch, name))
    objects.save(folder / "master.json", made)
    return made


def _produce(episode: Episode, plan: Plan, selection: Selection, folder: Path) -> Master:
    timeline, settings = _arrange(plan, selection), plan.show.audio
    audio = folder / f"{episode.id}.{settings.format}"
    metadata = folder / "metadata" if settings.format == "m4a" else None
    if metadata:
        metadata.write_text(tags.ffmetadata(timeline, plan.details, plan.show.title), "utf-8")
    watcher, load = Watcher(timeline), episode.store.load_piece
    loudness = master(
        timeline, lambda: watcher.watch(mix(timeline, load)), settings, audio, metadata
    )
    if not metadata:
        tags.write_id3(audio, timeline, plan.details, plan.show.title)
    cues = captions.captions(timeline, selection)
    texts = {
        f"{episode.id}.vtt": captions.webvtt(cues),
        f"{episode.id}.transcript.json": captions.transcript_json(cues),
        f"{episode.id}.chapters.json": tags.chapters_json(timeline, plan.details),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    return Master(
        version=version_of(plan, selection),
        made=dt.datetime.now(dt.UTC),
        audio=audio.name,
        files={name: file_digest(folder / name) for name in (*texts, audio.name)},
        sample_rate=timeline.rate,
        frames=timeline.frames,
        encoded_seconds=mutagen.File(audio).info.length,
        loudness=loudness,
        slots=tuple(timeline.slots),
        chapters=tuple(timeline.chapters),
        waveform=watcher.waveform(),
        findings=tuple(watcher.findings()),
    )


def _arrange(plan: Plan, selection: Selection) -> Timeline:
    clips = plan.clips
    for file, sha256 in clips.items():
        if not objects.holds(Path(file), sha256):
            raise InputError(file, None, "is gone or has changed since planning. Render again.")
    channels = 2 if any(ffmpeg.is_stereo(Path(file)) for file in clips) else 1
    rate = plan.show.audio.sample_rate
    recordings = {file: measure_clip(Path(file), rate, channels) for file in clips}
    layout = Layout(plan.show.audio, channels, recordings)
    return layout.arrange(selection, plan.closing, plan.details.title)
