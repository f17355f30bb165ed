"""The `eval` commands, which run a solver over a release and score predictions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.output import DONE, INCONCLUSIVE, CommandResult, Line, note, progress_notes, table
from authoring.errors import InputError, UnclearColumnError
from authoring.rules.text.words import pluralise

if TYPE_CHECKING:
    from authoring.evaluation.results import RunResults

Release = Annotated[int | None, Option(metavar="N", help="Default: the latest release.")]
Name = Annotated[str, Option(metavar="TEXT", help="Its name on the leaderboard.")]
Cap = Annotated[float | None, Option(metavar="DOLLARS", help="The most for the whole run.")]


def run(
    call: Invocation,
    set_name: SetName,
    model: Annotated[str, Option(metavar="NAME", help="A name under [models].")],
    mode: Annotated[
        Literal["closed-book", "web-search", "agent"] | None,
        Option(help="Default: its mode on the panel, or else closed-book."),
    ] = None,
    samples: Annotated[int, Option(metavar="N", help="Tries at each question.")] = 1,
    release: Release = None,
    cap: Cap = None,
    name: Name = "",
) -> CommandResult:
    """Run a model over a release, and score it."""
    from authoring.evaluation.runs import new_run, usual_mode

    workspace = call.workspace
    mode = mode or usual_mode(workspace, model)
    made = new_run(
        *(workspace, call.actor, set_name, model, mode),
        release=release,
        samples=samples,
        cap=cap,
        name=name,
    )
    note(f"If this is interrupted, go on with: {call.hint('eval', 'resume', made.id)}")
    return _finish(call, made.id)


def score(
    call: Invocation,
    file: Annotated[Path, Argument(metavar="FILE", help="A file, folder or ZIP of predictions.")],
    set_name: SetName,
    release: Release = None,
    drafts: Annotated[bool, Option("--drafts", help="Score against unchecked drafts.")] = False,
    name: Name = "",
    id_column: Annotated[
        str, Option("--id", metavar="COLUMN", help="The column of the questions' ids.")
    ] = "",
    answer_column: Annotated[
        str, Option("--answer", metavar="COLUMN", help="The column of the predictions.")
    ] = "",
) -> CommandResult:
    """Score predictions: rows of id, answer and confidence."""
    from exports.predictions import load_predictions

    try:
        loaded = load_predictions(
            *(call.workspace, call.actor, set_name, file, name),
            release=release,
            drafts=drafts,
            id_column=id_column,
            answer_column=answer_column,
        )
    except UnclearColumnError as error:
        raise InputError(f"{error} To name the column, add --{error.role} COLUMN.") from error
    for line in loaded.notes:
        note(line)
    report = _finish(call, loaded.run.id)
    fields = report.fields | {"unknown": loaded.unknown, "columns": loaded.run.columns}
    return CommandResult(fields, [loaded.run.columns_read, *report.lines], report.status)


def resume(
    call: Invocation,
    run_id: Annotated[str, Argument(metavar="RUN", help="The run's id, from 'eval list'.")],
    retry: Annotated[bool, Option("--retry", help="Also ask again after errors.")] = False,
    cap: Cap = None,
) -> CommandResult:
    """Finish a run, and score it against today's answers."""
    return _finish(call, run_id, cap, retry=retry)


def list_(call: Invocation, set_name: SetName) -> CommandResult:
    """List a set's runs, with their settings."""
    from authoring.evaluation.runs import list_runs, progress_of

    runs = list_runs(call.workspace, call.actor, set_name, with_hidden=True)
    rows: list[tuple[str, ...]] = [
        (
            run.id,
            f"{run.name} (hidden)" if run.hidden else run.name,
            _release_title(run.release),
            f"{progress_of(call.workspace, call.actor, run.id).summary} {run.warning}".strip(),
        )
        for run in runs
    ]
    lines: list[Line] = [*table(rows)] or ["No runs yet. See 'backtrail eval run --help'."]
    listed = [run.model_dump(mode="json", exclude={"revisions"}) for run in runs]
    return CommandResult({"runs": listed}, lines)


