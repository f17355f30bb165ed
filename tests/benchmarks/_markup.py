"""Markdown, HTML, `$`, quotes, right-to-left text and emoji, in every field that people fill.

Every screen, and every part of it, is opened in Chromium. Wherever the text appears, it must not
have become an element, lost a character or gained a backslash. Every export is read back.
"""

import json
import re
import time
from dataclasses import replace
from importlib.resources import files

from playwright.sync_api import expect
from sqlmodel import select

from authoring.anchors.pool import add_file
from authoring.checks.decisions import retire, waive
from authoring.checks.pasted_results import paste_page, paste_reply
from authoring.evidence.citations import cite
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER, Actor
from authoring.practice.samples import SET, VERIFIER
from authoring.practice.workspace import make_practice
from authoring.questions import editing, views
from authoring.releases.releases import freeze
from authoring.review.blind import record_attempt
from authoring.review.rivals import raise_rival, rule_out
from authoring.review.verification import submit, vote
from authoring.rules.trail.clues import add_sentence
from authoring.sets.quotas import set_quotas
from authoring.sets.sets import create_set, set_guidelines
from authoring.store.tables import QuestionRow
from authoring.team.members import add_person
from exports import exporter, formats
from exports.incoming.import_reader import open_import
from exports.predictions import load_predictions
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.records import Vote
from schemas.reports import DIMENSIONS, Criterion, Report, Task
from schemas.trail import Link, Node, SeedAnchor
from tests.authoring.reports.judged import put_in
from tests.authoring.rules.trail.drafts import add_step
from tests.benchmarks._browser import tabs
from tests.benchmarks._findings import Row
from tests.browser.driver import app_on
from tests.servers.web import Response, serving

NAME = '**zq** <i>zq</i> $zq$ `zq` [zq](/zq) :red[zq] "z\'q" &amp; שלום 😀'
LEFT_OPEN = ((), ("verification", "reviewers"), ("reviewers",))
MADE = "strong, em, i, code, a, .katex, .stMarkdownColoredText"
LOOK = """(made) => {
  const all = (root) => [...root.querySelectorAll("*")].flatMap(
    (one) => [one, ...(one.shadowRoot ? all(one.shadowRoot) : [])]);
  const elements = all(document.body).filter((one) => !one.matches("script, style"));
  const own = (one) => [...one.childNodes].filter((n) => n.nodeType == 3).map((n) => n.data);
  return [
    elements.filter((one) => one.matches(`img[src*="zq"]`)
      || (one.matches(made) && /^(zq)+$/.test(one.textContent))).map((one) => one.outerHTML),
    elements.map((one) => own(one).join("")).filter((text) => text.includes("zq")),
  ];
}"""
GARBLED = re.compile(r"\\[*<$\[]|&lt;|&amp;amp;|&#3\d;|\\u05e9|\\U0001")


