"""The whole product on 10,000 questions, beside Label Studio. docs/figures.md has the method."""

import contextlib
import csv
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from app.screens import SCREENS as ALL_SCREENS
from authoring.people.permissions import OWNER
from authoring.practice.samples import SET, SOLVER, VERIFIER
from authoring.practice.workspace import make_practice
from authoring.questions.lists import Filter, find_ids, find_questions
from authoring.questions.views import show
from authoring.questions.word_index import fold_for_search
from authoring.sets.sets import change_protocol, list_sets
from authoring.sets.upkeep import backlog_of
from authoring.team.setup import configure
from tests.benchmarks import _clicks as clicks
from tests.benchmarks import _peer, _questions
from tests.benchmarks._crowd import crowd
from tests.browser.driver import BACKTRAIL, app_on

SIZE = int(os.environ.get("BACKTRAIL_BENCH_SIZE", "10000"))
REPEATS = 12 if SIZE >= 10_000 else 3
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SCREENS = [one.title for one in ALL_SCREENS["questions"].values() if one.title != "New set"]
DELIVERY = ALL_SCREENS["questions"]["set"].title
TABS = (("radio", "Quality"), ("radio", "Team"))
theirs, empty_page, failures = {}, [], []


def said(seconds):
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.{seconds < 0.1:d}f} ms"


def p95(times):
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def row(name, ours, other="", ratio="", target="", met=None):
    result = met if isinstance(met, str) else {True: "met", False: "missed", None: ""}[met]
    print(f"| {name} | {ours} | {other} | {ratio} | {target} | {result} |", flush=True)


def versus(name, seconds, key, times):
    target = f"{times}× as fast"
    if other := theirs.get(key):
        ratio = other / seconds
        row(
            name,
            said(seconds),
            f"Label Studio {said(other)}",
            f"{ratio:.2f}× as fast",
            target,
            ratio >= times,
        )
    else:
        row(name, said(seconds), target=target, met="not compared")


@contextlib.contextmanager
def step(name):
    started = time.perf_counter()
    try:
        yield name
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        failures.append(name)
        row(name, type(error).__name__, met="failed")
    if os.environ.get("BACKTRAIL_DEBUG"):
        print(f"{name}: {time.perf_counter() - started:.0f} s", file=sys.stderr)


