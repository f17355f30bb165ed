"""This module chooses the English article for a name or a noun."""

import re

_TAKES_THE = re.compile(
    r"""^(?:United\ (?:States|Kingdom|Nations|Arab)|Netherlands$|Philippines$|Bahamas$|Bronx$
        |[ÉE]cole|Conservato|Universit[^y]|Acad[eé]mie|Accademia|Akademie|Sorbonne|BBC$|\d{4}\b)
    | ^(?:[\w.'’-]+\ ){0,3}(?:University|College|School|Kingdom|Duchy|Province|State|District|Bank
        |Church|House|Battle|Siege|Treaty|Gulf|Bay|Isle|Department|Ministry|Canton|Court
        |Community|County|City|Borough)\ (?:of|for|at)\b
    | \b(?:Academy|Society|Institute|Institution|Association|Federation|Union|Council|Committee
        |Organi[sz]ation|League|Party|Museum|Gallery|Library|Conservatory|Orchestra|Foundation
        |Agency|Commission|Army|Navy|Force|Corps|Guard|Republic|Empire|Order|Award|Prize|Medal
        |Festival|Championships?|Olympics|Cup|Guild|Network)\b(?!\ (?:City|County|Records))
    | \b(?:War|River|Sea|Ocean|Canal|Channel|Islands|Mountains|[Aa]rea|Region|Company|Corporation
        |team|(?:Juilliard|Normal)\ School)$""",
    re.VERBOSE,
)
_TAKES_NONE = re.compile(r"(?:the|an?) |World War|[\w.]+['’]s |.* Academy$", re.IGNORECASE)
_KNOWN_ACADEMY = re.compile(r"(?:Royal|United|National|French|Swedish|Russian|Prussian) ")
_AN = re.compile(r"(?!uni|use|uk|eu|one\b|U\.?S)(?:[aeioué]|hono|hour|heir|8|1[18]\b)", re.I)
_SPELLED_OUT = re.compile(r"[AEFHILMNORSX][A-Z]{1,2}\b")
# Things of these kinds have a title or a personal name, which takes no article whatever its words.
_ROLES_WITHOUT_ARTICLE = {
    "person",
    "man",
    "woman",
    "work",
    "film",
    "production",
    "programme",
    "character",
}
_ROLES_WITH_THE = {"award", "event", "conflict", "competition", "armed service"}


def with_indefinite_article(noun: str) -> str:
    """Put "a" or "an" before a noun."""
    return f"{'an' if _AN.match(noun) or _SPELLED_OUT.match(noun) else 'a'} {noun}"


def name_with_article(name: str, role: str = "thing") -> str:
    """Put "the" before a name if English needs it there.

    `role` is the kind of thing that the name stands for, such as an award, a team or a film. An
    award whose name is in lower case gets "a" or "an" instead.
    """
    if role in _ROLES_WITHOUT_ARTICLE or (
        _TAKES_NONE.match(name) and not _KNOWN_ACADEMY.match(name)
    ):
        return name
    if role == "award" and name[:1].islower():
        return with_indefinite_article(name)
    is_plural_team = role == "team" and re.search(r" \w+(?:[^su]s|Sox)$", name)
    is_river = role == "body of water" and not re.search(r"^Lake |(?:Bay|Lake|Sound|Creek)$", name)
    takes_the = role in _ROLES_WITH_THE or is_plural_team or is_river or _TAKES_THE.search(name)
    return f"the {name}" if takes_the else name
