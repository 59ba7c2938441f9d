"""Sections are encoded during synthesis, and the episode is the same as if they were not."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest
import soundfile

import makolet
from helpers import COMMAND, clip_file, tone, wait_for, write
from makolet.audio import ffmpeg
from makolet.audio.encoder import Encoder
from makolet.audio.levelling import sample_of
from makolet.audio.mixing import measure_clip
from makolet.errors import MakoletError, SynthesisError

LINES = [f"{'Dana' if n % 2 else 'Yoni'}: Line {n}." for n in range(90)]
# Short tones measure too quiet at first, and so are all encoded twice.
SPEECH = tone(2.5)
STORED = Path("episodes/_store/episodes/episode")


class Watcher:
    """Notes each section that is encoded, and lets the last take wait for some."""

    def __init__(self):
        self.files = []
        self.has_measured = threading.Event()
        self._encoded = threading.Semaphore(0)

    def note(self, file):
        self.files.append(file.name)
        self._encoded.release()

    def wait_for(self, count):
        assert all(self._encoded.acquire(timeout=60) for _ in range(count))


@pytest.fixture
def watcher(monkeypatch):
    watching, encode = Watcher(), Encoder._encode

    def watched(self, samples, levels, file):
        metered = encode(self, samples, levels, file)
        watching.note(file)
        return metered

    def measured(*arguments):
        found = measure_clip(*arguments)
        watching.has_measured.set()
        return found

    monkeypatch.setattr(Encoder, "_encode", watched)
    monkeypatch.setattr("makolet.pipeline.workbench.measure_clip", measured)
    return watching


def script(lines=LINES, show=""):
    write("show.toml", f"{show}\n[checks]\nspeech = false")
    return write("episode.md", "\n".join(lines))


def sampled_and_last(file):
    """What the segments that set the levels say, and what the last of the others says."""
    segments = makolet.plan(file).segments
    sampled = {segment.requests[0].spoken for segment in sample_of(segments)}
    others = [s.requests[0].spoken for s in segments if s.requests[0].spoken not in sampled]
    return sampled, others[-1]


def stitched_afterwards(file):
    shutil.rmtree(STORED / "versions")
    return Path(makolet.render(file).audio).read_bytes()


@pytest.mark.parametrize(
    "show",
    [
        "",
        '[audio]\nformat = "m4a"',
        '[audio]\nformat = "wav"',
        'intro = "bed.wav"\noutro = "bed.wav"\n[music]\nintro_overlap = 9\noutro_overlap = 19',
    ],
)
def test_sections_are_ready_before_the_last_take_and_are_the_ones_delivered(tones, watcher, show):
    clip_file("bed.wav", 25)
    file = script(show=show)
    _, last = sampled_and_last(file)

    def speak(request):
        if request.spoken == last:
            watcher.wait_for(2)
        return SPEECH

    tones.override = speak
    early = Path(makolet.render(file).audio).read_bytes()
    delivered = json.loads((STORED / "sections.json").read_text())["sections"]
    keys = [name.split(".")[1] for name in watcher.files]
    # The outro reaches back over the last cut, so the section before it was encoded for nothing.
    assert len(delivered) <= len(keys) <= len(delivered) + ("outro" in show)
    assert set(keys[:2]) < {section["key"] for section in delivered}
    assert stitched_afterwards(file) == early


def test_speakers_are_level_even_if_their_sample_misleads(tones, watcher):
    file = script([f"Dana: Line {n}." for n in range(90)] + ["Yoni: Bye."] * 3)
    sampled, last = sampled_and_last(file)

    def speak(request):
        if request.spoken == last:
            watcher.wait_for(1)
        return tone(1, level=0.2 if request.spoken in sampled else 0.17)

    tones.override = speak
    audio = Path(makolet.render(file).audio)
    samples, rate = soundfile.read(audio, dtype="float32")
    turn = round(makolet.status("episode")[0].segments[90].start * rate)
    dana, yoni = (
        ffmpeg.integrated(ffmpeg.from_pipe(rate, 1), [part])
        for part in (samples[:turn], samples[turn:])
    )
    assert dana == pytest.approx(yoni, abs=0.35)
    assert audio.read_bytes() == stitched_afterwards(file)


def test_a_late_failure_delivers_nothing_and_leaves_nothing_running(tones, watcher, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(write("scratch/.keep", "").parent))
    file = script()
    _, last = sampled_and_last(file)

    def speak(request):
        if request.spoken == last:
            if not request.seed:
                watcher.wait_for(1)
            raise SynthesisError("no voice")

    tones.override = speak
    with pytest.raises(MakoletError, match="1 of its segments failed"):
        makolet.render(file)
    assert not Path("episodes/episode/episode.mp3").exists() and not (STORED / "versions").exists()
    assert [each.name for each in Path("scratch").iterdir()] == [".keep"]
    assert not [t for t in threading.enumerate() if re.match("stitching|encoding", t.name)]


@pytest.mark.parametrize("fault", ["moved away", "saved over"])
def test_a_clip_that_is_put_back_during_synthesis_is_heard_as_planned(tones, watcher, fault):
    clip_file("bell.wav")
    planned, file = Path("bell.wav").read_bytes(), script(["[clip: bell.wav]", *LINES])
    sampled, last = sampled_and_last(file)
    first_after_the_sample = next(
        request.spoken for request in makolet.plan(file).requests if request.spoken not in sampled
    )

    def speak(request):
        if request.spoken == first_after_the_sample:
            assert watcher.has_measured.wait(60)
            Path("bell.wav").unlink()
            if fault == "saved over":
                soundfile.write("bell.wav", -tone(1).samples, 24000)
        if request.spoken == last:
            watcher.wait_for(3)
            write("bell.wav", planned)
        return SPEECH

    tones.override = speak
    assert Path(makolet.render(file).audio).read_bytes() == stitched_afterwards(file)


def test_a_terminated_render_leaves_no_scratch_files():
    scratch = write("scratch/.keep", "").parent
    command, variables = [*COMMAND, "render", script()], os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=variables) as render:
        wait_for(lambda: [*scratch.glob("makolet-*")])
        render.terminate()
    assert render.returncode == 143 and not [*scratch.glob("makolet-*")]


def test_a_clip_saved_over_during_synthesis_is_refused(tones, watcher):
    clip_file("bell.wav")
    file = script(["[clip: bell.wav]", *LINES])
    _, last = sampled_and_last(file)

    def speak(request):
        if request.spoken == last:
            watcher.wait_for(2)
            clip_file("bell.wav", 2)

    tones.override = speak
    with pytest.raises(MakoletError, match=r"bell\.wav.*has changed since planning"):
        makolet.render(file)
    assert makolet.render(file).synthesized == 0
