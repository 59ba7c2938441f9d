"""The stored records that describe a whole episode."""

import datetime as dt

from makolet.audio.ffmpeg import Loudness
from makolet.audio.timeline import ChapterMark, Slot
from makolet.records import Cue, Details, Finding, Seconds, Segment, Stored
from makolet.show import Show


class Claim(Stored):
    """Which script owns an episode id."""

    script: str
    """Relative to a local store, so that the two can be moved together."""
    sha256: str


class Plan(Stored):
    details: Details
    script: str
    sources: dict[str, str]
    """The SHA-256 of the script and of each lexicon, as they were planned."""
    show: Show
    segments: tuple[Segment, ...]
    closing: tuple[Cue, ...]
    findings: tuple[Finding, ...]


class CastMember(Stored):
    speaker: str
    voice: str
    order: int


class Master(Stored):
    """One stitched version of an episode."""

    version: str
    """A hash of the takes, clips and settings that it was made from."""
    made: dt.datetime
    audio: str
    files: dict[str, str]
    """The SHA-256 of each file, by name."""
    sample_rate: int
    frames: int
    encoded_seconds: Seconds
    loudness: Loudness
    slots: tuple[Slot, ...]
    chapters: tuple[ChapterMark, ...]

    @property
    def seconds(self) -> Seconds:
        return self.frames / self.sample_rate
