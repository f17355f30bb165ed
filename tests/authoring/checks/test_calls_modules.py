import pkgutil
from importlib import import_module

from authoring import checks
from authoring.checks.observed import calls_modules
from authoring.rules.gate.gate import CHECKS


def test_every_module_that_makes_calls_belongs_to_a_check_and_can_forecast_them():
    modules = (
        import_module(module.name)
        for module in pkgutil.iter_modules(checks.__path__, "authoring.checks.")
    )
    calling = {module for module in modules if hasattr(module, "make_calls")}
    assert calling == set(calls_modules(list(CHECKS)))
    assert all(hasattr(module, "calls_due") for module in calling)
