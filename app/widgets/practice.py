"""This module tells the screens whether one person is practising every role alone."""

from app.desk import Desk
from authoring.people.logins import accounts_are_on


def plays_every_role(desk: Desk) -> bool:
    """Return whether the person can go on as the verifier or the solver of their own question.

    That is possible only in a practice workspace without accounts.
    """
    return desk.workspace.settings.practice and not accounts_are_on(desk.workspace.database)
