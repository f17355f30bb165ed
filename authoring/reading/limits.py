"""This module sets how much one file may hold. An archive's members share each limit."""

from collections import Counter
from typing import NamedTuple

from authoring.errors import InputError


class Limit(NamedTuple):
    """A cap on one measure of a file. `most` is the largest amount allowed, in `unit`."""

    name: str
    most: int
    unit: str

    def check(self, amount: int) -> None:
        """Raise InputError if the amount is past the limit."""
        if amount > self.most:
            raise InputError(
                f"The file is past the {self.name} limit of {self.most:,} {self.unit}. "
                "Save only the part that you need."
            )


SIZE = Limit("size", 100_000_000, "bytes")
INFLATED = Limit("inflated size", 200_000_000, "bytes")
NESTING = Limit("nesting", 4, "archives within each other")
MEMBERS = Limit("members", 10_000, "archive members")
PIXELS = Limit("pixels", 50_000_000, "pixels")
CELLS = Limit("cells", 2_000_000, "cells")
PASSAGES = Limit("passages", 300_000, "passages")
TEXT = Limit("text", 50_000_000, "characters")


class Budget:
    """Keeps a running total against each limit while one file is read."""

    def __init__(self) -> None:
        self._spent: Counter[Limit] = Counter()

    def spend(self, limit: Limit, amount: int = 1) -> None:
        """Add to the total for a limit, and raise InputError if the total is now past it."""
        self._spent[limit] += amount
        limit.check(self._spent[limit])

    def left(self, limit: Limit) -> int:
        return limit.most - self._spent[limit]
