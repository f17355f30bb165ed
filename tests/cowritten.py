"""A question that a scripted solver knows, and the outlines in which a co-author edits it."""

import json

from authoring.coauthor.writing import check_reply
from authoring.evidence.sources import save_upload
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.questions.editing import change, save
from authoring.questions.views import show
from tests.authoring.coauthor.scripted import ScriptedCoAuthor, with_co_author
from tests.builders import ANN, SET, Team
from tests.probed import three_lines
from tests.servers.chat import chat

OBITUARY = """Olaf Berg, who built the north mole at Skerrow, died at home on 3 May 1954.
From 1931 his apprentice was Ada Lind.
Ada Lind was born on a farm near Orvane in 1910.
After the war she ran the Skerrow Ferry Company, whose first ship was the Morning Tern.
In her old age she kept bees on the roof of the harbour office."""
FERRIES = ("later ran a ferry company", "she ran the Skerrow Ferry Company")
FARM = ("was born on a farm", "Ada Lind was born on a farm near Orvane")
BEES = ("kept bees", "she kept bees on the roof of the harbour office")
INVENTED = ("sang in a choir", "For forty years she sang alto in the cathedral choir")
NO_SECOND_ANSWER = json.dumps(
    {"candidates": [], "other_answers": [], "unsupported_clues": []}
    | {"fair": True, "natural": True, "objection": ""}
)


def _evidence(quote):
    return [{"source": "obituary.txt", "quote": quote}]


def _clue(words, quote, about="Ada Lind", **more):
    return {"words": words, "about": about, "evidence": _evidence(quote), **more}


def outline(told=FERRIES, offered=()):
    """The question with `told` as its last clue, and further clues that it does not say."""
    return {
        "question": "A harbour engineer who died in the 1950s trained a woman who "
        f"{told[0]}. What was the first ship of her business called?",
        "answer": "Morning Tern",
        "nodes": [{"name": "Olaf Berg"}, {"name": "Ada Lind"}],
        "clues": [
            _clue("died in the 1950s", "died at home on 3 May 1954", "Olaf Berg"),
            _clue("trained a woman", "his apprentice was Ada Lind", "Olaf Berg", to="Ada Lind"),
            *(_clue(*clue) for clue in (told, *offered)),
        ],
        "answer_of": "Ada Lind",
        "answer_evidence": _evidence("whose first ship was the Morning Tern"),
    }


def _solve(prompt):
    """Answer as a model that can read, and that knows the woman by her ferry company alone."""
    is_known = "ferry company" in prompt and "first ship of her business" in prompt
    if is_known or prompt.startswith("Answer from these passages"):
        return three_lines("Morning Tern")
    return three_lines("many" if "exact answer: many" in prompt else "unknown")


def solved_question(root, serve):
    """Return a team in which Ann has written the question, and the panel has solved it."""
    team = Team(root, serve)
    team.model = chat(_solve)
    team.configure(judge={"model": "judge"}, search={"engine": "corpus"})
    build_corpus(root, [IndexedDocument("https://tides.example/", "Tides", "High water at six.")])
    team.demand(samples=1)
    team.write(question="", answer="")
    team.do(save_upload, ANN, "obituary.txt", OBITUARY.encode())
    base = team.do(show, ANN, working=True).draft
    written = check_reply(team.workspace, ANN, SET, json.dumps(outline()), base, "")
    assert not written.problems
    team.do(change, ANN, lambda _: written.draft.but(co_authors=()))
    team.do(save, ANN)
    team.check()
    assert team.status("models") == "failed"
    return team


def hire(team, serve, *steps):
    """Give the team a co-author that follows a script, and return the script."""
    script = ScriptedCoAuthor(*steps)
    team.workspace = with_co_author(
        team.workspace, serve, script, input_price=300.0, output_price=1500.0
    )
    return script