def _release_title(release: int | None) -> str:
    return f"release {release}" if release else "unchecked drafts"


def _finish(
    call: Invocation, run_id: str, cap: float | None = None, *, retry: bool = False
) -> CommandResult:
    """Do whatever is left of a run, showing progress, and report its scores."""
    from authoring.evaluation.due_work import continue_run
    from authoring.evaluation.runs import reopen_run

    reopen_run(call.workspace, call.actor, run_id, cap)
    return _report(call, continue_run(call.workspace, call.actor, run_id, retry, progress_notes()))


def _report(call: Invocation, results: "RunResults") -> CommandResult:
    """Report a run's scores, what they leave out, and how to resume the run if it is unfinished."""
    from dataclasses import asdict

    from authoring.evaluation import scores
    from authoring.evaluation.runs import progress_of
    from authoring.evaluation.standings import involvement
    from authoring.rules.coauthor.provenance import describe_co_authoring
    from authoring.work.progress import AT_CAP

    run, found = results.run, scores.score(results)
    progress = progress_of(call.workspace, call.actor, run.id)
    if run.warning:
        note(run.warning)
    low, high = found.interval
    lines: list[Line] = [
        f"{run.name} on {_release_title(run.release)} of {run.set}: {progress.summary}",
        f"Accuracy {found.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}).",
    ]
    if run.samples > 1:
        template = (
            "Votes: majority {majority:.1%}, weighted {weighted:.1%}, best of N {best_of_n:.1%}."
        )
        lines.append(template.format(**found.votes))
    part = involvement(results)
    lines += filter(None, [part.warning, describe_co_authoring(part.of_all_models)])
    if results.key_release != run.release:
        lines.append(f"Graded against the corrected answers of release {results.key_release}.")
    if found.missing:
        first_ids = ", ".join(found.missing[:20]) + (", ..." if len(found.missing) > 20 else "")
        lacking = pluralise(len(found.missing), "question")
        lines.append(f"Missing samples count as wrong, in {lacking}: {first_ids}")
    if found.contaminated:
        clean = "none" if found.clean_accuracy is None else f"{found.clean_accuracy:.1%}"
        seen = pluralise(found.contaminated, "sample")
        lines.append(f"{seen} saw the canary. Accuracy without them: {clean}.")
    if found.errors:
        replies = (
            s.reply for tried in results.questions for s in tried.samples if s.outcome == "error"
        )
        first = next(reply.problem for reply in replies)
        lines.append(
            f"{pluralise(found.errors, 'error')}, not counted as right. The first: {first}"
        )
    if found.ungraded:
        lines.append(
            f"{pluralise(found.ungraded, 'answer')} ungraded, and not counted as right. "
            "Each may be right, wrong, a refusal or a server's notice. "
            "A judge can grade them, or you can under Evaluate in the app."
        )
    if found.wrong_by_rules_alone:
        wrong = pluralise(found.wrong_by_rules_alone, "wrong answer")
        lines.append(f"{wrong} graded by rules alone. A judge would check them.")
    lines += filter(None, [progress.warning])
    failed = bool(run.solver and found.errors)
    if unfinished := bool(progress.stopped) or failed:
        more = ["--retry"] if failed else []
        if AT_CAP in progress.stopped:
            more += ["--cap", "DOLLARS"]
        hint = call.hint("eval", "resume", run.id, *more)
        way = f"{progress.stopped} Go on with" if progress.stopped else "Retry the errors with"
        lines.append(f"{way}: {hint}")
    fields = {
        "run": run.id,
        "name": run.name,
        "release": run.release,
        "key_release": results.key_release,
        "questions": len(results.questions),
        "samples": run.samples,
        **asdict(found),
        "wrote": part.wrote,
        "hardened_against": part.hardened_against,
        "co_authoring": part.of_all_models.model_dump(),
        "spent": progress.spent,
        "stopped": progress.stopped,
    }
    return CommandResult(fields, lines, INCONCLUSIVE if unfinished else DONE)
