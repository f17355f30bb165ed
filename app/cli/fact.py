"""The `report fact` command, which checks the citations of reports."""

from typing import Annotated

from typer import Option

from app.cli.command import Invocation, SetName
from app.cli.output import DONE, INCONCLUSIVE, CommandResult, Line, progress_notes, table


def fact(
    call: Invocation,
    set_name: SetName,
    system: Annotated[str | None, Option(metavar="NAME", help="Default: every system.")] = None,
    retry: Annotated[
        bool, Option("--retry", help="Also ask dead and refused addresses again.")
    ] = False,
) -> CommandResult:
    """Save the pages that reports cite, and judge each citation."""
    from dataclasses import asdict

    from authoring.reports.fact import checked_reports, run_fact
    from authoring.reports.fact_scores import figures
    from authoring.reports.models import judge_name

    workspace = call.workspace
    totals = run_fact(
        workspace, call.actor, set_name, system, retry=retry, on_progress=progress_notes()
    )
    judge = judge_name(workspace.settings)
    lines: list[Line] = [f"Citations in {set_name}, judged by {judge}."]
    for name, total in totals.items():
        lines += [
            "",
            f"{name}: {total.summary}.",
            *table([("", *p) for p in figures(total).items()]),
        ]
    if unfinished := any(total.unfinished for total in totals.values()):
        checked = checked_reports(workspace, call.actor, set_name, system).values()
        problems = (report.problem for reports in checked for report in reports)
        hint = call.hint(
            "report", "fact", "--set", set_name, *(("--system", system) if system else ())
        )
        lines += [
            "",
            f"These figures are not final. {next(filter(None, problems), '')}",
            f"Go on with: {hint}",
        ]
    systems = [
        {"system": name, **asdict(total), "unfinished": total.unfinished}
        for name, total in totals.items()
    ]
    return CommandResult(
        {"judge": judge, "systems": systems}, lines, INCONCLUSIVE if unfinished else DONE
    )
