"""Where episodes and their segments stand."""

from typing import Literal

from makolet.errors import DamagedError
from makolet.records import Finding, Record, Seconds
from makolet.stages.retakes import changed_sources
from makolet.stages.stitching import version_of
from makolet.store.store import Episode


class TakeStatus(Record):
    number: int
    seconds: Seconds
    findings: tuple[Finding, ...]


class SegmentStatus(Record):
    id: str
    speaker: str
    line: int
    text: str
    state: Literal["done", "failed", "pending"]
    selected: int | None
    takes: tuple[TakeStatus, ...]
    start: Seconds | None
    """Where it is heard in the delivered episode."""


class EpisodeStatus(Record):
    episode: str
    title: str
    state: Literal["delivered", "outdated", "failed", "pending", "damaged"]
    """Outdated: delivered, but its script or a lexicon has changed since."""
    audio: str | None
    seconds: Seconds | None
    segment_count: int = 0
    segments: tuple[SegmentStatus, ...] = ()
    findings: tuple[Finding, ...] = ()


def episode_status(episode: Episode) -> EpisodeStatus:
    delivered = episode.delivered()
    audio = episode.delivery_folder / delivered.audio if delivered else None
    status = EpisodeStatus(
        episode=episode.id,
        title=episode.id,
        state="damaged",
        audio=str(audio) if audio and audio.exists() else None,
        seconds=round(delivered.seconds, 3) if delivered else None,
    )
    starts = (
        {s.segment: s.start / delivered.sample_rate for s in delivered.slots} if delivered else {}
    )
    try:
        plan, takes = episode.plan(), episode.takes()
        chosen = [(segment, takes.selected(segment)) for segment in plan.segments]
    except DamagedError as error:
        finding = Finding(severity="error", kind="damaged", message=str(error))
        return status.model_copy(update={"findings": (finding,)})
    segments = tuple(
        SegmentStatus(
            id=segment.id,
            speaker=segment.speaker,
            line=segment.line,
            text=segment.text,
            state="done" if take else "failed" if takes.has_failed(segment) else "pending",
            selected=take.number if take else None,
            takes=tuple(
                TakeStatus(
                    number=made.number, seconds=round(made.seconds, 3), findings=made.findings
                )
                for made in takes.of(segment)
            ),
            start=starts.get(segment.id),
        )
        for segment, take in chosen
    )
    failures = [f for s in segments if s.state == "failed" for f in s.takes[-1].findings]
    version = version_of(plan, [(segment, take) for segment, take in chosen if take])
    state = "failed" if failures else "pending"
    if status.audio and delivered and delivered.version == version and all(t for _, t in chosen):
        state = "outdated" if changed_sources(plan) else "delivered"
    details = {"title": plan.details.title, "findings": (*failures, *plan.findings)}
    return status.model_copy(
        update={"state": state, "segments": segments, "segment_count": len(segments), **details}
    )
