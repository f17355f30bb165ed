"""The units, currencies and eras that the rules know, and how they are written."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.text.words import COMMON_WORDS


class Unit(NamedTuple):
    """A unit of measure. Two of one kind can be converted, by their sizes."""

    kind: str
    size: Fraction


_TABLE = (
    ("length", "0.001", "mm|millimetre|millimeter|毫米"),
    ("length", "0.01", "cm|centimetre|centimeter|厘米"),
    ("length", "1", "m|metre|meter|米|メートル"),
    ("length", "1000", "km|kilometre|kilometer|公里|千米|キロメートル"),
    ("length", "0.0254", "inch|inches"),
    ("length", "0.3048", "ft|foot|feet"),
    ("length", "0.9144", "yd|yard"),
    ("length", "1609.344", "mi|mile"),
    ("area", "1", "m^2|m2|sq m|square metre|square meter|平方米"),
    ("area", "10000", "ha|hectare|公顷"),
    ("area", "1000000", "km^2|km2|sq km|square kilometre|square kilometer|平方公里"),
    ("area", "4046.8564224", "acre"),
    ("area", "2589988.110336", "sq mi|square mile"),
    ("volume", "0.001", "ml|mL|millilitre|milliliter|毫升"),
    ("volume", "1", "l|litre|liter"),
    ("mass", "0.001", "mg|milligram|毫克"),
    ("mass", "1", "g|gram|克"),
    ("mass", "1000", "kg|kilogram|kilo|公斤|千克"),
    ("mass", "1000000", "tonne"),
    ("mass", "453.59237", "lb|lbs"),
    ("speed", "1", "km/h|kph|kilometres per hour|kilometers per hour"),
    ("speed", "1.609344", "mph|miles per hour"),
    ("time", "1/60", "sec|second|秒"),
    ("time", "1", "min|minute|分钟"),
    ("time", "60", "h|hr|hour|小时|時間"),
    ("time", "1440", "day|天"),
    ("time", "10080", "week"),
    ("calendar", "1", "month|个月"),
    ("calendar", "12", "yr|year|年"),
    ("data", "1000", "kB|KB|kilobyte"),
    ("data", "1000000", "MB|megabyte"),
    ("data", "1000000000", "GB|gigabyte"),
    ("share", "1", "%|percent|per cent"),
    ("degrees", "1", "°|degree"),
    ("celsius", "1", "°C|° C|degrees celsius|celsius"),
    ("fahrenheit", "1", "°F|° F|degrees fahrenheit|fahrenheit"),
    ("dollars", "1", "$|US$|USD|dollar|us dollar|美元"),
    ("euros", "1", "€|EUR|euro|欧元"),
    ("sterling", "1", "£|GBP|pounds sterling"),
    ("rupees", "1", "₹|INR|rupee"),
    ("pounds", "1", "pound"),
    ("before our era", "1", "bc|bce"),
    ("our era", "1", "ad|ce"),
)
_UNITS = {
    form: Unit(kind, Fraction(size))
    for kind, size, names in _TABLE
    for name in names.split("|")
    for form in (name, f"{name}s" if len(name) > 2 or name in ("km", "kg", "hr", "yr") else name)
}
_CASE_MATTERS = frozenset({"M", "Mm", "MM", "Mg", "Ml", "ML", "G", "H"})
"""In lower case these are other units: "Mg" is a thousand million times "mg"."""
_NAMES = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_INITIALS = re.escape("".join(sorted({name[0] for name in _UNITS})))
# Looking at the first letter saves trying every name after every number of a text.
UNIT_NAME = rf"(?i:(?=[{_INITIALS}])(?:{_NAMES}))(?:(?<![A-Za-z2])|(?![A-Za-z\d/^]))"
"""A pattern for the name of any known unit."""
_IN_QUESTION = re.compile(rf"(?<![A-Za-z'’]){UNIT_NAME}")
_CHANGES_SIZE = re.compile(
    r"(?i)(?:[mb]illi[ao]|trilli|mill[oó]|mil$|mille$|mio|mrd|mln|hundred|thousand|dozen|score"
    r"|gross|lakh|crore|grand$|tens$|hal[fv]|quarter|third|\w+ths$|squared|cubed|plus$|odd$|ish$"
    r"|[千百万萬亿億多余成割分倍]|以[上下]|未満)"
)


def unit_named(name: str) -> Unit | None:
    """Return the unit that is written this way, or None if the rules do not know it."""
    return _UNITS.get(name) or (None if name in _CASE_MATTERS else _UNITS.get(name.lower()))


def sizes_against(unit: Unit | str) -> set[Fraction]:
    """Return how many of this unit make each known unit of its kind, itself included."""
    if isinstance(unit, str):
        return {Fraction(1)}
    return {other.size / unit.size for other in _UNITS.values() if other.kind == unit.kind}


def changes_size(word: str) -> bool:
    """Tell whether a word after a number may make it another number, as "dozen" and "k" do."""
    is_symbol = word.isascii() and len(word) <= 2 and word.lower() not in COMMON_WORDS
    return not unit_named(word) and (is_symbol or bool(_CHANGES_SIZE.match(word)))


@lru_cache(maxsize=256)
def units_in(question: str) -> frozenset[Unit]:
    """Return the units that a question mentions."""
    question = re.sub(r"(?i)percentage|百分", "% ", question)
    return frozenset(filter(None, map(unit_named, _IN_QUESTION.findall(question))))
