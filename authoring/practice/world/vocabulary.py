"""This module lists the world's classes, and the properties and items that keep Wikidata's ids."""

# This maps each property's id to its label and its type of value.
PROPERTIES = {
    "P17": ("country", "WikibaseItem"),
    "P19": ("place of birth", "WikibaseItem"),
    "P21": ("sex or gender", "WikibaseItem"),
    "P22": ("father", "WikibaseItem"),
    "P31": ("instance of", "WikibaseItem"),
    "P50": ("author", "WikibaseItem"),
    "P57": ("director", "WikibaseItem"),
    "P69": ("educated at", "WikibaseItem"),
    "P106": ("occupation", "WikibaseItem"),
    "P108": ("employer", "WikibaseItem"),
    "P131": ("located in the administrative territorial entity", "WikibaseItem"),
    "P166": ("award received", "WikibaseItem"),
    "P279": ("subclass of", "WikibaseItem"),
    "P287": ("designed by", "WikibaseItem"),
    "P463": ("member of", "WikibaseItem"),
    "P569": ("date of birth", "Time"),
    "P570": ("date of death", "Time"),
    "P571": ("inception", "Time"),
    "P577": ("publication date", "Time"),
    "P580": ("start time", "Time"),
    "P582": ("end time", "Time"),
    "P585": ("point in time", "Time"),
    "P840": ("narrative location", "WikibaseItem"),
    "P854": ("reference URL", "Url"),
    "P1027": ("conferred by", "WikibaseItem"),
    "P1082": ("population", "Quantity"),
    "P1545": ("series ordinal", "String"),
    "P2043": ("length", "Quantity"),
}

# This maps each item's label to its id and its description.
BORROWED_ITEMS = {
    "human": ("Q5", "a person"),
    "female": ("Q6581072", "sex or gender"),
    "male": ("Q6581097", "sex or gender"),
    "metre": ("Q11573", "unit of length"),
}
GREGORIAN_CALENDAR = "Q1985727"
NO_UNIT = "Q199"

# The world's own classes: each broad one, with its subclasses.
CLASSES = {
    "place": ["country", "region", "town"],
    "organization": ["college", "learned society", "company"],
    "award": ["prize"],
    "creative work": ["book", "film", "scientific paper"],
    "ship": ["ferry", "schooner", "steamer"],
    "writer": ["novelist", "poet", "historian"],
    "scientist": ["botanist", "geologist", "chemist"],
    "artist": ["film director", "composer"],
    "engineer": ["naval architect", "surveyor"],
}
