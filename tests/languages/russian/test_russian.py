"""These tests take Russian through the whole product, alone and beside Hebrew."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import makolet
from helpers import ROOT, assert_planned_with, inputs, plan_of, run, states, write
from makolet import api
from makolet.engines.registry import ENGINES
from makolet.pipeline.annotate import Passes
from makolet.qa.transcripts import expected_words
from makolet.script.cleaning import clean

BOTH = 'languages = ["he", "ru"]\n'
LINE = "We had syrniki at the makolet, and babushka said хватит."


@pytest.fixture(autouse=True)
def show():
    write("show.toml", BOTH)


def found(text):
    (tagged,) = makolet.convert(makolet.tag([text]))
    return [(span.surface, span.language) for span in tagged.spans]


def test_one_sentence_holds_both_languages():
    spans = makolet.convert(makolet.tag([LINE]))[0].spans
    assert [(span.language, span.hebrew or span.russian, span.ipa) for span in spans] == [
        ("ru", "сы́рники", "sˈɨrnʲɪkʲɪ"),
        ("he", "מכולת", "makˈolet"),
        ("ru", "ба́бушка", "bˈabuʃkə"),
        ("ru", "хва́тит", "xvˈatʲɪt"),
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Putin drank vodka in Moscow and read Tolstoy as Sputnik flew over.", []),
        ("Trim the privet hedge, Boris, before Sasha Obama and Chomsky arrive.", []),
        ("Mike Kowalski and Novak Djokovic flew from Gdansk to Osaka.", []),
        ("The cоffee is cold.", []),
        ("She brought her kosmetichka along.", ["kosmetichka"]),
        ("The report by Kostyukov was ignored.", ["Kostyukov"]),
        ("Sergei Lavrov's wife met Mrs Kuzmina.", ["Sergei Lavrov's", "Kuzmina"]),
        ("Say do svidaniya to the dachas.", ["do svidaniya", "dachas"]),
        ("He wrote до свидания, Анна Петровна.", ["до свидания", "Анна Петровна"]),
    ],
)
def test_what_is_russian(text, wanted):
    assert found(text) == [(surface, "ru") for surface in wanted]


def test_a_name_is_told_by_its_ending_in_an_episode_with_no_other_russian():
    lines = ["We talked about the weather for a while, and then about the garden."] * 30
    tagged = makolet.tag([*lines, "The report by Kostyukov was ignored.", *lines])
    assert [span.surface for text in tagged for span in text.spans] == ["Kostyukov"]


def test_neither_language_takes_the_others_word_into_a_phrase():
    assert found("Buy some shoko smetana today.") == [("shoko", "he"), ("smetana", "ru")]


def test_a_line_that_is_tagged_again_keeps_its_languages():
    segments = plan_of("The kosmetichka is at the makolet.").segments
    (again,) = Passes(makolet.load_show()).tag_segments(segments, segments)
    assert [span.language for span in again.spans] == ["ru", "he"] and not again.near_misses


def test_english_gets_no_russian_tag():
    lines = (ROOT / "corpus/held_out/traps.txt").read_text("utf-8").splitlines()
    tagged = makolet.tag(lines, makolet.Show(languages=["ru"]))
    # The list was written for Hebrew, and this one is Russian.
    assert [span.surface for text in tagged for span in text.spans] == ["pelmeni"]


PIECES = [
    "dacha",
    "Kostyukov's",
    "да́ча",
    "ёж",
    "е\u0308ж",
    "Київ",
    "қала",
    "ь",
    "makolet",
    "שלום",
    "the",
    "😀",
    "s",
    " ",
    " ",
    "-",
    "\n",
    "’",
    "2",
]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_offsets_hold_in_any_mixture(text):
    (tagged,) = makolet.convert(makolet.tag([text]))
    ends = [0]
    for span in tagged.spans:
        assert text[span.start : span.end] == span.surface and span.start >= ends[-1]
        assert span.language != "ru" or bool(span.russian) == bool(span.ipa)
        ends.append(span.end)


SENT = {
    "kokoro": ["sˈɨɾniki", "bˈabuʃka", "makˈolet"],
    "chatterbox": ["сы́рники, ru", "מַכּוֹלֶת, he"],
    "azure": ['<lang xml:lang="ru-RU">сырники<', '<lang xml:lang="he-IL">'],
    "google": ["<speak>сырники</speak> ru-RU", "he-IL"],
    "polly": ['<lang xml:lang="ru-RU">сырники<', ">makolet</phoneme>"],
}


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_plans_it(engine):
    assert_planned_with(engine, LINE, SENT[engine])


def test_polly_is_sent_phones_where_lang_would_not_do():
    generative = inputs("Two dachas.", f'{BOTH}engine = "polly"\n[polly]\nmodel = "generative"')
    assert generative == [
        '<speak>Two <phoneme alphabet="ipa" ph="ˈdɑ.t͡ʃɑz">dachas</phoneme>.</speak>'
    ]
    write("words.csv", "term,russian\ntvorog,тво́рог")
    (own,) = inputs("Some tvorog.", f'{BOTH}engine = "polly"\nlexicons = "words.csv"')
    assert 'ph="ˈtvoʊ.ɹɑk"' in own


@pytest.mark.parametrize(
    ("engine", "role", "voice"),
    [
        (
            "azure",
            '{voice = "en-US-JennyNeural", russian_voice = "ru-RU-DariyaNeural"}',
            "ru-RU-DariyaNeural",
        ),
        ("google", '"en-US-Wavenet-D"', "ru-RU-Wavenet-D"),
    ],
)
def test_a_second_voice_says_it(engine, role, voice):
    (sent,) = inputs("Dana: Two dachas.", f'{BOTH}engine = "{engine}"\n[cast]\nDana = {role}')
    assert f'<voice name="{voice}">дачаз' in sent


def test_a_word_is_added_and_reported_and_outdates_only_its_episode(tones):
    makolet.render(write("one.md", "Pass the tvorog."))
    makolet.render(write("two.md", "Pass the smetana."))
    done = run("lexicon", "add", "tvorog", "TVO-rog")
    assert "тво́рог  tvˈorək" in done.stdout and "Changes one" in done.stdout
    assert states() == {"one": "outdated", "two": "delivered"}
    report = Path(makolet.render("one.md").report).read_text("utf-8")
    assert 'lang="ru" dir="ltr">тво́рог<' in report and "<b>tvo</b>·rak" in report


def test_our_lexicon_agrees_with_itself_and_a_shows_faults_are_found():
    rows = "dacha,,ба́ня,\nzamok,,за́мок,zɐmˈok\nsup,,суп,θup\nchata,,ча́та,\nkhata,chatta,ха́та,"
    write("words.csv", f"term,variants,russian,ipa\n{rows}")
    count, faults = api.check_lexicons(makolet.Show(languages=["ru"], lexicons=["words.csv"]))
    assert count > 3500
    assert [fault.args[1] for fault in faults] == [2, 3, 4, 6], faults


def test_a_hebrew_show_loads_nothing_russian_and_ignores_russian_rows():
    write("words.csv", "term,hebrew\nmelafefon,מלפפון")
    write("show.toml", 'lexicons = "words.csv"\n[cast]\nDana = {hebrew_voice = "he-IL-HilaNeural"}')
    code = "import makolet, sys; makolet.plan('ep.md'); print([m for m in sys.modules if 'russian' in m])"
    write("ep.md", "Dana: A melafefon and some syrniki.")
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
    write("words.csv", "term,russian\nsyrniki,сырники")
    assert found("Some syrniki.") == []


def test_a_tagger_for_another_language_is_refused():
    tagger = json.dumps(str(ROOT / "tasks/makolet/weights/russian/tagger"))
    write("show.toml", f"{BOTH}[tagger]\nmodel = {tagger}")
    with pytest.raises(makolet.MakoletError, match='for the language "ru"'):
        makolet.tag([LINE])


def test_the_listening_check_expects_the_glides_of_soft_consonants():
    expected = expected_words(plan_of("I met Seryozha Kostyukov.").segments[0], None)
    assert expected[-1].sounds == "siryoʃakastyukof"


@pytest.mark.parametrize(
    ("typed", "russian"),
    [
        ("молок\u00f3", "молоко́"),
        ("з\u00e1мок", "за́мок"),
        ("спас\u00faбо", "спаси́бо"),
        ("\u0063пасиб\u006f", "спаси́бо"),
        ("тво´рог", "тво́рог"),
        ("тво'рог", "тво́рог"),
        ("замо´к", "замо́к"),
        ("pel\u02b9meni", "пельме́ни"),
        ('pod"ezd', "подъе́зд"),
        ("pod''yezd", "подъе́зд"),
    ],
)
def test_a_word_typed_with_makeshift_letters_is_one_word(typed, russian):
    (segment,) = makolet.plan(write("talk.md", f"Babushka said {typed} to us.")).segments
    assert [span.russian for span in segment.spans] == ["ба́бушка", russian]


@pytest.mark.parametrize(
    "text",
    [
        "The c\u043effee, the c\u043ep",
        "PCшник, iPhoneы",
        "бабушка's 'дача'",
        "д'Артаньян, м'ясо",
        'Bob\'s"yes"',
    ],
)
def test_other_mixtures_are_left_as_typed(text):
    assert clean(text) == text


def test_an_initial_is_no_preposition():
    spans = makolet.convert(makolet.tag(["By В. Иванов, of В лесу."]))[0].spans
    assert (spans[0].ipa, spans[2].ipa) == ("vˈe", "vlʲɪsˈu")


@pytest.mark.parametrize("typed", ['"he, RU"', '["Hebrew", "russian", "ru"]', '["he-IL", "ru-RU"]'])
def test_a_language_may_be_given_by_its_name(typed):
    write("show.toml", f"languages = {typed}")
    assert makolet.load_show().languages == ("he", "ru")
    assert "ку́зя" in run("lexicon", "add", "kuzya", "KU-zya", "--language", "Russian").stdout


def test_a_backfill_names_the_languages_that_it_looked_for():
    write("archive/plain.md", "Hello there, everyone.")
    assert "it holds no Hebrew or Russian" in run("backfill", "archive", "--dry-run").stdout


def test_cyrillic_in_a_show_without_russian_says_how_to_turn_it_on():
    write("show.toml", "")
    assert 'add "ru" to languages' in run("plan", write("talk.md", "She said хватит.")).stderr


def test_a_show_without_russian_is_told_of_the_rows_that_it_leaves_unused(caplog):
    write("show.toml", 'lexicons = "words.csv"')
    write("words.csv", "term,ipa,russian\nblorp,blˈoʁp,магазин")
    plan_of("Hello.")
    assert caplog.text.count("words.csv, line 2: this row is Russian, and so unused") == 1
