"""The stored records that describe a whole episode."""

import datetime as dt

from makolet.audio.ffmpeg import Loudness
from makolet.audio.timeline import ChapterMark, Slot
from makolet.hashing import digest
from makolet.records import Cue, Details, Finding, Request, Seconds, Segment, Stored, distinct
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
    """The SHA-256 of the script, the show file and each lexicon, as they were planned."""
    show: Show
    segments: tuple[Segment, ...]
    closing: tuple[Cue, ...]
    findings: tuple[Finding, ...]
    own_entries: str | None = None
    """A hash of those rows of the show's lexicons that its words could match."""
    basis: str | None = None
    """A hash of all that it was planned from."""

    @property
    def requests(self) -> list[Request]:
        return distinct(request for segment in self.segments for request in segment.requests)

    @property
    def cost(self) -> float:
        return sum(request.cost for request in self.requests)

    @property
    def clips(self) -> dict[str, str]:
        """The SHA-256 of each recording, by its file."""
        cues = [*(cue for segment in self.segments for cue in segment.cues), *self.closing]
        return {cue.file: cue.sha256 for cue in cues if cue.kind == "clip"}

    @property
    def signature(self) -> str:
        """Changes with what is said or how, but not with the voices that a store gives newcomers."""
        said = [
            (s.id, s.cues, [(span.start, span.pointed, span.ipa) for span in s.spans])
            for s in self.segments
        ]
        how = self.show.model_dump(
            include={"title", "engine", "date_order", "cast", "audio", "output"}
        )
        asked = [
            [(r.input, r.settings) for r in s.requests]
            for s in self.segments
            if s.speaker in self.show.cast
        ]
        return digest(self.details.title, self.details.date, said, self.closing, how, asked)[:16]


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
    waveform: tuple[int, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Clicks and gaps, as seen in the mix."""
    output: str | None = None
    signature: str | None = None
    """Set on delivery: where the files went, if not beside the store, and the plan's signature."""

    @property
    def seconds(self) -> Seconds:
        return self.frames / self.sample_rate
