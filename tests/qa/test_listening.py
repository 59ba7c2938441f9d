"""The listening check with real models on real speech, and the checks of the finished episode."""

import threading
from contextlib import contextmanager
from itertools import accumulate, pairwise

import numpy as np
import pytest
import soundfile

import makolet
from helpers import plan_of, tone, write
from makolet.audio.sound import Sound
from makolet.engines.kokoro.engine import Kokoro
from makolet.engines.protocol import Session
from makolet.models.gpu import Gpu
from makolet.qa.listening import Listener
from makolet.qa.misfits import Misfits
from makolet.qa.mismatches import faults_in
from makolet.qa.transcripts import expected_words
from makolet.recognition.alignment import Place
from makolet.recognition.sounds import SOUNDS, as_english
from makolet.recognition.wav2vec import LETTERS, Wav2Vec

LINE = "We bought apples at the makolet and carried them home."


def as_heard(text):
    """Words at an even pace, of three frames a sound."""
    words = text.split()
    edges = list(accumulate((3 * len(as_english(word)) for word in words), initial=0))
    places = [Place(first + 2, last - 2) for first, last in pairwise(edges)]
    return list(zip(words, places, strict=True)), np.ones(edges[-1], bool)


@pytest.mark.parametrize(
    ("text", "heard", "kind"),
    [
        (LINE, "we bought apples at the micollette and carried them home", None),
        (LINE, "we bought apples at the my call it and carried them home", None),
        ("It costs $1,500 now.", "it costs fifteen hundred dollars now", None),
        ("Their API has colours.", "there a p eye has colors", None),
        (
            "Wrap the cloth around the stick and push.",
            "wrap thi cloth aroun the stick in push",
            None,
        ),
        (LINE, "we bought apples at the and carried them home", "heard-missing"),
        (LINE, "we bought at the makolet and carried them home", "heard-missing"),
        (LINE, "we bought apples at the makolet and carried", "heard-missing"),
        (LINE, "we bought apples apples at the makolet and carried them home", "heard-extra"),
        (LINE, "we bought apples at the makolet and carried them home thanks", "heard-extra"),
        (LINE, "we sing for money the makolet and carried them home", "heard-wrong"),
        ("It costs $1,500 now.", "it costs now", "heard-missing"),
        (LINE, "", "heard-missing"),
    ],
)
def test_which_differences_are_faults(text, heard, kind):
    expected = expected_words(plan_of(text).segments[0], None)
    faults = faults_in(expected, *as_heard(heard))
    assert [fault.kind for fault in faults] == ([kind] if kind else [])


def spread(text, alphabet, count):
    """Frames that are sure of a text's symbols, at an even pace."""
    frames = np.full((count, len(alphabet)), -15.0)
    columns = np.zeros(count, int)
    places = np.linspace(0, count - 2, len(text)).astype(int)
    columns[places] = [alphabet.index(symbol) for symbol in text]
    frames[np.arange(count), columns] = 0
    return frames


@pytest.mark.parametrize(
    ("text", "heard", "by_ear", "alone", "together"),
    [
        # The ear clears a Hebrew word that wav2vec spelt at great length.
        ("See the makolet now.", "see the my hawk coal lets now", "sidəmakoletnau", 1, 0),
        ("See the makolet now.", "see the my hawk coal lets now", "sidəmaihakkoletsnau", 1, 1),
        # It confirms a short repeat, which wav2vec alone cannot be trusted with.
        ("Then he eats lunch.", "then he eat eats lunch", "denhiititslantʃ", 0, 1),
        ("Then he eats lunch.", "then he eat eats lunch", "denhiitslantʃ", 0, 0),
    ],
)
def test_the_ear_is_a_second_witness(text, heard, by_ear, alone, together):
    expected = expected_words(plan_of(text).segments[0], None)
    words, is_voiced = as_heard(heard)
    frames = (spread(*each, len(is_voiced)) for each in ((by_ear, SOUNDS), (heard, LETTERS)))
    assert len(faults_in(expected, words, is_voiced)) == alone
    assert len(faults_in(expected, words, is_voiced, Misfits(expected, *frames))) == together


@pytest.fixture
def spoil(monkeypatch):
    """Lets a test change the real engine's audio, given the bounds of a word in it."""
    real = Kokoro.open
    write("show.toml", "[checks]\nlisten = true\nattempts = 2")

    def install(word, change, seeds):
        @contextmanager
        def spoiling(engine, pending):
            with real(engine, pending) as session:

                def synthesize(request):
                    sound = session.synthesize(request)
                    *_, first, last = request.words[LINE.split().index(word)]
                    bounds = [round(sound.times[at] * sound.rate) for at in (first, last)]
                    parts = change(*np.split(sound.samples, bounds))
                    return (
                        Sound(np.concatenate(parts), sound.rate) if request.seed in seeds else sound
                    )

                yield Session(synthesize, 1)

        monkeypatch.setattr(Kokoro, "open", spoiling)

    return install


