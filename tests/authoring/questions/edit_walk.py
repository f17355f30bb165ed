"""Random edits of a draft, such as Write makes, and what none of them may lose."""

from authoring.rules.trail import answers, clues, links, nodes, question_text
from authoring.rules.trail.anchoring import with_seed
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.own_work import with_own_work
from authoring.rules.trail.retyping import retype_question
from authoring.rules.trail.stretches import own_span
from authoring.rules.trail.tree import trail_tree
from schemas.graph import Item
from schemas.trail import Link
from tests.authoring.rules.trail.drafts import PAGE, add_link, add_step, cited, facts

WORDS = [
    "kept bees",
    "sang in a choir",
    "She rowed, alone.",
    "养过蜜蜂",
    "สร้างสะพาน",
    "a",
    "?",
    "(50%)",
]
NAMES = ["Olaf Berg", "Olaf Breg", "Ada Lind", "Varn College", "海港", "1762", " "]
ITEMS = [Item(id=f"Q{n}", label=name) for n, name in enumerate(NAMES[:4], 1)]
SUGGESTION = facts("died", question="Who died in the 1950s?")


def random_edit(random, draft):
    """Return an edit's name, the id of the part that it is aimed at, and the edit."""

    def one_of(parts):
        return random.choice(parts).id if parts else "gone"

    clue, link, node, other = map(one_of, (draft.clues, draft.links, draft.nodes, draft.nodes))
    words, name, item = random.choice(WORDS), random.choice(NAMES), random.choice(ITEMS)
    thing, maybe_node = random.choice([name, item]), random.choice([node, node, None])
    start = random.randint(0, len(draft.question))
    end = start + random.choice([0, 0, 3, 12, 200])
    typed = draft.question[:start] + random.choice(["", "s", f" {words} "]) + draft.question[end:]
    part = random.choice([clue, link])
    edits = [
        (retype_question, typed),
        (retype_question, typed),
        (question_text.reword_clue, clue, words),
        (question_text.tie_clue, clue, draft.question[start:end]),
        (question_text.say_clue, clue),
        (question_text.say_clue, clue),
        (question_text.delete_clue, clue),
        (clues.add_sentence, words, maybe_node, random.choice([None, other])),
        (clues.add_sentence, words, maybe_node),
        (add_step, words),
        (clues.add_fact, link),
        (clues.add_fact, link),
        (clues.remove_clue, clue),
        (clues.move_clue, clue, maybe_node),
        (clues.link_clue, clue, maybe_node),
        (clues.set_working, clue, words),
        (clues.make_step, clue),
        (clues.make_sentence, clue),
        (clues.choose_answer, node),
        (present, node, random.random()),
        (nodes.add_node, thing),
        (nodes.rename_node, node, name),
        (nodes.identify_node, node, item),
        (nodes.remove_node, node),
        (add_link, node, "knew", item if thing == " " else thing),
        (links.remove_link, link),
        (follow, node, other),
        (answers.set_answer, name[: random.choice([4, 20])]),
        (answers.answer_from, name, maybe_node),
        (with_seed, name, thing),
        (cite, part, words),
        (cite, part, words),
        *([(adopt,)] if random.random() < 0.2 else []),
    ]
    edit, *arguments = random.choice(edits)
    return edit.__name__, next(iter(arguments), ""), lambda draft: edit(draft, *arguments)


def present(draft, node_id, chance):
    if (ranges := blur_choices(draft.node(node_id))) and chance < 0.7:
        return clues.change_node(draft, node_id, blur=ranges[int(chance * len(ranges))])
    return clues.change_node(draft, node_id, hidden=chance < 0.5)


def follow(draft, start, end):
    if not (draft.node(start).item and draft.node(end).item):
        return draft
    link = Link(subject=start, label="educated at", object=end, property="P69")
    return draft.but(links=(*draft.links, link))


def cite(draft, part, quote):
    citable = {link.id for link in draft.links}
    citable |= {clue.id for clue in draft.clues if clue.kind == "sentence"}
    return cited(draft.but(sources=[PAGE]), part, quote) if part in citable else draft


def adopt(draft):
    return with_own_work(SUGGESTION, draft)


def assert_nothing_is_lost(name, target, before, after):
    assert sorted(row.number for row in trail_tree(after) if row.clue) == [
        *range(1, len(after.clues) + 1)
    ]
    remaining = {clue.id: clue for clue in after.clues}
    for clue in before.clues:
        quotes = {citation.quote for citation in before.citations_of(*clue.needs_citing)}
        is_on_graph = all(before.link(link).property for link in clue.links)
        is_plain_fact = clue.links and not clue.stretch
        if name in ("remove_clue", "delete_clue") and clue.id == target:
            continue
        if name == "remove_link" and target in clue.links and is_plain_fact:
            others = before.citations_of(*(set(clue.links) - {target}))
            if not others:
                continue
        if is_plain_fact and is_on_graph:
            is_through = name == "remove_node" and target in {n.id for n in before.nodes_of(clue)}
            if name == "adopt" or (not quotes and (is_through or name == "with_seed")):
                continue
        now = remaining[clue.id]
        assert quotes <= {citation.quote for citation in after.citations_of(*now.needs_citing)}
        if name not in ("retype_question", "reword_clue", "adopt") and own_span(before, clue):
            assert own_span(after, now) or clue.links, "the question no longer says it"
    if name not in ("remove_clue", "delete_clue", "remove_link", "remove_node", "adopt"):
        assert set(before.citations) <= set(after.citations)
    if name in ("say_clue", "reword_clue", "tie_clue"):
        assert own_span(after, after.clue(target)) or after == before
    if name == "with_seed" and before.answer.strip() and not before.answer_node:
        assert after.answer == before.answer
