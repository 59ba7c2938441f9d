"""A toy guest language, which the package has never heard of, goes all the way through."""

import re
import sys
from pathlib import Path
from types import MappingProxyType, SimpleNamespace

import pytest

import makolet
from helpers import assert_planned_with, write
from makolet import api
from makolet.engines.registry import ENGINES
from makolet.languages.protocol import Form, Language
from makolet.languages.registry import LANGUAGES
from makolet.lexicon.alphabet import Alphabet

TEXT = "We said kalimera at the makolet, and then ευχαριστώ to everyone."


@pytest.fixture(autouse=True)
def greek(monkeypatch):
    table = write(
        "greek.csv", "term,greek,ipa\nkalimera,καλημέρα,kalimˈera\nefharisto,ευχαριστώ,efxaristˈo"
    )

    class Greek(Language):
        alphabet = Alphabet("el", "Greek", ("greek",), re.compile("[ά-ώ]+"), tables=(table,))
        locale = "el-GR"
        example = "kalimera"
        voices = MappingProxyType(
            {"azure": ("el-GR-He", "el-GR-She"), "google": ("el-GR-Wavenet-A", "el-GR-Wavenet-B")}
        )

        def complete(self, entry, may_guess=True):
            return Form(entry.written, entry.written, entry.ipa)

    monkeypatch.setitem(sys.modules, "toy_greek", SimpleNamespace(LANGUAGE=Greek()))
    monkeypatch.setitem(LANGUAGES, "el", "toy_greek")
    write("show.toml", 'languages = ["he", "el"]')


def test_it_is_tagged_and_converted_beside_hebrew():
    first, hebrew, last = makolet.convert(makolet.tag([TEXT]))[0].spans
    assert (first.language, first.greek, first.ipa, first.hebrew) == (
        "el",
        "καλημέρα",
        "kalimˈera",
        None,
    )
    assert (hebrew.language, hebrew.hebrew, last.ipa) == ("he", "מכולת", "efxaristˈo")
    assert [span.surface for span in makolet.tag([TEXT], makolet.Show())[0].spans] == ["makolet"]


SENT = {
    "kokoro": ["kalimˈera", "makˈolet"],
    "chatterbox": ["καλημέρα, el", "מַכּוֹלֶת, he", "ευχαριστώ, el"],
    "azure": ['<lang xml:lang="el-GR">καλημέρα<', '<lang xml:lang="he-IL">'],
    "google": ["καλημέρα</speak> el-GR", "מכולת,</speak> he-IL"],
    "polly": ['ph="kɑ.li.ˈmɛ.ɹɑ">kalimera<'],
}


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_plans_it(engine):
    assert_planned_with(engine, TEXT, SENT[engine])


def test_it_has_its_own_voice_setting_lexicon_column_and_place_in_the_report(tones):
    cast = {"Narrator": {"voice": "en-US-JennyNeural", "greek_voice": "el-GR-She"}}
    show = makolet.load_show(engine="azure", cast=cast)
    (request,) = makolet.plan(write("ep.md", "Say kalimera."), show).requests
    assert '<voice name="el-GR-She">καλημέρα' in request.input
    api.add_word("yassou", ["γειασού", "jˈasu"])
    assert "yassou,,,,jˈasu,,γειασού" in Path("words.csv").read_text()
    report = Path(makolet.render(write("ep.md", "Say yassou to them.")).report).read_text()
    assert 'lang="el" dir="ltr">γειασού<' in report
