"""Chatterbox on random weights with fixed token counts, against a loop of stock `generate` calls.

node.py runs this too. Alone, it needs the Python of the environment that `makolet setup` prints:
    ENV/bin/python benchmarks/chatterbox_speed.py SCRIPT                  (on a GPU: a whole episode)
    ENV/bin/python benchmarks/chatterbox_speed.py SCRIPT --gigabytes 16   (as on a smaller card)
    ENV/bin/python benchmarks/chatterbox_speed.py SCRIPT --lines 15-16    (enough for a CPU)
    ENV/bin/python benchmarks/chatterbox_speed.py --memory                (500 calls, small model)
"""

# ruff: noqa: E402 (Triton is turned off before PyTorch is imported)
import argparse
import hashlib
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / name) for name in ("tasks", "tests")]
from makolet.engines.chatterbox import environment

environment.avoid_triton()

import torch

import makolet
import random_chatterbox
from makolet.engines.chatterbox import stages, stock
from makolet.engines.chatterbox.batching import MAX_WAITING
from makolet.engines.chatterbox.job import SpeechJob
from makolet.engines.chatterbox.synthesizer import Synthesizer
from makolet.languages.hebrew.sounds.letters import unpoint
from makolet.show import ChatterboxSettings

# Stock is timed on about so many pieces, spread over the script.
STOCK_PIECES = 9
STAGES = {
    "sample": "tokens",
    "to_mels": "flow",
    "to_waveforms": "vocoder",
    "watermarked": "watermark",
}


def tokens_for(text: str) -> int:
    """25 tokens a second, at about 15 letters a second."""
    return 10 + round(len(unpoint(text)) * 25 / 15)


def fix_token_counts(is_small: bool) -> None:
    if is_small:
        random_chatterbox.shrink()
    random_chatterbox.cap_tokens(tokens_for)
    # The made-up vocabulary lacks some letters, and its token for those costs the same.
    Synthesizer._require_speakable = lambda *_: None


def now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    # One thread's work is best told by its CPU time, which other programs do not add to.
    is_alone = torch.get_num_threads() == 1 and not torch.cuda.is_available()
    return time.process_time() if is_alone else time.perf_counter()


def load(folder: Path, clip_seconds: float) -> tuple[Synthesizer, bytes]:
    random_chatterbox.save_weights(folder)
    clip = random_chatterbox.save_clip(folder / "clip.wav", clip_seconds)
    return Synthesizer(ChatterboxSettings(weights=str(folder))), clip


def time_stages() -> Counter[str]:
    """Return a count that each stage adds its seconds to from now on."""
    spent: Counter[str] = Counter()

    def timed(stage: Callable[..., object], label: str) -> Callable[..., object]:
        def run(*given: object) -> object:
            began, result = now(), stage(*given)
            spent[label] += now() - began
            return result

        return run

    for name, label in STAGES.items():
        setattr(stages, name, timed(getattr(stages, name), label))
    return spent


def report(name: str, seconds: float, audio: float, stock_speed: float | None = None) -> float:
    speed = audio / seconds
    against = f", {speed / stock_speed:.2f} times stock" if stock_speed else ""
    print(f"{name}: {seconds:.1f} s for {audio:.1f} s, {speed:.3g}x real time{against}", flush=True)
    return speed


def time_stock(synthesizer: Synthesizer, jobs: Sequence[SpeechJob], clip: bytes) -> float:
    # Stock is spared preparing the voice on every call, as a careful loop would be.
    voice, began, audio = synthesizer.voice(clip, 0.5), now(), 0.0
    for job in jobs:
        synthesizer.model.t3.current_text = job.text
        audio += stock.generate(synthesizer.model, job, voice).seconds
    return report(f"stock, {len(jobs)} pieces", now() - began, audio)


