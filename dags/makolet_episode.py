"""Render one script. Trigger it with the script's path; the truth stays in the episode store."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from airflow.sdk import Param, dag, task

if TYPE_CHECKING:
    from makolet.store.store import Episode

# Each task is a new process that loads the model, so it takes many segments at a time.
SEGMENTS_PER_TASK = 50


def _open(place: dict[str, str]) -> Episode:
    from makolet.store.store import Store

    return Store(place["storage"]).episode(place["episode"])


@dag(
    schedule=None,
    tags=["makolet"],
    params={
        "script": Param(type="string", description="Path of the script"),
        "show": Param(None, type=["null", "string"], description="Path of show.toml"),
        "output": Param(None, type=["null", "string"], description="Folder or bucket URL"),
    },
)
def makolet_episode() -> None:
    @task(multiple_outputs=False)
    def plan(params: dict[str, Any] | None = None) -> dict[str, str]:
        from pathlib import Path

        from makolet.script.reader import read_script
        from makolet.show import load_show
        from makolet.stages.planning import record_plan

        given = params or {}
        file = Path(given["script"])
        show = load_show(given["show"], script=file, storage=given["output"])
        planned = record_plan(read_script(file, show.cast), file, show)
        return {"storage": show.storage, "episode": planned.details.id}

    @task
    def chunks(place: dict[str, str]) -> list[list[str]]:
        from makolet.stages.synthesis import pending_segments

        ids = [segment.id for segment in pending_segments(_open(place))]
        # Never none: mapping over nothing would skip the rest and leave the run green.
        return [ids[i : i + SEGMENTS_PER_TASK] for i in range(0, len(ids), SEGMENTS_PER_TASK)] or [
            []
        ]

    # One at a time, because each task uses every core.
    @task(max_active_tis_per_dag=1)
    def synthesize(place: dict[str, str], segments: list[str]) -> int:
        from makolet.errors import MakoletError
        from makolet.stages import synthesis

        outcome = synthesis.synthesize(_open(place), segments)
        if outcome.failed:
            raise MakoletError(synthesis.describe_failures(_open(place), outcome))
        return len(outcome.synthesized)

    @task
    def stitch(place: dict[str, str]) -> str:
        from makolet.stages import stitching

        return stitching.stitch(_open(place)).version

    @task
    def deliver(place: dict[str, str], version: str) -> str:
        from makolet.stages import delivery

        made, _ = delivery.deliver(_open(place), version)
        return str(_open(place).delivery_folder / made.audio)

    place: Any = plan()
    version: Any = stitch(place)
    synthesize.partial(place=place).expand(segments=chunks(place)) >> version
    deliver(place, version)


episode_dag = makolet_episode()
