import pytest

from authoring.errors import ConflictError, InputError, NotAllowedError
from authoring.people.permissions import OWNER, Action, Actor
from authoring.questions.access import open_question
from authoring.questions.editing import revise
from authoring.questions.views import show
from authoring.review.passes import add_citation, conclude, pass_reports, start_pass, to_recheck
from authoring.review.rounds import close_round
from authoring.rules.statistics import wilson_interval
from authoring.sets.bulk_actions import hand_over, retire_many
from authoring.sets.importing import import_questions
from authoring.team.members import add_person
from schemas.draft import Draft
from schemas.records import PassVerdict
from tests.builders import ANN, SET, SOLVERS, VERA
from tests.servers.web import Response


@pytest.fixture
def team(team):
    rows = [
        (n, Draft(question=f"Who built ferry {n}?", answer=f"Yard {'ABCD'[n]}")) for n in range(4)
    ]
    import_questions(team.workspace, OWNER, SET, rows)
    return team


def left(team, person=VERA):
    return to_recheck(team.workspace, person, SET)


def end(team, pair, comment="", person=VERA, **how):
    revision = show(team.workspace, person, pair[1]).revision
    return conclude(team.workspace, person, *pair[::-1], comment, seen_revision=revision, **how)


def test_a_pass_over_a_release_ends_in_a_report(team):
    team.freeze()
    start_pass(team.workspace, OWNER, SET, release=1)
    sound, repaired, mended_before, rejected = left(team)
    revise(team.workspace, OWNER, mended_before[1], lambda old: old.but(answer="Yard Z"))
    with pytest.raises(InputError, match="Say what was wrong"):
        end(team, rejected, rejects=True)
    assert end(team, sound) == "sound"
    assert end(team, repaired, "Wrong yard", repair=("Who built it?", "Yard Y")) == "repaired"
    assert end(team, mended_before) == "repaired"
    end(team, rejected, "Two yards fit", rejects=True)
    with pytest.raises(ConflictError, match="vera has just finished"):
        end(team, sound, person=SOLVERS[0])
    (report,) = pass_reports(team.workspace, OWNER, SET)
    assert (report.counts, report.is_open) == ({"sound": 1, "repaired": 2, "rejected": 1}, False)
    assert "Two yards fit" in [fault.comment for fault in report.faults]
    answers = {entry.id: entry.draft.answer for entry in team.freeze().entries}
    assert (answers[repaired[1]], rejected[1] in answers) == ("Yard Y", False)
    add_person(team.workspace, OWNER, "lea", "lead")
    (unseen,) = pass_reports(team.workspace, Actor("lea"), SET)
    assert [fault.comment for fault in unseen.faults] == [""] * 3


def test_a_sample_is_random_and_a_pass_can_be_ended(team):
    with pytest.raises(InputError, match="from 1 to 4"):
        start_pass(team.workspace, OWNER, SET, sample=5)
    passes = [start_pass(team.workspace, OWNER, SET, sample=1) for _ in range(20)]
    pairs = left(team)
    assert (len(pairs), len({question for _, question in pairs}) > 1) == (20, True)
    close_round(team.workspace, OWNER, passes[0])
    assert left(team) == pairs[1:]
    with pytest.raises(ConflictError, match="ended this pass"):
        end(team, pairs[0])


def test_a_lead_verifies_what_they_imported_but_not_what_they_wrote(team):
    add_person(team.workspace, OWNER, "ann", "lead")
    team.write()
    pass_id = start_pass(team.workspace, OWNER, SET)
    assert (len(left(team, OWNER)), len(left(team, Actor("ann")))) == (5, 4)
    with pytest.raises(NotAllowedError, match="You wrote"):
        end(team, (pass_id, team.id), person=Actor("ann"))


def test_a_verifier_cites_a_question_that_has_no_trail(team, serve):
    team.configure(fetch={"allow_hosts": ["127.0.0.1"]})
    text = "The yard built the ferry in a hard winter, and launched it in spring."
    url = serve(lambda _: Response(f"<title>Ferries</title><p>{text}</p>")) + "/"
    start_pass(team.workspace, OWNER, SET)
    pair = left(team)[0]
    who = (team.workspace, VERA, *pair[::-1])
    with pytest.raises(InputError, match="not in the saved copy"):
        add_citation(*who, "built ferry", url, "sank the ferry")
    for quote in ("built the ferry", "launched it"):
        add_citation(*who, "built ferry", url, quote)
    draft = show(*who[:3]).draft
    assert (len(draft.clues), len(draft.sources), len(draft.clue_citations)) == (1, 1, 2)
    assert end(team, pair) == "sound"
    with pytest.raises(ConflictError, match="finished"):
        add_citation(*who, "in winter", url, "a hard winter")


def test_the_interval_is_wilsons():
    # (8 + 1.9207) / 13.8415 ± 1.96 / 13.8415 × √(1.6 + 0.9604)
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_handing_over_lets_nobody_verify_their_own_words(team):
    add_person(team.workspace, OWNER, "ann", "reviewer")
    add_person(team.workspace, OWNER, "vera", "author")
    start_pass(team.workspace, OWNER, SET)
    imported, written = left(team)[0][1], team.write()
    hand_over(team.workspace, OWNER, SET, [imported, written], "vera")
    revise(team.workspace, VERA, imported, lambda old: old.but(question="Who sank it?"))
    pass_id = start_pass(team.workspace, OWNER, SET)
    for person, own in ((ANN, written), (VERA, imported)):
        assert (pass_id, own) not in left(team, person)
        with pytest.raises(NotAllowedError, match="You wrote"):
            end(team, (pass_id, own), person=person)


@pytest.mark.parametrize(("answer", "aliases"), [("Olaf Berg", ()), ("The Captain", ("Cap Q",))])
def test_a_repair_drops_the_aliases_of_an_answer_that_was_wrong(team, answer, aliases):
    team.write(aliases=["The Captain", "Cap Q"])
    pair = (start_pass(team.workspace, OWNER, SET), team.id)
    end(team, pair, "Wrong key", repair=(team.view.draft.question, answer))
    assert team.view.draft.answers == (answer, *aliases)


def test_a_question_that_is_retired_before_its_turn_is_left_out(team):
    start_pass(team.workspace, OWNER, SET)
    kept_before, retired, kept_by_the_first_release, last = left(team)
    end(team, kept_before)
    ids = [pair[1] for pair in (kept_before, retired, kept_by_the_first_release)]
    retire_many(team.workspace, OWNER, SET, ids)
    with open_question(team.workspace, VERA, ids[2], Action.VERIFY) as question:
        question.add(PassVerdict(outcome="sound"), last[0])
    assert left(team) == [last]
    with pytest.raises(ConflictError, match="was retired"):
        end(team, retired)
    end(team, last, "Two yards fit", rejects=True)
    (report,) = pass_reports(team.workspace, OWNER, SET)
    assert (report.size, report.out_of, report.retired, report.is_open) == (2, 2, 2, False)
    assert report.counts == {"sound": 1, "rejected": 1}
    retire_many(team.workspace, OWNER, SET, [retired[1]], retired=False)
    assert left(team) == [retired]


def test_a_pass_over_a_release_draws_no_question_that_has_been_retired_since(team):
    retire_many(team.workspace, OWNER, SET, [entry.id for entry in team.freeze().entries][1:])
    with pytest.raises(InputError, match="from 1 to 1 "):
        start_pass(team.workspace, OWNER, SET, release=1, sample=2)
