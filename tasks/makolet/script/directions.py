"""What a bracketed aside means: a pause, a clip, a placeholder or just a direction."""

import re

from makolet.records import Clip, Pause

MAX_PAUSE_SECONDS = 60
_PAUSE_SECONDS = {"": 0.7, "short": 0.4, "brief": 0.4, "long": 1.5}
_UNIT_SECONDS = {"ms": 0.001, "msec": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1}
_UNIT_SECONDS |= {"m": 60, "min": 60, "minute": 60}
_AMOUNT = r"(\d*[.,]?\d+)[ -]?([a-z]*)\.?"
_TIMED_PAUSE = re.compile(
    rf"(?:pause|break|silence)(?: for| time)?[ :=,-]*[\"']?{_AMOUNT}[\"']?"
    rf"|{_AMOUNT} (?:pause|silence)"
)
_PLAIN_PAUSE = re.compile(r"(?:(short|brief|long) )?(?:pause|beat)")
_CLIP = re.compile(r"(?:clip|audio|play) ?: ?(.+\.\w{2,4})|clip ?: ?(.+)|clip (.+\.\w{2,4})", re.I)

_ACTIONS = (
    r"laugh(?:s|ing|ter)?|chuckl(?:es?|ing)|giggl(?:es?|ing)|sigh(?:s|ing)?|cough(?:s|ing)?|"
    r"gasps?|groans?|whisper(?:s|ing)|smil(?:es|ing)|grins|nods|shrugs|snorts|sniffs|scoffs|"
    r"clears (?:his |her |their )?throat|applause|crosstalk|inaudible|pauses|sarcastically|deadpan"
)
_SOUND = (
    r"music|jingle|theme|sfx|sound|sting|fades?|intro|outro|pause|beat|silence|break|transition"
)
_DIRECTION_WORD = re.compile(rf"\b(?:{_ACTIONS}|{_SOUND})\b", re.I)
# Round brackets and stars mostly hold speech, so only these count as directions in them.
ACTED = (
    rf"(?:(?:both|all) )?(?:{_ACTIONS})(?: \w+ly)?"
    r"|(?:\w+ ){0,2}(?:music|jingle) (?:plays|fades|starts|stops|swells)(?: in| out)?"
)
_PLACEHOLDER_WORD = re.compile(
    r"\b(?:insert|todo|tbd|tbc|tk|fixme|placeholder|x{2,}|your|name)\b|\bhere$"
    r"|^(?:episode )?(?:topic|date|guest|sponsor|url|link|title|company|city|number|amount)$",
    re.I,
)


def read_direction(words: str, line: int) -> Pause | Clip | None:
    """Raises ValueError, with the advice, where a pause's length cannot be read."""
    lowered = words.lower()
    if clip := _CLIP.fullmatch(words):
        return Clip(file=(clip[1] or clip[2] or clip[3]).strip("\"' "), line=line)
    if plain := _PLAIN_PAUSE.fullmatch(lowered):
        return Pause(seconds=_PAUSE_SECONDS[plain[1] or ""])
    timed = _TIMED_PAUSE.fullmatch(lowered)
    if not timed:
        return None
    amount, unit = timed[1] or timed[3], timed[2] or timed[4] or ""
    scale = _UNIT_SECONDS.get(unit) or _UNIT_SECONDS.get(unit.removesuffix("s"))
    if scale is None:
        raise ValueError("has no unit of time. Write it as [pause 500ms] or [pause 2s].")
    seconds = float(amount.replace(",", "" if re.search(r",\d{3}$", amount) else ".")) * scale
    if seconds > MAX_PAUSE_SECONDS:
        raise ValueError(f"is over the limit of {MAX_PAUSE_SECONDS} seconds. Shorten it.")
    return Pause(seconds=seconds)


def is_placeholder(words: str, stands_alone: bool) -> bool:
    if _DIRECTION_WORD.search(words) and not re.search(r"\b(?:TODO|TBD|HERE)\b", words):
        return False
    shouts = words.isupper() and len(words) > 2 and not stands_alone
    return shouts or bool(_PLACEHOLDER_WORD.search(words.replace("_", " ")))
