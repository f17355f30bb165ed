"""Backtrail's own file formats."""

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
    """Where a revision came from, and what the gate said."""

    format: Literal["backtrail/1"] = "backtrail/1"
    id: str
    revision: int
    set: str
    language: str
    release: int | None
    unchecked: bool = Field(description="It was exported as a draft, past the gate.")
    protocol: Protocol
    tier: Tier | None
    split: Split | None
    checks: Gate
    records: tuple[Record, ...]
    waived: list[str]
    not_counted: tuple[str, ...]
    verified: bool
    canary: str


class ExportedQuestion(Provenance, Draft):
    """One line of a `jsonl` export: a revision, where it came from, and what the gate said."""


class ManifestRow(Model):
    row: int
    id: str
    revision: int
    sha256: str = Field(description="Of all that went out for it; the same in every format.")
    split: Split | None
    waived: list[str]
    unmet: list[str]
    clues_not_counted: int
    verified: bool
    corrected: bool = Field(description="An earlier release had another answer.")


class Manifest(Model):
    """What goes with every export. It holds no question or answer."""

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
    held_back: dict[str, list[str]] = Field(description="By id, the checks that were not met.")
