import json
import re
from pathlib import Path

import mutagen
import numpy as np
import pytest
import soundfile

import makolet
from helpers import tone, write
from makolet.audio import ffmpeg
from makolet.audio.loudness import speech_loudness
from makolet.audio.sound import Sound
from makolet.errors import DamagedError

SCRIPT = "---\ntitle: A=B; \\ #1\n---\n## One\nDana: Is 3 < 5 at the makolet?\n## Two\nYoni: It is, I think."


def render(text, show=""):
    write("show.toml", show)
    return makolet.render(write("episode.md", text))


def stretches(path):
    """Start and end, in seconds, of each run of sound."""
    samples, rate = soundfile.read(path, always_2d=True)
    loud = np.flatnonzero(np.abs(samples[:, 0]) > 0.005)
    breaks = np.flatnonzero(np.diff(loud) > rate * 0.02)
    return list(zip(loud[[0, *(breaks + 1)]] / rate, loud[[*breaks, -1]] / rate, strict=True))


@pytest.mark.parametrize("kind", ["mp3", "m4a", "wav"])
def test_each_format_is_at_level_and_has_chapters(tones, kind):
    result = render(SCRIPT, f'[audio]\nformat = "{kind}"')
    measured = ffmpeg.measure(ffmpeg.from_file(Path(result.audio)), true_peak=True)
    assert abs(measured.integrated + 16) <= 1 and measured.true_peak <= -1
    audio = mutagen.File(result.audio)
    assert audio.info.sample_rate == 44100
    if kind == "m4a":
        title, titles = audio["©nam"][0].strip(), [chapter.title for chapter in audio.chapters]
    else:
        order = audio["CTOC:toc"].child_element_ids
        title, titles = audio["TIT2"], [audio[f"CHAP:{name}"].sub_frames["TIT2"] for name in order]
    assert (title, titles) == ("A=B; \\", ["One", "Two"])


def test_captions_and_chapters_follow_the_audio(tones):
    result = render(SCRIPT, '[audio]\nformat = "wav"')
    heard = stretches(result.audio)
    cues = json.loads(Path(result.transcript).read_text())["segments"]
    assert np.allclose([(cue["startTime"], cue["endTime"]) for cue in cues], heard, atol=0.04)
    chapters = json.loads(Path(result.chapters).read_text())["chapters"]
    assert [chapter["startTime"] for chapter in chapters] == [0, cues[1]["startTime"]]
    assert "<v Dana>Is 3 &lt; 5 at the makolet?" in Path(result.captions).read_text()


def test_long_captions_wrap_and_keep_every_word(tones):
    text = "This sentence goes on " + "and on " * 60 + "forever. Short one."
    captions = Path(render(text).captions).read_text()
    lines = [re.sub("<v .*?>", "", line) for line in captions.splitlines()[1:] if "-->" not in line]
    assert " ".join(lines).split() == text.split() and max(map(len, lines)) <= 65


def test_other_rates_keep_pitch_and_length_and_seams_shrink(tones):
    tones.override = lambda request: tone(1, 16000 if "First" in request.spoken else 24000)
    result = render("Dana: First. [pause 500ms] Second.\nYoni: Third.", '[audio]\nformat = "wav"')
    first, second, third = stretches(result.audio)
    assert np.allclose([end - start for start, end in (first, second, third)], 1, atol=0.01)
    assert np.allclose([second[0] - first[1], third[0] - second[1]], [0.53, 0.43], atol=0.015)
    samples, rate = soundfile.read(result.audio)
    for start, _ in (first, second):
        part = samples[round(start * rate) :][:rate]
        assert np.abs(np.fft.rfft(part)).argmax() == 440


def test_speakers_and_clips_are_evened_out(tones):
    tones.override = lambda request: tone(1, level=0.03 if request.voice == "omer" else 0.6)
    music = tone(1, 48000, level=0.9, edge=0).samples
    soundfile.write("-a:b.flac", np.stack([music, music], axis=1), 48000)
    show = 'intro = "-a:b.flac"\noutro = ["-a:b.flac"]\n[audio]\nformat = "wav"'
    result = render("Dana: Loud.\n[clip: -a:b.flac]\nYoni: Quiet.", show)
    samples, rate = soundfile.read(result.audio)
    levels = [samples[int(a * rate) : int(b * rate)].std() for a, b in stretches(result.audio)]
    assert samples.shape[1] == 2 and len(levels) == 5
    assert 20 * np.log10(max(levels) / min(levels)) < 1


def test_a_missing_or_unreadable_intro_stops_before_synthesis(tones):
    with pytest.raises(makolet.MakoletError, match=r"intro\.wav does not exist"):
        render("Hello.", 'intro = "intro.wav"')
    write("intro.wav", "not audio")
    with pytest.raises(makolet.MakoletError, match=r"intro\.wav: is not audio"):
        render("Hello.", 'intro = "intro.wav"')
    assert tones.sent == []


def test_an_episode_too_short_to_measure_keeps_its_rate_and_length(tones):
    tones.override = lambda request: tone(0.1)
    result = render("[pause 0s] Hi. [pause 0s]", '[audio]\nformat = "wav"')
    info = soundfile.info(result.audio)
    assert (info.samplerate, round(info.duration, 3)) == (44100, result.seconds)
    assert [finding.kind for finding in result.findings] == ["loudness"]


@pytest.mark.parametrize("pitch", [80, 440, 5000])
def test_our_meter_agrees_with_ffmpegs(pitch):
    time = np.arange(72000) / 24000
    samples = (0.2 * np.sin(2 * np.pi * pitch * time) * (time % 1 < 0.7)).astype(np.float32)
    theirs = ffmpeg.measure(ffmpeg.from_pipe(24000, 1), [samples]).integrated
    assert speech_loudness(samples, 24000) == pytest.approx(theirs, abs=0.2)


def test_stored_audio_notices_any_damage():
    data = Sound(tone(1).samples, 24000, [0.25] * 512).to_flac()
    assert Sound.from_flac(data).times == [0.25] * 512
    middle = len(data) - 3000
    for damaged in (
        b"",
        data[:middle],
        data[:middle] + b"\xff" * 9 + data[middle + 9 :],
        data.replace(b"0.25", b"0.26"),
    ):
        with pytest.raises(DamagedError):
            Sound.from_flac(damaged)
