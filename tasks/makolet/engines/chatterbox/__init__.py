"""Chatterbox Multilingual: one call a language, in this process or through a resident server."""

from makolet.engines.chatterbox.engine import Chatterbox as create

__all__ = ["create"]
