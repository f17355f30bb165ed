"""Whatever is declared to the gate is declared in full."""

from typing import get_args

from authoring.rules.gate.record_kinds import RECORD_KINDS
from schemas import records


def test_every_kind_of_record_can_be_stored_and_is_declared():
    defined = {
        model
        for model in vars(records).values()
        if getattr(model, "__module__", "") == records.__name__ and "kind" in model.model_fields
    }
    assert defined == set(get_args(records.Body)), "Add it to Body in schemas/records.py."
    assert defined == set(RECORD_KINDS), "Add it to RECORD_KINDS."
