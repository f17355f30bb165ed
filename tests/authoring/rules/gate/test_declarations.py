"""Whatever is declared to the gate is declared in full."""

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import get_args

from authoring.rules import gate
from authoring.rules.gate.gate import CHECKS
from authoring.rules.gate.record_kinds import RECORD_KINDS
from schemas import grid, records


def test_every_kind_of_record_can_be_stored_and_is_declared():
    defined = {
        model
        for module in (records, grid)
        for model in vars(module).values()
        if getattr(model, "__module__", "") == module.__name__ and "kind" in model.model_fields
    }
    assert defined == set(get_args(records.Body)), "Add it to Body in schemas/records.py."
    assert defined == set(RECORD_KINDS), "Add it to RECORD_KINDS."


def test_every_declared_check_has_a_name_and_is_in_the_manual():
    declared = {
        module.name
        for module in pkgutil.iter_modules(gate.__path__)
        if hasattr(import_module(f"{gate.__name__}.{module.name}"), "CHECK")
    }
    assert declared == set(CHECKS), "Add it to CheckName in schemas/gate.py."
    manual = (Path(__file__).parents[4] / "docs" / "protocols.md").read_text()
    assert [name for name in CHECKS if f"| `{name}` |" not in manual] == []
