"""Hiding the questions of an unfinished import from every query.

An import stores its questions in many short transactions, and shows them all at once by deleting
its one `UnfinishedImportRow`. While such a row exists, each query that reads the table `question`
is given a common table expression of that name, which leaves those questions out. So no use case
has to remember a filter, and at other times the queries keep their covering indexes.

A question's revisions, records and index entries are not hidden. They are reached through it.
"""

import re
from functools import lru_cache
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable, event
from sqlalchemy.engine import ExecutionContext

Query = TypeVar("Query", bound=Executable)

_INCLUDE_OPTION = "include_unfinished_imports"
_ANY_UNFINISHED = "has_unfinished_import"
_FINISHED_QUESTIONS = (
    "WITH question AS NOT MATERIALIZED (SELECT * FROM {table} "
    "WHERE import_id NOT IN (SELECT id FROM unfinished_import))"
)
_QUERY_OF_QUESTIONS = re.compile(r"[\s(]*(SELECT|WITH)\b.*\bquestion\b", re.DOTALL)
_OWN_WITH = re.compile(r"^\s*WITH\b")


def hide_unfinished_imports(engine: Engine) -> None:
    """Make the engine's queries leave out the questions of unfinished imports."""
    event.listen(engine, "begin", lambda connection: connection.info.pop(_ANY_UNFINISHED, None))
    event.listen(engine, "before_cursor_execute", _without_unfinished, retval=True)


def including_unfinished(query: Query) -> Query:
    """Return a query that also sees the questions of unfinished imports."""
    options: dict[str, Any] = {_INCLUDE_OPTION: True}
    return query.execution_options(**options)


def _without_unfinished(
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
        or not _any_unfinished(connection)
    ):
        return statement, parameters
    # SQLite would take the bare name for the expression itself.
    table = "main.question" if connection.dialect.name == "sqlite" else "question"
    return f"{_FINISHED_QUESTIONS.format(table=table)} {_OWN_WITH.sub(',', statement)}", parameters


@lru_cache(maxsize=1024)
def _reads_questions(statement: str) -> bool:
    return bool(_QUERY_OF_QUESTIONS.match(statement))


def _any_unfinished(connection: Connection) -> bool:
    """Return whether an import is unfinished. The database is asked once in each transaction."""
    if _ANY_UNFINISHED not in connection.info:
        count = connection.exec_driver_sql("SELECT count(*) FROM unfinished_import").scalar()
        connection.info[_ANY_UNFINISHED] = count
    return bool(connection.info[_ANY_UNFINISHED])
