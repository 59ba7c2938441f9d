"""This module takes a stored plan to its delivery. It reads no script, so a redo starts quickly."""

from makolet.engines.budget import Budget
from makolet.episodes.options import as_of_today
from makolet.episodes.summary import summarize
from makolet.feeds.at_delivery import after_delivery
from makolet.pipeline.run import Result, run
from makolet.pipeline.standing import Rules
from makolet.pipeline.synthesize import OnProgress
from makolet.show import Show
from makolet.store.documents import Plan
from makolet.store.episode import Episode


def finish(episode: Episode, asked: Show, progress: OnProgress | None = None) -> Result:
    """Make what the stored plan still lacks, and deliver it."""
    with episode.lock():
        plan = as_of_today(episode.plan(), asked)
        rules, budget = Rules(plan.show.approval), Budget(plan.show.spending_cap)
        return carry_out(plan, episode, rules, budget, progress)


def carry_out(
    plan: Plan, episode: Episode, rules: Rules, budget: Budget, progress: OnProgress | None
) -> Result:
    """Run a plan, and bring its summary and the feed up to date. The caller holds the lock."""
    try:
        result = run(plan, episode, rules, budget, progress)
    finally:
        # The summary is written now, so that listing thousands of episodes need not make them.
        summarize(episode)
    after_delivery(plan.show)
    return result
