"""Drafts to probe, and a scripted model that knows some of their clues."""

from authoring.evidence.citations import cite
from authoring.evidence.sources import save_upload
from authoring.questions.editing import change, save
from schemas.draft import Draft
from schemas.trail import Clue, Link, Node
from tests.builders import ANN
from tests.servers.chat import chat

OLAF = Node(id="olaf", label="Olaf Berg", hidden=True, description="Norwegian engineer (1870-1955)")
ADA = Node(id="ada", label="Ada Lind", aliases=("Adelheid Lindqvist",), hidden=True)
TERN = Node(id="tern", label="Morning Tern", hidden=True)
WORDS = (
    "died in the 1950s",
    "built a north mole",
    "trained a woman",
    "later ran a ferry company",
    "kept bees",
)


def sentence(number, words, about, to=None):
    return Clue(id=f"c{number}", kind="sentence", text=words, node=about, to=to)


def ferry(words=WORDS, **changes):
    """Five clues about two hidden people, and an answer that the closing question asks for."""
    ends = [("olaf",), ("olaf",), ("olaf", "ada"), ("ada",), ("ada",)]
    return Draft(
        question="A harbour engineer who {} and {} {} who {} and {}. "
        "What was its first ship called?".format(*words),
        answer="Morning Tern",
        nodes=(OLAF, ADA, TERN),
        answer_node="tern",
        links=(Link(id="last", subject="ada", label="", object="tern"),),
        clues=[sentence(n, said, *ends[n - 1]) for n, said in enumerate(words, 1)],
    ).but(**changes)


def chain(length):
    """The trail with the most probes: each clue leads to another hidden node."""
    nodes = [
        Node(id=f"n{n}", label=f"Skerrow{'abcdefghijk'[n] * 4}", hidden=True) for n in range(11)
    ]
    clues = [sentence(n, f"taught pupil {n}", f"n{n}", f"n{n + 1}") for n in range(length)]
    return Draft(
        question=f"An engineer {', who '.join(clue.text for clue in clues)}. Name her ship.",
        answer="Morning Tern",
        nodes=(*nodes[: length + 1], TERN),
        answer_node="tern",
        links=(Link(subject=f"n{length}", label="", object="tern"),),
        clues=clues,
    )


def cited(team, draft):
    """Have Ann write a draft, with a quote for its answer."""
    team.write(**dict(draft))
    source = team.do(save_upload, ANN, "fleet.txt", b"Her first ship was the Morning Tern.")
    quote = "first ship was the Morning Tern"
    team.do(change, ANN, lambda draft: cite(draft, team.workspace, source.id, "answer", quote))
    team.do(save, ANN)


def three_lines(answer, explanation="I thought about it. Other candidates: none", confidence=40):
    return f"Explanation: {explanation}\nExact Answer: {answer}\nConfidence: {confidence}%"


def knowing(prompts):
    """A model that knows who ran a ferry company, and can read. It adds each prompt to the list."""

    def reply(prompt):
        prompts.append(prompt)
        if prompt.startswith("Answer from these passages"):
            return three_lines("Morning Tern")
        if "ran a ferry company" in prompt and "X is Ada Lind" not in prompt:
            return three_lines("Ada Lind", "Other candidates: Ines Holm; Tove Eide")
        return three_lines("many" if "exact answer: many" in prompt else "unknown")

    return chat(reply)
