"""Which script owns an episode id. Two that would share one are refused, never overwritten."""

import os
from pathlib import Path

from makolet.errors import InputError
from makolet.stages.ingest import locate_script
from makolet.store import objects
from makolet.store.documents import Claim, Plan
from makolet.store.store import Episode


def claim_id(episode: Episode, plan: Plan) -> None:
    root, path = episode.store.root, locate_script(plan.script).resolve()
    base = (
        root.resolve()
        if isinstance(root, Path) and isinstance(path, Path) and root.anchor == path.anchor
        else None
    )
    mine = Claim(
        script=os.path.relpath(path, base) if base else str(path),
        sha256=plan.sources.get(plan.script, ""),
    )
    claim = episode.claim()
    if claim and claim.script != mine.script:
        other = locate_script(claim.script)
        other = (base / other).resolve() if base and isinstance(other, Path) else other
        is_copy = claim.sha256 == mine.sha256
        if other.exists() and is_copy:
            return
        if other.exists() or not (is_copy or _is_same_episode(episode, plan)):
            problem = f'would share the episode id "{episode.id}" with {other}.'
            raise InputError(
                plan.script, None, f"{problem} Rename it, or give it an id in front matter."
            )
    objects.save(episode.claim_file, mine)


def _is_same_episode(episode: Episode, plan: Plan) -> bool:
    """A script that was moved, and perhaps edited, still has most of its segments."""
    before = {segment.id for segment in episode.plan().segments}
    return len(before & {segment.id for segment in plan.segments}) * 2 > len(before)
