"""This module holds the invented world's items and pages while they are being generated."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from authoring.practice.world.items import InventedItem
from authoring.practice.world.vocabulary import BORROWED_ITEMS, CLASSES

_SEED = 1
_FIRST_ID = 900_000_001  # far above any id that Wikidata has given out
_EDITIONS = ["de", "fr", "es", "it", "nl", "sv", "pl", "pt", "fi", "cs", "da", "hu", "ro", "tr"]
MAX_EDITIONS = len(_EDITIONS)


class Publisher(StrEnum):
    """The invented publishers. Each value is the start of that publisher's addresses."""

    ENCYCLOPEDIA = "https://lanternpedia.example/wiki/"
    NEWSPAPER = "https://evening-heron.example/archive/"
    REGISTERS = "https://college-registers.example/entry/"
    PRIZE_ARCHIVE = "https://laurel-archive.example/citation/"
    RECORD_OFFICE = "https://record-office.example/file/"
    LIBRARY = "https://union-catalogue.example/record/"


@dataclass(frozen=True)
class InventedPage:
    """One invented web page, which becomes a document of the corpus."""

    url: str
    title: str
    text: str


class Atlas:
    """Collects the world's items and pages, and holds the one seeded random generator.

    `items` are invented, and `borrowed` ones have Wikidata's ids. `terms` gives the classes and the
    borrowed items by label.
    """

    def __init__(self) -> None:
        self.chance = Random(_SEED)
        self.items: list[InventedItem] = []
        self.pages: dict[str, InventedPage] = {}
        self.borrowed = [
            InventedItem(id_, label, about) for label, (id_, about) in BORROWED_ITEMS.items()
        ]
        self.terms = {item.label: item for item in self.borrowed}
        for broad, subclasses in CLASSES.items():
            self.terms[broad] = self._new(broad, "broad class")
            for label in subclasses:
                self.terms[label] = self._new(label, f"kind of {broad}")
                self.terms[label].state("P279", self.terms[broad])

    def add(self, kind: str, label: str, description: str) -> InventedItem:
        """Invent an instance of the class labelled `kind`."""
        item = self._new(label, description)
        item.state("P31", self.terms[kind])
        return item

    def say(self, *wordings: str) -> str:
        """Pick one of these wordings at random."""
        return self.chance.choice(wordings)

    def publish(self, publisher: Publisher, title: str, *paragraphs: str) -> str:
        """Add a page, without its empty paragraphs, and return its address."""
        slug = title.replace(" ", "_") if publisher is Publisher.ENCYCLOPEDIA else len(self.pages)
        url = f"{publisher}{slug}"
        if url in self.pages:  # Another item has the same name.
            url += f"_{len(self.pages)}"
        text = "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph)
        self.pages[url] = InventedPage(url, title, text)
        return url

    def publish_article(self, item: InventedItem, editions: int, *paragraphs: str) -> str:
        """Add an item's encyclopedia page, and return its address.

        The item gets a sitelink to that page, and to `editions` more in other languages.
        """
        url = self.publish(Publisher.ENCYCLOPEDIA, item.label, *paragraphs)
        item.sitelinks["en"] = url
        for language in _EDITIONS[:editions]:
            item.sitelinks[language] = url.replace("://", f"://{language}.")
        return url

    def _new(self, label: str, description: str) -> InventedItem:
        self.items.append(InventedItem(f"Q{_FIRST_ID + len(self.items)}", label, description))
        return self.items[-1]
