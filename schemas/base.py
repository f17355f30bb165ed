"""What every model shares."""

import json
import secrets
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

ItemId = Annotated[str, StringConstraints(pattern=r"^Q[1-9][0-9]*$")]
PropertyId = Annotated[str, StringConstraints(pattern=r"^P[1-9][0-9]*$")]
PartId = Annotated[
    str,
    StringConstraints(pattern=r"^[a-z0-9]{1,64}$"),
    Field(description="Names a node, link, clue or source within one question."),
]
_LETTERS = "bcdfghjkmnpqrstvwxz"
_SIGNS = _LETTERS + "23456789"


def new_id() -> str:
    """A short random id that starts with a letter, so that no spreadsheet takes it for a number."""
    number = secrets.randbits(128)
    rest = (_SIGNS[number // len(_SIGNS) ** place % len(_SIGNS)] for place in range(9))
    return _LETTERS[number % len(_LETTERS)] + "".join(rest)


class Model(BaseModel):
    """An immutable document that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A validated copy with these fields changed."""
        return self.model_validate({**dict(self), **changes})

    def mended(self) -> Self:
        """A copy with "?" for each half of a character (a lone surrogate), which UTF-8 refuses."""
        text = json.dumps(self.model_dump(), default=str, ensure_ascii=False)
        return self.model_validate_json(text.encode(errors="replace"))
