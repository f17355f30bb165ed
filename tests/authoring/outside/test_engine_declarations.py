import pkgutil
from importlib import import_module
from typing import get_args

from authoring.outside import search
from authoring.settings import SEARCH_ENGINES, EngineName


def test_every_engine_that_can_be_chosen_is_declared():
    assert tuple(SEARCH_ENGINES) == get_args(EngineName)


def test_every_engine_has_a_client_and_every_client_an_engine():
    clients = [
        module.name
        for module in pkgutil.iter_modules(search.__path__)
        if hasattr(import_module(f"{search.__name__}.{module.name}"), "first_page")
    ]
    assert sorted(clients) == sorted(engine.module for engine in SEARCH_ENGINES.values())
