"""The commands that make a workspace, load data into it, test it and serve the app on it."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from app.cli.command import Invocation
from app.cli.output import DONE, INCONCLUSIVE, Coloured, CommandResult, Line, note, table
from authoring.rules.text.words import pluralise


def serve(
    call: Invocation,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int | None, Option(min=1, max=65535, help="The port to listen on.")] = None,
) -> CommandResult:
    """Start the app, making the workspace on first use."""
    from app.server import serve

    serve(call.root, host, port)
    return CommandResult()


def worker(call: Invocation) -> CommandResult:
    """Share the app's background work, from this machine or another."""
    from authoring.jobs.jobs import run_worker

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workspace = call.workspace
    try:
        run_worker(
            workspace,
            call.actor,
            lambda name: note(f"Worker {name} takes jobs from {workspace.root}. Ctrl-C stops it."),
        )
    except KeyboardInterrupt:
        return CommandResult({}, ["Stopped. Its unfinished jobs go to the other workers."])


def init(
    call: Invocation,
    practice: Annotated[
        bool, Option("--practice", help="Fill it with an invented world and sample questions.")
    ] = False,
) -> CommandResult:
    """Make a workspace. It asks nothing and calls no service."""
    from authoring.workspace import make_workspace

    if practice:
        from authoring.practice.workspace import make_practice

        note("Inventing the practice world...")
        root, next_step = make_practice(call.root).root, call.hint("list", "--set", "practice")
    else:
        root, next_step = make_workspace(call.root).root, call.hint("set", "create", "NAME")
    return CommandResult(
        {"workspace": str(root)},
        [
            f"The workspace is in {root}.",
            f"Open the app: {call.hint()}",
            f"Or go on here: {next_step}",
        ],
    )


def doctor(call: Invocation) -> CommandResult:
    """Take an example through each configured part, time each step, and say how to fix it."""
    from authoring.team.doctor import DoctorStep, diagnose

    def announce(step: DoctorStep) -> None:
        if step.status == "running":
            note(f"Trying {step.part}: {step.name}...")
        elif step.status != "skipped":
            note(f"  {step.status}, {step.duration}")

    found = diagnose(call.workspace, call.actor, on_step=announce)
    steps = [step for part in found for step in part.steps]
    rows = table(
        [(step.part, step.name, step.status, step.duration, step.message) for step in steps]
    )
    colours = {"ok": "green", "failed": "red"}
    lines: list[Line] = [
        Coloured(row, colours.get(step.status, "yellow"))
        for row, step in zip(rows, steps, strict=True)
    ]
    ok = all(part.ok for part in found)
    if not ok:
        lines.append(f"The settings are in {call.root / 'backtrail.toml'}.")
    parts = [
        {
            "part": part.part,
            "ok": part.ok,
            "message": part.message,
            "steps": [
                {"step": s.name, "status": s.status, "seconds": s.seconds, "message": s.message}
                for s in part.steps
            ],
        }
        for part in found
    ]
    return CommandResult({"ok": ok, "parts": parts}, lines, DONE if ok else INCONCLUSIVE)


def load_graph(
    call: Invocation,
    files: Annotated[list[Path], Argument(help="N-Triples or Turtle, also gzipped.")],
) -> CommandResult:
    """Load RDF files, and make them the workspace's graph."""
    from authoring.team.setup import use_graph

    workspace = call.workspace
    note("Loading the graph...")
    triples = use_graph(workspace, call.actor, files)
    return CommandResult(
        {"triples": triples},
        [
            f"Loaded {pluralise(triples, 'triple')}. They are now this workspace's graph.",
            f"Next: {call.hint('resolve', 'NAME')}",
        ],
    )


def load_corpus(
    call: Invocation,
    paths: Annotated[list[Path], Argument(help="JSONL of url, title and text, or folders.")],
) -> CommandResult:
    """Index documents, to be searched in place of the web."""
    from authoring.team.setup import add_to_corpus

    workspace = call.workspace
    note("Indexing the documents...")
    documents = add_to_corpus(workspace, call.actor, paths)
    engine = workspace.reloaded().settings.search.engine
    use = (
        "Searches now go to the corpus."
        if engine == "corpus"
        else f'Searches still go to {engine}: set engine = "corpus" under [search] to change that.'
    )
    return CommandResult(
        {"documents": documents}, [f"Indexed {pluralise(documents, 'document')}.", use]
    )
