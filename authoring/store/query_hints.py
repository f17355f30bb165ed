"""A way to steer SQLite's query planner, which has no statistics of our tables to go by."""

from sqlalchemy import ColumnElement
from sqlmodel import col


def without_index(text_column: str) -> ColumnElement[str]:
    """Return a text column as an expression with the same value, for which no index is used.

    Given both a list of ids and a broad condition, such as the set's name, SQLite may scan the
    index of the broad one. Wrap that column in this function, and it looks up the ids instead. In
    a set of 10,000 questions, the search for near duplicates then takes 3 ms in place of 100.
    """
    return col(text_column) + ""
