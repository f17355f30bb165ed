"""This module loads the table that says how each graph property is worded and used in clues."""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files

from pydantic import TypeAdapter

from schemas.base import Model, PropertyId

FILE_NAME = "properties.toml"


class Rule(Model):
    """How one property is worded and used in clues. properties.toml explains each field."""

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
def property_rules(overrides: str = "") -> Rules:
    """Return the shipped table of properties, with a workspace's overrides (TOML text) applied."""
    rows = tomllib.loads((files("authoring.rules.text") / FILE_NAME).read_text(encoding="utf-8"))
    for key, row in tomllib.loads(overrides).items():
        rows[key] = {**rows.get(key, {}), **row} if isinstance(row, dict) else row
    return TypeAdapter(dict[PropertyId, Rule]).validate_python(rows)


def is_single_valued(property_id: str, table: Rules) -> bool:
    """Tell whether a property has one true value, so that another value contradicts a clue."""
    return table.get(property_id, Rule()).single


def changes_with_time(property_id: str) -> bool:
    """Tell whether a property's value today may be false next year."""
    return property_rules().get(property_id, Rule()).changes
