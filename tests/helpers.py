import json
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
import soundfile

import makolet
from makolet.archive.backfill import Filters, backfill
from makolet.audio.sound import Sound
from makolet.engines.protocol import Session
from makolet.scheduling.inbox import active_window

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "makolet"]
SENTENCE = "I need to go to Bituach Leumi before the makolet closes."


def write(name, text):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def run(*arguments, stdin="", status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def plan_of(text, name="episode.md"):
    return makolet.plan(write(name, text))


def said(text, name="episode.md"):
    return [(segment.speaker, segment.text) for segment in plan_of(text, name).segments]


def inputs(text, show):
    """What the engine would be sent for a script, given the text of a show file."""
    write("show.toml", show)
    return [request.input for segment in plan_of(text).segments for request in segment.requests]


def assert_planned_with(engine, text, parts):
    """Each part reaches the engine, as input or as a language, and only the engine has remarks."""
    plan = makolet.plan(write("ep.md", text), makolet.load_show(engine=engine))
    sent = " ".join(f"{r.input} {r.settings.get('language')}" for r in plan.requests)
    assert all(each in sent for each in parts), sent
    assert {finding.kind for finding in plan.findings} <= {"engine"}


def cast(engine, role):
    return f'engine = "{engine}"\n[cast]\nDana = {role}'


def counts(result):
    return result.synthesized, result.cached


def first_render(tones, script):
    """Render a script as episode.md, and forget what that sent to the engine."""
    result = makolet.render(write("episode.md", script))
    assert counts(result) == (result.segments, 0)
    tones.sent.clear()
    return result


def watched(now):
    """The scripts that the watcher gives a DAG, and when each is due."""
    return {entry["name"]: entry["due"] for entry in active_window(makolet.load_show(), now)}


def states(show=None):
    return {each.episode: each.state for each in makolet.status(show=show)}


def surveyed(folder="inbox", show=None):
    """What a backfill's dry run says of each episode."""
    report = backfill(folder, show or makolet.load_show(), Filters(without_guests=True), True)
    return {row.episode: row.state for row in report.episodes}


def voice_file(name, like):
    return write(name, (ROOT / "voices" / f"{like}.bin").read_bytes())


def clip_file(name, seconds=1):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(name, tone(seconds).samples, 24000)


def tone(seconds, rate=24000, level=0.2, edge=0.4):
    wave = level * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)
    return Sound(np.pad(wave, round(edge * rate)).astype(np.float32), rate)


class ToneEngine:
    def __init__(self):
        self.sent = []
        self.override = lambda request: None

    @contextmanager
    def open(self, pending):
        yield Session(self.synthesize, 2)

    def synthesize(self, request):
        self.sent.append(request)
        return self.override(request) or tone(
            0.06 * len(request.spoken) / request.settings["speed"]
        )


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """Clients hang up on injected faults."""


@contextmanager
def serving(handler, tls=None):
    with Server(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up after {seconds} s"
        time.sleep(0.3)
    return found


def review_routes():
    """Every route of the review page, with its blanks filled in."""
    from makolet.review.app import build_app

    paths = build_app(makolet.Show, lambda: True, lambda: None).openapi()["paths"]
    assert len(paths) > 10
    return [
        (method.upper(), path.format_map(defaultdict(int, name="errands", file="player.js")))
        for path, methods in paths.items()
        for method in methods
    ]
