"""Entities and claims as a graph stores them, and their conversion to items and statements.

An entity has names in many languages and a claim has only ids, whereas an item or a statement is
named in one language.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import quote

from authoring.outside.graph.languages import name_languages
from authoring.rules.text.codes import codes_among
from schemas.graph import Item, Property, Qualifier, Statement
from schemas.values import Date, Number, Text

ClaimValue = str | Date | Number | Text
"""The value of a claim or a qualifier. A plain string is an item's id."""

# A reference that uses one of these was imported from a Wikimedia site, or inferred.
NOT_EVIDENCE = frozenset({"P143", "P4656", "P887", "P3452"})
FORMATTER_URL = "P1630"


@dataclass(frozen=True)
class Entity:
    """The names of an item or a property. Each mapping is keyed by language."""

    id: str
    labels: Mapping[str, str] = field(default_factory=dict)
    descriptions: Mapping[str, str] = field(default_factory=dict)
    aliases: tuple[tuple[str, str], ...] = ()
    """Pairs of a language and an alias."""
    articles: Mapping[str, str] = field(default_factory=dict)
    stated_sitelinks: int = 0
    """The graph's own count of sitelinks, which serves if none of them leads to Wikipedia."""
    formatters: tuple[str, ...] = ()
    """For an identifier property, the URL templates in which `$1` stands for the identifier."""

    def label(self, language: str) -> str:
        """Return the label in this language, or else in another, or else the entity's id."""
        return _in_best_language(self.labels, language) or self.id

    def item(self, language: str) -> Item:
        """Return the entity as an item, with its names in this language, `mul` and English.

        Aliases that are only codes are left out.
        """
        label, languages = self.label(language), name_languages(language)
        labels = [label, *(self.labels[code] for code in languages if code in self.labels)]
        aliases = [
            alias for code in languages for alias_code, alias in self.aliases if alias_code == code
        ]
        left_out = {label, *codes_among(aliases, labels)}
        return Item(
            id=self.id,
            label=label,
            description=_in_best_language(self.descriptions, language) or "",
            aliases=tuple(name for name in dict.fromkeys(labels + aliases) if name not in left_out),
            sitelinks=len(self.articles) or self.stated_sitelinks,
            article=_in_best_language(self.articles, language),
        )

    def address_of(self, identifier: str) -> str | None:
        """Return the web address of one of this property's identifiers, if it has a formatter."""
        for formatter in sorted(self.formatters):
            if formatter.startswith(("http://", "https://")) and "$1" in formatter:
                # These are the characters that Wikibase itself leaves unescaped.
                return formatter.replace("$1", quote(identifier, safe=";@$!*(),/~:"))
        return None


@dataclass(frozen=True)
class GraphClaim:
    """A statement as the graph stores it, with ids in place of names."""

    subject: str
    property: str
    value: ClaimValue
    preferred: bool = False
    qualifiers: tuple[tuple[str, ClaimValue], ...] = ()
    references: tuple[str, ...] = ()
    identifiers: tuple[tuple[str, str], ...] = ()
    """Pairs of a property and an identifier, by which references point into other databases."""

    def ids(self) -> Iterator[str]:
        """Yield the id of each item, property and unit whose name is needed to show the claim."""
        yield self.subject
        for property_id, value in ((self.property, self.value), *self.qualifiers):
            yield property_id
            if isinstance(value, str):
                yield value
            elif isinstance(value, Number) and value.unit:
                yield value.unit


def name_claims(
    claims: Iterable[GraphClaim], entities: Mapping[str, Entity], language: str
) -> list[Statement]:
    """Turn claims into statements. An id that is not among `entities` serves as its own label."""

    def entity(entity_id: str) -> Entity:
        return entities.get(entity_id) or Entity(entity_id)

    @cache
    def item(item_id: str) -> Item:
        return entity(item_id).item(language)

    def named_property(property_id: str) -> Property:
        return Property(id=property_id, label=entity(property_id).label(language))

    def named(value: ClaimValue) -> Item | Date | Number | Text:
        if isinstance(value, str):
            return item(value)
        if isinstance(value, Number) and value.unit:
            return value.but(unit_label=entity(value.unit).label(language))
        return value

    def references(claim: GraphClaim) -> tuple[str, ...]:
        built = (entity(property_id).address_of(text) for property_id, text in claim.identifiers)
        return tuple(dict.fromkeys((*claim.references, *filter(None, built))))

    return [
        Statement(
            subject=item(claim.subject),
            property=named_property(claim.property),
            value=named(claim.value),
            preferred=claim.preferred,
            qualifiers=tuple(
                Qualifier(property=named_property(property_id), value=named(value))
                for property_id, value in claim.qualifiers
            ),
            references=references(claim),
        )
        for claim in claims
    ]


def _in_best_language(texts: Mapping[str, str], language: str) -> str | None:
    """Return the text in the most preferred language that has one, or else in any language."""
    for code in name_languages(language):
        if code in texts:
            return texts[code]
    return texts[min(texts)] if texts else None
