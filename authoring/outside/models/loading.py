"""Loading pydantic-ai, which is slow enough to be put off until a model is called."""

from importlib import import_module


def load_library() -> None:
    """Import the whole library. Call this before the first import of any of its modules.

    Two threads that each begin with a different module wait for one another. Python then hands one
    of them a module that is half made, and its import fails.
    """
    import_module("pydantic_ai")
