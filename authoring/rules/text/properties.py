"""The editable table of properties: how each is worded, and whether it makes a good clue."""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files

from pydantic import TypeAdapter

from schemas.base import Model, PropertyId

FILE_NAME = "properties.toml"


class Rule(Model):
    """One row. docs/suggestions.md explains each field."""

    says: str = ""
    reverse: str = ""
    qualifies: str = ""
    ends: tuple[str, str] = ("thing", "thing")
    bare: bool = False
    single: bool = False
    changes: bool = False
    closed: bool = False
    within: bool = False
    allow: bool = False
    area: str = ""
    most: int | None = None
    at_home: bool = False
    hide: bool = False
    describes: bool = False
    incoming: bool = False
    cues: str = ""


Rules = Mapping[str, Rule]


@lru_cache(maxsize=8)
def rules(overrides: str = "") -> Rules:
    """The table that Backtrail ships, with a workspace's changes, which are given as TOML."""
    rows = tomllib.loads((files("authoring.rules.text") / FILE_NAME).read_text(encoding="utf-8"))
    for key, row in tomllib.loads(overrides).items():
        rows[key] = {**rows.get(key, {}), **row} if isinstance(row, dict) else row
    return TypeAdapter(dict[PropertyId, Rule]).validate_python(rows)


def is_single_valued(property_id: str, table: Rules) -> bool:
    """Whether a thing has only one true value, so that another value contradicts a clue."""
    return table.get(property_id, Rule()).single


def changes_with_time(property_id: str) -> bool:
    """Whether what is true today may be false next year."""
    return rules().get(property_id, Rule()).changes
