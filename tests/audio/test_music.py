"""Speech is a tone of 440 Hz and each piece of music has its own pitch, so each can be measured."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import soundfile

import makolet
from helpers import plan_of, run, tone, write
from makolet.audio import beds, ffmpeg
from makolet.audio.sound import Sound
from makolet.audio.timeline import Timeline, Underlay
from makolet.records import Bed

RATE, WORDS, LOW, HIGH = 44100, 440, 200, 900
TALK = "Dana: One.\nYoni: Two.\n"


@pytest.fixture(autouse=True)
def three_second_lines(tones):
    """With soft edges, so that any step in an episode comes from its music."""
    line = tone(3, edge=0).samples
    edges = np.minimum(np.arange(len(line)), np.arange(len(line))[::-1])
    softened = line * np.minimum(edges / 120, 1).astype(np.float32)
    tones.override = lambda request: Sound(np.pad(softened, 9600), 24000)


def music(name, seconds, pitch=LOW):
    """It starts and ends at full swing, so that a missing fade is a step."""
    wave = 0.5 * np.cos(2 * np.pi * pitch * np.arange(round(seconds * RATE)) / RATE)
    soundfile.write(name, wave, RATE)


class Heard:
    def __init__(self, script, show="", kind="wav"):
        write("show.toml", f'{show}\n[checks]\nspeech = false\n[audio]\nformat = "{kind}"')
        self.result = makolet.render(write("episode.md", script))
        self.samples = np.concatenate(list(ffmpeg.decode(self.stream(), RATE, 2)))
        self.seconds = self.result.seconds
        cues = json.loads(Path(self.result.transcript).read_text())["segments"]
        self.lines = [(cue["startTime"], cue["endTime"]) for cue in cues]

    def stream(self):
        return ffmpeg.from_file(Path(self.result.audio))

    def level(self, pitch, time, channel=0, span=0.1):
        """In dB, around that time."""
        part = self.samples[round((time - span / 2) * RATE) :, channel][: round(span * RATE)]
        window = np.hanning(len(part))
        probe = np.exp(2j * np.pi * pitch * np.arange(len(part)) / RATE)
        return 20 * np.log10(2 * abs((part * window) @ probe) / window.sum() + 1e-9)

    def has(self, pitch, time):
        return self.level(pitch, time) > -70

    def is_smooth(self):
        """A step, even in ducked music, bends the wave more than these tones do."""
        return np.abs(np.diff(self.samples[:, 0], 3)).max() < 0.004


def test_a_bed_ducks_under_words_and_rises_in_a_long_pause():
    music("bed.wav", 60)
    heard = Heard(f"[music: bed.wav]\n{TALK}[pause 4s]\nDana: Three.")
    first, second, third = heard.lines
    full = heard.level(LOW, 1)
    assert first[0] == pytest.approx(2.15) and abs(full - heard.level(WORDS, 3)) < 1.5
    for time in (first[0] + 0.06, first[1] + 0.2, second[0] + 1, third[0] + 0.06):
        assert heard.level(LOW, time) == pytest.approx(full - 18, abs=0.5)
    for time in (second[1] + 2, third[1] + 2):
        assert heard.level(LOW, time) == pytest.approx(full, abs=0.5)
    assert heard.seconds == pytest.approx(third[1] + 5, abs=0.01)
    assert heard.level(LOW, heard.seconds - 0.1) < full - 35 and heard.is_smooth()


def test_captions_and_chapters_are_exact_over_a_bed():
    music("bed.wav", 60)
    heard = Heard("## A\nDana: One.\n## B\n[music: bed.wav]\nYoni: Two.\n## C\nDana: Three.")
    for start, end in heard.lines:
        inside = [heard.level(WORDS, time, span=0.04) for time in (start + 0.04, end - 0.05)]
        outside = [heard.level(WORDS, time, span=0.04) for time in (start - 0.02, end + 0.02)]
        assert min(inside) > max(outside) + 30
    starts = [
        c["startTime"] for c in json.loads(Path(heard.result.chapters).read_text())["chapters"]
    ]
    assert starts == pytest.approx([0, heard.lines[1][0] - 2, heard.lines[2][0]], abs=0.002)
    assert not heard.has(LOW, starts[1] - 0.06) and heard.has(LOW, starts[1] + 0.1)


def test_an_intro_fades_under_the_first_words_and_an_outro_rises_from_the_last():
    music("in.wav", 8)
    music("out.wav", 8, HIGH)
    show = 'intro = "in.wav"\noutro = "out.wav"\n[music]\nintro_overlap = 3\noutro_overlap = 2.5\nduck = 12'
    heard = Heard(TALK, show)
    start, end, full = heard.lines[0][0], heard.lines[1][1], heard.level(LOW, 2)
    assert start == pytest.approx(5.15) and heard.seconds == pytest.approx(end + 6, abs=0.01)
    fading = [heard.level(LOW, start + time) - full for time in (0.06, 1.5, 2.7)]
    assert fading == pytest.approx([-12, -18, -44], abs=1.5)
    assert not heard.has(LOW, start + 3.1) and not heard.has(HIGH, end - 2.6)
    assert heard.level(HIGH, end + 2) - heard.level(HIGH, end - 0.2) == pytest.approx(12, abs=0.5)
    assert heard.is_smooth()


def test_an_overlap_longer_than_the_music_or_the_words_is_cut_to_fit():
    music("in.wav", 30)
    music("out.wav", 1, HIGH)
    show = 'intro = "in.wav"\noutro = "out.wav"\n[music]\nintro_overlap = 99\noutro_overlap = 99'
    heard = Heard("Dana: One.", show)
    ((start, end),) = heard.lines
    assert start == pytest.approx(2.15) and heard.seconds < end + 2
    assert heard.has(HIGH, end + 0.3) and heard.is_smooth()


def test_only_the_recordings_next_to_the_words_overlap():
    music("a.wav", 4)
    music("b.wav", 4, HIGH)
    show = 'intro = ["a.wav", "b.wav"]\noutro = ["b.wav", "a.wav"]\n[music]\nintro_overlap = 1\noutro_overlap = 1'
    heard = Heard(TALK, show)
    assert heard.lines[0][0] == pytest.approx(0.15 + 4 + 0.4 + 3)
    assert heard.seconds == pytest.approx(heard.lines[1][1] + 3 + 0.4 + 4 + 0.5, abs=0.01)


def test_without_an_overlap_the_settings_change_no_sample():
    music("a.wav", 2)
    script, show = (
        f"{TALK}[clip: a.wav]\n[music: stop]\n[music]",
        'intro = "a.wav"\noutro = "a.wav"',
    )
    plain = Heard(f"{TALK}[clip: a.wav]", show)
    assert plain.lines[0][0] == pytest.approx(2.55) and not plain.has(LOW, 2.7)
    assert np.array_equal(Heard(script, f"{show}\n[music]\nduck = 9").samples, plain.samples)


def test_a_short_bed_ends_unless_it_loops():
    music("bed.wav", 3.0025)
    once = Heard(f"[music: bed.wav]\n{TALK}")
    assert once.has(LOW, 2.5) and not once.has(LOW, 3.3) and once.is_smooth()
    assert once.seconds == pytest.approx(once.lines[1][1] + 0.5, abs=0.01)
    looped = Heard(f"[music: bed.wav, loop]\n{TALK}")
    levels = [looped.level(LOW, time) - looped.level(LOW, 1) for time in (2.5, 4, 7, 8.4)]
    assert levels == pytest.approx([-18] * 4, abs=0.5) and looped.is_smooth()


def test_a_stop_fades_without_a_swell_and_moves_no_word():
    music("bed.wav", 60)
    heard = Heard("[music: bed.wav]\nDana: One. [music: stop] [pause 3s]\nYoni: Two.")
    end = heard.lines[0][1]
    levels = [heard.level(LOW, end + time) for time in (-0.2, 0.4, 0.8, 1.2, 1.8)]
    assert levels == sorted(levels, reverse=True) and not heard.has(LOW, end + 2.1)
    assert heard.lines[1][0] == pytest.approx(end + 3, abs=0.002) and heard.is_smooth()


def test_a_second_bed_takes_over_and_the_outro_ends_it():
    music("a.wav", 60)
    music("b.wav", 60, HIGH)
    music("out.wav", 5, 650)
    heard = Heard("[music: a.wav]\nDana: One.\n[music: b.wav]\nYoni: Two.", 'outro = "out.wav"')
    (_, end), (start, last) = heard.lines
    assert heard.has(LOW, end + 0.8) and heard.has(HIGH, end + 0.8)
    assert not heard.has(LOW, start + 0.1) and heard.has(HIGH, last - 0.1)
    assert heard.has(650, last + 0.6) and not heard.has(HIGH, last + 2.1) and heard.is_smooth()


def test_a_bed_ducks_under_a_clip():
    music("bed.wav", 60)
    music("call.wav", 3, HIGH)
    heard = Heard("[music: bed.wav]\n[clip: call.wav]\nDana: One.")
    assert heard.has(HIGH, 3) and heard.level(LOW, 1) - heard.level(LOW, 3) == pytest.approx(
        18, abs=0.5
    )


@pytest.mark.parametrize(
    ("cue", "extra"),
    [
        ("[music: bed.wav]", 10.9),
        ("[music: bed.wav loop]", 10.9),
        ("[music: bed.wav] [pause 4s]", 6.4),
    ],
)
def test_a_bed_after_the_last_words_plays_whole_or_for_its_pause(cue, extra):
    music("bed.wav", 10)
    heard = Heard(f"Dana: One.\n{cue}")
    end = heard.lines[0][1]
    assert heard.seconds == pytest.approx(end + extra, abs=0.01)
    assert abs(heard.level(LOW, end + 2) - heard.level(WORDS, 1)) < 1.5 and heard.is_smooth()


@pytest.mark.parametrize("kind", ["mp3", "m4a", "wav"])
def test_bright_stereo_music_passes_the_checks_and_keeps_its_sides(kind):
    hiss = np.random.default_rng(0).normal(0, 0.1, 48000 * 12)
    left = 0.3 * np.sin(2 * np.pi * LOW * np.arange(len(hiss)) / 48000)
    soundfile.write("bed.flac", np.stack([left + hiss, hiss], axis=1), 48000)
    heard = Heard(f"[music: bed.flac] [pause 0s]\n{TALK}", "[music]\nduck = 6", kind)
    measured = ffmpeg.combined([ffmpeg.meter(heard.stream())])
    assert abs(measured.integrated + 16) <= 1 and measured.true_peak <= -1
    assert heard.level(LOW, 2, 0) > heard.level(LOW, 2, 1) + 20
    assert heard.level(WORDS, 2, 0) == pytest.approx(heard.level(WORDS, 2, 1), abs=0.5)
    assert not [each for each in heard.result.findings if each.severity != "note"]


def test_the_measure_of_smoothness_hears_a_step_in_ducked_music():
    music("bed.wav", 60)
    heard = Heard(f"[music: bed.wav]\n{TALK}")
    gap = round((heard.lines[0][1] + 0.1) * RATE)
    crest = gap + heard.samples[gap : gap + 1000, 0].argmax()
    heard.samples[crest:] = 0
    assert not heard.is_smooth()


@pytest.mark.parametrize("unfaded", ["beds._fade", "mixing._shaped"])
def test_a_step_in_either_layer_is_still_a_click(unfaded, monkeypatch):
    music("bed.wav", 60)
    monkeypatch.setattr(f"makolet.audio.{unfaded}", lambda block, *_: block + 0.1)
    with pytest.raises(makolet.MakoletError, match="a click at a join"):
        Heard(f"[music: bed.wav]\n{TALK}")


def test_a_long_loop_streams():
    music("bed.wav", 20)
    frames = 600 * RATE
    underlay = Underlay("bed.wav", Bed(loops=True), 0, frames, 20 * RATE, 0, RATE, RATE)
    silence = (np.zeros((RATE, 2), np.float32) for _ in range(600))
    tracemalloc.start()
    mixed = beds.overlay(silence, [(0, beds.play(underlay, Timeline(RATE, 2, frames)))])
    peaks = [block.max() for block in mixed]
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(peaks) == 600 and min(peaks) > 0.3 and used < 20e6


@pytest.mark.parametrize(
    "words", ["[music]", "[Music: upbeat theme]", "[Music: Symphony No.40]", "[MUSIC: fade out]"]
)
def test_music_with_no_file_is_a_direction(words):
    plan = plan_of(f"Dana: One. {words} Two.")
    assert [segment.text for segment in plan.segments] == ["One. Two."] and not plan.cues
    assert [each.message for each in plan.findings] == [f"direction left unspoken: {words}"]


def test_a_direction_that_looks_like_a_stop_gets_a_warning():
    music("bed.wav", 1)
    plan = plan_of("[music fades out]\n[music: bed.wav]\nDana: One.\n[music fades out]\nYoni: Two.")
    assert [each.line for each in plan.findings if "[music: stop]" in each.message] == [4]


def test_a_bed_is_checked_and_listed_like_a_clip():
    music("my bed.wav", 5)
    heard = Heard(f'**[Music: "my bed.wav"]**\n\n{TALK}')
    assert "Line 1: my bed.wav" in Path(heard.result.report).read_text()
    assert "Clip at line 1" in run("plan", "episode.md").stdout
    write("cut.wav", Path("my bed.wav").read_bytes()[:50_000])
    for name, problem in [("cut", "is cut off"), ("no", "does not exist"), ("../x", "is outside")]:
        with pytest.raises(makolet.MakoletError, match=problem):
            plan_of(f"[music: {name}.wav]\n{TALK}")
