"""An episode that is encoded in sections plays as one that was encoded whole."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

import makolet
from helpers import clip_file, tone, write
from makolet.audio import ffmpeg
from makolet.audio.encoder import Encoder

FRAME_SAMPLES = {"mp3": 1152, "m4a": 1024, "wav": 1}
LINES = [f"{'Dana' if n % 2 else 'Yoni'}: Line {n}." for n in range(40)]


@pytest.fixture(params=["mp3", "m4a", "wav"])
def kind(request):
    return request.param


def render(lines=LINES, kind="mp3", settings=""):
    write("show.toml", f'[audio]\nformat = "{kind}"\n{settings}')
    return makolet.render(write("episode.md", "\n".join(lines)))


def sections():
    return json.loads(Path("episodes/_store/episodes/episode/sections.json").read_text())[
        "sections"
    ]


@pytest.fixture
def encoded(monkeypatch):
    files, encode = [], Encoder._encode

    def counted(self, samples, levels, file):
        files.append(file.name.partition(".")[0])
        return encode(self, samples, levels, file)

    monkeypatch.setattr(Encoder, "_encode", counted)
    return files


@pytest.mark.parametrize(
    ("rate", "channels", "settings"),
    [(44100, 2, ""), (48000, 1, "sample_rate = 48000\nbitrate = 64")],
)
def test_each_line_is_heard_where_its_caption_is(tones, kind, rate, channels, settings):
    soundfile.write("sting.wav", np.tile(tone(1).samples[:, None], channels), 24000)
    result = render([*LINES, "[clip: sting.wav]"], kind, settings)
    assert len(sections()) > 2
    (status,) = makolet.status("episode")
    heard = np.concatenate([*ffmpeg.decode(ffmpeg.from_file(Path(result.audio)), rate, channels)])
    if kind == "m4a":
        # Its last frame is filled up with silence.
        assert -0.001 < len(heard) / rate - result.seconds < 1024 / rate + 0.001
    else:
        by_libsndfile = soundfile.read(result.audio, always_2d=True)[0]
        assert heard.shape == by_libsndfile.shape and np.abs(heard - by_libsndfile).max() < 0.001
        assert round(len(heard) / rate, 3) == result.seconds
    for cut in np.cumsum([each["frames"] for each in sections()[:-1]]) * FRAME_SAMPLES[kind]:
        assert np.abs(heard[cut - 1200 : cut + 1200]).max() < 0.0001
    loud = np.flatnonzero(np.abs(heard[:, 0]) > 0.02)
    breaks = np.flatnonzero(np.diff(loud) > rate * 0.1)
    starts, ends = loud[[0, *(breaks + 1)]][:-1] / rate, loud[breaks] / rate
    # A take keeps 15 ms of its own silence at each end.
    assert np.allclose(starts, [each.start + 0.015 for each in status.segments], atol=0.006)
    assert np.allclose(starts[1:] - ends[:-1], 0.43, atol=0.02)


def test_long_chapters_are_whole_in_an_m4as_chapter_track(tones):
    result = render(
        ["## One", *LINES[:20], "[pause 50s]", *LINES[20:], "## Two", "Dana: Bye."], "m4a"
    )
    log = ffmpeg.run(ffmpeg.from_file(Path(result.audio)).output("-", format="null", t=0.1))
    found = re.findall(
        r"Chapter #\S+ start ([\d.]+).*?title +: (\w+)", log.partition("Output")[0], re.S
    )
    last = makolet.status("episode")[0].segments[-1].start
    assert last > 80 and [title for _, title in found] == ["One", "Two"]
    assert [float(start) for start, _ in found] == pytest.approx([0, last], abs=0.002)


def test_the_sections_measure_as_the_whole_file_does(tones, kind):
    tones.override = lambda request: tone(0.6, level=0.05 + 0.01 * len(request.spoken))
    audio = Path(render(kind=kind).audio)
    master = json.loads(Path("episodes/_store/episodes/episode/delivered.json").read_text())[
        "master"
    ]
    meter = ffmpeg.from_file(audio).filter("ebur128", peak="true").output("-", format="null")
    summary = ffmpeg.run(meter).rpartition("Summary:")[2].split()
    whole = [float(summary[summary.index(name) + 1]) for name in ("I:", "Peak:")]
    assert [*master["loudness"].values()] == pytest.approx(whole, abs=0.11)


def test_a_redo_encodes_one_section_and_gives_what_a_whole_encoding_would(tones, encoded, kind):
    render(kind=kind)
    segment = makolet.status("episode")[0].segments[20].id
    encoded.clear()
    redone = Path(makolet.redo("episode", [segment]).audio).read_bytes()
    assert len(encoded) == 1
    shutil.rmtree("episodes/_store/episodes/episode/versions")
    encoded.clear()
    assert Path(render(kind=kind).audio).read_bytes() == redone
    assert len(set(encoded)) == len(sections())


def test_a_new_first_line_leaves_the_later_sections(tones, encoded):
    render()
    encoded.clear()
    render(["Dana: Line 99.", *LINES])
    assert 1 <= len(encoded) <= 2 < len(sections())


def test_a_damaged_section_is_never_copied(tones, encoded, kind):
    whole = Path(render(kind=kind).audio).read_bytes()
    (stored,) = Path("episodes/_store").glob(f"**/versions/*/episode.{kind}")
    middle = len(whole) // 2
    stored.write_bytes(whole[:middle] + b"U" * 4 + whole[middle + 4 :])
    encoded.clear()
    assert Path(render(kind=kind).audio).read_bytes() == stored.read_bytes() == whole
    assert len(encoded) == 1
    stored.write_bytes(b"Not audio at all.")
    assert Path(render(kind=kind).audio).read_bytes() == stored.read_bytes() == whole


def test_music_is_never_cut_and_new_music_is_heard(tones):
    clip_file("bed.wav", 3)
    lines = ["[music: bed.wav, loop]", *LINES[:25], "[music: stop]", *LINES[25:], *LINES[:15]]
    before = Path(render(lines).audio).read_bytes()
    first, *others = sections()
    assert (
        others and first["frames"] * 1152 / 44100 > makolet.status("episode")[0].segments[25].start
    )
    soundfile.write("bed.wav", -soundfile.read("bed.wav")[0], 24000)
    assert Path(render(lines).audio).read_bytes() != before
    assert sections()[0]["crc"] != first["crc"] and sections()[1:] == others


def test_a_warning_in_a_late_section_keeps_its_time_through_a_redo(tones):
    soundfile.write("gap.wav", np.tile(tone(0.5, edge=2).samples, 2), 24000)
    first = render([*LINES, "[clip: gap.wav]", "Dana: Bye."])
    redone = makolet.redo("episode", [makolet.status("episode")[0].segments[0].id])
    for result in (first, redone):
        (finding,) = result.findings
        assert int(finding.message.split()[-3]) == pytest.approx(result.seconds - 8, abs=2)