def fill(workspace, odd):
    """A released question, a returned one and one to solve; a video; and a set of report tasks."""
    here, person, ids = (workspace, OWNER, SET), Actor(f"P {NAME}"), []
    with workspace.database.transaction(writes=False) as db:  # they would be handed out first
        practice_ids = db.exec(select(QuestionRow.id).where(QuestionRow.stage == "in_review")).all()
    add_person(workspace, OWNER, person.name, "reviewer")
    set_guidelines(*here, odd)
    set_quotas(*here, {f"T {NAME}": 3, "Art": 2})
    for n in range(3):
        one = (workspace, OWNER, id_ := editing.new_question(*here))
        ids.append(id_)
        nodes = [Node(label=f"{word} {odd}", description=odd) for word in ("Marit", "Ferry")]
        draft = Draft(
            question=f"=Who {n} {odd}?",
            answer=f"Marit {odd}",
            aliases=(f"Quill {odd}",),
            topic=f"T {NAME}",
            anchor=SeedAnchor(seed=odd, node=nodes[0].id),
            nodes=nodes,
            links=[Link(subject=nodes[0].id, label=odd, object=nodes[1].id)],
            answer_node=nodes[0].id,
            why_one=odd,
            searches=(odd,),
        )
        draft = add_step(add_sentence(draft, f"sailed {odd}", nodes[0].id), f"then {odd}")
        editing.change(*one, lambda _, draft=draft: draft)
        page = f"She sailed {odd} daily.".encode()
        source = save_upload(*one, f"{NAME}.txt", page, url="http://127.0.0.1/**zq**", steps=odd)
        clue = draft.clues[0].id
        editing.change(*one, lambda d, s=source, c=clue: cite(d, workspace, s.id, c, odd))
        editing.save(*one)
        paste_reply(*one, NAME, "web-search", f"Explanation: {odd}\nExact Answer: Olaf {NAME}")
        paste_page(*one, NAME, odd, f"Results {odd}")
        raise_rival(workspace, VERIFIER, id_, f"Rival {NAME}")
        rule_out(*one, f"Rival {NAME}", clue, odd)
        seen = {"seen_revision": (view := views.show(*one)).revision}
        for check, result in view.gate.items():
            if not result.allows_release and check not in LEFT_OPEN[n]:
                waive(*one, check, odd, **seen)
        if n:
            submit(*one)
        if n == 1:
            vote(workspace, VERIFIER, id_, Vote(approves=False, comment=odd), **seen)
        if n == 0:
            record_attempt(*one, person.name, f"Guess {NAME}", 8)
    for listed in practice_ids:
        retire(workspace, OWNER, listed)
    clip = files("authoring.practice").joinpath("clip.mp4").read_bytes()
    (video := workspace.root / "video").write_bytes(clip + bytes(8))  # or it is the sample's
    add_file(*here, f"T {NAME}", video, f"{NAME}.mp4")
    bundle = freeze(*here)
    rows = [{"id": entry.id, "answer": f"Guess {odd}", "confidence": 5} for entry in bundle.entries]
    (file := workspace.root / "guesses.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for run_name in ("A", "B"):
        load_predictions(*here, file, f"{run_name} {NAME}")
    reports = (workspace, OWNER, f"z {NAME}")
    create_set(*reports, PRESETS["solo"], kind="reports")
    criteria = dict.fromkeys(DIMENSIONS, (Criterion(criterion=odd, explanation=odd, weight=1),))
    task = Task(id=1, prompt=odd, topic=NAME, reference="Fares rose.", criteria=criteria)
    put_in(*reports, [task.but(weights=dict.fromkeys(DIMENSIONS, 0.25))])
    put_in(*reports, [Report(system=NAME, task=1, article="Fares fell.")])
    return ids, bundle


def exports(root, bundle, draft):
    row = Row("odd text in exports", seen="each read back by the importer")
    for name, kind in formats.FORMATS.items():
        exporter.export(OWNER, bundle, kind, path := root / f"{name}.zip")
        with open_import(path) as found:
            read = [getattr(one, "draft", one) for _, one in found.questions()]
        row.trials += 1
        pairs = [(one.question, one.answer) for one in read if isinstance(one, Draft)]
        row.expect((draft.question, draft.answer) in pairs, f"{name} gave {pairs}")
    return row


class Tour:
    def __init__(self, tab):
        self.tab, self.row, self.showing = tab, Row("odd text on screens"), 0

    def look(self, place):
        page = self.tab.page
        deadline = time.monotonic() + 120
        while not self.tab.received:
            assert time.monotonic() < deadline, f"the app did not answer at {place}"
            page.wait_for_timeout(50)
        self.tab.settle()
        expect(
            page.locator('.working, [data-testid="stSkeleton"], [data-stale="true"]')
        ).to_have_count(0)
        made, texts = page.evaluate(LOOK, MADE)
        self.row.trials += 1
        self.showing += bool(texts)
        wrong = made + [text for text in texts if GARBLED.search(text)]
        self.row.failures += [f"{place}: {one[:200]}" for one in wrong]
        if texts:
            self.tab.picture(re.sub(r"\W+", "_", place)[:60])

    def walk(self, place, outer=frozenset()):
        """Look, and then choose each tab and pill that was not on the page before."""
        self.look(place)
        page = self.tab.page
        choices = page.locator('[role="tab"], button[role="radio"]').locator("visible=true")
        names = [name for name in choices.all_inner_texts() if name not in outer]
        for name in names if len(place.split(" / ")) < 3 else ():
            choice = choices.filter(has_text=re.compile(f"^{re.escape(name)}$")).first
            if choice.count() and choice.is_enabled():
                if "true" not in map(choice.get_attribute, ("aria-checked", "aria-selected")):
                    self.tab.received.clear()
                    choice.click()
                self.walk(f"{place} / {name}", outer | {*names})

    def write(self):
        """Look at each step of Write with its folds open, and at each thing that Evidence shows."""
        page = self.tab.page

        def open_and_look(target, place):
            self.tab.received.clear()
            target.click()
            self.look(f"write / {place}")

        for step in ("1 Anchor", "3 Invert", "4 Check", "2 Evidence"):
            open_and_look(page.get_by_role("button", name=step), step)
            while (folds := page.locator(".st-key-step details:not([open]) > summary")).count():
                folds.first.click()
                self.look(f"write / {step} / a fold")
        for n, place in enumerate(page.locator(".st-key-places button").all()):
            open_and_look(place, f"place {n}")
        for n, tag in enumerate(page.get_by_role("list", name="Trail").locator("button.tag").all()):
            open_and_look(tag, f"tag {n}")


def run(root):
    workspace, asked = make_practice(root / "workspace"), []
    with serving(lambda request: asked.append(request.path) or Response()) as bait:
        odd = f'{NAME} ![zq]({bait}/zq) <img src="{bait}/zq">'
        ids, bundle = fill(workspace, odd)
        yield exports(root, bundle, views.show(workspace, OWNER, ids[0]).draft)
        with tabs() as open_tab, app_on(workspace.root) as url:
            tour = Tour(tab := open_tab(url, "odd"))
            tab.sees("New question")
            tab.unfold("Your questions")
            tour.walk("Home")
            tab.page.evaluate("document.body.insertAdjacentHTML('beforeend', '<i>zq</i>')")
            assert "<i>zq</i>" in tab.page.evaluate(LOOK, MADE)[0], "the look would miss markup"
            tab.page.evaluate("document.body.lastChild.remove()")
            for screen in ("Videos", "Questions", "Delivery", "Release", "Evaluate", "Settings"):
                tab.received.clear()
                tab.go(screen)
                tour.walk(screen)
            for screen in ("write", "verify"):
                tab.page.goto(f"{url}/{screen}?q={ids[1]}")
                tab.sees("Who 1")
                tour.write() if screen == "write" else tour.walk(screen)
            tab.act_as("solver")
            tab.go("Solve")
            tab.click("Start the clock")
            tab.sees("Who 2")
            tour.look("Solve")
            tab.act_as("owner")
            tab.open_picker()
            tab.select("Set", "zq")
            for screen in ("Tasks", "Evaluate", "Release"):
                tab.received.clear()
                tab.go(screen)
                tour.walk(f"reports {screen}")
    seen = f"{tour.showing} of them showed it"
    yield replace(tour.row, seen=seen, failures=tour.row.failures + asked + tab.foreign_requests)
