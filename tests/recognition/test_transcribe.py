"""Transcribing real speech with the real models."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

import makolet
from helpers import write
from makolet.audio.sound import Sound
from makolet.cli.app import app
from makolet.pipeline.placing import place
from makolet.recognition import locating, recordings
from makolet.recognition.compounds import with_compounds_joined
from makolet.recognition.locating import locate
from makolet.recognition.recordings import Recording
from makolet.recognition.speakers import speakers_of
from makolet.recognition.transcript import Transcript, Word
from makolet.recognition.voiceprints import is_same_voice, unit, voiceprint
from makolet.recognition.wav2vec import Wav2Vec

FIRST = "I stopped at the makolet on my way to Bituach Leumi this morning."
SECOND = "The old friar told me that the rocket was a `dud` from the start."
RATE, MUSIC_SECONDS = 44100, 5


def music(seconds):
    time = np.arange(seconds * RATE) / RATE
    notes = 220 * 2 ** (np.array([0, 4, 7, 12])[(time * 4).astype(int) % 4] / 12)
    return 0.2 * np.sin(2 * np.pi * notes * time) * np.exp(-4 * (time % 0.25))


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    """Two voices, with music before and after."""
    folder = tmp_path_factory.mktemp("episode")
    show = makolet.Show(
        storage=str(folder), cast={"A": "noa", "B": "boaz"}, audio={"format": "wav"}
    )
    result = makolet.render(write(folder / "lines.md", f"A: {FIRST}\n\nB: {SECOND}"), show)
    speech = soundfile.read(result.audio, always_2d=True)[0][:, 0]
    soundfile.write(folder / "episode.mp3", np.r_[music(MUSIC_SECONDS), speech, music(4)], RATE)
    return folder / "episode.mp3"


def test_words_languages_speakers_and_times(episode):
    write("show.toml", '[cast]\nDana = "noa"\nAvi = "omer"')
    result = CliRunner().invoke(app, ["transcribe", str(episode), "-o", "heard.md", "--json"])
    found = json.loads(result.stdout)
    words = found["words"]
    assert found["text"].lower().replace(",", "") == f"{FIRST} {SECOND}".replace("`", "").lower()
    assert list(words[0]) == ["text", "start", "end", "language", "speaker"]
    hebrew = [word["text"].lower().strip(",") for word in words if word["language"] == "he"]
    assert hebrew == ["makolet", "bituach", "leumi"]
    assert [word["speaker"] for word in words] == ["Dana"] * 13 + ["Speaker 1"] * 14
    assert words[0]["start"] == pytest.approx(MUSIC_SECONDS + 0.15, abs=0.2)
    assert all(a["start"] < a["end"] <= b["start"] for a, b in pairwise(words))
    Path("show.toml").unlink()
    planned = makolet.plan("heard.md").segments
    assert [(s.speaker, len(s.spans)) for s in planned] == [("Dana", 2), ("Speaker 1", 0)]


def test_a_script_is_found_in_a_recording_that_has_more_and_less(episode):
    texts = [FIRST, "Nobody ever says these seven extra words."]
    said, unsaid = place(texts, Recording.open(episode), Wav2Vec())
    assert said.start == pytest.approx(MUSIC_SECONDS + 0.15, abs=0.1) and said.has_pauses
    assert MUSIC_SECONDS + 3 < said.end < MUSIC_SECONDS + 5 and unsaid is None


def test_a_sentence_that_is_said_does_not_carry_one_that_is_not(episode, monkeypatch):
    # With no anchors, both lie in one stretch, which as a whole is like the script.
    monkeypatch.setattr(locating, "_ANCHOR_LETTERS", 1000)
    sentences = [FIRST.split(), "Nobody ever told us these seven extra words.".split()]
    said, unsaid = locate(sentences, Recording.open(episode), Wav2Vec())
    assert all(said) and not any(unsaid)


def test_each_saying_of_a_repeated_passage_is_found(episode):
    first = Recording.open(episode).whole(MUSIC_SECONDS + 4.2)
    whole = first.samples[MUSIC_SECONDS * first.rate :]
    # Only the last is whole, so that it is the best match for the script's first.
    cut = np.concatenate([whole[: -first.rate], np.zeros(first.rate, np.float32)])
    soundfile.write("thrice.wav", np.concatenate([cut, cut, whole]), first.rate)
    times = locate([FIRST.split()] * 3, Recording.open(Path("thrice.wav")), Wav2Vec())
    assert [int(words[3][0] // 4.2) for words in times] == [0, 1, 2]


def test_a_voice_is_like_itself_and_not_like_another(episode):
    sound = Recording.open(episode).whole(60)

    def print_of(start, end):
        first, last = (round((MUSIC_SECONDS + time) * sound.rate) for time in (start, end))
        return voiceprint(Sound(sound.samples[first:last], sound.rate))

    assert is_same_voice(print_of(0, 3), print_of(1, 3.8))
    assert not is_same_voice(print_of(0, 3), print_of(5, 8))


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("missing.wav", "is not a file"),
        ("notes.mp3", "is not audio"),
        ("silent.wav", "is silent"),
        ("cut.mp3", "is damaged"),
        ("music.wav", "holds no speech"),
    ],
)
def test_a_file_with_nothing_to_hear_is_refused(episode, name, problem):
    write("notes.mp3", "These are only notes.")
    soundfile.write("silent.wav", np.zeros(RATE), RATE)
    soundfile.write("music.wav", music(6), RATE)
    Path("cut.mp3").write_bytes(episode.read_bytes()[: episode.stat().st_size // 2])
    with pytest.raises(makolet.MakoletError, match=problem):
        makolet.transcribe(name, "heard.vtt", model="base")
    assert not Path("heard.vtt").exists()


def test_wrong_options_are_refused_before_any_work():
    with pytest.raises(makolet.MakoletError, match=r"must end in \.md"):
        makolet.transcribe("missing.wav", "heard.docx")
    with pytest.raises(makolet.MakoletError, match="Use one of base, small"):
        makolet.transcribe("missing.wav", model="huge")
    assert CliRunner().invoke(app, ["transcribe"]).exit_code == 2


def test_unbroken_speech_is_cut_at_its_quietest_and_long_silence_is_passed_over():
    speech = np.ones(2000)
    speech[700:712] = 0.1
    length, is_speech = recordings._next_stretch(speech)
    assert is_speech and 700 <= length < 712
    assert recordings._next_stretch(np.r_[np.zeros(500), speech]) == (490, False)


def test_a_short_stretch_joins_a_voice_but_never_makes_one():
    first, second, stray = np.eye(3)
    prints = unit(np.array([first, second, first + 2 * stray, second]))
    names = speakers_of(prints, [5, 5, 0.5, 5], {"Dana": second})
    assert names == ["Speaker 1", "Dana", "Speaker 1", "Dana"]


def test_a_script_keeps_a_hebrew_word_that_looks_english_and_captions_keep_times():
    said = [("The", "en", None), ("dud", "he", "dˈud"), ("broke.", "en", None), ("Oh.", "en", None)]
    words = [
        Word(text=text, start=at, end=at + 0.5, language=code, speaker="Avi", ipa=ipa)
        for at, (text, code, ipa) in enumerate(said)
    ]
    transcript = Transcript(words=tuple(words))
    (span,) = makolet.plan(write("heard.md", transcript.as_script())).segments[0].spans
    assert (span.surface, span.ipa) == ("dud", "dˈud")
    assert "00:00:00.000 --> 00:00:02.500\n<v Avi>The dud broke." in transcript.as_webvtt()
    assert transcript.as_srt().endswith("2\n00:00:03,000 --> 00:00:03,500\nOh.\n")


def test_a_name_that_is_one_word_anywhere_is_one_word_everywhere():
    typed = "OpenAI is open. AI at Open AI's lab, on Chat GPT".split()
    words = [Word(text=t, start=at, end=at + 1, language="en") for at, t in enumerate(typed)]
    found = with_compounds_joined(words)
    assert " ".join(w.text for w in found) == "OpenAI is open. AI at OpenAI's lab, on Chat GPT"
    assert (found[5].start, found[5].end) == (5, 7)
