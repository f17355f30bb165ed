"""Finding the JSON object in a model's reply."""

import contextlib
import json
import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Form = TypeVar("Form", bound=BaseModel)

_MOST_OBJECTS_TRIED = 200


def last_object_in(text: str, form: type[Form]) -> Form | None:
    """Return the last object in a reply that has this form, or None if none has."""
    starts = [found.start() for found in re.finditer(r"\{", text)]
    for start in reversed(starts[-_MOST_OBJECTS_TRIED:]):
        with contextlib.suppress(ValueError, ValidationError, RecursionError):
            return form.model_validate(json.JSONDecoder(strict=False).raw_decode(text, start)[0])
    return None
