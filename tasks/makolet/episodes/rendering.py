"""This module takes a script to its stored plan, and on to its delivery."""

import logging
from pathlib import Path
from typing import NamedTuple

from makolet.engines.budget import Budget
from makolet.episodes import line_corrections
from makolet.episodes.finishing import carry_out
from makolet.episodes.identity import Identifier, Identity, claim_of
from makolet.episodes.inputs import Surroundings, Uses
from makolet.episodes.options import as_remembered, show_for
from makolet.errors import InputError
from makolet.languages.registry import language
from makolet.pipeline.deliver import require_room
from makolet.pipeline.ingest import Source, ingest, read_source
from makolet.pipeline.plan import Planner
from makolet.pipeline.run import Result
from makolet.pipeline.standing import Rules
from makolet.pipeline.synthesize import OnProgress
from makolet.show import Show
from makolet.store import objects
from makolet.store.documents import Claim, Draft, Plan, Tagged
from makolet.store.episode import Episode
from makolet.store.show_files import full_name
from makolet.store.store import Store

log = logging.getLogger(__name__)


class Opened(NamedTuple):
    """This is a script, read as the episode that it is and with that episode's settings."""

    claim: Claim
    """What the script says of itself."""
    identity: Identity
    draft: Draft
    stored: Plan | None


def open_script(
    script: str | Path | Source,
    asked: Show,
    identifier: Identifier | None = None,
    is_new: bool = False,
) -> Opened:
    """Read a script, and find its episode and its settings. Nothing is stored."""
    store = Store.of(asked)
    source = script if isinstance(script, Source) else read_source(script, asked)
    claim = claim_of(source, store)
    identity = (identifier or Identifier(store)).identify(source.file, claim, is_new)
    stored = store.episode(identity.forked_from or identity.episode).plan_if_readable()
    show = show_for(identity.script, stored.show if stored else None, asked)
    is_read = show.cast == asked.cast or isinstance(script, Source)
    draft = ingest(source if is_read else read_source(source.file, show), show)
    if identity.script != full_name(source.file):
        copy, draft = draft, ingest(read_source(identity.script, show), show)
        if [clip.sha256 for clip in copy.clips] != [clip.sha256 for clip in draft.clips]:
            problem = f"is a copy of {draft.script}, but with other recordings beside it."
            raise InputError(source.file, None, f"{problem} Give it an id in front matter.")
    draft = draft.model_copy(update={"details": identity.apply_to(draft.details)})
    draft = line_corrections.applied(draft, store.episode(identity.episode))
    return Opened(claim, identity, draft, None if identity.forked_from else stored)


def preview(script: str | Path, asked: Show) -> Plan:
    """Return the plan that a render would follow. Nothing is stored."""
    draft = open_script(script, asked).draft
    return Planner(draft.show).preview(draft)


def render(
    script: str | Path,
    asked: Show,
    progress: OnProgress | None = None,
    budget: Budget | None = None,
    may_be_early: bool = False,
    is_new: bool = False,
) -> Result:
    opened = open_script(script, asked, is_new=is_new)
    episode = Store.of(asked).episode(opened.identity.episode)
    require_room(opened.draft, episode)
    stamp = objects.stamp(episode.plan_file)
    with episode.lock():
        if objects.stamp(episode.plan_file) != stamp:
            # Another run has planned it while this one waited, perhaps from a newer script.
            opened = open_script(script, asked, is_new=is_new)
        draft = opened.draft
        _tell_what_is_kept(opened, asked)
        surroundings, budget = Surroundings(draft.show), budget or Budget(draft.show.spending_cap)
        if plan := _still_valid(opened, surroundings):
            _adopt(episode, opened.identity, plan)
        else:
            planner = Planner(draft.show)
            plan = commit(tag(draft, planner, budget), opened.identity, planner, surroundings)
        rules = Rules(draft.show.approval, may_be_early)
        return carry_out(plan, episode, rules, budget, progress)


def tag(draft: Draft, planner: Planner, budget: Budget) -> Tagged:
    """Run pass 1.

    For a repair, also load the recognition models and listen to the old recording.
    """
    if not draft.original:
        return planner.tag(draft)
    from makolet.pipeline.hear import hear

    return hear(draft, draft.original, planner, budget)


def commit(
    tagged: Tagged, identity: Identity, planner: Planner, surroundings: Surroundings
) -> Plan:
    """Finish the plan and store it, with the voices that it gives to new speakers."""
    store = Store.of(tagged.show)
    episode = store.episode(identity.episode)
    for code in tagged.show.languages:
        language(code).fetch_ahead()
    with episode.lock(), store.casting_lock():
        plan, casting = planner.plan(tagged)
        # In a bucket another run may cast the same speaker at the same moment, and win.
        if [each for each in casting.newcomers if not store.remember(*each)]:
            plan, _ = planner.plan(tagged)
        uses = Uses.of(plan)
        inputs = surroundings.inputs(plan.script_sha256, uses)
        # A lexicon or a clip may have been saved since the draft was made.
        is_undisturbed = tagged.lexicons_sha256 == surroundings.lexicons_sha256 and all(
            surroundings.sha256_of(clip.file) == clip.sha256 for clip in plan.clips
        )
        if is_undisturbed:
            plan = plan.model_copy(update={"inputs": inputs, "lookups": uses.words})
        _adopt(episode, identity, plan)
    return plan


def _still_valid(opened: Opened, surroundings: Surroundings) -> Plan | None:
    """Return the stored plan, if it was made from the same inputs.

    No model is loaded to find out.
    """
    draft, stored = opened.draft, opened.stored
    if not stored or (stored.script, stored.details) != (draft.script, draft.details):
        return None
    is_same = stored.inputs == surroundings.inputs(draft.script_sha256, Uses.of(stored))
    is_same = is_same and stored.clips == draft.clips
    is_same = is_same and [s.sounds for s in stored.segments] == [s.sounds for s in draft.segments]
    return stored.model_copy(update={"show": draft.show}) if is_same else None


def _adopt(episode: Episode, identity: Identity, plan: Plan) -> None:
    if identity.forked_from:
        old = episode.store.episode(identity.forked_from).takes_folder
        for name in objects.names_in(old):
            objects.put(episode.takes_folder / name, old / name)
    if not episode.take_claim(identity.claim):
        problem = f'would share the episode id "{episode.id}" with a script that came just now.'
        raise InputError(
            plan.script, None, f"{problem} Rename it, or give it an id in front matter."
        )
    episode.save_plan(plan.model_copy(update={"show": as_remembered(plan.show)}))


def _tell_what_is_kept(opened: Opened, asked: Show) -> None:
    name, draft, stored = opened.identity.episode, opened.draft, opened.stored
    if stored and stored.script != draft.script:
        log.info("This is the episode %s, which was made from %s", name, stored.script)
    if draft.show.file != asked.file:
        log.info("%s keeps its show, %s", name, draft.show.file or "which has no file")
    for option, value in draft.show.overrides.items():
        if option not in asked.overrides:
            log.info("%s keeps %s = %s from an earlier render", name, option, value)