def synthesis(jobs: Sequence[SpeechJob], folder: Path, options: argparse.Namespace) -> None:
    """Time the loaded model."""
    synthesizer, clip = load(folder, options.reference)
    is_on_gpu = synthesizer.device == "cuda"
    device = torch.cuda.get_device_name() if is_on_gpu else synthesizer.device
    hebrew = sum(job.language == "he" for job in jobs)
    print(f"{len(jobs)} pieces, {hebrew} of them Hebrew, on {device}, PyTorch {torch.__version__}")
    jobs = [job.model_copy(update={"reference": hashlib.sha256(clip).hexdigest()}) for job in jobs]
    synthesizer.voice(clip, 0.5)
    if is_on_gpu:
        # Starts CUDA's libraries and passes the gates, which are part of loading.
        synthesizer.speak([(jobs[0], clip)])
    stock_speed = time_stock(synthesizer, jobs[:: -(-len(jobs) // STOCK_PIECES)], clip)
    spent, batcher = time_stages(), synthesizer.batcher()
    ordered = sorted(jobs, key=lambda job: -len(job.text))
    # A GPU's libraries make a plan for each new shape, so the same work is quicker a second time.
    for name in options.decoding or ["exact", *["exact, again"] * is_on_gpu, "packed"]:
        spent.clear()
        began, audio = now(), 0.0
        for start in range(0, len(ordered), MAX_WAITING):
            queued = [
                batcher.submit(job.model_copy(update={"packed": name == "packed"}), clip)
                for job in ordered[start : start + MAX_WAITING]
            ]
            audio += sum(each.result().seconds for each in queued)
        report(f"Chatterbox synthesis, {name}", now() - began, audio, stock_speed)
        print("  " + ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in spent.items()))
    batcher.close()
    if is_on_gpu and (fast := synthesizer.stages):
        print(
            f"CUDA graphs {'on' if fast.graphs.is_on else 'OFF'}, tokens in "
            f"{fast.transformer.cosines.dtype}, flow in {fast.quick_estimator.dtype}, "
            f"batches of up to {batcher.size}"
        )


def speed(script: Path, folder: Path, options: argparse.Namespace) -> None:
    fix_token_counts(options.small)
    ballast = torch.empty(0)
    if options.gigabytes:
        spare = torch.cuda.mem_get_info()[1] - int(options.gigabytes * 1e9)
        ballast = torch.empty(max(0, spare), dtype=torch.uint8, device="cuda")
    show = {"engine": "chatterbox", "storage": str(folder / "store"), "voices": folder / "voices"}
    plan = makolet.plan(script, makolet.load_show(**show))
    first, last = map(int, options.lines.split("-")) if options.lines else (0, sys.maxsize)
    pieces = {r.key: r for s in plan.segments if first <= s.line <= last for r in s.requests}
    jobs = [
        SpeechJob(text=r.input, language=r.settings["language"], reference="0" * 64, seed=r.seed)
        for r in pieces.values()
    ]
    synthesis(jobs, folder, options)
    if torch.cuda.is_available():
        print(f"  {(torch.cuda.max_memory_allocated() - ballast.nbytes) / 1e9:.1f} GB at the peak")
    # For node.py's whole renders.
    (folder / "voices").mkdir()
    for number, speaker in enumerate({segment.speaker for segment in plan.segments}):
        random_chatterbox.save_clip(
            folder / "voices" / f"{speaker}.wav", options.reference, 120 + 30 * number
        )


def memory(folder: Path) -> None:
    random_chatterbox.shrink()
    random_chatterbox.cap_tokens(lambda _: 4)
    synthesizer, clip = load(folder, 1)
    for call in range(1, 501):
        synthesizer.speak(
            [
                (
                    SpeechJob(
                        text=f"Call number {call}.", language="en", reference="0" * 64, seed=call
                    ),
                    clip,
                )
            ]
        )
        if call % 100 == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{call} calls: {pages * resource.getpagesize() / 2**20:.0f} MB resident",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path, nargs="?")
    parser.add_argument("--lines", metavar="FIRST-LAST", help="only these")
    parser.add_argument("--keep", type=Path, help="leave the weights and voices in this new folder")
    parser.add_argument("--decoding", nargs="+", choices=["exact", "packed"])
    parser.add_argument("--reference", type=float, default=10, help="seconds of reference clip")
    parser.add_argument("--gigabytes", type=float, help="leave only this much of the GPU's memory")
    parser.add_argument("--small", action="store_true", help="the tests' model, to check this file")
    parser.add_argument("--memory", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.memory:
            memory(Path(folder))
        else:
            speed(arguments.script, arguments.keep or Path(folder), arguments)


if __name__ == "__main__":
    main()
