"""These functions examine and set up this machine, and run its servers."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from makolet.show import Show

if TYPE_CHECKING:
    from makolet.doctor import DoctorRow
    from makolet.scheduling.deployment import Running


def doctor(show: Show) -> list["DoctorRow"]:
    from makolet.doctor import examine

    return list(examine(show))


def try_engine(show: Show) -> str:
    """Make one small real call with the show's engine, and say how it went."""
    from makolet.doctor import test_call

    return test_call(show)


def set_up_chatterbox(gpu: bool | None = None) -> Path:
    """Install Chatterbox in its own environment, and return that folder.

    `gpu` also installs onnxruntime's GPU build; left out, it does so where there is a GPU.
    """
    from makolet.engines.chatterbox import environment
    from makolet.models.gpu import find_gpu
    from makolet.models.installing import install_gpu_runtime

    folder = environment.set_up()
    # Last, since the listening check brings the CPU's build with it.
    if gpu or (gpu is None and find_gpu()):
        install_gpu_runtime()
    return folder


def serve_chatterbox(show_file: Path | None, host: str, port: int, settings: str | None) -> None:
    """Run the Chatterbox server until it is stopped.

    `settings` are those of a render that has started this server for itself, as JSON.
    """
    from makolet.engines.chatterbox import launching

    launching.serve(show_file, host, port, settings)


def airflow_up(show_file: Path | None, port: int) -> AbstractContextManager["Running"]:
    """Run all of Airflow on loopback, for as long as the context lasts."""
    from makolet.scheduling import deployment

    return deployment.running(deployment.settings(deployment.checked_show(show_file), port))


def airflow_run(service: Sequence[str], show_file: Path | None, port: int) -> NoReturn:
    from makolet.scheduling import deployment

    deployment.become(service, deployment.checked_show(show_file), port)
