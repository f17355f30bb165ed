"""The running total of the model calls that were made for each set, and of what they cost."""

from authoring.store.tables import SpendingRow
from authoring.workspace import Workspace


def record_call(
    workspace: Workspace, set_name: str, kind_of_work: str, model: str, dollars: float | None
) -> None:
    """Count one response from a model. `dollars` is None if its price is unknown."""
    with workspace.database.transaction() as db:
        row = db.get(SpendingRow, (set_name, kind_of_work, model))
        if row is None:
            db.add(row := SpendingRow(set_name=set_name, kind=kind_of_work, model=model))
        row.calls += 1
        if dollars is None:
            row.unpriced_calls += 1
        else:
            row.dollars += dollars
