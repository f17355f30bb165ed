"""Backtrail's own file formats: a line of a `jsonl` export, and an export's manifest."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from schemas.base import Model
from schemas.draft import Draft
from schemas.gate import Gate
from schemas.protocol import Protocol
from schemas.records import Record
from schemas.sets import Split
from schemas.studies import Tier


class Provenance(Model):
    """The set and release that an exported revision came from, and the results of its checks."""

    format: Literal["backtrail/1"] = "backtrail/1"
    id: str
    revision: int
    set: str
    language: str
    release: int | None
    unchecked: bool = Field(
        description="Whether it was exported as a draft, without having to pass the gate."
    )
    protocol: Protocol
    tier: Tier | None
    split: Split | None
    checks: Gate
    records: tuple[Record, ...]
    waived: list[str] = Field(description="The names of the checks that a lead waived.")
    not_counted: tuple[str, ...] = Field(
        description="The clues whose candidates the graph could not count."
    )
    verified: bool
    canary: str


class ExportedQuestion(Provenance, Draft):
    """One line of a `jsonl` export: a revision, where it came from, and its check results."""


class ManifestRow(Model):
    """The manifest's description of one exported question."""

    row: int
    id: str
    revision: int
    sha256: str = Field(
        description="The hash of everything that was exported for the question. It is the same in"
        " every format."
    )
    split: Split | None
    waived: list[str]
    unmet: list[str]
    clues_not_counted: int
    verified: bool
    corrected: bool = Field(description="Whether an earlier release had a different answer.")


class Manifest(Model):
    """The list of files and questions that goes with every export.

    It holds no question text or answer.
    """

    format: Literal["backtrail-manifest/1"] = "backtrail-manifest/1"
    set: str
    release: int | None
    unchecked: bool
    made_at: datetime
    canary: str
    answers: bool
    protocol: Protocol
    files: dict[str, str] = Field(description="The SHA-256 of each other file, by its path.")
    rows: list[ManifestRow]
    held_back: dict[str, list[str]] = Field(
        description="For each question left out, by id, the checks that it did not meet."
    )
