"""The tasks that every Makolet DAG is made of. Each calls one stage, and passes on ids."""

import os
from contextlib import suppress
from datetime import timedelta
from typing import Any

from airflow.providers.standard.operators.hitl import ApprovalOperator
from airflow.sdk import Connection, task
from airflow.sdk.exceptions import AirflowFailException, AirflowNotFoundException

from makolet.orchestration.names import GPU, POOL_OF_ENGINE

# Retries are for a worker that died. Bad input and failed segments end a task at once.
_COMMON = {"retries": 2, "retry_delay": timedelta(seconds=10), "weight_rule": "absolute"}
PRODUCERS = _COMMON | {"priority_weight": 100}
BACKFILL = _COMMON | {"priority_weight": 1}
# A connection's login, password and extras, as the variables that each SDK reads.
_CONNECTIONS = {
    "makolet_azure": {"password": "SPEECH_KEY", "region": "SPEECH_REGION"},
    "makolet_google": {"key_path": "GOOGLE_APPLICATION_CREDENTIALS"},
    "makolet_aws": {
        "login": "AWS_ACCESS_KEY_ID",
        "password": "AWS_SECRET_ACCESS_KEY",
        "region_name": "AWS_REGION",
        "endpoint_url": "AWS_ENDPOINT_URL_S3",
    },
    "makolet_chatterbox": {"password": "MAKOLET_CHATTERBOX_TOKEN"},
}


def use_connections(*names: str) -> None:
    for name in names:
        with suppress(AirflowNotFoundException):
            connection = Connection.get(name)
            given = connection.extra_dejson | {
                "login": connection.login,
                "password": connection.password,
            }
            os.environ.update(
                {to: given[field] for field, to in _CONNECTIONS[name].items() if given.get(field)}
            )


def step(name: str, *arguments: Any, connection: str = "") -> Any:
    """Imported here, so that parsing a DAG loads nothing of the pipeline."""
    from makolet.errors import MakoletError
    from makolet.orchestration import steps

    use_connections("makolet_aws", *_CONNECTIONS.keys() & {connection})
    try:
        return getattr(steps, name)(*arguments)
    except MakoletError as error:
        raise AirflowFailException(str(error)) from None


@task
def ingest(script: str) -> Any:
    return step("ingest", script)


@task(queue=GPU, pool=GPU)
def tag(draft: str) -> Any:
    return step("tag", draft)


@task
def convert(draft: str) -> Any:
    return step("convert", draft)


@task.branch
def branch(episode: str, ti: Any = None) -> list[str]:
    pending = step("pending_chunks", episode)
    ti.xcom_push("chunks", pending)
    return [f"{engine}_chunks" for engine in pending] or ["stitch"]


@task
def chunks(engine: str, ti: Any = None) -> Any:
    return ti.xcom_pull("branch", key="chunks")[engine]


@task(map_index_template="{{ task.op_kwargs.segments | join(' ') | truncate(240) }}")
def synthesize(episode: str, engine: str, segments: list[str]) -> Any:
    return step("synthesize", episode, segments, connection=f"makolet_{engine}")


# The default rule would skip this after a branch, and the run would still end green.
@task(trigger_rule="none_failed_min_one_success")
def stitch(episode: str) -> Any:
    return step("stitch", episode)


@task
def qa(episode: str, version: str) -> Any:
    return step("check", episode, version)


@task
def deliver(episode: str, version: str) -> Any:
    return step("deliver", episode, version)


def plan_script(script: Any) -> Any:
    draft: Any = ingest(script)
    tagged: Any = tag(draft)
    return convert(tagged)


def finish_episode(episode: Any, needs_approval: bool = False) -> None:
    fork, version = branch(episode), stitch(episode)
    fork >> version
    for engine, pool in POOL_OF_ENGINE.items():
        listed = chunks.override(task_id=f"{engine}_chunks")(engine)
        queue = {"queue": GPU} if pool == GPU else {}
        takes = synthesize.override(task_id=engine, pool=pool, **queue).partial(
            episode=episode, engine=engine
        )
        fork >> listed
        takes.expand(segments=listed) >> version
    stitched: Any = version
    checked = qa(episode, stitched)
    if needs_approval:
        subject = "Deliver this episode?"
        checked = checked >> ApprovalOperator(
            task_id="approve", subject=subject, body=checked, fail_on_reject=True, retries=0
        )
    checked >> deliver(episode, stitched)
