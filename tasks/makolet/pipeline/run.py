"""This module runs the stages after planning in one process: synthesize, stitch and deliver."""

from makolet.engines.budget import Budget
from makolet.errors import MakoletError
from makolet.pipeline.deliver import HeldError, deliver
from makolet.pipeline.head_start import HeadStart
from makolet.pipeline.standing import Hold, Rules
from makolet.pipeline.stitch import cut_of, stitch
from makolet.pipeline.synthesize import OnProgress, Outcome, describe_failures, synthesize
from makolet.pipeline.workbench import Workbench
from makolet.qa.findings import all_findings
from makolet.records import Finding, Record, Seconds
from makolet.store.documents import Delivery, Plan
from makolet.store.episode import REPORT_FILE, Episode
from makolet.store.takes import Takes


class Result(Record):
    """This is what a run did. The paths are None unless it delivered the episode."""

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
    held: Hold | None = None
    findings: tuple[Finding, ...]


class NotDeliveredError(MakoletError):
    """Segments have no good take, or the version is held. `result` says which; takes are kept."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])


def run(
    plan: Plan, episode: Episode, rules: Rules, budget: Budget, progress: OnProgress | None = None
) -> Result:
    """Synthesise, stitch and deliver a plan. The caller holds the episode's lock."""
    takes = episode.takes()
    with Workbench(plan, episode) as bench:
        # A repair is spliced into its old recording in one pass.
        head_start = None if plan.original else HeadStart(bench, takes)
        outcome = synthesize(plan.segments, plan.show, takes, budget, progress, head_start)
        require_whole(plan, outcome)
        cut = cut_of(plan, takes)
        master = stitch(cut, bench)
    try:
        delivery = deliver(cut, master, episode, takes, rules)
    except HeldError as error:
        raise NotDeliveredError(str(error), undelivered(plan, outcome, error.hold)) from None
    return delivered(plan, outcome, delivery, episode, takes)


def require_whole(plan: Plan, outcome: Outcome) -> None:
    if outcome.failed:
        raise NotDeliveredError(describe_failures(plan, outcome), undelivered(plan, outcome))


def undelivered(plan: Plan, outcome: Outcome, held: Hold | None = None) -> Result:
    return Result(
        episode=plan.details.id,
        segments=len(plan.segments),
        synthesized=len(outcome.synthesized),
        cached=len(plan.segments) - len(outcome.synthesized) - len(outcome.failed),
        failed=tuple(segment.id for segment in plan.segments if segment.id in outcome.failed),
        held=held,
        findings=plan.findings,
    )


def delivered(
    plan: Plan, outcome: Outcome, delivery: Delivery, episode: Episode, takes: Takes
) -> Result:
    folder, master = episode.folder_under(delivery.output), delivery.master
    stem = folder / episode.id
    return undelivered(plan, outcome).model_copy(
        update={
            "audio": str(folder / master.audio),
            "captions": f"{stem}.vtt",
            "chapters": f"{stem}.chapters.json",
            "transcript": f"{stem}.transcript.json",
            "seconds": round(master.seconds, 3),
            "report": str(folder / REPORT_FILE),
            "findings": all_findings(plan, takes, master),
        }
    )
