"""A step is recorded once as a CUDA graph, so that its hundreds of kernels cost one launch."""

import logging
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch

from makolet.models.gpu import is_out_of_memory

log = logging.getLogger(__name__)

Step = Callable[[], None]


class Graphs:
    """This records steps until a recording fails. From then on they run as they are."""

    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on

    @cached_property
    def _stream(self) -> Any:
        return torch.cuda.Stream()  # type: ignore[no-untyped-call]

    def take(self, step: Step) -> Step:
        """Take one step, and return the quickest way to take the next of the same shape."""
        if not self.is_on:
            step()
            return step
        self._warm_up(step)
        try:
            return self._record(step)
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise
            self.is_on = False
            log.warning("Chatterbox will be slower, since its CUDA graph failed: %s", error)
            return step

    def _warm_up(self, step: Step) -> None:
        """Run a step on the recording's stream, since libraries cannot start during a recording."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            step()
        torch.cuda.current_stream().wait_stream(self._stream)

    def _record(self, step: Step) -> Step:
        """Record a step without running it, and return the function that replays it."""
        graph = torch.cuda.CUDAGraph()
        # The outer context restores the stream even if the recording cannot be ended.
        with (
            torch.cuda.stream(self._stream),
            torch.cuda.graph(graph, stream=self._stream, capture_error_mode="thread_local"),
        ):
            step()
        replay: Step = graph.replay
        return replay
