"""Keeps track of the folders that hold an embedded graph.

Each load makes a new folder under `graph/`, which is only read from then on. `graph/current.json`
names the one in use.
"""

from pathlib import Path

from pydantic import Field, ValidationError

from authoring.atomic_files import atomic_write
from authoring.outside.graph.vocabulary import Dialect
from schemas.base import Model

FOLDER = "graph"
STORE = "store"
NAMES = "names"
_POINTER = "current.json"


class Build(Model):
    """The result of one load: its folder, a hash of its content, and its RDF vocabulary."""

    folder: str = Field(pattern=r"^build-\w+$")
    content: str = Field(description="A hash of the files that were loaded.")
    base: str
    dialect: Dialect


def current_build(root: Path) -> Build | None:
    """Return the build in use, or None if there is no usable one. Loading again repairs that."""
    try:
        return Build.model_validate_json((root / FOLDER / _POINTER).read_bytes())
    except (OSError, ValidationError):
        return None


def make_build_current(root: Path, build: Build) -> None:
    with atomic_write(root / FOLDER / _POINTER) as stream:
        stream.write(build.model_dump_json().encode())
