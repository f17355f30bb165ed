"""This module tells the screens whether one person is practising every role alone."""

from app.context import PageContext
from authoring.people.logins import accounts_are_on


def plays_every_role(context: PageContext) -> bool:
    """Return whether the person can go on as the verifier or the solver of their own question.

    That is possible only in a practice workspace without accounts.
    """
    return context.workspace.settings.practice and not accounts_are_on(context.workspace.database)
