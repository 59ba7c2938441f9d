"""The routes that change things. Each records the wish in the store, then starts a job."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi import Path as InPath
from pydantic import Field

from makolet.records import Record
from makolet.review.context import TheEpisode, TheTerm
from makolet.review.jobs import Jobs, Progress
from makolet.stages import audition, retakes, words
from makolet.stages.sources import show_file_of, show_today


class Correction(Record):
    hebrew: str = Field("", max_length=200)
    say: str = Field("", max_length=200)
    stresses: tuple[Annotated[int, Field(ge=0)], ...] = Field((), max_length=20)
    english: bool = False

    def forms(self, term: TheTerm) -> list[str]:
        if self.english:
            return []
        return words.corrected_forms(term.span, self.hebrew, self.say, self.stresses)


def router(jobs_of: Callable[..., Jobs]) -> APIRouter:
    routes = APIRouter()
    the_jobs = Depends(jobs_of)

    @routes.post("/episodes/{name}/render")
    def render(episode: TheEpisode, jobs: Jobs = the_jobs) -> str:
        return jobs.start(episode, plan_anew=True)

    @routes.post("/episodes/{name}/segments/{segment}/redo")
    def redo(episode: TheEpisode, segment: str, jobs: Jobs = the_jobs) -> str:
        with episode.lock():
            retakes.request_retakes(episode, [segment])
        return jobs.start(episode, plan_anew=False)

    @routes.post("/episodes/{name}/segments/{segment}/takes/{number}")
    def use_take(episode: TheEpisode, segment: str, number: int, jobs: Jobs = the_jobs) -> str:
        with episode.lock():
            retakes.choose_take(episode, segment, number)
        return jobs.start(episode, plan_anew=False)

    @routes.post("/episodes/{name}/word")
    def save_word(
        episode: TheEpisode, term: TheTerm, fix: Correction, jobs: Jobs = the_jobs
    ) -> str:
        words.add_word(show_file_of(episode.plan()), term.span.stem, fix.forms(term), fix.english)
        return jobs.start(episode, plan_anew=True)

    @routes.post("/episodes/{name}/word.wav")
    def try_word(episode: TheEpisode, term: TheTerm, fix: Correction) -> Response:
        with tempfile.TemporaryDirectory(prefix="makolet-") as scratch:
            table, file = Path(scratch, "words.csv"), Path(scratch, "word.wav")
            words.write_word(table, term.span.stem, fix.forms(term), fix.english)
            show = show_today(episode)
            trial = show.model_copy(update={"lexicons": (*show.lexicons, table)})
            audition.say_as(term.span.stem, term.segment, file, trial)
            return Response(file.read_bytes(), media_type="audio/wav")

    @routes.get("/jobs/{job}")
    def progress(
        job: Annotated[str, InPath(pattern=r"^\w+(\.\w[\w-]*)?$")], jobs: Jobs = the_jobs
    ) -> Progress:
        return jobs.progress(job)

    return routes
