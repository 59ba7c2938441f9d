"""Planning and batching need nothing; the rest runs the small real model after `makolet setup`."""

import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import pytest
import requests
import soundfile
import uvicorn

import makolet
from helpers import COMMAND, ROOT, SENTENCE, plan_of, run, run_json, tone, write
from makolet.engines.chatterbox import environment
from makolet.engines.chatterbox.batching import Batcher
from makolet.engines.chatterbox.client import Client
from makolet.engines.chatterbox.job import TOKEN_VARIABLE, SpeechJob
from makolet.engines.chatterbox.server import build_app
from makolet.engines.chatterbox.sizing import jobs_that_fit, waveform_batches
from makolet.engines.chatterbox.weights import files_of, find_weights
from makolet.engines.protocol import Session
from makolet.hashing import digest, file_digest
from makolet.languages.hebrew.sounds.letters import unpoint
from makolet.store.store import Store


def pieces(text, show=""):
    write("show.toml", f'engine = "chatterbox"\n{show}')
    return [request for segment in plan_of(text).segments for request in segment.requests]


def clip(name, seconds, level=0.2):
    soundfile.write(write(name, ""), tone(seconds, level=level).samples, 24000)


def test_a_mixed_sentence_is_split_by_language():
    found = pieces(f"{SENTENCE[:-1]} today.")
    assert [(unpoint(r.input), r.settings["language"], r.pause_before) for r in found] == [
        ("I need to go to,", "en", 0),
        ("ביטוח לאומי,", "he", 0.06),
        ("before the,", "en", 0.06),
        ("מכולת,", "he", 0.06),
        ("closes today.", "en", 0.06),
    ]
    assert found[3].input != unpoint(found[3].input)
    assert {(r.settings["cfg_weight"], r.settings["reference"]) for r in found} == {
        (0, "house:tamar")
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Sababa... "yalla"?', ["סבבה... יאללה?"]),
        ("The makolet and arnona, please.", ["The מכולת and ארנונה, please."]),
        ("We have two mazgans (so it's $5).", ["We have two,", "מזגנז,", "so it's five dollars."]),
    ],
)
def test_lone_words_can_be_joined_to_hebrew(text, expected):
    found = pieces(text, '[chatterbox]\nlone_words = "joined"')
    assert [unpoint(request.input) for request in found] == expected


def test_a_hebrew_piece_holds_only_hebrew():
    found = [(unpoint(r.input), r.settings["language"]) for r in pieces(SENTENCE)]
    assert found[-2:] == [("מכולת,", "he"), ("closes.", "en")]


def test_a_lone_word_joins_the_english_across_a_cut_for_length():
    first, last = "We walked on and " * 11 + "the makolet closed,", "so we went home and " * 4
    found = pieces(f"{first} {last}slept.")
    assert [r.input for r in found[2:]] == [f"closed, {last}slept."]
    assert [r.pause_before for r in found] == [0, 0.06, 0.06]


def test_only_a_new_version_changes_a_stored_key():
    clip("voices/narrator.wav", 5)
    (plain,) = pieces("Hello there.")
    assert (
        plain.revision
        == digest("ResembleAI/chatterbox", file_digest(Path("voices/narrator.wav")))[:16]
    )
    assert plain.settings.keys() == {
        "language",
        "cfg_weight",
        "reference",
        "exaggeration",
        "temperature",
        "decoding",
    }
    assert pieces("Hello there.", '[chatterbox]\nprecision = "fp32"')[0].key == plain.key
    assert pieces("Hello there.", '[chatterbox]\nversion = "v3"')[0].key != plain.key


def test_a_machine_keeps_the_revision_that_it_has(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(Path("hub").absolute()))
    monkeypatch.setattr("makolet.engines.chatterbox.weights.hub_folder", lambda *_: pytest.fail())
    write("hub/models--some--model/refs/main", "a" * 40)
    for name in files_of("v3"):
        write(f"hub/models--some--model/snapshots/{'a' * 40}/{name}", "")
    assert find_weights("some/model", "v3").origin == f"some/model@{'a' * 40}"


@contextmanager
def serving(speak, size=128, **facts):
    """The real server and batcher, with tones for a model. Yields a show that calls it."""
    batcher = Batcher(speak, size)
    app = build_app(batcher, None, {"device": "cuda", **facts})
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        clip("voices/narrator.wav", 3.2)
        write(
            "show.toml",
            f'engine = "chatterbox"\n[checks]\nspeech = false\n[chatterbox]\nserver = "{url}"\n',
        )
        try:
            yield batcher, url
        finally:
            batcher.close()
            server.should_exit = True
            thread.join()


def test_a_gpu_gets_the_whole_episode_at_once(monkeypatch):
    monkeypatch.setattr("makolet.engines.chatterbox.batching._QUIET_SECONDS", 1)
    monkeypatch.setattr("makolet.engines.chatterbox.batching._MOST_GATHER_SECONDS", 30)
    batches = []

    def speak(batch):
        batches.append(sorted(len(job.text) for job, _ in batch))
        return [tone(0.2)] * len(batch)

    lines = [f"We said {'no ' * n}to the makolet and {'so ' * (n + 20)}left." for n in range(20)]
    with serving(speak, 41):
        makolet.render(write("a.md", "\n".join(lines)))
    assert [len(each) for each in batches] == [41]


