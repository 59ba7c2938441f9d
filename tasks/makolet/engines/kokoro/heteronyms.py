"""Choosing between a word's sounds (read, live, record) by its neighbours."""

from collections.abc import Mapping, Sequence


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DETERMINERS = _set(
    "a an the my your his her its our their this these those some any no every each another whose"
)
_PREPOSITIONS = _set("of in on at for from with without by about into under over as per")
_SUBJECTS = _set("i you we they who people")
_BEFORE_VERB = _SUBJECTS | _set(
    "to will would can could should shall may might must cannot do does did don't doesn't didn't "
    "won't wouldn't can't couldn't shouldn't let's please i'll you'll we'll they'll he'll she'll "
    "it'll i'd you'd we'd they'd"
)
_BE = _set("is are was were be been being am isn't aren't wasn't weren't it's that's i'm you're "
           "we're they're he's she's get gets got getting")  # fmt: skip
_HAVE = _set("have has had having haven't hasn't hadn't i've you've we've they've")
_ADVERBS = _set("not never just also always already really still even ever only often then all")
_DEGREE = _set("very too so quite pretty how as more most")
_OBJECTS = _DETERMINERS | _set("it them me him us everything something anything what")
_PAST_CUES = _set("yesterday ago last once earlier was were said told had did thought")


def choose(
    word: str, sounds: Mapping[str, str | None], before: Sequence[str], after: Sequence[str]
) -> str | None:
    """`before` and `after` are the lower-case words and marks of the sentence around it."""
    following = after[0] if after else "."
    previous = next((near for near in reversed(before) if near not in _ADVERBS), "")
    for tag in _parts_of_speech(word, previous, following, {*before, *after}):
        if tag in sounds:
            return sounds[tag] or sounds["DEFAULT"]
    return sounds["DEFAULT"]


def _parts_of_speech(word: str, previous: str, following: str, sentence: set[str]) -> list[str]:
    ends_clause = not following[0].isalnum()
    if word == "used":
        return ["VBD"] if following == "to" and previous not in ("is", "are", "be", "been") else []
    if word == "that":
        return ["DT"] if ends_clause or not previous or previous in _PREPOSITIONS else []
    if word in ("read", "reread"):
        is_past = previous in _HAVE | _BE | {"he", "she", "it", "well"} or (
            previous in _SUBJECTS and bool(sentence & _PAST_CUES)
        )
        return ["VBD"] if is_past else []
    # The dictionary's "None" is the full form that a little word takes at the end of a clause.
    tags = ["None"] if ends_clause else []
    if previous in _BEFORE_VERB or (word.endswith("s") and previous in ("he", "she", "it")):
        return [*tags, "VERB"]
    if previous in _BE | _DEGREE:
        return [*tags, "ADJ", "VBD"]
    if previous in _DETERMINERS | _PREPOSITIONS or previous.endswith("'s"):
        describes = not ends_clause and following not in _PREPOSITIONS | _BE | _DETERMINERS
        return [*tags, *(["ADJ", "NOUN"] if describes and word != "minute" else ["NOUN"])]
    if previous in _HAVE:
        return [*tags, "VBD", "NOUN"]
    dwells = word in ("live", "lives") and following in _PREPOSITIONS | {"here", "there", "near"}
    if following in _OBJECTS or (dwells and previous not in ("go", "went", "going", "broadcast")):
        return [*tags, "VERB"]
    return [*tags, "NOUN"] if word != "close" or following != "to" else tags
