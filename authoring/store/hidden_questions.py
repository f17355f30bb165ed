"""Hiding from every query the questions that are not yet part of their set.

There are two sorts. An import stores its questions in many short transactions, and shows them all
at once by deleting its one `UnfinishedImportRow`. A draft by the co-author has `NO_AUTHOR` as its
author until a person takes it.

While there are any, each query that reads the table `question` is given a common table expression
of that name, which leaves them out. So no use case has to remember a filter. Only the conditions
that are needed are applied, so that the queries keep their covering indexes.

A question's revisions, records and index entries are not hidden. They are reached through it.
"""

import re
from functools import lru_cache
from itertools import compress
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable, event
from sqlalchemy.engine import ExecutionContext

from authoring.store.tables import NO_AUTHOR

Query = TypeVar("Query", bound=Executable)

_INCLUDE_OPTION = "include_hidden_questions"
_CONDITION = "condition_of_visible_questions"
_ANY_HIDDEN = (
    "SELECT EXISTS (SELECT 1 FROM unfinished_import), "
    f"EXISTS (SELECT 1 FROM person WHERE name = '{NO_AUTHOR}')"
)
_CONDITIONS = ("import_id NOT IN (SELECT id FROM unfinished_import)", f"author <> '{NO_AUTHOR}'")
_VISIBLE_QUESTIONS = "WITH question AS NOT MATERIALIZED (SELECT * FROM {table} WHERE {condition})"
_QUERY_OF_QUESTIONS = re.compile(r"[\s(]*(SELECT|WITH)\b.*\bquestion\b", re.DOTALL)
_OWN_WITH = re.compile(r"^\s*WITH\b")


def hide_questions(engine: Engine) -> None:
    """Make the engine's queries leave out unfinished imports and drafts that nobody has taken."""
    event.listen(engine, "begin", lambda connection: connection.info.pop(_CONDITION, None))
    event.listen(engine, "before_cursor_execute", _without_hidden, retval=True)


def including_hidden(query: Query) -> Query:
    """Return a query that also sees the hidden questions."""
    options: dict[str, Any] = {_INCLUDE_OPTION: True}
    return query.execution_options(**options)


def _without_hidden(
    connection: Connection,
    _cursor: object,
    statement: str,
    parameters: Any,
    context: ExecutionContext,
    _many: bool,
) -> tuple[str, Any]:
    """Return the statement to run in place of this one, with its parameters."""
    if (
        not _reads_questions(statement)
        or context.execution_options.get(_INCLUDE_OPTION)
        or not (condition := _visible_if(connection))
    ):
        return statement, parameters
    # SQLite would take the bare name for the expression itself.
    table = "main.question" if connection.dialect.name == "sqlite" else "question"
    visible = _VISIBLE_QUESTIONS.format(table=table, condition=condition)
    return f"{visible} {_OWN_WITH.sub(',', statement)}", parameters


@lru_cache(maxsize=1024)
def _reads_questions(statement: str) -> bool:
    return bool(_QUERY_OF_QUESTIONS.match(statement))


def _visible_if(connection: Connection) -> str:
    """Return the SQL condition that a question is visible, or "" if none can be hidden.

    The database is asked once in each transaction.
    """
    if _CONDITION not in connection.info:
        are_needed = connection.exec_driver_sql(_ANY_HIDDEN).one()
        connection.info[_CONDITION] = " AND ".join(compress(_CONDITIONS, are_needed))
    return str(connection.info[_CONDITION])
