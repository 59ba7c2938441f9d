"""The real command, with the real model."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import pytest
import soundfile

from helpers import COMMAND, ROOT, run, run_json, write
from makolet.audio import ffmpeg

SCRIPT = (
    "Dana: Did you pay the arnona?\nYoni: Nu?\nDana: The makolet closes at 2:00.\nYoni: Yalla, bye."
)


def test_render_status_and_redo():
    write("ep 1.md", SCRIPT)
    first = run_json("render", "ep 1.md", "-o", "out")
    assert (first["episode"], first["synthesized"], first["failed"]) == ("ep-1", 4, [])
    measured = ffmpeg.combined([ffmpeg.meter(ffmpeg.from_file(Path(first["audio"])))])
    assert abs(measured.integrated + 16) <= 1 and measured.true_peak <= -1
    segment = run_json("plan", "ep 1.md")["segments"][1]["id"]
    again = run_json("redo", "ep-1", segment, "-o", "out")
    assert (again["synthesized"], again["cached"], again["audio"]) == (1, 3, first["audio"])
    assert "delivered" in run("status", "-o", "out").stdout
    assert "0 [1]" in run("status", "ep-1", "-o", "out").stdout
    assert "names no segment" in run("redo", "ep-1", "nobody", "-o", "out", status=1).stderr


def test_say():
    run("say", "Shalom and welcome.", "-o", "line.wav", "--voice", "omer")
    info = soundfile.info("line.wav")
    assert info.samplerate == 44100 and 1 < info.duration < 3
    assert not Path("episodes").exists()


def test_a_killed_render_resumes_and_two_runs_share_the_work():
    command = [*COMMAND, "render", write("episode.md", SCRIPT * 2), "--json"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as victim:
        while victim.poll() is None and not list(Path().glob("episodes/**/*.take-0.json")):
            time.sleep(0.02)
        victim.kill()
    assert not Path("episodes/episode/episode.mp3").exists()
    rivals = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    results = [json.loads(rival.communicate()[0]) for rival in rivals]
    made = sorted(result["synthesized"] for result in results)
    assert made[0] == 0 < made[1] < results[0]["segments"]
    assert soundfile.info(results[0]["audio"]).duration == pytest.approx(
        results[0]["seconds"], abs=0.1
    )


def test_a_disk_that_takes_no_more_gets_a_clear_error():
    run("plan", write("episode.md", "Hello there, everyone."))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    assert "Free some space" in run("render", "episode.md", status=1, preexec_fn=limit).stderr


@pytest.mark.parametrize(
    ("show", "message"),
    [
        ("title = Rent", "line 1"),
        ('title = "A"\n[audio]\nformat = "ogg"', "line 3: audio.format"),
        ("\nlexicon = []", "line 2: lexicon: not a known setting"),
        ('lexicons = ["gone.csv"]', "gone.csv: cannot be read"),
        ('storage = "s3://key:secret@bucket"', "keep credentials out"),
    ],
)
def test_a_bad_show_file(show, message):
    write("show.toml", show)
    stderr = run("plan", write("episode.md", "Hello."), status=1).stderr
    assert message in stderr and "secret" not in stderr


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "render", "--help"],
        capture_output=True,
        text=True,
    )
    assert "--json" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"onnxruntime", "numpy", "makolet.api"}


def test_the_example_plans_cleanly():
    plan = run_json("plan", ROOT / "examples/corner-shop/errands.md", "-o", "out")
    assert {segment["speaker"] for segment in plan["segments"]} == {"Dana", "Yoni"}
    assert plan["findings"] == []
