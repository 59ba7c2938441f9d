"""Rendering many old episodes, here or through Airflow."""

import datetime as dt
import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from makolet.errors import InputError, MakoletError
from makolet.lexicon.folding import fold
from makolet.orchestration.client import POLL_SECONDS, Airflow
from makolet.orchestration.names import ARCHIVE_DAG
from makolet.records import Record
from makolet.show import Show
from makolet.stages import archive, running
from makolet.stages.archive import Broken, State, Surveyed
from makolet.stages.budget import Budget, OverBudgetError
from makolet.stages.ingest import ingest, locate_script
from makolet.stages.synthesis import Progress

log = logging.getLogger(__name__)

# One runs while the next is planned. More would only queue ahead of the next redo.
_RUNS_IN_FLIGHT = 2


class Selection(Record):
    since: dt.date | None = None
    until: dt.date | None = None
    terms: tuple[str, ...] = ()
    states: tuple[State, ...] = ("new", "outdated", "failed")
    without_hebrew: bool = False

    def takes(self, found: Surveyed) -> bool:
        date, terms = found.survey.date, set(map(fold, found.survey.terms))
        is_in_time = (not self.since or (date and date >= self.since)) and (
            not self.until or (date and date <= self.until)
        )
        has_terms = (
            terms & set(map(fold, self.terms)) if self.terms else terms or self.without_hebrew
        )
        return bool(is_in_time and has_terms and found.state in self.states)


class Row(Record):
    episode: str
    script: str
    state: State
    spans: int
    selected: bool


class Report(Record):
    """The totals are of the selected episodes, and assume that none of their audio is stored."""

    episodes: tuple[Row, ...]
    terms: dict[str, int]
    selected: int
    segments: int
    seconds: float
    estimated_cost: float
    rendered: tuple[str, ...] = ()
    failed: tuple[Broken, ...] = ()
    left: tuple[str, ...] = ()
    """Not started, because the spending cap was reached."""


def backfill(
    folder: str | Path,
    show: Show,
    selection: Selection | None = None,
    dry_run: bool = False,
    through_airflow: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Carries on past bad episodes. Run again, it takes up only what is still not current."""
    files, selection = archive.scripts_of(locate_script(folder), show), selection or Selection()
    if not files:
        raise InputError(folder, None, "holds no scripts. Check the path.")
    airflow = Airflow() if through_airflow and not dry_run else None
    found: list[Surveyed] = []
    broken: list[Broken] = []
    for count, item in enumerate(archive.survey(files, show), 1):
        if isinstance(item, Surveyed):
            found.append(item)
        else:
            broken.append(item)
        if progress:
            progress(count, len(files))
    chosen = [each for each in found if selection.takes(each)]
    report = _report(found, chosen)
    rendered: list[str] = []
    left = {each.script: each.survey.episode for each in chosen if not dry_run}
    work = _in_airflow(chosen, show, airflow) if airflow else _here(chosen, show)
    for each, error in work if not dry_run else ():
        del left[each.script]
        if error:
            broken.append(Broken(script=each.script, error=error))
        else:
            rendered.append(each.survey.episode)
        log.info(
            "%d of %d: %s %s",
            len(chosen) - len(left),
            len(chosen),
            each.survey.episode,
            "failed" if error else "done",
        )
    return report.model_copy(
        update={"rendered": tuple(rendered), "failed": tuple(broken), "left": tuple(left.values())}
    )


def _report(found: Sequence[Surveyed], chosen: Sequence[Surveyed]) -> Report:
    scripts, terms = {each.script for each in chosen}, Counter[str]()
    for each in found:
        terms.update(each.survey.terms)
    return Report(
        episodes=tuple(
            Row(
                episode=each.survey.episode,
                script=each.script,
                state=each.state,
                spans=sum(each.survey.terms.values()),
                selected=each.script in scripts,
            )
            for each in found
        ),
        terms=dict(terms.most_common()),
        selected=len(chosen),
        segments=sum(each.survey.segments for each in chosen),
        seconds=round(sum(each.survey.seconds for each in chosen), 1),
        estimated_cost=round(sum(each.survey.cost for each in chosen), 4),
    )


def _here(chosen: Sequence[Surveyed], show: Show) -> Iterator[tuple[Surveyed, str | None]]:
    budget = Budget(show.spending_cap)
    for each in chosen:
        try:
            running.run(ingest(each.script, show), budget=budget)
        except OverBudgetError:
            return
        except MakoletError as error:
            yield each, str(error)
        else:
            yield each, None


def _in_airflow(
    chosen: Sequence[Surveyed], show: Show, airflow: Airflow
) -> Iterator[tuple[Surveyed, str | None]]:
    """Workers cannot share a tally, so each episode's estimate counts against the cap as it starts."""
    spent = accumulate(each.survey.cost for each in chosen)
    cap = show.spending_cap
    waiting = [
        each for each, total in zip(chosen, spent, strict=True) if cap is None or total <= cap
    ][::-1]
    flying: dict[str, Surveyed] = {}
    while waiting or flying:
        while waiting and len(flying) < _RUNS_IN_FLIGHT:
            each = waiting.pop()
            # The same id again after a restart, so that no episode runs twice at once.
            flying[run := f"{each.survey.episode}__{each.survey.signature}"] = each
            airflow.start(ARCHIVE_DAG, run, {"script": each.script})
        time.sleep(POLL_SECONDS)
        for run in list(flying):
            if state := airflow.outcome(ARCHIVE_DAG, run):
                error = f"its run failed; see {airflow.page_of(ARCHIVE_DAG, run)}"
                yield flying.pop(run), error if state == "failed" else None
