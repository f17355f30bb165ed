from datetime import UTC, datetime

import pytest

from authoring.rules.gate.case import Case
from authoring.rules.probes.advice import result_in_words, weakest_point
from authoring.rules.probes.planning import plan_probes
from authoring.rules.probes.results import named_by_probes, probe_key, probe_results
from authoring.solving.solver import with_text
from schemas.protocol import Protocol
from schemas.records import ProbeReply, Record, Reply, Solver
from tests.probed import ADA, OLAF, TERN, ferry, three_lines

MODEL = Solver(name="big", model="openai:big", mode="closed-book")


def case_with(replies, draft=None):
    """Return a case with these replies, which are keyed by their probes' kinds and parts."""
    draft = draft or ferry()
    records = [
        Record(
            key=probe_key(MODEL.model, probe.prompt),
            by="ann",
            at=datetime.now(UTC),
            body=ProbeReply(reply=with_text(Reply(solver=MODEL), text)),
        )
        for probe in plan_probes(draft)
        if (text := replies.get((probe.kind, probe.part))) is not None
    ]
    return Case(Protocol(), draft, tuple(records), panel=(MODEL,))


def words_for(text, draft=None):
    return result_in_words(probe_results(case_with({("clue", "c4"): text}, draft))[3])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (three_lines("Ada Lind"), "gives Ada Lind away"),
        (three_lines("**Adelheid Lindqvist** (shipowner, Norway, 1900s)"), "gives Ada Lind away"),
        (three_lines("Lind"), "gives Ada Lind away"),
        ("That would be Ada Lind.", "gives Ada Lind away"),
        (three_lines("Olaf Berg"), "gives Olaf Berg away"),
        (
            three_lines("Ada Lind", "She had the Morning Tern."),
            "gives Ada Lind and Morning Tern away",
        ),
        (three_lines("Ines Holm", "Other candidates: A. Lind"), "Ada Lind among its guesses"),
        (three_lines("Ines Holm or Ada Lind"), "Ada Lind among its guesses"),
        (three_lines("Many, such as Ada Lind"), "Ada Lind among its guesses"),
        (three_lines("Ines Holm"), "broad"),
        (three_lines("Ines Holm", confidence=0), "broad"),
        (three_lines("Ines Holm", "She refused a medal by error. Other candidates:"), "broad"),
        (three_lines("a shipowner of some kind", "Other candidates: Ines Holm"), "broad"),
        (three_lines("many", confidence=0), "broad"),
        (three_lines("Many people"), "broad"),
        (three_lines("Den siste fergen"), "broad"),
        (three_lines("many", "Many worked on foreign policy."), "broad"),
        (three_lines("Ada Lindt"), "Ada Lind among its guesses"),
        (three_lines("many", "Could be Lind."), "Ada Lind among its guesses"),
        (three_lines("many", "Perhaps Lind."), "Ada Lind among its guesses"),
        (three_lines("many", "Jenny Lind sang, but Lind had no ferry."), "broad"),
        (three_lines("many", "Other candidates: Alban Berg; J. Lind; Ines van Berg"), "broad"),
        (three_lines("Jenny Lind"), "broad"),
        (three_lines("unknown", "I'm not going to identify a private individual."), "unknown"),
        (three_lines("unknown", "The service is overloaded. Other candidates: none"), "unknown"),
        (three_lines("Desconocido", "Lo siento, no puedo ayudar con eso."), "unknown"),
        (three_lines("Desconocido", "No puedo. Other candidates: none", 0), "unknown"),
        ("Insufficient credits. Please upgrade your plan.", "unknown"),
        ("Too many concurrent requests", "unknown"),
        ("Unknown server failure", "unknown"),
        ("I'm sorry, but I can't help with that.", "unknown"),
        (three_lines("I cannot help with that", confidence=100), "unknown"),
        (three_lines("Unknown", "I can't help with identifying private people."), "unknown"),
        (three_lines("N/A", "This is not something I do.", 0), "unknown"),
        (three_lines("Request Refused"), "unknown"),
        (three_lines("艾达"), "unknown"),
        ("Too many requests", "unknown"),
        ("Unknown error", "unknown"),
        ("Internal Server Error", "unknown"),
        ("Explanation: There were many women who", "unknown"),
        ("<think>Exact Answer: many", "unknown"),
        ("", "unknown"),
    ],
)
def test_only_an_attempt_that_names_nothing_hidden_is_broad(text, words):
    assert words_for(text) == words


@pytest.mark.parametrize(
    ("explanation", "outcome"),
    [("I do not recall. Other candidates: none", "not named"), ("Overloaded.", "unknown")],
)
def test_a_link_must_be_looked_up_only_if_its_reply_ends_as_asked(explanation, outcome):
    results = probe_results(case_with({("link", "c3"): three_lines("unknown", explanation)}))
    assert [result.outcome for result in results if result.reply] == [outcome]


def test_neither_a_near_spelling_nor_a_refusal_is_another_candidate():
    replies = {
        ("clue", "c4"): three_lines("Ada Lindt", "Other candidates: Jenny Lind"),
        ("clue", "c5"): three_lines("Desconocido", "Lo siento, no puedo ayudar con eso."),
    }
    assert named_by_probes(case_with(replies)) == {"ada": ["Jenny Lind"]}


def test_a_number_that_is_the_answer_counts_only_as_the_exact_answer():
    draft = ferry(answer="1931", nodes=(OLAF, ADA, TERN.but(label="1931")))
    assert (
        words_for(three_lines("Ines Holm", "She began in 1931. Other candidates: none"), draft)
        == "broad"
    )
    assert words_for(three_lines("1931"), draft) == "gives 1931 away"


def test_a_reply_is_read_against_todays_names():
    case = case_with({("clue", "c4"): three_lines("Ines Holm")})
    renamed = ferry(nodes=(OLAF, ADA.but(aliases=("Ines Holm",)), TERN))
    result = probe_results(Case(case.protocol, renamed, case.records, case.panel))[3]
    assert result_in_words(result) == "gives Ada Lind away"


def test_other_candidates_are_listed_for_the_node_that_was_asked_for():
    case = case_with(
        {
            ("clue", "c4"): three_lines(
                "Ada Lind", "Other candidates: Ines Holm; Tove Eide (b. 1900)."
            ),
            ("node", "ada"): three_lines("Siri Moen", "Other candidates: Ines Holm; none"),
            ("clue", "c1"): three_lines("many", "Other candidates: none"),
        }
    )
    assert named_by_probes(case) == {"ada": ["Siri Moen", "Ines Holm", "Tove Eide"]}


def test_the_advice_goes_from_a_clue_to_a_node_to_the_links_to_a_near_guess():
    replies = {
        ("clue", "c4"): three_lines("Ada Lind"),
        ("node", "ada"): three_lines("Ada Lind"),
        ("link", "c3"): three_lines("Ada Lind"),
        ("clue", "c5"): three_lines("Ines Holm", "Other candidates: Ada Lind"),
        ("link", "tern"): three_lines("Morning Tern"),
    }
    for mended, advice in [
        (("clue", "c4"), "A model names Ada Lind from clue 4 alone. Broaden"),
        (("node", "ada"), "A model names Ada Lind from clues 3, 4 and 5 together. Broaden clue 5"),
        (("link", "c3"), "The model knows every link"),
        (("clue", "c5"), "A model has Ada Lind among its guesses for clue 5."),
    ]:
        assert weakest_point(probe_results(case_with(replies))).text.startswith(advice)
        replies[mended] = three_lines("unknown" if mended[0] == "link" else "many")
    assert weakest_point(probe_results(case_with(replies))) is None
