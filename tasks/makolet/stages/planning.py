"""From an ingested script to the exact requests: tag, convert, cast."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from makolet.engines import load_engine
from makolet.errors import DamagedError, InputError, MakoletError
from makolet.hashing import digest
from makolet.hebrew import nakdimon
from makolet.records import Finding, Segment
from makolet.show import Show
from makolet.spoken.dates import ambiguous_dates
from makolet.stages.casting import Casting, cast_voices, engine_of
from makolet.stages.claims import claim_id
from makolet.stages.ingest import ingest
from makolet.stages.passes import Passes
from makolet.stages.sources import context_of, own_entries
from makolet.store.documents import Plan
from makolet.store.store import Episode, Store


def tag(plan: Plan) -> Plan:
    return plan.model_copy(
        update={"segments": tuple(Passes(plan.show).tag_segments(plan.segments))}
    )


def preview(script: str | Path, show: Show) -> Plan:
    """The plan that a render would follow. Nothing is stored."""
    return _convert(tag(ingest(script, show)))[0]


def bring_up_to_date(episode: Episode, draft: Plan) -> None:
    """Loads no model or dictionary if the stored plan was made from the very same things."""
    basis = digest(draft, context_of(draft.show))
    with suppress(DamagedError):
        if episode.plan().basis == basis:
            return
    commit(episode, tag(draft.model_copy(update={"basis": basis})))


def commit(episode: Episode, tagged: Plan) -> None:
    """Finish the plan, claim its id, and remember its new speakers' voices."""
    store = episode.store
    nakdimon.fetch_ahead()
    with episode.lock(), store.casting_lock():
        plan, casting = _convert(tagged)
        claim_id(episode, plan)
        for engine, member in casting.newcomers:
            store.remember(engine, member)
        episode.save_plan(plan.model_copy(update={"own_entries": own_entries(plan)}))


def _convert(tagged: Plan) -> tuple[Plan, Casting]:
    show, findings = tagged.show, list(tagged.findings)
    speakers = list(dict.fromkeys(segment.speaker for segment in tagged.segments))
    names = dict.fromkeys(engine_of(speaker, show) for speaker in speakers)
    engines = {name: load_engine(name, show) for name in names}
    casting = cast_voices(speakers, show, engines, Store(show.storage), findings)
    planned = []
    caveats: dict[str, None] = {}
    for segment in Passes(show).convert_segments(tagged.segments):
        engine, role = engines[engine_of(segment.speaker, show)], casting.roles[segment.speaker]
        try:
            requests = engine.requests(segment.text, segment.spans, role)
        except MakoletError as error:
            raise InputError(tagged.script, segment.line, str(error)) from None
        planned.append(segment.model_copy(update={"requests": tuple(requests)}))
        findings += _doubts(segment, show)
        for span in (span for span in segment.spans if span.ipa):
            caveats |= dict.fromkeys(engine.caveats(span, role))
    findings += [Finding(severity="warning", kind="engine", message=caveat) for caveat in caveats]
    findings.sort(key=lambda finding: finding.line or 0)
    return tagged.model_copy(
        update={"segments": tuple(planned), "findings": tuple(findings)}
    ), casting


def _doubts(segment: Segment, show: Show) -> Iterator[Finding]:
    doubts = [
        (
            "no-form",
            f'"{span.surface}" has no Hebrew form and stays English; add it to a lexicon',
        )
        for span in segment.spans
        if not span.ipa
    ]
    doubts += [
        ("guessed", f'"{span.surface}" is in no lexicon; it is said as {span.ipa}')
        for span in segment.spans
        if span.source == "search"
    ]
    doubts += [
        ("near-miss", f'"{span.surface}" may be Hebrew, but stays English')
        for span in segment.near_misses
    ]
    if foreign := [word for word in re.findall(r"[^\W\d_]+", segment.text) if _is_foreign(word)]:
        listed = ", ".join(foreign[:5])
        doubts.append(("alphabet", f"{listed}: a voice may skip other alphabets; respell in Latin"))
    if not show.date_order:
        doubts += [
            (
                "date",
                f"{date} is read as bare numbers; name the month, or set date_order",
            )
            for date in ambiguous_dates(segment.text)
        ]
    for kind, message in doubts:
        yield Finding(
            severity="note" if kind in ("guessed", "near-miss") else "warning",
            kind=kind,
            message=message,
            line=segment.line,
            segment=segment.id,
        )


def _is_foreign(word: str) -> bool:
    names = (unicodedata.name(char, "") for char in word if not char.isascii() and char.isalpha())
    return any(not re.search("LATIN|HEBREW|MODIFIER|ORDINAL|MICRO", name) for name in names)
