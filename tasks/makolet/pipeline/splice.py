"""A repair is stitched here: its takes go into the old recording, which is encoded once."""

import datetime as dt
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import mutagen
import numpy as np

from makolet.audio import captions, carried_tags, ffmpeg
from makolet.audio.carried_tags import Move
from makolet.audio.layout import Layout
from makolet.audio.mix_monitor import MixMonitor, waveform_of
from makolet.audio.mixing import mix
from makolet.audio.originals import Encoding, encoding_of
from makolet.audio.side_files import write_side_files
from makolet.audio.sound import Samples, to_samples
from makolet.audio.splicing import Splice, spliced
from makolet.audio.timeline import ChapterMark, Placement, Slot, Timeline, moved
from makolet.errors import MakoletError
from makolet.files import blocks_of
from makolet.records import Mended, Seconds
from makolet.store.documents import Cut, Join, Master, Original, Repair
from makolet.store.episode import Episode
from makolet.store.listings import on_disk

_BEFORE_FILE = "before.mp3"
_BEFORE_GAP_SECONDS = 0.5


def splice(episode: Episode, cut: Cut, original: Original, folder: Path) -> Master:
    if not original.is_heard:
        raise MakoletError(f"{original.file} has not been listened to yet. Repair it again.")
    with on_disk(original.file, original.sha256) as old:
        encoding = encoding_of(old, cut.plan.show.audio.bitrate)
        rate, audio = encoding.rate, folder / f"{episode.id}.{encoding.ending}"
        timeline, splices = _arrange(episode, cut, original, encoding)
        move = partial(moved, replaced=[s[:2] for s in splices], slots=timeline.slots, rate=rate)
        embedded = carried_tags.write_ffmetadata(old, folder / "metadata", move)
        monitor = MixMonitor(timeline)
        with (folder / "removed").open("wb") as removed:

            def keep(samples: Samples) -> None:
                gap = to_samples(_BEFORE_GAP_SECONDS, rate)
                removed.write(np.pad(samples.mean(axis=1), (0, gap)).astype("<f4").tobytes())

            decoded = ffmpeg.decode(ffmpeg.from_file(old), rate, encoding.channels)
            blocks = _counted(monitor.watch(spliced(decoded, splices, rate, keep)), timeline)
            is_copied = not splices and encoding.is_unchanged
            if is_copied:
                shutil.copyfile(old, audio)
                for _ in blocks:
                    pass
                metered = ffmpeg.meter(ffmpeg.from_file(audio))
            else:
                source = ffmpeg.from_pipe(rate, encoding.channels)
                muxer = ffmpeg.MUXERS[encoding.ending]
                job = source.output(f"file:{audio}", **encoding.options, **muxer)
                # The other formats cannot be read until their headers are written, at the end.
                decoding = muxer if encoding.ending == "mp3" else None
                metered = ffmpeg.encode(job, blocks, audio, decoding, folder / "metadata")
                carried_tags.carry(old, audio, move, _mended(cut, original, timeline, move))
    chapters = _chapters(original, embedded, cut.plan.details.title, move)
    cues = [
        cue
        for each in original.sentences
        if each.place
        for cue in captions.spread(each.speaker, each.text, *map(move, each.place))
    ]
    return Master(
        version=cut.version,
        blueprint=cut.plan.blueprint,
        made=dt.datetime.now(dt.UTC),
        audio=audio.name,
        files=write_side_files(audio, cues, cut.plan.details.title, chapters),
        sample_rate=rate,
        frames=timeline.frames,
        # An old MP3's header may misstate its length, and a copy cannot have lost any.
        encoded_seconds=timeline.frames / rate if is_copied else mutagen.File(audio).info.length,
        loudness=ffmpeg.combined([metered]),
        slots=tuple(timeline.slots),
        chapters=tuple(
            ChapterMark(title=str(each.get("title", "")), start=to_samples(each["startTime"], rate))
            for each in chapters
        ),
        waveform=waveform_of(monitor.peaks()),
        findings=tuple(monitor.findings()),
        repair=_repair(splices, rate, folder),
    )


