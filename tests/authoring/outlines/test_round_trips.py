"""An outline survives being compiled, and a question survives being replaced by its own outline."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.outlines.adding import add_outline
from authoring.outlines.compiling import compile_outline
from authoring.outlines.reading import outline_from
from authoring.people.permissions import OWNER
from authoring.questions import views
from authoring.rules.trail.clues import change_node
from authoring.rules.trail.implied import implied_node_id
from authoring.sets.sets import list_sets
from authoring.store.tables import now
from authoring.workspace import open_workspace
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation, Source
from schemas.trail import Clue, Kind, Link, LinkQualifier, Node, SeedAnchor, VideoAnchor
from schemas.values import Date, Number, NumberRange, years
from schemas.video import Video
from tests.authoring.outlines.harbour import FLEET, LIFE, MARIT, codes, quoted, written

TEXTS = st.sampled_from(["", " ", "Ada", "ada", "Ada (2)", "渡船", "died young", '"x"\n\\'])
FACTS = [
    {"property": "P570", "between": [1900, 1950]},
    {"property": "P570", "between": [1935, 1935]},
    {"property": "P570"},
    {"property": "P19"},
    {"property": "P69", "to": "Orvane College"},
]
QUOTES = quoted(LIFE, "trained Ada Lind", "for 22 years.") + quoted(FLEET, "40 passengers")


@st.composite
def outlines(draw):
    names = draw(st.lists(st.sampled_from(["Ada", "ada", "渡船", "Tern", "A (2)"]), unique=True))
    nodes = [{"name": name} for name in names]
    if on_graph := draw(st.booleans()):
        nodes += [{"name": MARIT, "item": "Q901"}, {"name": "Orvane College", "item": "Q904"}]
    answer = draw(st.sampled_from(["Morning Tern", *(node["name"] for node in nodes)]))
    for node in nodes:
        node["aliases"] = draw(st.lists(st.sampled_from(["one", "二"]), max_size=2))
        node["named"] = node["name"] != answer and draw(st.booleans())
    others = [node["name"] for node in nodes if node["name"] != answer]
    name = st.sampled_from([answer, *others])
    said = {"words": TEXTS.filter(bool)}
    proof = {"working": TEXTS, "evidence": st.lists(st.sampled_from(QUOTES), unique_by=str)}
    clue = st.fixed_dictionaries(said, optional={"about": name, **proof})
    clue |= st.fixed_dictionaries({**said, "about": name, "to": name}, optional=proof)
    if on_graph:
        prose = st.fixed_dictionaries({**said, "about": st.just(MARIT)}, optional=proof)
        clue |= st.builds(lambda one, fact: one | fact, prose, st.sampled_from(FACTS))
    return {
        "question": draw(TEXTS) + "?",
        "answer": answer,
        "aliases": draw(st.lists(st.sampled_from(["MV", "号"]))),
        "topic": draw(st.sampled_from(["", "Art", "Literature"])),
        "nodes": draw(st.permutations(nodes)),
        "clues": draw(st.lists(clue, max_size=5)),
        "answer_of": draw(st.sampled_from(["", *others])),
        "why_one": draw(TEXTS),
        "answer_evidence": quoted(FLEET, answer) if answer == "Morning Tern" else [],
    }


@given(outlines())
def test_outline_to_draft_to_outline_is_lossless(merge, outline):
    draft = merge(outline).draft
    assert written(draft) == outline_from(outline).as_written()
    assert merge(outline, draft).draft == draft


@settings(max_examples=25)
@given(outlines(), outlines())
def test_any_outline_can_be_merged_into_any_other(merge, first, second):
    draft = merge(second, merge(first).draft).draft
    given_back, wanted = written(draft), outline_from(second).as_written()
    assert [clue["words"] for clue in given_back["clues"]] == [c["words"] for c in wanted["clues"]]
    for key in ("nodes", "answer", "answer_of", "answer_evidence"):
        assert given_back.get(key) == wanted.get(key)
    assert merge(second, draft).draft == draft


@st.composite
def drafts(draw):
    """Any draft that the schema allows, with sources of which the workspace has no copy."""

    def some(strategy, most=4):
        return draw(st.lists(strategy, max_size=most))

    def one_of(ids):
        return st.sampled_from([None, *ids])

    blurs = [years(1900, 1950), years(-5, 4), Date(year=1935).within("month")]
    node = st.builds(
        Node,
        label=TEXTS,
        aliases=st.lists(TEXTS, max_size=2),
        item=one_of(["Q901", "Q404"]),
        value=one_of([Date(year=1935), Number(amount=3)]),
        hidden=st.booleans(),
        kind=one_of([Kind(item="Q5", label="person")]),
        blur=one_of([*blurs, NumberRange(low="0.1", high=5, label="small")]),
    )
    nodes = [one.but(id=implied_node_id()) if draw(st.booleans()) else one for one in some(node, 6)]
    ids, links = [one.id for one in nodes], []
    if ids:
        end = st.sampled_from(ids)
        qualifier = st.builds(LinkQualifier, property=st.just("P585"), label=TEXTS, node=end)
        link = st.builds(
            Link,
            subject=end,
            object=end,
            label=TEXTS,
            property=one_of(["P69", "P570"]),
            qualifiers=st.lists(qualifier, max_size=1),
        )
        links = some(link)
    common = {"text": TEXTS, "stretch": TEXTS, "node": one_of(ids), "working": TEXTS}
    clue = st.builds(Clue, kind=st.sampled_from(["sentence", "step"]), to=one_of(ids), **common)
    if links:
        branch = st.lists(st.sampled_from([one.id for one in links]), min_size=1, unique=True)
        clue |= st.builds(Clue, kind=st.just("fact"), links=branch, **common)
    clues = some(clue)
    sources = [
        Source(
            id=f"s{number}",
            sha256="0" * 64,
            reading="0" * 64,
            url=url,
            final_url=url,
            title=draw(TEXTS),
            saved_at=now(),
            publisher="ferries.example",
            format=draw(st.sampled_from(["HTML", "PDF", GRAPH_STATEMENT])),
        )
        for number, url in enumerate(some(st.sampled_from(["", LIFE])))
    ]
    citation = st.builds(
        Citation,
        source=st.sampled_from([one.id for one in sources] or [""]),
        supports=st.sampled_from([THE_ANSWER, *(part.id for part in (*links, *clues))]),
        quote=TEXTS,
        locator=TEXTS,
        described=st.booleans(),
        sole=TEXTS,
    )
    video = Video(sha256="0" * 64, seconds=9, has_sound=True)
    anchors = [VideoAnchor(video=video, end=9, node=draw(one_of(ids)))]
    return Draft(
        question=draw(TEXTS),
        answer=draw(TEXTS),
        aliases=some(TEXTS),
        topic=draw(TEXTS),
        anchor=draw(one_of(anchors + [SeedAnchor(seed="x", node=id_) for id_ in ids])),
        nodes=nodes,
        links=links,
        answer_node=draw(one_of(ids)),
        clues=clues,
        sources=sources,
        citations=some(citation, 6) if sources else (),
        addresses=some(st.just("http://127.0.0.1:9/"), 1),
    )


@settings(max_examples=80)
@given(drafts())
def test_a_generated_draft_is_not_changed_by_its_own_outline(merge, draft):
    assert merge(written(draft), draft).draft == draft
    for clue, entry in zip(draft.clues, outline_from(written(draft)).clues, strict=True):
        assert clue.kind == "step" or not entry.is_step()


def replace_each_by_its_own_outline(workspace):
    """Return how many questions there were, and how many of them had passed verification."""
    here, verified = (workspace, OWNER), []
    for one_set in (one for one in list_sets(*here) if one.kind == "questions"):
        for listed in views.list_questions(*here, one_set.name):
            before = views.show(*here, listed.id)
            outline = outline_from(written(before.draft))
            added = add_outline(*here, one_set.name, outline, None, replace_id=listed.id)
            after = views.show(*here, listed.id)
            assert added.outcome == "unchanged"
            assert (after.revision, after.gate) == (before.revision, before.gate)
            result = after.gate.get("verification")
            verified.append(bool(result and result.status == "passed"))
    return len(verified), sum(verified)


def test_a_practice_sample_is_not_changed_by_its_own_outline(practice):
    count, verified = replace_each_by_its_own_outline(practice)
    assert count > 10
    assert verified > 1


@pytest.mark.parametrize(
    "frozen", sorted(Path(__file__).parents[2].glob("promises/*/workspace.zip"))
)
def test_a_question_of_a_release_is_not_changed_by_its_own_outline(frozen, tmp_path, monkeypatch):
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "embedded")
    shutil.unpack_archive(frozen, tmp_path)
    count, _ = replace_each_by_its_own_outline(open_workspace(tmp_path))
    assert count > 2


def test_the_last_link_of_a_long_fact_can_be_broadened(author):
    college = author.clue("educated at")
    founded = author.clue("inception", author.draft.node(college.object).label)
    blur = author.draft.node(founded.object).value.within("decade")
    base = author.edit(change_node, founded.object, blur=blur)
    outline = written(base)
    outline["clues"][0]["between"] = [1000, 2000]
    draft = compile_outline(
        author.workspace, OWNER, "practice", outline_from(outline), base, None
    ).draft
    assert (draft.links, draft.citations) == (base.links, base.citations)
    assert draft.clues[0].links == (college.id, founded.id)
    assert "between 1000 and 2000" in draft.clues[0].text


def test_a_copy_of_a_long_fact_is_said_to_lack_its_first_links(author):
    college = author.clue("educated at")
    author.clue("inception", author.draft.node(college.object).label)
    outline = outline_from(written(author.draft))
    for base, is_lacking in ((author.draft, False), (Draft(), True)):
        compiled = compile_outline(author.workspace, OWNER, "practice", outline, base, None)
        assert (("not_linked", 1) in codes(compiled)) == is_lacking
