"""WebVTT and Podcasting 2.0 transcripts, in the script's own spelling."""

import html
import json
import textwrap
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from makolet.audio.timeline import Timeline
from makolet.records import Seconds, Segment, Take
from makolet.script.segments import sentence_ends

LINE_CHARS = 65
_CUE_CHARS = 110


@dataclass(frozen=True)
class Caption:
    speaker: str
    start: Seconds
    end: Seconds
    text: str


def captions(timeline: Timeline, takes: Sequence[tuple[Segment, Take]]) -> list[Caption]:
    cues = []
    for slot, (segment, take) in zip(timeline.slots, takes, strict=True):
        start, end = slot.start / timeline.rate, slot.end / timeline.rate
        offsets = [0, *_cue_ends(segment.text)]
        times = [start, *(start + _time_at(offset, segment, take) for offset in offsets[1:-1]), end]
        text, opened = "", start
        for (first, last), closes in zip(pairwise(offsets), times[1:], strict=True):
            text += segment.text[first:last]
            # A stretch with no sound of its own joins the next, as cues must have a length.
            if last == offsets[-1] or opened + 0.05 < closes < end - 0.05:
                cues.append(
                    Caption(segment.speaker, round(opened, 3), round(closes, 3), text.strip())
                )
                text, opened = "", closes
    return cues


def _cue_ends(text: str) -> Iterator[int]:
    """After each sentence, and evenly inside a long one."""
    for start, end in pairwise([0, *sentence_ends(text)]):
        parts, reached = ceil((end - start) / _CUE_CHARS), start
        for part in range(1, parts):
            cut = text.rfind(" ", reached, start + (end - start) * part // parts + 3) + 1
            if reached < cut < end:
                yield (reached := cut)
        yield end


def _time_at(offset: int, segment: Segment, take: Take) -> Seconds:
    if not take.words:
        return take.seconds * offset / len(segment.text)
    index = bisect_left(take.words, offset, key=lambda word: word.start)
    return take.words[index].begins if index < len(take.words) else take.seconds


def webvtt(cues: Sequence[Caption]) -> str:
    blocks = ["WEBVTT"]
    for cue in cues:
        lines = textwrap.wrap(cue.text, LINE_CHARS, break_long_words=False, break_on_hyphens=False)
        speaker, text = (html.escape(part, quote=False) for part in (cue.speaker, "\n".join(lines)))
        blocks.append(f"{_timestamp(cue.start)} --> {_timestamp(cue.end)}\n<v {speaker}>{text}")
    return "\n\n".join(blocks) + "\n"


def _timestamp(seconds: Seconds) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def transcript_json(cues: Sequence[Caption]) -> str:
    segments = [
        {"speaker": cue.speaker, "startTime": cue.start, "endTime": cue.end, "body": cue.text}
        for cue in cues
    ]
    return json.dumps({"version": "1.0.0", "segments": segments}, ensure_ascii=False, indent=1)
