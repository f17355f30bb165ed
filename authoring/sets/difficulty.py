"""How hard each question is, in a few words, from the tries that have been made at it."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from sqlalchemy import Select
from sqlmodel import col

from authoring.people.permissions import Action, Actor
from authoring.questions.access import read_set
from authoring.questions.indexed_columns import unmet_checks
from authoring.questions.lists import ListReader
from authoring.review.study_results import tiers
from authoring.rules.gate.resistance import Resistance
from authoring.rules.text.words import pluralise
from authoring.store.query_hints import without_index
from authoring.store.tables import QuestionRow
from authoring.workspace import Workspace
from schemas.studies import Tier


class Difficulty(NamedTuple):
    """The most telling thing that is known of how hard a question is."""

    words: str
    level: Literal["hard", "mixed", "easy", "unknown"]


UNTRIED = Difficulty("not tried yet", "unknown")
HIDDEN = Difficulty("hidden from you", "unknown")
_IN_A_STUDY: dict[Tier, Difficulty] = {
    "high": Difficulty("hard in a study", "hard"),
    "medium": Difficulty("medium in a study", "mixed"),
    "low": Difficulty("easy in a study", "easy"),
}


def difficulties(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str]
) -> dict[str, Difficulty]:
    """Say how hard the saved wording of each of a page's questions is, by id.

    Only leads, the author and those who have seen the answer are told. It would be a hint to
    anybody else, or tell them how their own answer was graded.
    """
    columns = map(
        col, (QuestionRow.id, QuestionRow.author, QuestionRow.resistance, QuestionRow.unmet)
    )
    query = Select[*tuple[Any, ...]](*columns).where(
        col(QuestionRow.id).in_(ids), without_index(QuestionRow.set_name) == set_name
    )
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        reader, studied = (
            ListReader(db, actor, set_name, reveal=False),
            tiers(db, set_name, among=ids),
        )
        rows = db.connection().execute(query.add_columns(reader.has_seen))
        return {
            id_: HIDDEN
            if reader.is_outsider(author, has_seen=has_seen)
            else difficulty_of(Resistance.parse(tries), unmet_checks(unmet), studied.get(id_))
            for id_, author, tries, unmet, has_seen in rows
        }


def difficulty_of(tries: Resistance, unmet: dict[str, str], tier: Tier | None) -> Difficulty:
    """Put tries into words. What gave way comes first, and then the hardest test withstood.

    `unmet` has the status of each unmet check. Solves that the protocol allows are `mixed`.
    """
    failed = {check for check, status in unmet.items() if status == "failed"}
    people = tries.people_solves + tries.people_misses
    if tries.search_hits:
        return Difficulty("a search finds it", "easy")
    if tries.model_solves:
        return Difficulty("a model solved it", "easy" if "models" in failed else "mixed")
    if tier:
        return _IN_A_STUDY[tier]
    if tries.people_solves:
        words = f"{tries.people_solves} of {pluralise(people, 'person', 'people')} solved it"
        return Difficulty(words, "easy" if "reviewers" in failed else "mixed")
    if people:
        return Difficulty(f"stumped {pluralise(people, 'person', 'people')}", "hard")
    if tries.model_misses:
        return Difficulty(f"models missed {pluralise(tries.model_misses, 'try', 'tries')}", "hard")
    return Difficulty("searches miss it", "hard") if tries.searches_missed else UNTRIED
