"""This module says where an address of an earlier version now leads, so that bookmarks work."""

Address = tuple[str, dict[str, str]]
"""A screen's path, and the parameters of the query."""

DELIVERY_SECTIONS = {
    "Checks": "Quality",
    "Sources": "Quality",
    "Verification passes": "Quality",
    "Studies": "Quality",
    "People": "Team",
    "Audit log": "Team",
}
"""Delivery's former tabs, each with the tab that now has it as a section."""


def _in_this_set(section: str) -> Address:
    return "settings", {"part": "This set", "section": section}


_MOVED: dict[tuple[str, str, str], Address] = {
    ("settings", "part", "Search"): ("settings", {"part": "Services"}),
    ("settings", "part", "Graph"): ("settings", {"part": "Services"}),
    ("settings", "part", "Doctor"): ("settings", {"part": "Services"}),
    ("settings", "part", "Protocol"): _in_this_set("Protocol"),
    ("settings", "part", "Privacy"): _in_this_set("Privacy"),
    ("settings", "part", "New set"): ("new_set", {}),
    ("set", "show", "Quotas"): _in_this_set("Quotas"),
    ("set", "show", "Guidelines"): _in_this_set("Guidelines"),
    **{
        ("set", "show", section): ("set", {"show": tab, "scroll": section})
        for section, tab in DELIVERY_SECTIONS.items()
    },
}


def new_address(path: str, query: dict[str, str]) -> Address | None:
    """Return where the tab that an address names has moved to, or None if it has not moved."""
    places = ((path, key, value) for key, value in query.items())
    return next((_MOVED[place] for place in places if place in _MOVED), None)