def test_a_store_keeps_to_the_revision_that_made_its_takes(monkeypatch):
    def speak(batch):
        return [replace(tone(0.5), model="some/model@old")] * len(batch)

    with serving(speak, model="some/model@old"):
        makolet.render(write("a.md", "Hello there."))
    episode = Store("episodes").episode("a")
    (take,) = episode.takes().of(episode.plan().segments[0])
    assert take.pieces[0].model == "some/model@old"
    with serving(speak, model="some/model@new"), pytest.raises(makolet.MakoletError, match="@old"):
        makolet.render(write("b.md", "Goodbye now."))
    with serving(speak, version="v3"), pytest.raises(makolet.MakoletError, match="has the v3"):
        makolet.render("b.md")

    def private_server(settings):
        raise makolet.MakoletError(f"would load {settings.weights}")

    monkeypatch.setattr(environment, "own_command", list)
    monkeypatch.setattr(environment, "private_server", private_server)
    write("show.toml", 'engine = "chatterbox"\n[checks]\nspeech = false')
    with pytest.raises(makolet.MakoletError, match="would load some/model@old"):
        makolet.render("b.md")


def job_of(length, **settings):
    return SpeechJob(text="a" * length, language="en", reference="0" * 64, seed=0, **settings)


def test_neither_side_waits_for_a_caller_who_has_stopped():
    began, may_end = threading.Event(), threading.Event()

    def speak(batch):
        began.set()
        may_end.wait(30)
        return [tone(0.2)]

    def until(is_so):
        deadline = time.monotonic() + 20
        while not is_so():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    with serving(speak, 1) as (batcher, url), ThreadPoolExecutor() as pool:
        wav, client = Path("voices/narrator.wav").read_bytes(), Client(url)
        job = job_of(5).model_copy(update={"reference": file_digest(Path("voices/narrator.wav"))})
        running = pool.submit(client.speak, job, wav)
        until(began.is_set)
        client.stop()
        assert "was stopped" in str(running.exception(5))
        with pytest.raises(requests.Timeout):
            requests.post(f"{url}/speech", data=job.model_dump_json(), timeout=0.3)
        until(lambda: batcher._waiting and batcher._waiting[0].future.cancelled())
        may_end.set()


def test_a_batch_is_the_oldest_job_and_those_like_it_as_far_as_memory_allows():
    batches = []

    def speak(batch):
        batches.append([len(job.text) for job, _ in batch])
        return [None] * len(batch)

    batcher = Batcher(speak, 8, lambda jobs: 2)
    for future in [batcher.submit(job_of(n), b"") for n in (90, 5, 200, 80, 7, 190)]:
        future.result()
    batcher.close()
    assert batches == [[90, 80], [5, 7], [200, 190]]


def test_sizes_follow_free_memory():
    """A 16 GB card has about 11 GB beside the model, and a position takes 120 KB in half."""

    def fit(free, length=250, **settings):
        return jobs_that_fit([job_of(length, **settings)] * 128, 122_880, free)

    assert (fit(11e9), fit(11e9, cfg_weight=0.5), fit(11e9, 40), fit(75e9), fit(0)) == (
        43,
        21,
        128,
        128,
        1,
    )
    frames = [600, 2500, 600, 2400]
    assert list(waveform_batches(frames, 24_000, 75e9)) == [[1, 3, 0, 2]]
    assert list(waveform_batches(frames, 24_000, 7e9)) == [[1, 3], [0, 2]]
    assert list(waveform_batches(frames, 0, 75e9)) == [[1], [3], [0], [2]]


def test_english_segments_may_have_their_own_cfg_and_stay_short():
    found = pieces(
        "All English, " * 60 + "yes.\nWe went to the makolet.",
        "[chatterbox]\nenglish_cfg_weight = 0.5",
    )
    assert [r.settings["cfg_weight"] for r in found[-3:]] == [0.5, 0, 0]
    assert max(len(request.input) for request in found) <= 251


@pytest.mark.parametrize(
    ("seconds", "level", "message"), [(1, 0.2, r"only 1\.0 s"), (5, 0, "is silent")]
)
def test_a_speakers_clip_is_found_by_name_and_checked(seconds, level, message):
    clip("voices/Dana.wav", 5)
    assert pieces("DANA: Hello there.")[0].settings["reference"] == "Dana.wav"
    clip("voices/Dana.wav", seconds, level)
    with pytest.raises(makolet.MakoletError, match=message):
        pieces("Dana: Hello there.")


