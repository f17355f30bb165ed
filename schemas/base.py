"""The base class of every model, and the types of id that the models share."""

import json
import secrets
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

ItemId = Annotated[str, StringConstraints(pattern=r"^Q[1-9][0-9]*$")]
"""The id of an item in the graph, such as Q42."""
PropertyId = Annotated[str, StringConstraints(pattern=r"^P[1-9][0-9]*$")]
"""The id of a property in the graph, such as P31."""
PartId = Annotated[
    str,
    StringConstraints(pattern=r"^[a-z0-9]{1,64}$"),
    Field(description="The id of a node, link, clue or source within one question."),
]
_LETTERS = "bcdfghjkmnpqrstvwxz"
_CHARACTERS = _LETTERS + "23456789"


def new_id() -> str:
    """Return a short random id.

    It starts with a letter, so that no spreadsheet takes it for a number.
    """
    number = secrets.randbits(128)
    rest = (
        _CHARACTERS[number // len(_CHARACTERS) ** place % len(_CHARACTERS)] for place in range(9)
    )
    return _LETTERS[number % len(_LETTERS)] + "".join(rest)


class Model(BaseModel):
    """The base class of stored documents, which are immutable and refuse unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """Return a validated copy with the given fields changed."""
        return self.model_validate({**dict(self), **changes})

    def with_valid_unicode(self) -> Self:
        """Return a copy in which each lone surrogate, which UTF-8 cannot encode, becomes "?"."""
        text = json.dumps(self.model_dump(), default=str, ensure_ascii=False)
        return self.model_validate_json(text.encode(errors="replace"))
