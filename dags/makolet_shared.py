"""The watcher, and the DAGs that serve any episode: a backfill's, a render's and a redo's."""

from datetime import UTC, datetime, timedelta

from airflow.sdk import DAG, Param, Variable, task
from makolet_tasks import BACKFILL, PRODUCERS, finish_episode, plan_script, use_connections

from makolet.orchestration.names import (
    ARCHIVE_DAG,
    REDO_DAG,
    RENDER_DAG,
    WATCH_DAG,
    WINDOW_VARIABLE,
)


@task
def scan() -> None:
    from makolet.orchestration.steps import the_show
    from makolet.orchestration.watching import active_window

    use_connections("makolet_aws")
    # A variable, because the DAG processor may share no folder with this worker.
    Variable.set(WINDOW_VARIABLE, active_window(the_show(), datetime.now(UTC)), serialize_json=True)


with DAG(
    WATCH_DAG,
    schedule=timedelta(minutes=1),
    start_date=datetime(2020, 1, 1),
    catchup=False,
    max_active_runs=1,
    default_args=PRODUCERS,
    is_paused_upon_creation=False,
    tags={"makolet"},
) as watch:
    scan()

for name, priority in {ARCHIVE_DAG: BACKFILL, RENDER_DAG: PRODUCERS}.items():
    with DAG(
        name,
        default_args=priority,
        is_paused_upon_creation=False,
        params={"script": Param(type="string", description="The script's path or URL")},
        tags={"makolet"},
    ):
        finish_episode(plan_script("{{ params.script }}"))

with DAG(
    REDO_DAG,
    default_args=PRODUCERS,
    is_paused_upon_creation=False,
    params={
        "episode": Param(
            type="string", pattern="^[a-z0-9-]+$", description="A planned episode's id"
        )
    },
    tags={"makolet"},
) as redo:
    finish_episode("{{ params.episode }}")
