"""Everything up to synthesis: from a script to the exact requests."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from makolet.audio import ffmpeg
from makolet.engines import load_engine
from makolet.errors import InputError, MakoletError
from makolet.hashing import file_digest
from makolet.records import Clip, Cue, Finding, Script, Segment
from makolet.script.reader import read_script
from makolet.script.segments import cut_segments
from makolet.show import Show
from makolet.spoken.dates import ambiguous_dates
from makolet.stages.casting import Casting, cast_voices, engine_of, name_speakers
from makolet.stages.passes import Passes
from makolet.store import objects
from makolet.store.documents import Claim, Plan
from makolet.store.store import Episode, Store

MAX_SEGMENTS = 50_000
MAX_SPEAKERS = 1_000


def preview(file: Path, show: Show) -> Plan:
    """The plan that a render would follow. Nothing is stored."""
    return make_plan(read_script(file, show.cast), file, show)[0]


def record_plan(script: Script, file: Path, show: Show) -> Plan:
    """Plan the episode, claim its id, and remember its new speakers' voices."""
    store = Store(show.storage)
    episode = store.episode(script.details.id)
    with episode.lock(), store.casting_lock():
        plan, casting = make_plan(script, file, show)
        _claim(episode, plan, file)
        for engine, member in casting.newcomers:
            store.remember(engine, member)
        objects.save(episode.plan_file, plan)
    return plan


def make_plan(script: Script, file: Path, show: Show) -> tuple[Plan, Casting]:
    findings = list(script.findings)
    items = [
        *(_checked_clip(Clip(file=str(path)), file) for path in show.intro),
        *(
            _checked_clip(item, file) if isinstance(item, Clip) else item
            for item in name_speakers(script.items, show, file, findings)
        ),
    ]
    segments, closing = cut_segments(items)
    closing = [
        *_without_empty_chapters(closing, findings),
        *(_checked_clip(Clip(file=str(path)), file) for path in show.outro),
    ]
    segments, casting = plan_segments(segments, file, show, findings)
    sources = [path for path in (file.absolute(), *show.lexicons) if path.is_file()]
    plan = Plan(
        details=script.details,
        script=str(file.absolute()),
        sources={str(path): file_digest(path) for path in sources},
        show=show,
        segments=tuple(segments),
        closing=tuple(closing),
        findings=tuple(sorted(findings, key=lambda finding: finding.line or 0)),
    )
    return plan, casting


def plan_segments(
    segments: Sequence[Segment], file: Path, show: Show, findings: list[Finding]
) -> tuple[list[Segment], Casting]:
    speakers = list(dict.fromkeys(segment.speaker for segment in segments))
    if len(segments) > MAX_SEGMENTS or len(speakers) > MAX_SPEAKERS:
        limit = f"{MAX_SEGMENTS} segments or {MAX_SPEAKERS} speakers"
        raise InputError(file, None, f"is over the limit of {limit}. Split it up.")
    names = dict.fromkeys(engine_of(speaker, show) for speaker in speakers)
    engines = {name: load_engine(name, show) for name in names}
    casting = cast_voices(speakers, show, engines, Store(show.storage), findings)
    planned = []
    caveats: dict[str, None] = {}
    for segment in Passes(show).annotate(segments):
        engine = engines[engine_of(segment.speaker, show)]
        try:
            requests = engine.requests(segment.text, segment.spans, casting.roles[segment.speaker])
        except MakoletError as error:
            raise InputError(file, segment.line, str(error)) from None
        planned.append(segment.model_copy(update={"requests": tuple(requests)}))
        findings += _doubts(segment, show)
        for span in (span for span in segment.spans if span.ipa):
            caveats |= dict.fromkeys(engine.caveats(span, casting.roles[segment.speaker]))
    findings += [Finding(severity="warning", kind="engine", message=caveat) for caveat in caveats]
    return planned, casting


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


def _without_empty_chapters(closing: Sequence[Cue], findings: list[Finding]) -> Iterator[Cue]:
    for index, cue in enumerate(closing):
        if cue.kind == "chapter" and not any(isinstance(later, Clip) for later in closing[index:]):
            message = f'the last heading, "{cue.title}", has nothing under it and makes no chapter'
            findings.append(Finding(severity="note", kind="unspoken", message=message))
        else:
            yield cue


def _checked_clip(clip: Clip, script: Path) -> Clip:
    """Found missing or unreadable now, not after half an hour of synthesis."""
    path = script.absolute().parent / clip.file
    if not os.path.isfile(path):
        problem = f"the recording {path} does not exist. Correct the path, or remove it."
        raise (
            InputError(script, clip.line, problem)
            if clip.line
            else MakoletError(f"Show file: {problem}")
        )
    try:
        ffmpeg.is_stereo(path)
    except ffmpeg.FfmpegError as error:
        raise InputError(
            path, None, f"is not audio that can be read ({error}). Replace it."
        ) from None
    return clip.model_copy(update={"file": str(path), "sha256": file_digest(path)})


def _claim(episode: Episode, plan: Plan, file: Path) -> None:
    root, path = episode.store.root, file.resolve()
    base = root.resolve() if isinstance(root, Path) and root.anchor == path.anchor else None
    mine = Claim(
        script=os.path.relpath(path, base) if base else str(path),
        sha256=plan.sources.get(plan.script, ""),
    )
    claim = episode.claim()
    if claim and claim.script != mine.script:
        other = (base / claim.script if base else Path(claim.script)).resolve()
        is_copy = claim.sha256 == mine.sha256
        if other.exists() and is_copy:
            return
        if other.exists() or not (is_copy or _is_same_episode(episode, plan)):
            problem = f'would share the episode id "{episode.id}" with {other}.'
            raise InputError(file, None, f"{problem} Rename it, or give it an id in front matter.")
    objects.save(episode.claim_file, mine)


def _is_same_episode(episode: Episode, plan: Plan) -> bool:
    """A script that was moved, and perhaps edited, still has most of its segments."""
    before = {segment.id for segment in episode.plan().segments}
    return len(before & {segment.id for segment in plan.segments}) * 2 > len(before)
