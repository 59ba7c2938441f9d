"""The stages in order, in one process."""

from makolet.errors import MakoletError
from makolet.records import Finding, Record, Seconds
from makolet.report.pages import REPORT_FILE
from makolet.stages import delivery, planning, stitching, synthesis
from makolet.stages.budget import Budget
from makolet.stages.findings import all_findings
from makolet.stages.synthesis import Progress
from makolet.store.documents import Plan
from makolet.store.store import Episode, Store


class Result(Record):
    """What a run did. The paths are None unless it delivered the episode."""

    episode: str
    audio: str | None = None
    captions: str | None = None
    chapters: str | None = None
    transcript: str | None = None
    report: str | None = None
    seconds: Seconds | None = None
    segments: int
    synthesized: int
    cached: int
    failed: tuple[str, ...]
    findings: tuple[Finding, ...]


class NotDeliveredError(MakoletError):
    """Some segments have no good take. The rest are stored, and `result` says which is which."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])


def run(draft: Plan, progress: Progress | None = None, budget: Budget | None = None) -> Result:
    episode = Store(draft.show.storage).episode(draft.details.id)
    with episode.lock():
        planning.bring_up_to_date(episode, draft)
        return finish(episode, progress, budget or Budget(draft.show.spending_cap))


def finish(
    episode: Episode, progress: Progress | None = None, budget: Budget | None = None
) -> Result:
    outcome = synthesis.synthesize(episode, progress=progress, budget=budget)
    if not outcome.failed:
        delivery.deliver(episode, stitching.stitch(episode).version)
    return report(episode, outcome)


def report(episode: Episode, outcome: synthesis.Outcome) -> Result:
    """Of a run that has ended. Raises if segments failed."""
    planned, made = episode.plan(), episode.delivered()
    result = Result(
        episode=episode.id,
        segments=len(planned.segments),
        synthesized=len(outcome.synthesized),
        cached=len(planned.segments) - len(outcome.synthesized) - len(outcome.failed),
        failed=tuple(segment.id for segment in planned.segments if segment.id in outcome.failed),
        findings=planned.findings,
    )
    if outcome.failed or not made:
        raise NotDeliveredError(synthesis.describe_failures(episode, outcome), result)
    folder = episode.folder_under(made.output)
    stem = folder / episode.id
    return result.model_copy(
        update={
            "audio": str(folder / made.audio),
            "captions": f"{stem}.vtt",
            "chapters": f"{stem}.chapters.json",
            "transcript": f"{stem}.transcript.json",
            "seconds": round(made.seconds, 3),
            "report": str(folder / REPORT_FILE),
            "findings": all_findings(planned, episode.takes(), made),
        }
    )
