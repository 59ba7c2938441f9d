"""Inside a paragraph: Markdown, markers, pauses and directions."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from makolet.errors import InputError
from makolet.records import Chapter, Cue, Finding, Turn
from makolet.script.blocks import Block, unspoken
from makolet.script.cleaning import settle_dashes
from makolet.script.directions import ACTED, is_placeholder, read_direction

MAX_PARAGRAPH_CHARS = 400_000
_TAGS = "b|br|em|emphasis|i|lang|p|phoneme|prosody|s|say-as|span|speak|strong|sub|u"
_ASIDE = re.compile(
    rf"""(?P<code>`[^`\n]{{1,500}}`)
    |<<(?P<marker>[A-Za-z_]+):(?P<value>[^<>\n]{{0,200}})>>
    |\[(?P<word>[^\[\]\n]{{1,80}})\]\((?P<ipa>/[^/()\n]{{0,80}}[ɐ-˿][^/()\n]{{0,80}}/
        |[^/():.\n]{{0,80}}[ɐ-˿χθðæŋ][^/():\n]{{0,80}})\)
    |(?P<dropped>!\[[^\[\]]{{0,500}}\]\([^()\n]{{0,500}}\)|~~[^~]{{1,500}}~~)
    |\[(?P<link>[^\[\]]{{1,500}})\]
        (?:\((?:[^()\s]|\([^()\s]*\)){{0,2000}}(?:\ "[^"\n]*")?\)|\[\d+\])
    |(?<!\\)\[(?P<bracket>[^\[\]]{{1,500}})\]
    |<(?P<break>break\ time=[^<>/]{{1,20}})/?>
    |(?P<tag></?(?:{_TAGS})(?:\ [\w:-]+=[^<>]{{0,200}})?\ ?/?>)
    |\((?P<round>{ACTED.replace(" ", "[ ]")}|(?:\w+\ )?(?:pause|beat)(?::?\ \d[\w. ]{{0,12}})?)\)
    |(?<![\w*])\*(?P<starred>{ACTED.replace(" ", "[ ]")})\*(?![\w*])
    |(?P<blank>\{{\{{[^{{}}\n]{{1,80}}\}}\}}|\{{[a-z][\w ]{{1,40}}\}}|(?-i:<[A-Z][A-Z_ ]{{3,40}}>))
    |(?P<emoji>[\U0001f000-\U0001faff\u2600-\u27bf\u2b50]+)""",
    re.X | re.I,
)
# HTML and entities stay off: "&amp;" typed in a script is text.
_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "autolink"])
_MARKUP = re.compile(r"[*_`\\<]")
# Stands where a cue or a change of speaker cuts the paragraph, so emphasis may span it.
_CUT = "\ue000"


@dataclass
class InlineReader:
    """Reads blocks in order, and remembers who is speaking."""

    file: Path
    findings: list[Finding]
    speaker: str | None = None
    _cuts: list[Cue | str] = field(default_factory=list)
    _sounds: dict[str, str | None] = field(default_factory=dict)

    def read(self, block: Block) -> list[Turn | Cue]:
        if len(block.text) > MAX_PARAGRAPH_CHARS:
            problem = f"a paragraph is over {MAX_PARAGRAPH_CHARS} characters. Break it up."
            raise InputError(self.file, block.line, problem)
        self._cuts, self._sounds = [], {}
        self.speaker = block.speaker or self.speaker
        marked = _ASIDE.sub(lambda match: self._replace(match, block), block.text.replace(_CUT, ""))
        text = plain_text(marked)
        items: list[Turn | Cue] = []
        line = block.line
        for stretch, cut in zip(text.split(_CUT), [*self._cuts, None], strict=True):
            items += self._turn(stretch, line)
            line += stretch.count("\n")
            if isinstance(cut, str):
                self.speaker = cut
            elif cut:
                items.append(cut)
        return items

    def _turn(self, stretch: str, line: int) -> list[Turn]:
        text = re.sub(" +", " ", settle_dashes(stretch))
        text = re.sub(r" (?=[.,;:!?]+(?:\s|$))", "", text)
        said = re.sub(r"^(?:\s|[.,;:](?=\s))+", "", text).rstrip()
        line += text[: text.find(said)].count("\n")
        if any(char.isalnum() for char in said):
            return [Turn(speaker=self.speaker, line=line, text=said, sounds=self._sounds)]
        if said and not self._cuts:
            self.findings.append(unspoken(line, "punctuation", said))
        return []

    def _replace(self, match: re.Match[str], block: Block) -> str:
        line = block.line + block.text.count("\n", 0, match.start())
        newlines = "\n" * match[0].count("\n")
        if match["code"]:
            self._sounds[match["code"].strip("` ")] = None
            return match[0]
        if match["word"]:
            self._sounds[match["word"]] = match["ipa"].strip("/")
            return match["word"]
        if match["link"]:
            return match["link"]
        if match["tag"]:
            return newlines or (" " if re.match(r"(?i)</?(br|p|s)\b", match[0]) else "")
        if match["starred"] and not _between_sentences(match):
            return match[0]
        stands_alone = match[0] == block.text.strip("*_ ")
        if match["blank"] or (match["bracket"] and is_placeholder(match["bracket"], stands_alone)):
            problem = f"{match[0]} looks like an unfilled placeholder. Fill it in or remove it."
            raise InputError(self.file, line, problem)
        if cut := self._cut(match, line):
            self._cuts.append(cut)
            return f"{_CUT}{newlines}"
        what = "emoji" if match["emoji"] else "markup" if match["dropped"] else "direction"
        self.findings.append(unspoken(line, what, match[0]))
        return newlines or " "

    def _cut(self, match: re.Match[str], line: int) -> Cue | str | None:
        if match["marker"]:
            marker, value = match["marker"].upper(), match["value"].strip()
            if marker == "CHAPTER_MARKER":
                return Chapter(title=value)
            return value if marker == "VOICE" else None
        words = match["bracket"] or match["break"] or match["round"]
        try:
            return read_direction(" ".join(words.split()), line) if words else None
        except ValueError as error:
            raise InputError(self.file, line, f"{match[0]} {error}") from None


def _between_sentences(match: re.Match[str]) -> bool:
    """A starred "laughs" inside a sentence is emphasis: "she just *laughs* at it"."""
    before = match.string[max(0, match.start() - 3) : match.start()].rstrip()
    return not before[-1:].isalnum()


def plain_text(markdown: str) -> str:
    if not _MARKUP.search(markdown):
        return markdown
    tokens = _MARKDOWN.parseInline(markdown)[0].children or []
    return "".join("\n" if token.type == "hardbreak" else token.content for token in tokens)