def timed(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def command(*words):
    return timed(subprocess.run, [BACKTRAIL, *words], check=True, stdout=subprocess.DEVNULL)


def time_the_peer(folder):
    with _peer.label_studio(*_peer.find(), folder / "peer") as (seconds, project, password):
        theirs["start"] = seconds
        imported = project.import_records(SIZE)
        assert imported["records"] == SIZE
        theirs["import"] = imported["median_ms"] / 1000
        for kind in ("JSON", "CSV"):
            with step(f"Label Studio's export, {kind}"):
                exported = project.export(kind, 1)
                assert exported["rows"] == SIZE
                theirs[kind] = exported["median_ms"] / 1000
        for key, figures in project.browser(_peer.EMAIL, password, CHROMIUM, REPEATS).items():
            theirs[key] = figures["median_ms"] / 1000


def in_and_out(folder):
    file, here = folder / "in.jsonl", ("--workspace", folder / "first")
    file.write_text("".join(f"{_questions.as_jsonl(n)}\n" for n in range(SIZE)))
    command("init", "--workspace", folder / "first")
    command("set", "create", "s", *here)
    versus("Import", command("import", file, "--set", "s", *here), "import", 3)
    for kind, name in (("JSON", "jsonl"), ("CSV", "csv")):
        with step(f"Export, {kind}") as title:
            out = folder / f"out.{name}"
            took = command(
                "export", "--set", "s", "--drafts", "--format", name, "--out", out, *here
            )
            with out.open(encoding="utf-8", newline="") as lines:
                assert sum(1 for _ in (csv.DictReader(lines) if name == "csv" else lines)) == SIZE
            versus(title, took, kind, 3)


def first_start(browser, folder):
    with clicks.tab(browser, "") as page:
        started = time.perf_counter()
        with app_on(folder / "new") as url:
            page.goto(url)
            page.get_by_test_id("stMain").get_by_role("button").first.wait_for()
            versus("First start", time.perf_counter() - started, "start", 10)


def lists_and_queues(browser, root, url):
    with step("Question list") as name, clicks.tab(browser, url) as page:
        clicks.visit(page, url)
        loads = [clicks.load(page, f"{url}/questions", f"Q{SIZE - 1:06d}") for _ in range(5)]
        versus(name, median(loads), "list_page", 2)
    solver = clicks.cookie_for(root, SOLVER.name)
    with step("Submit to next question") as name, clicks.tab(browser, url, solver) as page:
        clicks.visit(page, f"{url}/solve")
        clicks.click(page, page.get_by_role("button", name="Start the clock"))
        times = []
        for _ in range(REPEATS):
            page.get_by_role("textbox", name="Your answer").fill("Somebody else")
            times.append(clicks.submit_to_next(page))
        versus(name, median(times), "submit_to_next_task", 2)
        clicks.click(page, page.get_by_role("button", name="Give up").first)


def screens(browser, workspace, url):
    floor = median(empty_page), p95(empty_page)
    waiting = find_ids(workspace, OWNER, SET, Filter(stages=("in_review",), unmet="verification"))
    for actor in (OWNER, VERIFIER):
        show(workspace, actor, waiting[0])
    others = [name for name in SCREENS if name not in ("Verify", "Solve")]
    for actor, names in ((VERIFIER, ["Verify"]), (SOLVER, ["Solve"]), (OWNER, others)):
        with clicks.tab(browser, url, clicks.cookie_for(workspace.root, actor.name)) as page:
            clicks.visit(page, url)
            for screen in names:
                # Practice's Home is only an invitation, so the everyday one is timed.
                configure(workspace, OWNER, practice=screen != "Home")
                with step(f"Clicks on {screen}") as name:
                    opens = screen in ("Write", "Verify")
                    address = f"{url}/{screen.lower()}?q={waiting[0]}" * opens
                    found = clicks.on_screen(page, screen, REPEATS // 3, address)
                    times = [seconds for seconds, _ in found]
                    ours = median(times), p95(times)
                    ratios = [one / other for one, other in zip(ours, floor, strict=True)]
                    row(
                        f"{name} ({len(times)}; slowest: {max(found)[1]})",
                        " / ".join(map(said, ours)),
                        "empty page " + " / ".join(map(said, floor)),
                        " / ".join(f"{ratio:.1f}×" for ratio in ratios),
                        "at most 5× as slow",
                        max(ratios) <= 5,
                    )


def first_visits(browser, url, occasion):
    """Each tab's first visit in a new browser, until the page has answered and is still."""
    with clicks.tab(browser, url) as page:
        page.goto(f"{url}/evaluate")  # a screen that reads no stage
        page.wait_for_load_state("networkidle")
        clicks.drawn(page)
        for role, part in (("link", "Questions"), ("link", DELIVERY), *TABS):
            page.get_by_role(role, name=part, exact=True).click()
            took = clicks.drawn(page)
            is_behind = page.locator(".working").count()
            name = f"{part}, first visit {occasion}" + (" (still counting)" if is_behind else "")
            row(name, said(took), target="under 2 s", met=took < 2)


def catching_up(browser, workspace, url, occasion):
    """The first visits while no question has been read yet, and the time until all have been."""
    started = time.perf_counter()
    first_visits(browser, url, occasion)
    while backlog_of(workspace, OWNER, SET):
        time.sleep(1)
    row(f"Every figure is counted, {occasion}", said(time.perf_counter() - started))


def after_a_change_of_settings(browser, workspace, url):
    protocol = next(one for one in list_sets(workspace, OWNER) if one.name == SET).protocol
    change_protocol(workspace, OWNER, SET, protocol.but(minutes=protocol.minutes + 1))
    catching_up(browser, workspace, url, "after a change of settings")


def twenty(workspace, url):
    names = ("Twenty people, an edit every 1 to 5 s", "Twenty people, editing at the same instant")
    for name, waits in zip(names, crowd(workspace, url, REPEATS // 3), strict=True):
        both = f"{said(median(waits))} / {said(p95(waits))}"
        row(name, both, target="under 1 s", met=p95(waits) < 1)


def searches(workspace):
    kinds = {
        "one question has": [f"Q{n * SIZE // 20:06d}" for n in range(20)],
        "1 in 100 has": [f"needle{n:03d}" for n in range(20)],
        "all have": ["college"] * 20,
    }

    def search(term):
        fold_for_search.cache_clear()
        assert find_questions(workspace, OWNER, SET, Filter(term)).total

    def medians():
        return [median(timed(search, term) for term in terms) for terms in kinds.values()]

    medians()  # to warm up
    few = medians()
    _questions.grow(workspace, range(SIZE, 10 * SIZE), whole=False)
    for kind, small, large in zip(kinds, few, medians(), strict=True):
        name, other = f"Search {10 * SIZE:,} for a word that {kind}", f"{SIZE:,}: {said(small)}"
        ratio = large / small
        row(name, said(large), other, f"{ratio:.2f}×", "at most 1.5× as slow", ratio <= 1.5)


def main(folder):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a user's machine, for both tools
    started, load = time.perf_counter(), os.getloadavg()[0]
    row("what", "Backtrail", "beside", "ratio", "target", "result")
    print("|---" * 6 + "|")
    with step("`backtrail --help`") as name:
        took = median(command("--help") for _ in range(7))
        row(name, said(took), target="under 300 ms", met=took < 0.3)
    if _peer.find():
        with step("Label Studio"):
            time_the_peer(folder)
    with step("Import"):
        in_and_out(folder)
    with step("The large workspace"):
        workspace = make_practice(folder / "large")
        _questions.grow(workspace, range(SIZE))
        with step("In Chromium"), sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            with step("First start"):
                first_start(browser, folder)
            with app_on(workspace.root) as url:
                time.sleep(10)  # its worker starts meanwhile
                with step("First visits"):
                    catching_up(browser, workspace, url, "after an import")
                    first_visits(browser, url, "once counted")
                lists_and_queues(browser, workspace.root, url)
                with step("Clicks"):
                    empty_page.extend(clicks.on_empty_page(browser, folder, 2 * REPEATS))
                    screens(browser, workspace, url)
                with step("Twenty people"):
                    twenty(workspace, url)
                with step("A change of settings"):
                    after_a_change_of_settings(browser, workspace, url)
        with step("Search"):
            searches(workspace)
    print(
        f"\n{SIZE:,} questions, {os.cpu_count()} cores, {time.perf_counter() - started:.0f} s in "
        f"all. Load {load:.1f} before and {os.getloadavg()[0]:.1f} after."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
    sys.exit(bool(failures))
