"""Kokoro on onnxruntime, with Hebrew inline as phonemes."""

from makolet.engines.kokoro.engine import Kokoro as create

__all__ = ["create"]
