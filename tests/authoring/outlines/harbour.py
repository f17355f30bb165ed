"""Invented texts and an outline about the world of tests/promises/world.ttl."""

from authoring.outlines.describing import outline_of

LIFE, FLEET = "https://ferries.example/marit", "https://ships.example/fleet"
PAGES = {
    LIFE: "Marit Quillhaven trained Ada Lind from 1931. She painted lighthouses in her old age.\n\n"
    "Lind later ran the Skerrow Ferry Company for 22 years.",
    FLEET: "The first ship of the company was the Morning Tern. It carried 40 passengers.",
}
GRAPH = """
wd:P2044 rdfs:label "elevation"@en ; wikibase:directClaim wdt:P2044 .
wd:Q905 wdt:P2044 "12.5"^^xsd:decimal .
wd:Q906 rdfs:label "Brenn Academy"@en ; wdt:P31 wd:Q3918 .
wd:Q902 wdt:P69 wd:Q906 .
"""
MARIT, ADA = "Marit Quillhaven", "Ada Lind"


def quoted(source, *quotes):
    return [{"source": source, "quote": quote} for quote in quotes]


def ferry():
    """An outline that has no problem, as `show` writes it."""
    return {
        "question": "A painter who died in the 1930s trained a woman who later led a shipping line "
        "for decades. What was its first vessel called?",
        "answer": "Morning Tern",
        "aliases": ["MV Morning Tern"],
        "topic": "History",
        "nodes": [
            {"name": MARIT, "aliases": [], "item": "Q901"},
            {"name": ADA, "aliases": ["A. Lind"]},
        ],
        "clues": [
            {
                "words": "died in the 1930s",
                "about": MARIT,
                "property": "P570",
                "between": [1930, 1939],
            },
            {
                "words": "trained a woman",
                "about": MARIT,
                "to": ADA,
                "evidence": quoted(LIFE, "trained Ada Lind from 1931"),
            },
            {
                "words": "later led a shipping line for decades",
                "about": ADA,
                "working": "22 years are two decades.",
                "evidence": quoted(LIFE, "ran the Skerrow Ferry Company", "for 22 years"),
            },
        ],
        "answer_of": ADA,
        "why_one": "A company has one first ship.",
        "answer_evidence": quoted(FLEET, "was the Morning Tern"),
    }


def written(draft):
    return outline_of(draft).as_written()


def codes(compiled):
    return [(problem.code, problem.clue) for problem in compiled.problems]