def test_an_abnormal_stop_gets_a_new_seed_and_good_hebrew_is_reused(monkeypatch):
    sent = []

    def synthesize(request):
        sent.append(request)
        return replace(
            tone(1),
            stop="repetition"
            if [r.input for r in sent].count(request.input) == 1
            and request.settings["language"] == "he"
            else "end",
        )

    monkeypatch.setattr(
        "makolet.engines.chatterbox.engine.Chatterbox.open",
        lambda *_: nullcontext(Session(synthesize, 1)),
    )
    write("show.toml", 'engine = "chatterbox"\n[checks]\nlisten = false')
    makolet.render(write("one.md", "We went to the makolet."))
    makolet.render(write("two.md", "They shut the makolet."))
    assert [r.settings["language"] for r in sent] == ["en", "he", "he", "en"] and sent[
        2
    ].seed == sent[1].seed + 1
    episode = Store("episodes").episode("one")
    assert [
        [p.stop for p in take.pieces] for take in episode.takes().of(episode.plan().segments[0])
    ] == [["end", "repetition"], ["end", "end"]]
    makolet.redo("one", ["narrator"])
    assert [r.settings["language"] for r in sent[4:]] == ["en", "he"]


def test_it_is_listened_to_and_a_misheard_take_keeps_no_piece(monkeypatch):
    sent = []
    session = Session(lambda request: sent.append(request.key) or tone(1), 1)
    monkeypatch.setattr(
        "makolet.engines.chatterbox.engine.Chatterbox.open", lambda *_: nullcontext(session)
    )
    write("show.toml", 'engine = "chatterbox"\n[checks]\nattempts = 2\nwhisper = "base"')
    with pytest.raises(makolet.NotDeliveredError, match="heard"):
        makolet.render(write("one.md", "We went to the makolet."))
    assert len(set(sent)) == 4


def test_out_of_memory_halves_the_batch_until_the_queue_is_empty():
    sizes = []

    def speak(batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise RuntimeError("CUDA out of memory")
        return [job for job, _ in batch]

    batcher, jobs = Batcher(speak, 8), [job_of(n + 1) for n in range(8)]
    futures = [batcher.submit(job, b"") for job in jobs]
    assert [future.result() for future in futures] == jobs and sizes == [8, 4, 2, 2, 2, 2]
    time.sleep(0.2)
    assert [each.result() for each in [batcher.submit(job, b"") for job in jobs]] == jobs
    assert sizes[6] == 8
    batcher.close()


def test_it_says_how_to_install_and_never_serves_openly(monkeypatch):
    monkeypatch.setenv("MAKOLET_CHATTERBOX_ENV", "nowhere")
    assert (
        "makolet setup"
        in run("render", write("a.md", "Hello there."), "--engine", "chatterbox", status=1).stderr
    )
    assert "needs a token" in run("serve", "--host", "0.0.0.0", status=1).stderr


@pytest.mark.slow
def test_inside_its_own_environment(small_chatterbox):
    ours = str(Path(pytest.__file__).parents[1])
    start = (
        f"import sys; sys.path.append({ours!r}); import pytest; sys.exit(pytest.main(sys.argv[1:]))"
    )
    options = [
        "-q",
        "--noconftest",
        "--override-ini=addopts=--import-mode=importlib",
        "--disable-plugin-autoload",
        "-p",
        "no:cacheprovider",
        "--tb=short",
        "--disable-warnings",
    ]
    done = subprocess.run(
        [
            environment.python(),
            "-c",
            start,
            *options,
            ROOT / "tests/inside_chatterbox/test_fast_path.py",
        ],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-1000:]


@pytest.mark.slow
def test_it_works_at_once_with_a_house_voice(small_chatterbox):
    write("show.toml", small_chatterbox)
    assert run_json("render", write("a.md", "We went to the makolet."))["synthesized"] == 1


@pytest.mark.slow
def test_through_a_server_that_restarts(small_chatterbox, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, "dummy")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        url = f"http://127.0.0.1:{probe.getsockname()[1]}"
    write("show.toml", f'{small_chatterbox}server = "{url}"\nbatch_size = 2')
    clip("voices/narrator.wav", 3.2)
    command = [*COMMAND, "serve", "--port", url.rpartition(":")[2]]
    server = subprocess.Popen(command)
    try:
        assert Client(url).health(120)["fast_path"] is True
        allowed = {"Authorization": "Bearer dummy"}
        assert requests.get(f"{url}/health").status_code == 401
        assert (
            requests.post(f"{url}/speech", data=b" " * 30_000, headers=allowed).status_code == 413
        )
        assert (
            requests.post(f"{url}/references", data=b"RIFFnot audio", headers=allowed).status_code
            == 422
        )
        with ThreadPoolExecutor() as pool:
            render = pool.submit(
                makolet.render, write("a.md", "\n".join(f"This is line {n}." for n in range(8)))
            )
            while not render.done() and not list(Path().glob("episodes/**/*.take-0.json")):
                time.sleep(0.02)
            server.kill()
            server.wait()
            assert not render.done()
            server = subprocess.Popen(command)
            assert render.result().synthesized == 8
        assert len(run("compare", "--voice", "narrator").stdout.split()) == 4
    finally:
        server.kill()
        server.wait()
