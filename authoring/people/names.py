"""Finding a person by a name that was typed, whatever its case, spacing or Unicode form."""

import unicodedata

from sqlmodel import Session, select

from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import NO_AUTHOR, PersonRow


def name_key(name: str) -> str:
    """Return what all ways to type one name share. Accents and punctuation tell names apart."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    return collapse_spaces(unicodedata.normalize("NFKC", plain))


def people_named(db: Session, typed: str) -> list[str]:
    """List the people whom a typed name could mean.

    There can be several only in a workspace of release 0.1.0, which let `P1` and `p1` be two
    people. The exact spelling then means one of them alone.
    """
    key, exact = name_key(typed), collapse_spaces(typed)
    people = db.exec(select(PersonRow.name).where(PersonRow.name != NO_AUTHOR))
    names = sorted(name for name in people if name_key(name) == key)
    return [exact] if exact in names else names


def stored_name(db: Session, typed: str) -> str:
    """Return the name of the one person who is meant, or else the name as it was typed."""
    names = people_named(db, typed)
    return names[0] if len(names) == 1 else typed
