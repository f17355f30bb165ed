import pytest

from authoring.checks.due_work import run_due
from authoring.errors import InputError, NotAllowedError
from authoring.evidence.citations import cite, cite_by_description, mark_sole_source
from authoring.evidence.claims import is_unrelated
from authoring.evidence.discovery import references_for
from authoring.evidence.proposals import proposals_for
from authoring.evidence.source_names import names_in_source
from authoring.evidence.source_rechecks import recheck, survey
from authoring.evidence.sources import (
    correct_source,
    rule_independent,
    save_page,
    save_upload,
    saved_copy,
)
from authoring.jobs.definitions import RECHECK_SOURCES
from authoring.jobs.jobs import Jobs
from authoring.people.permissions import OWNER
from authoring.questions.editing import change, save
from authoring.review.verification import tick
from authoring.review.verifier_queue import to_verify
from authoring.rules.gate.evidence import open_doubts
from authoring.rules.gate.independence import merged_sources
from authoring.rules.trail.clues import add_sentence
from authoring.store.tables import now
from schemas.sources import Citation
from tests.authoring.evidence.sites import page, picture, sites
from tests.builders import ANN, ANSWER, SET, VERA
from tests.servers.chat import chat
from tests.servers.web import Response

SAID = f"{ANSWER} painted 40 lighthouses"
STORY = [
    f"In the year {1900 + n} the ferry made {n + 11} crossings to the outer islands, carrying "
    f"{n * 37} sheep, the post, and a schoolteacher who was seasick on {n + 2} of them."
    for n in range(14)
]


@pytest.fixture
def web(team):
    """A question with one sentence to cite. `web(site, path, content)` saves and cites a page."""
    with sites(3) as (publish, fetch):
        team.configure(fetch=fetch)
        team.demand(publishers=2, approvals=1)
        team.write()
        team.clue = edit(team, add_sentence, "painted lighthouses", None).clues[0].id

        def cited(number, path, content):
            source = team.do(save_page, ANN, publish(number, path, content))
            edit(team, cite, team.workspace, source.id, team.clue, SAID)
            return source

        cited.publish = publish
        yield cited


def edit(team, function, *arguments):
    draft = team.do(change, ANN, lambda draft: function(draft, *arguments))
    team.do(save, ANN)
    return draft


def tick_all(team):
    for doubt in open_doubts(team.view.case):
        with pytest.raises(NotAllowedError):
            team.do(tick, ANN, doubt)
        team.do(tick, VERA, doubt)


def test_publishers_count_and_addresses_do_not(team, web):
    web(0, "/a", page("A", f"{SAID}."))
    web(0, "/b", page("B", f"{SAID}, we hear."))
    assert team.status("evidence") == "failed"
    web(1, "/c", page("C", f"{SAID} in all."))
    assert team.status("evidence") == "passed"


def test_a_copied_text_is_one_voice_until_somebody_says_why_not(team, web):
    one = web(0, "/a", page("A", f"{SAID}.", *STORY))
    other = web(1, "/b", page("B", "Our own words.", *STORY, f"{SAID}!"))
    draft = team.view.draft
    assert "share long passages" in merged_sources(draft, draft.sources)[0].why
    assert team.status("evidence") == "failed"
    with pytest.raises(InputError, match="why"):
        edit(team, rule_independent, ANN, one.id, other.id, " ")
    edit(team, rule_independent, ANN, one.id, other.id, "Both print the harbour's log")
    assert team.status("evidence") == "passed"


def test_a_sole_source_waits_for_a_tick_that_a_new_claim_voids(team, web):
    web(0, "/a", page("A", f"{SAID}."))
    edit(team, mark_sole_source, team.view.draft.citations[0], "Her own diary")
    assert (team.status("evidence"), team.view.gate["evidence"].waits) == ("not_run", True)
    team.submit()
    team.approve()
    assert to_verify(team.workspace, VERA, SET) == [team.id]
    tick_all(team)
    assert team.released()
    team.edit(clues=[team.view.draft.clues[0].but(text="painted no lighthouses")])
    assert team.status("evidence") == "not_run"


def test_a_description_and_a_correction_count_only_once_ticked(team, web):
    team.demand(publishers=2, variety=2, approvals=1)
    text = web(0, "/a", page("A", f"{SAID}."))
    url = web.publish(1, "/tour", page("Tour"))
    shot = team.do(save_upload, ANN, "shot.png", picture(), url=url, steps="Enter room 2")
    edit(team, cite_by_description, shot.id, team.clue, "Her lighthouse paintings", "left wall")
    edit(team, correct_source, shot.id, "image", "plain page")
    assert "2 kinds of access" in team.view.gate["evidence"].reason
    edit(team, correct_source, text.id, "text", "form or filter")
    assert team.status("evidence") == "not_run"
    tick_all(team)
    assert team.status("evidence") == "passed"
    assert team.do(saved_copy, VERA, shot) == picture()


