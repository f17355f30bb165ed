"""A small set of report tasks, and a judge that reads each text's worth from the text."""

import re

from authoring.people.permissions import OWNER
from authoring.reports.importing import ImportRow, import_report_rows
from authoring.sets.sets import create_set
from schemas.protocol import Protocol
from schemas.reports import DIMENSIONS, Criterion, Report, Task

SET = "studies"
WEIGHTS = dict(zip(DIMENSIONS, (0.3, 0.4, 0.2, 0.1), strict=True))
CRITERIA = {
    "comprehensiveness": (
        Criterion(criterion="Covers every route", weight=0.6),
        Criterion(criterion="Covers the costs", weight=0.4),
    ),
    "insight": (Criterion(criterion="Explains the causes", weight=1),),
    "instruction_following": (Criterion(criterion="Answers what was asked", weight=1),),
    "readability": (Criterion(criterion="Is easy to follow", weight=1),),
}


def worth(*scores):
    """A text that the judge gives these scores; one score stands for all five criteria."""
    return f"Ferries are slow. Worth {' '.join(map(str, scores * (5 // len(scores))))} in all."


def task(number, **fields):
    usual = {"prompt": f"Survey the ferries of bay {number}.", "topic": "Travel"}
    usual |= {"reference": worth(8), "weights": WEIGHTS, "criteria": CRITERIA}
    return Task(id=number, **usual | fields)


def put_in(workspace, actor, set_name, tasks_or_reports):
    pieces = [ImportRow("A row", one, getattr(one, "prompt", "")) for one in tasks_or_reports]
    import_report_rows(workspace, actor, set_name, pieces)


def fill(workspace, tasks, **systems):
    create_set(workspace, OWNER, SET, Protocol(), kind="reports")
    put_in(workspace, OWNER, SET, tasks)
    add(workspace, **systems)


def add(workspace, **systems):
    """Each system's articles, by task."""
    reports = [
        Report(system=system, task=number, article=article)
        for system, articles in systems.items()
        for number, article in articles.items()
    ]
    put_in(workspace, OWNER, SET, reports)


def judging(prompt, favour=0):
    """It adds `favour` to whatever it reads first."""
    found = re.findall(r"Worth ([\d. ]+) in all", prompt)
    if prompt.startswith("Take notes"):
        return " ".join(f"Worth {one} in all." for one in found) or "Only filler."
    first, second = (map(float, one.split()) for one in found)
    return "\n".join(
        f"{n} | Report 1 is {'ahead' if a > b else 'not ahead'} here. | {a + favour:g} | {b:g}"
        for n, (a, b) in enumerate(zip(first, second, strict=True), 1)
    )
