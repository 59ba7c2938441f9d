"""Every speed target for a GPU or many cores, on this machine, through `makolet render`.

python benchmarks/node.py SCRIPT            (after `makolet setup`; Chatterbox only with a GPU)
python benchmarks/node.py SCRIPT --small    (the tests' Chatterbox, to check this file on a CPU)

Chatterbox has random weights and fixed token counts, which show cost and say nothing about sound.
Its noise would fail every check, so it is Kokoro's episode that is listened to.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import makolet
from makolet.engines.chatterbox import environment
from makolet.engines.chatterbox.client import Client
from makolet.engines.protocol import load_engine
from makolet.models.runtime import gpu_obstacle, usable_cores
from makolet.recognition.whisper_weights import converted_files
from makolet.records import distinct
from measuring import makolet as command

HERE = Path(__file__).resolve().parent
# Python runs this in each process that the benchmark starts, and so in Chatterbox's server.
FIXED_COUNTS = """
import importlib.util
if importlib.util.find_spec("chatterbox"):
    import chatterbox_speed
    chatterbox_speed.fix_token_counts({small})
"""


def render(name: str, script: Path, folder: Path, settings: str, target: str) -> float:
    """Time a render under these settings, print its row, and return its seconds."""
    folder.mkdir(exist_ok=True)
    (show := folder / "show.toml").write_text(settings)
    run = command("render", script, "--show", show, "--json")
    audio = json.loads(run.output)["seconds"]
    speed = f"{run.seconds:.1f} s for {audio:.0f} s, {audio / run.seconds:.1f}x real time"
    print(f"{name}: {speed}{target and f'; the target on an H100 is {target}'}", flush=True)
    return run.seconds


def model_alone(script: Path, folder: Path) -> float:
    """Time the loaded model on a render's requests, with a render's threads and nothing else."""
    plan = makolet.plan(script, makolet.load_show(folder / "show.toml"))
    requests = distinct([request for segment in plan.segments for request in segment.requests])
    requests = sorted(requests, key=lambda request: -len(request.input))
    with (
        load_engine("kokoro", plan.show).open(requests) as session,
        ThreadPoolExecutor(session.concurrency) as pool,
    ):
        began = time.perf_counter()
        for _ in pool.map(session.synthesize, requests):
            pass
        return time.perf_counter() - began


def kokoro(script: Path, work: Path, has_gpu: bool) -> None:
    for device in ("cpu", "gpu") if has_gpu else ("cpu",):
        folder, settings = work / device, f'[kokoro]\ndevice = "{device}"\n'
        place, target = ("the GPU", "60x") if device == "gpu" else (f"{usable_cores()} cores", "")
        # Fetching, tuning and gating the models happen once on a machine, and are left out.
        (warm := work / f"warm-{device}.toml").write_text(f"{settings}[checks]\nlisten = true")
        command("say", "The makolet is open.", "--show", warm, "-o", work / "warm.wav")
        whole = render(f"Kokoro on {place}, whole render", script, folder, settings, target)
        alone = model_alone(script, folder)
        ratio = f"the render takes {whole / alone:.2f} times that; the target on 16 cores is 1.2"
        print(f"  the model alone: {alone:.1f} s; {ratio}", flush=True)
    converted_files(makolet.Show().checks.whisper)
    # The takes are stored, so this render only listens, and makes again any that it fails.
    render("Listening alone", script, folder, f"{settings}[checks]\nlisten = true", "100x")


def chatterbox(script: Path, work: Path, is_small: bool) -> None:
    weights, site = work / "weights", work / "site"
    stages = [environment.python(), HERE / "chatterbox_speed.py", script, "--keep", weights]
    subprocess.run([*stages, *["--small"] * is_small], check=True)
    site.mkdir()
    (site / "sitecustomize.py").write_text(FIXED_COUNTS.format(small=is_small))
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, (site, HERE)))
    settings = (
        f"engine = 'chatterbox'\nvoices = '{weights / 'voices'}'\n[checks]\nspeech = false\n"
        f"[chatterbox]\nweights = '{weights}'\n"
    )
    name = "Chatterbox, whole render without listening"
    render(f"{name}, loading the model", script, work / "private", settings, "60x")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    serve = ["serve", "--port", str(port), "--show", str(work / "private" / "show.toml")]
    with subprocess.Popen([sys.executable, "-m", "makolet", *serve]) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            Client(url, is_alive=lambda: server.poll() is None).health(600)
            for which in ("first", "second"):
                row = f"{name}, a resident server's {which}"
                render(row, script, work / which, f"{settings}server = '{url}'", "60x")
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--small", action="store_true")
    arguments = parser.parse_args()
    os.environ.update(PYTHONWARNINGS="ignore", TQDM_DISABLE="1")
    script, obstacle = arguments.script.resolve(), gpu_obstacle()
    if obstacle:
        print(f"Kokoro and wav2vec have no GPU: {obstacle}")
    with tempfile.TemporaryDirectory() as work:
        kokoro(script, Path(work), has_gpu=not obstacle)
        if arguments.small or environment.examine_device("auto")["device"] == "cuda":
            chatterbox(script, Path(work), arguments.small)
        else:
            print("Chatterbox has no GPU, and would take hours. Its rows are left out.")


if __name__ == "__main__":
    main()
