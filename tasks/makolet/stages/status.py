"""Where episodes and their segments stand."""

from contextlib import suppress
from typing import Literal

from makolet.errors import DamagedError
from makolet.hashing import digest
from makolet.records import Finding, Record, Seconds, Stored
from makolet.stages.findings import all_findings
from makolet.stages.sources import Sources
from makolet.stages.stitching import version_of
from makolet.store import objects
from makolet.store.documents import Master, Plan
from makolet.store.store import Episode, Store
from makolet.store.takes import Takes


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


class Summary(Stored):
    """What the store says of an episode, kept so that a list need not read every take."""

    stamp: str
    status: EpisodeStatus
    audio: str | None
    """Its name in the delivery folder, which moves with the store."""
    output: str | None
    sources: Sources | None


def episode_status(episode: Episode) -> EpisodeStatus:
    return _today(episode, _examine(episode, ""))


def list_episodes(store: Store) -> list[EpisodeStatus]:
    episodes = map(store.episode, store.episode_ids())
    return [each for each in objects.read_each(store.root, listed_status, episodes) if each]


def listed_status(episode: Episode) -> EpisodeStatus | None:
    """Without its segments, which would not fit in memory for thousands."""
    return _today(episode, found) if (found := summary(episode)) else None


def summary(episode: Episode) -> Summary | None:
    if not (planned := objects.stamp(episode.plan_file)):
        return None
    takes = objects.names_in(episode.takes_folder)
    stamp = digest(str(episode.folder), planned, objects.stamp(episode.pointer_file), takes)
    with suppress(DamagedError):
        if (known := objects.load(episode.summary_file, Summary)) and known.stamp == stamp:
            return known
    found = _examine(episode, stamp)
    found = found.model_copy(update={"status": found.status.model_copy(update={"segments": ()})})
    # A reader may have no right to write.
    with suppress(OSError):
        objects.save(episode.summary_file, found)
    return found


def _today(episode: Episode, found: Summary) -> EpisodeStatus:
    """What can change outside the store's records: the delivered file, and the sources."""
    audio = episode.folder_under(found.output) / found.audio if found.audio else None
    state, is_there = found.status.state, audio and audio.exists()
    if state == "delivered" and not is_there:
        state = "pending"
    elif state == "delivered" and found.sources and found.sources.changed():
        state = "outdated"
    place = str(audio) if is_there else None
    return found.status.model_copy(update={"state": state, "audio": place})


def _examine(episode: Episode, stamp: str) -> Summary:
    delivered, sources = episode.delivered(), None
    status = EpisodeStatus(
        episode=episode.id,
        title=episode.id,
        state="damaged",
        audio=None,
        seconds=round(delivered.seconds, 3) if delivered else None,
    )
    try:
        plan = episode.plan()
        status = _with_segments(status, plan, episode.takes(), delivered)
        sources = Sources.of(plan)
    except DamagedError as error:
        finding = Finding(severity="error", kind="damaged", message=str(error))
        status = status.model_copy(update={"findings": (finding,)})
    audio, output = (delivered.audio, delivered.output) if delivered else (None, None)
    return Summary(stamp=stamp, status=status, audio=audio, output=output, sources=sources)


def _with_segments(
    status: EpisodeStatus, plan: Plan, takes: Takes, delivered: Master | None
) -> EpisodeStatus:
    chosen = takes.selection(plan.segments)
    starts = (
        {s.segment: s.start / delivered.sample_rate for s in delivered.slots} if delivered else {}
    )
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
    failures = any(segment.state == "failed" for segment in segments)
    version = version_of(plan, [(segment, take) for segment, take in chosen if take])
    is_current = delivered and delivered.version == version and all(take for _, take in chosen)
    return status.model_copy(
        update={
            "state": "delivered" if is_current else "failed" if failures else "pending",
            "title": plan.details.title,
            "segments": segments,
            "segment_count": len(segments),
            "findings": all_findings(plan, takes, delivered),
        }
    )
