import json
import re
import subprocess
from pathlib import Path

import mutagen
import numpy as np
import pytest
import soundfile
from mutagen import apev2, id3

import makolet
from clouds import ogg_pages
from helpers import plan_of, tone, write
from makolet.audio import ffmpeg
from makolet.audio.clips import require_whole
from makolet.audio.loudness import speech_loudness
from makolet.audio.sound import Sound
from makolet.errors import DamagedError, InputError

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
    measured = ffmpeg.combined([ffmpeg.meter(ffmpeg.from_file(Path(result.audio)))])
    assert abs(measured.integrated + 16) <= 1 and measured.true_peak <= -1
    audio = mutagen.File(result.audio)
    assert audio.info.sample_rate == 44100
    if kind == "m4a":
        title, titles = audio["©nam"][0].strip(), [chapter.title for chapter in audio.chapters]
    else:
        order = audio["CTOC:toc"].child_element_ids
        title, titles = audio["TIT2"], [audio[f"CHAP:{name}"].sub_frames["TIT2"] for name in order]
    assert (title, titles) == ("A=B; \\", ["One", "Two"])


@pytest.mark.parametrize("kind", ["mp3", "wav"])
def test_chapters_are_stored_in_time_order(tones, kind):
    titles = [f"Part{' long' * (n * 17 % 31)} {n}" for n in range(12)]
    script = "".join(f"## {title}\nDana: Hello there.\n" for title in titles)
    audio = render(script, f'[audio]\nformat = "{kind}"').audio
    listing = [ffmpeg.program(), "-v", "error", "-i", audio, "-f", "ffmetadata", "-"]
    listed = subprocess.check_output(listing, text=True)
    assert re.findall("^title=(Part.*)", listed, re.M) == titles
    stored = re.findall(rb"(?s)CHAP.{6}chp(\d+)", Path(audio).read_bytes())
    assert list(map(int, stored)) == list(range(12))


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


def recording(name, options=""):
    """Six seconds, quiet and then loud, so that a variable bit rate varies."""
    noise = "anoisesrc=d=6:r=44100:seed=1,volume='gt(t,2)*0.5':eval=frame"
    command = [ffmpeg.program(), "-v", "error", "-y", "-f", "lavfi", "-i", noise, *options.split()]
    if "-f" in options.split():
        return write(name, subprocess.check_output([*command, "-"]))
    subprocess.run([*command, name], check=True)
    return Path(name).absolute()


@pytest.fixture
def no_verdicts(monkeypatch, tmp_path):
    monkeypatch.setenv("MAKOLET_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", ""),
        ("a.wav", "-c:a pcm_s24le -ac 2"),
        ("a.wav", "-c:a pcm_f32le"),
        ("a.wav", "-c:a adpcm_ima_wav"),
        ("a.wav", "-rf64 always"),
        ("a.aiff", ""),
        ("a.flac", ""),
        ("a.flac", "-f flac"),
        ("a.mp3", ""),
        ("a.mp3", "-q:a 4"),
        ("a.mp3", "-ar 8000"),
        ("a.m4a", ""),
        ("a.m4a", "-movflags faststart"),
        ("a.m4a", "-movflags faststart -c:a alac"),
        ("a.m4a", "-movflags empty_moov -frag_duration 1000000"),
        ("a.ogg", ""),
        ("a.opus", ""),
        ("a.webm", ""),
    ],
)
def test_a_clip_that_is_cut_off_is_refused(no_verdicts, name, options):
    clip = recording(name, options)
    require_whole(clip)
    whole = clip.read_bytes()
    for share in (0.5, 0.88):
        clip.write_bytes(whole[: int(len(whole) * share)])
        with pytest.raises(InputError, match=rf"{name}: is (cut off|not audio).* export it again"):
            require_whole(clip)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", "-f wav"),
        ("a.wav", "-f mp3"),
        ("a.aiff", ""),
        ("a.wav", "-c:a libmp3lame"),
        ("a.flac", ""),
        ("a.flac", "-f flac"),
        ("a.mp3", "-q:a 4"),
        ("a.mp3", "-q:a 4 -write_xing 0"),
        ("a.mp3", "-t 0.05"),
        ("a.aac", ""),
        ("a.ogg", ""),
        ("a.webm", "-f webm"),
    ],
)
def test_clips_as_people_save_them_are_whole(no_verdicts, name, options):
    clip = recording(name, options)
    require_whole(clip)
    require_whole(write(name, clip.read_bytes() + b"TAG" + bytes(125)))


@pytest.mark.parametrize("options", ["-q:a 4", "-write_xing 0"])
def test_cover_art_and_joined_mp3s_are_whole(no_verdicts, options):
    clip, art = recording("a.mp3", options), np.random.default_rng(1).bytes(200_000)
    require_whole(write("twice.mp3", clip.read_bytes() * 2))
    front, back = id3.ID3(), apev2.APEv2()
    front.add(id3.APIC(mime="image/jpeg", data=art))
    back["Cover Art (Front)"] = art
    front.save(clip)
    back.save(clip)
    require_whole(clip)


def test_streams_of_unknown_length_and_trimmed_m4as_are_whole(no_verdicts):
    wav = recording("a.wav", "-f wav").read_bytes()
    for size in (0, 0x7FFFF000, 0x80000000):
        require_whole(write("a.wav", wav.replace(b"\xff" * 4, size.to_bytes(4, "little"), 2)))
    require_whole(write("a.opus", b"".join(ogg_pages(recording("a.opus").read_bytes()))))
    trimming = ["-v", "error", "-ss", "2.5", "-i", recording("a.m4a"), "-c", "copy", "b.m4a"]
    subprocess.run([ffmpeg.program(), *trimming], check=True)
    require_whole(Path("b.m4a").absolute())


def test_a_clip_is_decoded_once(no_verdicts, monkeypatch):
    require_whole(clip := recording("a.mp3"))
    monkeypatch.delattr(ffmpeg, "run")
    require_whole(clip)


@pytest.mark.parametrize("show", ['intro = "voices/dana.wav"', 'engine = "chatterbox"'])
def test_a_cut_clip_or_reference_is_refused_while_planning(show):
    write("voices/dana.wav", recording("a.wav").read_bytes()[:-20_000])
    write("show.toml", show)
    with pytest.raises(InputError, match=r"dana\.wav: is cut off after 5\.8 s"):
        plan_of("Dana: Hello.")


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
    theirs = ffmpeg.integrated(ffmpeg.from_pipe(24000, 1), [samples])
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
