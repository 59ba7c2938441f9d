"""What the page's routes ask for: the store, an episode, a filled-in template."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse

from makolet.report.pages import templates
from makolet.report.view import EpisodeView, Term
from makolet.stages.findings import all_findings
from makolet.store.store import Episode, Store

FOLDER = Path(__file__).parent


def _store(request: Request) -> Store:
    return Store(request.app.state.show().storage)


TheStore = Annotated[Store, Depends(_store)]


def _episode(name: str, store: TheStore) -> Episode:
    # Looked up among those that exist, so that no name is ever made into a path.
    if name not in store.episode_ids():
        raise HTTPException(404, "There is no such episode.")
    return store.episode(name)


TheEpisode = Annotated[Episode, Depends(_episode)]


def view_of(episode: Episode) -> EpisodeView:
    plan, master = episode.plan(), episode.delivered()
    return EpisodeView(plan, master, all_findings(plan, episode.takes(), master))


def _term(key: str, episode: TheEpisode) -> Term:
    if not (term := view_of(episode).terms.get(key)):
        raise HTTPException(404, "That word is no longer in the episode. Reload the page.")
    return term


TheTerm = Annotated[Term, Depends(_term)]


def page(request: Request, template: str, status_code: int = 200, **values: object) -> HTMLResponse:
    base = request.scope.get("root_path", "")
    shared = {"base": base, "may_change": getattr(request.state, "may_change", False)}
    if name := request.path_params.get("name"):
        shared["live"] = f"{base}/episodes/{name}"
    html = templates(FOLDER / "templates").get_template(template).render(**shared, **values)
    return HTMLResponse(html, status_code)
