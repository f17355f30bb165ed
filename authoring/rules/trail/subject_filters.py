"""What a search for subjects asks the graph for, and the periods that an author may type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from authoring.errors import InputError
from authoring.rules.text.blurred import NUMBER_WORDS
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF
from schemas.pattern import Constant, Pattern, Reach, Term, Triple, Variable
from schemas.values import years

OCCUPATION, CITIZENSHIP, COUNTRY, ORIGIN = "P106", "P27", "P17", "P495"
_BIRTHPLACE, _BIRTH, _INCEPTION, _PUBLICATION = "P19", "P569", "P571", "P577"
_MAX_YEAR = 9_999
_SUBJECT = Variable(name="subject")
_PERIOD = re.compile(r"(?:the )?([0-9]{1,4})(?:('?s)|\s*(?:-|–|—|to|and|\s)\s*([0-9]{1,4}))?")
_CENTURY = re.compile(r"(?:the )?(?:([0-9]{1,2})(?:st|nd|rd|th)?|([a-z]+))[- ]+(?:century|c\.?)")


@dataclass(frozen=True)
class SubjectFilter:
    """The conditions that subjects must meet. Items and properties are given by their ids."""

    kind: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    """Pairs of a property and the item that must be its value."""
    country: str | None = None
    """A person's citizenship, or the country that a thing is in or comes from."""
    between: tuple[int, int] | None = None
    """The first and last year of a person's birth, or of a thing's inception or publication."""
    most_sitelinks: int | None = None

    def __post_init__(self) -> None:
        if self.between and max(map(abs, self.between)) > _MAX_YEAR:
            raise InputError("A year has at most four digits, as in 1880.")
        if self.between and self.between[0] > self.between[1]:
            raise InputError("The period ends before it starts. Give the earlier year first.")

    @property
    def is_about_people(self) -> bool:
        """Whether only people can fit. That is so too if the filter names no item at all."""
        if self.kind:
            return self.kind == HUMAN
        if self.where or self.country:
            return any(link in (OCCUPATION, CITIZENSHIP) for link, _ in self.where)
        return True


def subject_patterns(wanted: SubjectFilter, *, has_citizenship: bool) -> list[Pattern]:
    """Return the patterns of which a subject must fit one.

    In a graph that records no citizenship, a person's country is the one of their birthplace.
    """
    required = [_triple(link, Constant(item=value)) for link, value in wanted.where]
    if wanted.is_about_people:
        required.append(_triple(INSTANCE_OF, Constant(item=HUMAN)))
    elif wanted.kind:
        required.append(_triple(INSTANCE_OF, Constant(item=wanted.kind), "kind_of"))
    alternatives: list[Sequence[Triple]] = []
    if wanted.country:
        country = Constant(item=wanted.country)
        if not wanted.is_about_people:
            alternatives.append([_triple(COUNTRY, country), _triple(ORIGIN, country)])
        elif has_citizenship:
            required.append(_triple(CITIZENSHIP, country))
        else:
            required.append(_triple(_BIRTHPLACE, country, "somewhere_in"))
    if wanted.between:
        dates = [_BIRTH] if wanted.is_about_people or not wanted.kind else []
        dates += [] if wanted.is_about_people else [_INCEPTION, _PUBLICATION]
        alternatives.append([_triple(link, years(*wanted.between)) for link in dates])
    return [
        Pattern(target=_SUBJECT, triples=(*required, *chosen)) for chosen in product(*alternatives)
    ]


def read_period(text: str) -> tuple[int, int]:
    """Return the first and last year of a century, a decade, a span of years, or one year."""
    if century := _CENTURY.fullmatch(text.strip().lower().replace("twenty-first", "21st")):
        number = int(century[1]) if century[1] else NUMBER_WORDS.get(century[2], 0)
        if number:
            return max(1, 100 * number - 100), 100 * number - 1
    if not (match := _PERIOD.fullmatch(text.strip().lower())) or (match[2] and int(match[1]) % 10):
        raise InputError(
            f"“{text}” is not a period. Type one like 1880s, 19th century, 1875-1890 or 1884."
        )
    first = int(match[1])
    return first, first + 9 if match[2] else int(match[3] or first)


def _triple(property_id: str, value: Term, reach: Reach = "direct") -> Triple:
    return Triple(subject=_SUBJECT, property=property_id, object=value, reach=reach)
