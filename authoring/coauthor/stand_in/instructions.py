"""The few typed instructions that the stand-in understands."""

import re
from dataclasses import replace

from authoring.coauthor.stand_in.choosing import Desk
from authoring.coauthor.stand_in.edits import clues_on_page, tidied
from authoring.coauthor.stand_in.sketch import CannotError, Remark, Sketch
from authoring.coauthor.stand_in.traits import MAKERS, STORY

_UNDERSTOOD = (
    "I understand only instructions like these, alone or joined by “and”: “drop the school”, "
    "“drop clue 3”, “broaden clue 2”, “hide the prize”, “use the obituary”, “add a clue”, "
    "“add the birthplace” and “reword it”."
)
_TOPIC_WORDS = {
    "school college university education studies": ("P69",),
    "prize award medal": ("P166",),
    "death": ("P570",),
    "birth": ("P569",),
    "birthplace town region": ("P19",),
    "job occupation profession": ("P106",),
    "employer company": ("P108",),
    "society membership": ("P463",),
    "story anecdote": (STORY,),
    "book film ship paper": MAKERS,
}
_TOPICS = {word: topics for words, topics in _TOPIC_WORDS.items() for word in words.split()}
_ORDER = re.compile(
    r"(?:please )?(?P<verb>drop|remove|delete|broaden|blur|hide|use|add|mention|reword|rewrite)"
    r"(?: (?:the|an?|another|one more|his|her))?(?: (?:date|year|decade) of)?(?: (?P<what>.+))?"
)


def follow(desk: Desk, typed: str) -> Sketch:
    """Carry out every part of an instruction, or none if one of them is not understood."""
    sketch = desk.sketch
    parts = re.split(r"[,;.!]|\b(?:and|then)\b", " ".join(typed.casefold().split()))
    orders = [_ORDER.fullmatch(part.strip()) for part in parts if part.strip()]
    if not (orders and all(orders)):
        raise CannotError(_UNDERSTOOD)
    for order in filter(None, orders):
        verb, what = order["verb"], order["what"] or ""
        if verb in ("reword", "rewrite"):
            if what not in ("", "it", "question"):
                raise CannotError(_UNDERSTOOD)
            sketch = sketch.worded()
        elif verb in ("use", "add", "mention"):
            sketch = _add(desk, sketch, what)
        elif (remark := _remark_meant(desk.sketch, what)) not in sketch.remarks:
            raise CannotError(f"“{remark.words}” can be changed only once in an instruction.")
        elif verb in ("drop", "remove", "delete"):
            sketch = sketch.swapping(remark, None)
        elif broader := desk.broader_than(remark):
            sketch = sketch.swapping(remark, broader[0])
        else:
            raise CannotError(f"I know no broader way to say “{remark.words}”.")
    return tidied(sketch, desk.sketch)


def _remark_meant(sketch: Sketch, what: str) -> Remark:
    """Return the remark that is meant by "clue 2" or by a word such as "school"."""
    number = re.fullmatch(r"clue (\d{1,3})", what)
    if not (number or what in _TOPICS):
        raise CannotError(_UNDERSTOOD)
    for remark in sketch.remarks:
        if int(number[1]) in sketch.numbers_of(remark) if number else remark.topic in _TOPICS[what]:
            return remark
    raise CannotError(f"The question has no {what if number else f'clue about the {what}'}.")


def _add(desk: Desk, sketch: Sketch, what: str) -> Sketch:
    """Add any clue, one on a topic, or one from the page whose title has these words."""
    untold = desk.untold(sketch)
    if what == "clue":
        # The most useful clue leaves the fewest others, without naming the subject by itself.
        now = desk.fitting(one for one in desk.sketch.remarks if one in sketch.remarks)
        counted = [(one, ids) for one in untold if len(ids := one.fits(desk.world) or set()) > 1]
        counted.sort(key=lambda one: (len(now & one[1]) if now else 0, -len(one[1])))
        traits = [trait for trait, _ in counted] or untold
    elif what in _TOPICS:
        traits = [trait for trait in untold if trait.topic in _TOPICS[what]]
    else:
        pages = desk.world.pages_on(desk.subject)
        titled = (page for page in pages if what in f"{page.title} {page.url}".casefold())
        if not (what and (page := next(titled, None))):
            raise CannotError(f"No page on {desk.subject.label} is called that. {_UNDERSTOOD}")
        traits = clues_on_page(replace(desk, page=page), sketch)
    if not traits:
        raise CannotError(f"I find nothing more to say of {desk.subject.label} for “{what}”.")
    return sketch.adding(traits[:1])
