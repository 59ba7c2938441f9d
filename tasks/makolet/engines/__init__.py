"""Pass 3: one module or folder per engine, behind one protocol."""

from importlib import import_module

from makolet.engines.protocol import Engine
from makolet.records import EngineName
from makolet.show import Show


def load_engine(name: EngineName, show: Show) -> Engine:
    """Imported on use, so that a show pays only for its own engines."""
    engine: Engine = import_module(f"makolet.engines.{name}").create(show)
    return engine