def test_an_upload_is_a_second_publisher_only_once_ticked_and_an_unknown_one_never(team, web):
    web(0, "/a", page("A", f"{SAID}."))
    for url, status in (("https://doi.org/10.1/x", "failed"), ("https://b.example/", "not_run")):
        typed = team.do(save_upload, ANN, "mine.txt", f"{SAID}, says {url}".encode(), url=url)
        edit(team, cite, team.workspace, typed.id, team.clue, SAID)
        assert team.status("evidence") == status
    tick_all(team)
    assert team.status("evidence") == "passed"


def test_a_browsers_single_file_page_and_a_long_sentence_can_be_cited(team, web):
    long = "on and onward 12,500 " * 90
    head = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\n'
    part = "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    body = f"<p>{ANSWER} painted <b>40</b> light=\nhouses. So {long}</p>\n--B--"
    source = team.do(save_upload, ANN, "page.mhtml", (head + part + body).encode())
    edit(team, cite, team.workspace, source.id, team.clue, SAID)
    edit(team, add_sentence, "went onward", None)
    offered = team.do(proposals_for, ANN, team.view.draft, team.view.draft.clues[-1].id)
    assert len(offered) > 1
    for lead in offered:
        edit(team, cite, team.workspace, source.id, team.clue, lead.quote)


def test_an_unreadable_file_is_kept_but_cannot_be_quoted(team, web):
    source = team.do(save_upload, ANN, "scan.pdf", b"%PDF-1.7 cut off")
    assert source.format == "PDF"
    with pytest.raises(InputError, match="not in the saved copy"):
        edit(team, cite, team.workspace, source.id, team.clue, SAID)


@pytest.mark.parametrize(
    ("reply", "status", "calls"),
    [
        ("**Verdict:** supported", "passed", 1),
        ("verdict: unsupported", "not_run", 1),
        ("Hm", "inconclusive", 2),
    ],
)
def test_the_judge_is_asked_once_and_its_no_needs_a_tick(team, web, reply, status, calls):
    team.demand(publishers=1, approvals=1)
    team.judge = chat(reply)
    team.configure(judge={"model": "judge"})
    web(0, "/a", page("A", f"{SAID}."))
    for _ in range(2):
        team.do(run_due, ANN)
    assert (team.status("evidence"), team.calls.count("judge")) == (status, calls)


def test_a_recheck_tells_five_fates_apart_and_keeps_the_copies(team, web):
    team.configure(concurrency=1)  # so that the order of the results is known
    later = {
        "unchanged": page("0", f"{SAID}."),
        "changed but still quoted": page("1", "News!", f"{SAID}."),
        "quote gone": page("2", f"{ANSWER} painted 41 lighthouses."),
        "dead": Response("Gone", status=404),
        "could not ask": Response("Later", status=429),
    }
    sources = [web(0, f"/{n}", page(n, f"{SAID}.")) for n in range(5)]
    for n, content in enumerate(later.values()):
        web.publish(0, f"/{n}", content)
    assert survey(team.workspace, OWNER, SET).statuses == {"not re-checked": 5}
    recheck(team.workspace, OWNER, SET, started := now())
    found = survey(team.workspace, OWNER, SET)
    assert found.statuses == dict.fromkeys(later, 1)
    assert [one.status for one in found.changed] == list(later)[:0:-1]
    records = len(team.view.case.records)
    recheck(team.workspace, OWNER, SET, started)
    assert len(team.view.case.records) == records, "a resumed job repeats nothing"
    assert all(SAID.encode() in team.do(saved_copy, ANN, source) for source in sources)


def test_a_missing_saved_copy_holds_up_no_other_recheck(team, web):
    lost, _ = (web(0, f"/{n}", page(n, f"{SAID}.")) for n in range(2))
    web.publish(0, "/0", page(0, "News!", f"{SAID}."))
    for file in (team.workspace.root / "files").rglob("*"):
        if file.is_file():
            file.unlink()
    recheck(team.workspace, OWNER, SET, now())
    found = survey(team.workspace, OWNER, SET)
    assert found.statuses == {"could not ask": 1, "unchanged": 1}
    assert [one.publisher for one in found.changed] == [lost.publisher]


def test_a_stopped_recheck_fetches_nothing_more_and_says_so(team, web):
    web(0, "/0", page(0, f"{SAID}."))
    Jobs(team.workspace).request_stop(RECHECK_SOURCES, OWNER, SET)
    with pytest.raises(InputError, match=r"Stopped\. Re-check again"):
        recheck(team.workspace, OWNER, SET, now())
    assert survey(team.workspace, OWNER, SET).statuses == {"not re-checked": 1}


def test_a_reference_leads_to_the_passage_and_the_passage_to_the_next_node(author):
    link, me = author.clue("educated at"), author.draft.nodes[0]
    saved = [author.do(save_page, url) for url in references_for(author.draft, me, link.id)]
    (source,) = [one for one in saved if "register" in one.title]
    best = author.do(proposals_for, author.draft, link.id, source_id=source.id)[0]
    born = Citation(source=source.id, supports=link.id, quote="I was born at sea.")
    assert is_unrelated(author.draft, born)
    assert not is_unrelated(author.draft, born.but(quote=best.quote))
    assert "Orvane College" in best.quote
    (town,) = [one for one in author.do(names_in_source, source) if one.name == "Dunholm"]
    assert town.items[0].label == "Dunholm"
