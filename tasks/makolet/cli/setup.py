def setup() -> None:
    """Install Chatterbox in an environment of its own (a few GB), and the listening check here."""
    from makolet.engines.chatterbox import environment

    print(environment.set_up())
