"""What is stored by FACT, the check of whether cited pages support a report's statements."""

from typing import Literal

from pydantic import Field

from schemas.base import Model
from schemas.records import Support
from schemas.sources import Source


class CitedPage(Model):
    """The result of fetching an address that a report cites: a saved source, or a problem."""

    outcome: Literal["saved", "dead", "refused", "unreachable"]
    source: Source | None = None
    problem: str = ""
    allow_hosts: tuple[str, ...] = Field(
        default=(), description="The `allow_hosts` setting at the time of the fetch."
    )


class Judged(Model):
    """The judge's verdict on whether one saved page supports one statement of a report."""

    support: Support
    shown: tuple[tuple[int, int], ...] = Field(
        description="The start and end of each part of the page's text that the judge read, most "
        "relevant first."
    )


class Pair(Model):
    """A quotation from a report, and the address that the report cites for it."""

    quote: str
    url: str


class Extracted(Model):
    """The citations that a model found in a report whose citation marks cannot be parsed."""

    pairs: tuple[Pair, ...] = ()
    left_out: int = Field(
        default=0,
        description="How many pairs were dropped because their words or address are not in the "
        "report.",
    )
    problem: str = ""
