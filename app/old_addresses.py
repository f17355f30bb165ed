"""This module says where an address of an earlier version now leads, so that bookmarks work."""

Address = tuple[str, dict[str, str]]
"""A screen's path, and the parameters of the query."""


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
}


def new_address(path: str, query: dict[str, str]) -> Address | None:
    """Return where the tab that an address names has moved to, or None if it has not moved."""
    places = ((path, key, value) for key, value in query.items())
    return next((_MOVED[place] for place in places if place in _MOVED), None)
