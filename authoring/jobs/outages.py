"""This module lets a job outlive a restart of the database's server."""

from collections.abc import Callable

from sqlalchemy.exc import OperationalError
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_chain, wait_fixed

from authoring.errors import StorageError

PAUSES = (1, 2, 4, 8, 15, 30, 60, 60, 120)
"""These are the seconds to wait before each new attempt."""
_SERVER_AWAY = (None, "57P01", "57P02", "57P03")  # no reply, stopping, crashed, starting


def retry_through_outages(work: Callable[[], object]) -> None:
    """Run `work`, which must be idempotent, and start it again if the database's server is away.

    Any other fault, such as a full disk, is raised at once.
    """
    retrying = Retrying(
        retry=retry_if_exception(_is_outage),
        wait=wait_chain(*(wait_fixed(seconds) for seconds in PAUSES)),
        stop=stop_after_attempt(len(PAUSES) + 1),
        reraise=True,
    )
    retrying(work)


def _is_outage(error: BaseException) -> bool:
    if not isinstance(error, StorageError) or not isinstance(error.__cause__, OperationalError):
        return False
    # SQLite's errors have no `sqlstate`, and are never an outage.
    return getattr(error.__cause__.orig, "sqlstate", "") in _SERVER_AWAY
