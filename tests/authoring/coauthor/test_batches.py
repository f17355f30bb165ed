"""Batches, with a scripted co-author and panel, through the real hardening loop and inbox."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.cli.main import run
from authoring.anchors.subject_pool import add_subjects, count_free_subjects, list_subjects
from authoring.anchors.subjects import FoundSubject
from authoring.coauthor import inbox, inbox_claims, writing
from authoring.coauthor.batch_figures import (
    dropped_subjects,
    figures_of_set,
    latest_batch,
    show_batch,
)
from authoring.coauthor.batch_records import BatchCost, work_of_batch
from authoring.coauthor.batches import continue_batch, plan_batch, request_batch
from authoring.errors import BacktrailError, OutsideError
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.outside.graph.surveys import ItemProfile
from authoring.people.exposure import is_exposed
from authoring.people.permissions import OWNER
from authoring.questions import views
from authoring.sets.privacy import limit_services
from authoring.sets.quotas import set_quotas
from authoring.team.setup import use_graph
from authoring.work.progress import request_stop
from tests.authoring.coauthor.scripted import ScriptedCoAuthor, calling, with_co_author
from tests.builders import ANN, SET
from tests.servers.chat import completion
from tests.servers.web import Response

KEEPERS = {
    "Aune": ("Tern", "Who bred goats, and rowed what boat?", "bred goats"),
    "Eide": ("Skua", "Name the vessel owned by a person that repaired organs.", "repaired organs"),
    "Foss": ("Auk", "A former mayor had which dinghy?", "former mayor"),
    "Holm": ("Eider", "Which skiff belonged to some keen beekeeper?", "keen beekeeper"),
    "Lund": ("Petrel", "Somebody taught Latin: what was their launch called?", "taught Latin"),
    "Moen": ("Fulmar", "What craft did one amateur astronomer sail?", "amateur astronomer"),
}
NO_OBJECTION = {"other_answers": [], "unsupported_clues": [], "fair": True, "natural": True}


def address(name):
    return f"https://coast.example/{name.lower()}"


def life(name):
    boat, _, fact = KEEPERS[name]
    filler = "The lamp was lit at dusk and put out at dawn. " * 4
    return f"Ola {name}, lighthouse keeper, {fact} too. His boat was the {boat}. {filler}"


def outline(name, source=None, **changes):
    boat, question, fact = KEEPERS[name]
    source = source or address(name)
    evidence = [{"source": source, "quote": f"lighthouse keeper, {fact} too"}]
    return {
        "question": question,
        "answer": boat,
        "topic": "History",
        "nodes": [{"name": f"Ola {name}"}],
        "clues": [{"words": fact, "about": f"Ola {name}", "evidence": evidence}],
        "answer_of": f"Ola {name}",
        "answer_evidence": [{"source": source, "quote": f"His boat was the {boat}"}],
        **changes,
    }


class Coast:
    """A team whose co-author writes well, and whose panel knows nothing, unless a test says so."""

    def __init__(self, team, serve):
        self.team = team
        self.replies = {}
        """What the co-author replies, by keeper, in place of a good outline."""
        self.known = set()
        """The keepers whose question the panel answers from memory."""
        self.hunts = {}
        """What the co-author replies, by keeper, in the hunt for a second answer."""
        self.mended = None
        """What the co-author replies when it is asked to mend an outline."""
        self.asked = []
        """The keeper of each request for a new draft."""
        team.configure(search={"engine": "corpus"}, fetch={"archive_url": "off"}, concurrency=1)
        self.load({address(name): name for name in KEEPERS})
        team.model = self._solve
        writer = ScriptedCoAuthor(self._write)
        team.workspace = with_co_author(team.workspace, serve, writer)

    def load(self, pages):
        documents = [IndexedDocument(url, f"Ola {name}", life(name)) for url, name in pages.items()]
        build_corpus(self.team.workspace.root, documents)

    def _write(self, prompt):
        if "Hunt for a second answer" in prompt:
            for name, reply in self.hunts.items():
                if KEEPERS[name][1] in prompt:
                    return reply
            numbers = re.findall(r"^(\d+)\. ", prompt.partition("Candidates")[2], re.MULTILINE)
            candidates = [
                {"number": int(n), "why": "No keeper had it.", "fits": False} for n in numbers
            ]
            return json.dumps({"candidates": candidates, "objection": "", **NO_OBJECTION})
        if "Mend these problems" in prompt and self.mended:
            return self.mended
        if "write a new question" not in prompt:
            return "DECLINED: Nothing broader is true of him."
        name = re.search(r"Ola (\w+)", prompt)[1]
        self.asked.append(name)
        source = re.search(r"# The open source\n\n<source>\n(.*)", prompt)
        reply = self.replies.get(name) or outline(name, source and source[1])
        return reply() if callable(reply) else reply

    def _solve(self, request):
        prompt = json.dumps(request.json())
        answer = "Northern Star"
        for name, (boat, question, _) in KEEPERS.items():
            is_known = name in self.known and "Other candidates" not in prompt
            if question in prompt and (is_known or f"was the {boat}" in prompt):
                answer = boat
        return completion(
            f"Explanation: Other candidates: none\nExact Answer: {answer}\nConfidence: 40%"
        )

    def charge(self, cap=None):
        """Make each of the co-author's calls cost $3, and the panel's nothing."""
        models = self.team.workspace.settings.model_dump(exclude_none=True)["models"]
        for name, model in models.items():
            model.update(input_price=0, output_price=1e6 * (name == "writer"))
        self.team.configure(models=models, spending_cap=cap)

    def draft(self, count, actor=ANN, **options):
        workspace = self.team.workspace
        batch_id = plan_batch(workspace, actor, SET, count, **options)
        request_batch(workspace, actor, batch_id)
        continue_batch(workspace, actor, batch_id)
        return show_batch(workspace, actor, batch_id)

    def dropped(self, batch):
        return dropped_subjects(self.team.workspace, ANN, batch.id)

    def has_seen(self, actor, question_id):
        with self.team.workspace.database.transaction(writes=False) as db:
            return is_exposed(db, actor, question_id)

    def take(self, question_id):
        who = (self.team.workspace, ANN, question_id)
        inbox_claims.open_draft(*who)
        revision = inbox_claims.opened_draft(*who).revision
        inbox_claims.take_draft(*who, seen_revision=revision, send=False)
        return views.show(*who).draft

    def command(self, capsys, *words):
        root = str(self.team.workspace.root)
        status = run(["draft", "--set", SET, "--co-author", "--workspace", root, *words])
        return status, capsys.readouterr().out


@pytest.fixture
def coast(team, serve):
    return Coast(team, serve)


def fallen(figures):
    return {step: number for step, number in figures.fell.items() if number}


def test_only_hard_drafts_arrive_and_each_fall_is_counted_at_its_step(coast, monkeypatch):
    monkeypatch.setattr(writing, "_MOST_TOOL_CALLS", 2)
    invented = [{"source": address("Eide"), "quote": "He once swam to Iceland and back"}]
    coast.replies = {
        "Aune": "DECLINED: There is nothing to ask.",
        "Eide": outline("Eide", answer_evidence=invented),
        "Foss": calling("search", query="more"),
    }
    coast.known = {"Holm"}
    coast.charge()
    batch = coast.draft(2, about="lighthouse keepers")
    assert fallen(batch.figures) == {"writing": 2, "checking the outline": 1, "closed-book": 1}
    assert (len(batch.question_ids), batch.is_finished, batch.notice) == (2, True, "")


def test_figures_follow_the_inbox_and_nobody_is_exposed_until_they_look(coast):
    workspace = coast.team.workspace
    assert latest_batch(workspace, ANN, SET) is None
    taken, rejected, waiting = coast.draft(3, about="lighthouse").question_ids
    assert len(coast.asked) == 3
    assert not any(coast.has_seen(ANN, one) for one in (taken, rejected, waiting))
    assert not views.list_questions(workspace, OWNER, SET)
    assert figures_of_set(workspace, ANN, SET).cost_per_accepted is None

    assert coast.take(taken).topic == "History"
    inbox_claims.reject_draft(workspace, ANN, rejected)
    figures = latest_batch(workspace, ANN, SET).figures
    assert (figures.accepted, figures.waiting, figures.delivered) == (1, 1, 3)
    assert fallen(figures) == {"rejected by an author": 1}
    assert figures.cost.calls == len(coast.team.calls) + 9  # A draft and a hunt of two calls each.
    assert figures.cost.output_tokens == 3 * figures.cost.calls
    assert figures.cost_per_accepted.dollars is None
    assert figures.cost_per_accepted.label.endswith("price unknown")


def test_no_subject_is_used_twice_and_only_a_given_one_is_said_to_be_used(coast):
    [first] = coast.draft(1, about="goats").question_ids
    coast.load({"https://mirror.example/ola": "Aune"})
    second = coast.draft(1, about="goats")
    assert (second.question_ids, coast.dropped(second), coast.asked) == ([], [], ["Aune"])
    assert not coast.has_seen(ANN, first)

    [dropped] = coast.dropped(coast.draft(1, about=address("Aune") + "?utm_source=mail"))
    assert "already used" in dropped.reason
    assert coast.has_seen(ANN, first)


def test_a_draft_that_repeats_a_question_or_has_no_cited_clue_is_not_hardened(coast):
    coast.team.write(question=KEEPERS["Aune"][1], answer="Tern")
    coast.draft(1, about="organs")
    coast.replies = {"Foss": outline("Eide"), "Holm": outline("Holm", clues=[])}
    calls = len(coast.team.calls)
    for name, reason in (("Aune", "another question"), ("Foss", "another"), ("Holm", "no cited")):
        [dropped] = coast.dropped(coast.draft(1, about=address(name)))
        assert (dropped.step, reason in dropped.reason) == ("checking the outline", True)
    assert len(coast.team.calls) == calls


def test_a_hopeless_co_author_is_given_few_subjects_and_those_beyond_wikipedia_first(coast):
    coast.replies = dict.fromkeys(KEEPERS, "I would rather chat.")
    coast.load({f"https://en.wikipedia.org/wiki/Keeper_{n}": "Aune" for n in range(9)})
    batch = coast.draft(1, about="lighthouse keeper")
    assert (len(set(coast.asked)), len(coast.asked), batch.is_finished) == (4, 4, True)
    assert "at most 4 subjects" in batch.notice


@pytest.mark.parametrize("service", ["co-author", "panel"])
def test_an_outage_drops_nothing_and_the_next_batch_takes_the_subject_up(coast, capsys, service):
    solve, down = coast.team.model, Response({"error": {"message": "Down."}}, 401)
    if service == "panel":
        coast.team.model = lambda request: down
    else:
        coast.replies = dict.fromkeys(KEEPERS, down)
    status, out = coast.command(capsys, "--count", "2", "--about", "lighthouse", "--json")
    result = json.loads(out)
    assert (status, result["drafted"], result["dropped"], len(coast.asked)) == (3, 0, [], 1)
    assert "again to go on" in result["problem"]

    coast.team.model, coast.replies = solve, {}
    assert len(coast.draft(1, OWNER, about="lighthouse").question_ids) == 1
    assert coast.asked == coast.asked[:1] * (1 if service == "panel" else 2)


def test_a_subject_that_always_fails_does_not_hold_up_the_batch_for_ever(coast):
    def fail_on_the_first():
        is_first = coast.asked[-1] == coast.asked[0]
        return Response({"error": {}}, 400) if is_first else outline(coast.asked[-1])

    coast.replies = dict.fromkeys(KEEPERS, fail_on_the_first)
    for _ in range(2):
        with pytest.raises(OutsideError):
            coast.draft(1, about="lighthouse")
    assert len(coast.draft(1, about="lighthouse").question_ids) == 1


def test_the_cap_and_a_stop_end_a_batch_and_asking_again_finishes_it(coast):
    coast.charge(cap=12)
    first = coast.draft(3, about="lighthouse")
    assert (len(first.question_ids), first.figures.cost.dollars) == (1, 12)
    assert (first.is_finished, "spending cap" in first.notice) == (False, True)

    request_batch(workspace := coast.team.workspace, ANN, first.id)
    with workspace.database.transaction() as db:
        request_stop(db, work_of_batch(first.id))
    continue_batch(workspace, ANN, first.id)
    stopped = show_batch(workspace, ANN, first.id)
    assert (stopped.is_finished, stopped.notice[:8]) == (False, "Stopped.")

    coast.charge()
    last = coast.draft(3, about="lighthouse")
    assert (last.id, len(last.question_ids), last.figures.cost.dollars) == (first.id, 3, 27)
    assert len(coast.asked) == 3


@pytest.mark.parametrize("after", [False, True])
def test_a_kill_around_delivery_repeats_no_call_and_adds_no_draft(coast, monkeypatch, after):
    def killed(*arguments):
        if after:
            deliver(*arguments)
        raise KeyboardInterrupt

    deliver = inbox.deliver
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(inbox, "deliver", killed)
        coast.draft(1, about="lighthouse")
    cost = figures_of_set(coast.team.workspace, ANN, SET).cost
    assert coast.draft(1, about="lighthouse").figures.cost == cost
    assert len(inbox_claims.list_inbox(coast.team.workspace, ANN, SET)) == 1


def test_batches_run_side_by_side_each_with_its_own_count_and_budget(coast):
    together = threading.Barrier(4, timeout=30)

    def when_all_are_writing(name):
        return lambda: (together.wait(), outline(name))[1]

    coast.replies = {name: when_all_are_writing(name) for name in KEEPERS}
    coast.team.configure(concurrency=8)
    coast.charge(cap=19)
    with ThreadPoolExecutor() as pool:
        batches = list(pool.map(lambda about: coast.draft(2, about=about), ["lighthouse", "lamp"]))
    assert [(len(one.question_ids), one.figures.cost.dollars) for one in batches] == [(2, 18)] * 2
    assert len(set(coast.asked)) == len(coast.asked) == 4


def test_the_pools_subjects_come_first_and_are_closed_by_what_became_of_them(coast, tmp_path):
    team, entity = coast.team, "<http://www.wikidata.org/entity/Q{}>".format
    lines = []
    for number, name in enumerate(["Aune", "Eide", "Foss", "Holm"], 1):
        lines.append(
            f'{entity(number)} <http://www.w3.org/2000/01/rdf-schema#label> "Ola {name}"@en .'
        )
        for fact in range(30 if name == "Aune" else 4):
            link = f"<http://www.wikidata.org/prop/direct/P{100 + fact}>"
            lines.append(f"{entity(number)} {link} {entity(100 + fact)} .")
    (tmp_path / "graph.nt").write_text("\n".join(lines))
    use_graph(team.workspace, OWNER, [tmp_path / "graph.nt"])
    workspace = team.workspace = team.workspace.reloaded()
    items = workspace.graph.items(["Q1", "Q2", "Q3", "Q4"])
    found = [FoundSubject(items[id_], ItemProfile()) for id_ in sorted(items)]
    add_subjects(workspace, OWNER, SET, "Art", found)
    coast.replies = {"Eide": "DECLINED: He did nothing.", "Foss": "Hm."}

    [question_id] = coast.draft(1).question_ids

    assert coast.asked == ["Eide", "Foss", "Holm"]
    states = {one.title[4:]: one.state for one in list_subjects(workspace, OWNER, SET)}
    assert states == {"Aune": "rejected", "Eide": "rejected", "Foss": "free", "Holm": "claimed"}
    assert coast.has_seen(OWNER, question_id)
    assert not list_subjects(workspace, ANN, SET)
    assert coast.take(question_id).topic == "Art"
    assert [one.mine for one in list_subjects(workspace, ANN, SET)] == [True]
    assert count_free_subjects(workspace, ANN, SET) == {"Art": 1}


def test_with_nothing_given_each_short_topic_gets_its_drafts(coast):
    set_quotas(coast.team.workspace, OWNER, SET, {"Lighthouses": 1, "Boats": 2})
    topics = [coast.take(one).topic for one in coast.draft(3).question_ids]
    assert sorted(topics) == ["Boats", "Boats", "Lighthouses"]


def test_the_command_drafts_from_a_folder_and_lists_what_it_could_not_use(coast, tmp_path, capsys):
    (folder := tmp_path / "papers" / "old").mkdir(parents=True)
    files = {"a.txt": life("Aune"), "copy.txt": life("Aune"), "eide.txt": life("Eide")}
    for name, text in (files | {"note.txt": "Buy oil.", "x.pdf": "%PDF-1.4", "z.txt": ""}).items():
        (folder / name).write_text(text)
    words = ("--count", "2", "--documents", str(folder.parent))

    status, out = coast.command(capsys, *words, "--json")

    result = json.loads(out)
    assert (status, result["drafted"], result["cost"]) == (0, 2, None)
    names = sorted(one["subject"] for one in result["dropped"])
    assert names == ["old/copy.txt", "old/note.txt", "old/x.pdf", "old/z.txt"]
    assert [source.name for source in coast.take(result["ids"][1]).sources] == ["eide.txt"]
    assert coast.has_seen(OWNER, result["ids"][1])
    (folder / "foss.txt").write_text(life("Foss"))
    assert "wait in the inbox" in coast.command(capsys, *words)[1]
    assert coast.asked == ["Aune", "Eide", "Foss"]


def keep_answers_from_co_author(team):
    service = team.workspace.settings.models["writer"].service
    limit_services(team.workspace, OWNER, SET, {service: "questions"})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda team: team.configure(author={}), "No model is the co-author"),
        (lambda team: team.configure(panel=[]), "panel is empty"),
        (lambda team: team.demand(anchor="video"), "start from a video"),
        (
            keep_answers_from_co_author,
            "no answers or trails",
        ),
    ],
)
def test_a_batch_that_could_not_succeed_is_refused_before_it_is_stored(coast, spoil, cause):
    spoil(coast.team)
    with pytest.raises(BacktrailError, match=cause):
        coast.draft(1, about="lighthouse")
    assert (latest_batch(coast.team.workspace, ANN, SET), coast.asked) == (None, [])


def test_one_unknown_price_makes_the_total_unknown():
    known = BatchCost(calls=3, input_tokens=2000, dollars=0.004)
    assert known.shared_by(2).label == "1.5 calls, 1,000 tokens, under $0.01"
    assert known.plus(BatchCost(dollars=None)).plus(known).shared_by(2).dollars is None