def test_a_silent_hebrew_word_is_retaken(spoil):
    spoil("makolet", lambda before, word, after: [before, 0 * word, after], {0})
    makolet.render(write("episode.md", LINE))
    (segment,) = makolet.status("episode")[0].segments
    assert segment.selected == 1 and "makolet" in segment.takes[0].findings[0].message


def test_when_no_take_passes_the_producer_can_accept_one(spoil):
    spoil("apples", lambda before, word, after: [before, word, word, after], {0, 1})
    with pytest.raises(makolet.NotDeliveredError, match="apples") as caught:
        makolet.render(write("episode.md", LINE))
    (note,) = makolet.accept("episode", caught.value.result.failed[0], 1).findings
    assert note.severity == "note" and note.message.startswith("accepted")


def test_a_stored_take_is_checked_once_when_listening_is_turned_on(spoil, monkeypatch):
    spoil("apples", lambda before, word, after: [before, after], {0})
    write("show.toml", "")
    makolet.render(write("episode.md", LINE))
    threads, check = [], Listener.check

    def counting(listener, takes):
        threads.append(threading.current_thread().name)
        return check(listener, takes)

    monkeypatch.setattr(Listener, "check", counting)
    write("show.toml", "[checks]\nlisten = true\nwhisper = 'base'")
    assert makolet.render("episode.md").synthesized == 1
    assert makolet.render("episode.md").synthesized == 0
    (segment,) = makolet.status("episode")[0].segments
    assert segment.selected == 1 and "apples" in segment.takes[0].findings[0].message
    assert len(threads) == 2 and all(name.startswith("listening") for name in threads)


def test_a_hebrew_word_that_is_said_as_english_is_reported():
    line = "We waited at Misrad Hapnim all day."
    show = makolet.Show(checks={"whisper": "base"})
    makolet.say(line.replace("Misrad Hapnim", "`Misrad Hapnim`"), "line.wav", show)
    samples, rate = soundfile.read("line.wav", dtype="float32", always_2d=True)
    ((finding,),) = Listener(show).check([(plan_of(line).segments[0], Sound(samples[:, 0], rate))])
    assert (finding.severity, finding.kind, finding.term) == (
        "warning",
        "as-english",
        "Misrad Hapnim",
    )


def test_listening_goes_on_on_the_cpu_when_the_gpus_memory_is_full(monkeypatch, caplog):
    def on_a_full_card(device):
        if device != "cpu":
            raise RuntimeError("Failed to allocate memory for requested buffer of size 9437184")
        return Wav2Vec(device)

    monkeypatch.setattr("makolet.qa.listening.Wav2Vec", on_a_full_card)
    monkeypatch.setattr("makolet.qa.listening.find_gpu", lambda: Gpu("a card"))
    takes = [(plan_of("We bought apples and carried them home.").segments[0], tone(2))]
    ((finding, *_),) = Listener(makolet.Show()).check(takes)
    assert finding.severity == "error" and "the GPU's memory is full" in caplog.text
    with pytest.raises(RuntimeError, match="Failed to allocate"):
        Listener(makolet.Show(checks={"device": "gpu"})).check(takes)


def test_a_word_that_does_not_sound_like_its_spelling_is_flagged():
    write("words.csv", "term,hebrew,pointed,ipa\nblorpet,שולחן,שׁוּלְחָן,blˈoʁpet")
    write("show.toml", 'lexicons = "words.csv"\n[checks]\nlisten = true')
    result = makolet.render(write("episode.md", "The blorpet is at the makolet."))
    assert [(f.severity, f.term) for f in result.findings] == [("warning", "blorpet")]


def test_a_long_gap_is_reported_unless_it_was_asked_for(tones):
    soundfile.write("theme.wav", np.concatenate([tone(1).samples, np.zeros(120_000)]), 24000)
    result = makolet.render(
        write("episode.md", "One. [pause 9s] Two.\n\n[clip: theme.wav]\n\nThree.")
    )
    assert [(f.severity, f.kind) for f in result.findings] == [("warning", "gap")]


def test_a_click_at_a_join_stops_delivery(tones, monkeypatch):
    monkeypatch.setattr("makolet.audio.mixing._shaped", lambda block, *_: block + 0.1)
    with pytest.raises(makolet.MakoletError, match="a click at a join"):
        makolet.render(write("episode.md", "One, two, three."))


def test_hebrew_letters_are_heard_by_their_sound():
    write("show.toml", "[checks]\nlisten = true\nattempts = 1")
    assert makolet.render(write("episode.md", "He said בוקר טוב לכולם at the makolet.")).audio