def _arrange(
    episode: Episode, cut: Cut, original: Original, encoding: Encoding
) -> tuple[Timeline, list[Splice]]:
    """Return a repair's timeline and its splices.

    The timeline has the takes; all that lies between them is the old recording.
    """
    rate, places = encoding.rate, {each.segment: each.place for each in original.sentences}
    timeline, splices, growth = Timeline(rate, encoding.channels), list[Splice](), 0
    settings = cut.plan.show.audio.model_copy(update={"sample_rate": rate})

    def speech(alone: Timeline) -> Samples:
        mixed = np.concatenate(list(mix(alone, episode.store.load_piece)))
        return mixed[alone.slots[0].start : alone.slots[0].end, 0]

    for segment, take in cut.takes:
        start, end = (to_samples(time, rate) for time in places[segment.id] or ())
        start = max(start, splices[-1].end if splices else 0)
        alone = Layout(settings, 1, {}).arrange([(segment, take)], (), "")
        frames, at = alone.slots[0].end - alone.slots[0].start, start + growth
        splices.append(Splice(start, end, partial(speech, alone)))
        timeline.placements.append(Placement(take.pieces[0], at, frames, 0.0))
        timeline.slots.append(Slot(segment=segment.id, take=take.number, start=at, end=at + frames))
        growth += frames - (end - start)
    # With room to spare, until the samples have been counted.
    timeline.frames = to_samples(original.seconds + 0.2, rate) + growth
    return timeline, splices


def _counted(blocks: Iterator[Samples], timeline: Timeline) -> Iterator[Samples]:
    frames = 0
    for block in blocks:
        frames += len(block)
        yield block
    timeline.frames = frames


def _mended(cut: Cut, original: Original, timeline: Timeline, move: Move) -> list[Mended]:
    def mark(start: Seconds, end: Seconds, sounds: Sequence[str]) -> Mended:
        return Mended(start=round(start, 2), end=round(end, 2), sounds=tuple(sounds))

    rate, redone = timeline.rate, timeline.slots
    earlier = (mark(move(each.start), move(each.end), each.sounds) for each in original.mended)
    return [
        *(
            m
            for m in earlier
            if not any(s.start < (m.start + m.end) / 2 * rate < s.end for s in redone)
        ),
        *(
            mark(slot.start / rate, slot.end / rate, [s.ipa for s in segment.spans if s.ipa])
            for slot, (segment, _) in zip(redone, cut.takes, strict=True)
        ),
    ]


def _chapters(
    original: Original, embedded: Sequence[tuple[Seconds, str]], title: str, move: Move
) -> list[dict[str, Any]]:
    """Return those that its feed links to, else those in its file, else its script's headings."""
    headings = [(s.place[0], s.chapter) for s in original.sentences if s.chapter and s.place]
    if not headings or headings[0][0] > next(s.place[0] for s in original.sentences if s.place):
        headings.insert(0, (0.0, title))
    headings[0] = 0.0, headings[0][1]
    found: Sequence[dict[str, Any]] = original.chapters or [
        {"startTime": t, "title": name} for t, name in embedded or headings
    ]
    return [
        each | {key: round(move(each[key]), 3) for key in ("startTime", "endTime") if key in each}
        for each in found
    ]


def _repair(splices: Sequence[Splice], rate: int, folder: Path) -> Repair:
    """Return the record of a repair's joins, and encode the replaced sentences for the report."""
    if not splices:
        return Repair(joins=())
    job = ffmpeg.from_pipe(rate, 1).output(
        f"file:{folder / _BEFORE_FILE}", ar=24000, audio_bitrate="48k"
    )
    ffmpeg.run(job, blocks_of(folder / "removed"))
    lengths = ((each.end - each.start) / rate + _BEFORE_GAP_SECONDS for each in splices)
    joins = (
        Join(start=each.start, end=each.end, before=round(at, 3))
        for each, at in zip(splices, accumulate(lengths, initial=0.0), strict=False)
    )
    return Repair(joins=tuple(joins), before=_BEFORE_FILE)
