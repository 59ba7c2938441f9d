"""A job renders an episode after a producer's change, here or on Airflow's workers."""

import logging
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal, Protocol
from urllib.parse import quote

from makolet.episodes import finishing, rendering
from makolet.errors import MakoletError
from makolet.pipeline.run import NotDeliveredError
from makolet.records import Record
from makolet.review.wording import for_the_page
from makolet.scheduling.client import Airflow
from makolet.scheduling.names import ARCHIVE_DAG, REDO_DAG, RENDER_DAG
from makolet.show import Show
from makolet.store.episode import Episode

log = logging.getLogger(__name__)


class JobStatus(Record):
    """This is how far a job has got, as the page shows it."""

    state: Literal["running", "done", "failed"] = "running"
    message: str = "Waiting"
    share: float | None = None


class Jobs(Protocol):
    """The page starts and follows its renders through this."""

    def start(self, episode: Episode, script: str | None = None) -> str:
        """Start a render and return the job's name. Given a script, it plans that first."""

    def progress(self, job: str) -> JobStatus: ...

    def asked_of(self, dag: str, run: str) -> dict[str, str]:
        """Return the script or the episode that a run of a shared DAG was started with."""
        return {}


def start_after_saving(jobs: Jobs, episode: Episode, script: str | None = None) -> str:
    try:
        return jobs.start(episode, script)
    except MakoletError as error:
        raise MakoletError(f"Your change is saved, but not rendered yet. {error}") from None


class LocalJobs(Jobs):
    """These jobs run one at a time, in the page's own process."""

    def __init__(self, show: Callable[[], Show]) -> None:
        self._show = show
        # One render already uses every core.
        self._pool = ThreadPoolExecutor(1)
        self._progress: dict[str, JobStatus] = {}

    def start(self, episode: Episode, script: str | None = None) -> str:
        self._progress[job := uuid.uuid4().hex] = JobStatus()
        self._pool.submit(self._run, job, episode, script)
        return job

    def progress(self, job: str) -> JobStatus:
        lost = JobStatus(state="failed", message="The server was restarted before this ended.")
        return self._progress.get(job, lost)

    def _run(self, job: str, episode: Episode, script: str | None) -> None:
        def report(done: int, total: int) -> None:
            going = JobStatus(message="Synthesising", share=done / total)
            self._progress[job] = going if done < total else JobStatus(message="Mastering")

        self._progress[job] = JobStatus(message="Working")
        try:
            if script:
                result = rendering.render(script, self._show(), report)
            else:
                result = finishing.finish(episode, self._show(), report)
            counts = f"{result.synthesized} of {result.segments} segments synthesised"
            self._progress[job] = JobStatus(state="done", message=f"Delivered: {counts}")
        except NotDeliveredError as error:
            held = JobStatus(state="done", message=f"Made, but {error.result.held}")
            count = f"{len(error.result.failed)} of {error.result.segments}"
            failed = JobStatus(state="failed", message=f"Not delivered: {count} segments failed.")
            self._progress[job] = held if error.result.held else failed
        except Exception as error:
            if not isinstance(error, MakoletError | OSError):
                log.exception("Rendering %s failed", episode.id)
            self._progress[job] = JobStatus(state="failed", message=for_the_page(error))


class AirflowJobs(Jobs):
    """Each of these jobs is a DAG run, and is named DAG.RUN."""

    def __init__(self, airflow: Airflow) -> None:
        self._airflow = airflow

    def start(self, episode: Episode, script: str | None = None) -> str:
        dag = RENDER_DAG if script else REDO_DAG
        conf = {"script": script} if script else {"episode": episode.id}
        return f"{dag}.{self._airflow.start_for(episode, dag, conf)}"

    def asked_of(self, dag: str, run: str) -> dict[str, str]:
        if run and dag in (ARCHIVE_DAG, REDO_DAG, RENDER_DAG):
            with suppress(MakoletError):
                found = self._airflow.call("GET", f"dags/{dag}/dagRuns/{quote(run, safe='')}")
                return {name: str(value) for name, value in (found["conf"] or {}).items()}
        return {}

    def progress(self, job: str) -> JobStatus:
        dag, _, run = job.partition(".")
        outcome = self._airflow.outcome(dag, run)
        if outcome == "failed":
            return JobStatus(state="failed", message=f"The run {run} of {dag} failed; see its log.")
        listed = self._airflow.call("GET", f"dags/{dag}/dagRuns/{run}/taskInstances")
        tasks = listed["task_instances"]
        if outcome:
            is_out = any(t["task_id"] == "deliver" and t["state"] == "success" for t in tasks)
            return JobStatus(state="done", message="Delivered" if is_out else "Made, but held")
        ran = [task for task in tasks if task["state"] != "skipped"]
        now = ", ".join(task["task_id"] for task in ran if task["state"] == "running")
        share = sum(task["state"] == "success" for task in ran) / max(1, len(ran))
        return JobStatus(message=f"Airflow: {now or 'waiting'}", share=share)
