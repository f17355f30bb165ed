import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.cli.main import run
from authoring.anchors.pool import add_links
from authoring.errors import InputError
from authoring.jobs.definitions import SCORE_REPORTS
from authoring.jobs.jobs import Jobs
from authoring.people.permissions import OWNER
from authoring.releases.differences import compare
from authoring.reports.comparison import read_marks, split
from authoring.reports.race import MEASURES, OVERALL, score
from authoring.reports.race_files import summarise
from authoring.reports.race_runs import leaderboard, run_race
from authoring.reports.scoring_job import request_scoring, score_reports
from authoring.reports.tasks import retire_task
from authoring.sets.imported_records import accept_history
from authoring.sets.sets import create_set
from schemas.protocol import Protocol
from schemas.race import Marks
from tests.authoring.reports.judged import SET, WEIGHTS, add, fill, judging, put_in, task, worth
from tests.servers.chat import chat
from tests.servers.web import Response


@pytest.fixture
def prompts(team):
    """What the team's judge has been asked."""
    asked = []
    team.configure(judge={"model": "judge"})
    team.judge = chat(lambda prompt: asked.append(prompt) or judging(prompt))
    return asked


@pytest.fixture
def race(team, capsys):
    def command(*options, status=0):
        where = ["--set", SET, "--workspace", team.workspace.root]
        assert run(["report", "race", *map(str, [*where, *options])]) == status
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in options else out

    return command


def scored(team, **options):
    return run_race(team.workspace, OWNER, SET, **options).board.entrants[0]


def change_judge(team, **changes):
    judge = team.workspace.settings.models["judge"].model_dump(exclude_defaults=True)
    team.configure(models={"judge": judge | changes}, panel=[])


def test_the_published_vector_and_what_the_judge_is_given(team, prompts):
    cited = worth(8, 6, 5, 9, 7) + " So says a study [1].\n\nReferences\n[1] https://a.test/x"
    reference = worth(6, 6, 7, 9, 8) + " ([Ledger](https://b.test/y))"
    fill(team.workspace, [task(7, reference=reference)], Zephyr={7: cited})
    mean = scored(team).mean
    assert round(mean[OVERALL], 4) == 0.4805  # a weighted mean of the four ratios is 0.4770
    assert list(mean.values()) == pytest.approx([6.66 / 13.86, 7.2 / 13.2, 5 / 12, 0.5, 7 / 15])
    (prompt,) = prompts
    assert "So says a study" in prompt
    assert not [word for word in ("https:", "[1]", "Zephyr", "0.6", "0.3") if word in prompt]


def test_a_tie_is_a_half_in_the_file_and_50_for_people(team, prompts, race, tmp_path):
    fill(team.workspace, [task(1), task(2)], even={1: worth(8)})
    shown = race("--out", tmp_path / "even.jsonl")
    assert shown.splitlines()[1].split() == ["even", *["50.0"] * 5, "1", "of", "2"]
    assert "Judge: openai-chat:judge · 50 = the reference" in shown
    assert "even, missing (task 2)" in shown
    found = summarise(tmp_path / "even.jsonl")
    assert (found.mean, found.judge) == (dict.fromkeys(MEASURES, 0.5), "openai-chat:judge")
    assert [one["id"] for one in found.unscored] == ["2"]


def test_tasks_with_one_prompt_are_told_apart_and_none_drops_out(team, prompts, race):
    same = {"prompt": "Survey the ferries."}
    tasks = [task(1, **same), task(2, **same, reference=worth(2), topic="Law"), task(3), task(4)]
    articles = {2: worth(6), 1: worth(2), 3: worth(11), 5: worth(5), 6: "[^1]: https://a.test/"}
    fill(team.workspace, [*tasks, task(5, reference=""), task(6), task(7)], mine=articles)
    retire_task(team.workspace, OWNER, SET, 7)
    (mine,) = race("--json", status=3)["systems"]
    assert {t: one[OVERALL] for t, one in mine["topics"].items()} == {"Travel": 0.2, "Law": 0.75}
    assert (mine["tasks"], mine[OVERALL], mine["with_zeros"]) == pytest.approx((2, 0.475, 0.95 / 6))
    states = [(one["id"], one["status"]) for one in mine["unscored"]]
    assert states == [(3, "failed"), (4, "missing"), (5, "task_incomplete"), (6, "failed")]
    assert "outside 0 to 10" in mine["unscored"][0]["reason"]
    assert len(prompts) == 2 + 3


def test_a_missing_criterion_is_asked_for_again(team, prompts):
    def forgetful(prompt):
        return judging(prompt) if "left out criterion 5" in prompt else judging(prompt)[:-9]

    team.judge = chat(forgetful)
    fill(team.workspace, [task(1)], mine={1: worth(2)})
    assert scored(team).mean[OVERALL] == pytest.approx(0.2)
    assert team.calls == ["judge"] * 2


def test_both_orders_cancel_a_bias_and_measure_it(team, prompts):
    team.judge = chat(lambda prompt: judging(prompt, favour=2))
    fill(team.workspace, [task(1, reference=worth(6))], mine={1: worth(2)})
    assert scored(team).mean[OVERALL] == pytest.approx(4 / 10)
    assert not leaderboard(team.workspace, OWNER, SET, both_orders=True).entrants[0].mean
    both = scored(team, both_orders=True)
    assert (both.mean[OVERALL], both.order_effect) == pytest.approx((3 / 10, 4 / 10 - 2 / 10))
    assert len(team.calls) == 2


def test_a_score_stands_until_what_the_judge_read_changes(team, prompts):
    def states():
        return [one.status for one in leaderboard(team.workspace, OWNER, SET).entrants[0].results]

    articles = dict.fromkeys((1, 2, 3), worth(8, 8, 2, 8, 8))
    fill(team.workspace, map(task, articles), mine=articles)
    scored(team)
    only_insight = dict.fromkeys(WEIGHTS, 0) | {"insight": 1}
    changed = [task(1, weights=only_insight), task(2, reference=worth(3))]
    put_in(team.workspace, OWNER, SET, changed)
    add(team.workspace, mine={3: worth(9)})
    assert states() == ["scored", "stale", "stale"]
    assert scored(team).scores[1][OVERALL] == pytest.approx(0.2)
    assert len(prompts) == 3 + 2
    change_judge(team, model="openai-chat:another")
    assert states() == ["stale"] * 3


def test_an_outage_a_cap_or_a_stop_ends_the_run_and_the_next_goes_on(team, prompts):
    articles = dict.fromkeys(range(12), worth(8))
    fill(team.workspace, map(task, articles), mine=articles)
    working, team.judge = team.judge, lambda request: Response({}, status=404)
    team.configure(concurrency=1, spending_cap=2)
    ran = run_race(team.workspace, OWNER, SET)
    assert "10 errors in a row" in ran.stopped
    assert [one.status for one in ran.board.entrants[0].results] == ["failed"] * 10 + [
        "not_run"
    ] * 2
    team.judge = working
    request_scoring(team.workspace, OWNER, SET)
    Jobs(team.workspace).request_stop(SCORE_REPORTS, OWNER, SET)
    with pytest.raises(match="Score again"):
        score_reports(team.workspace, OWNER, SET)
    assert not prompts
    change_judge(team, input_price=100_000, output_price=0)  # $1.10 a call
    ran = run_race(team.workspace, OWNER, SET)
    assert "spending cap" in ran.stopped
    # Not the ten that failed: if they always do, they must not keep the rest from their turn.
    assert list(ran.board.entrants[0].scores) == [10, 11]


def test_long_reports_are_read_to_their_ends_in_parts(team, prompts):
    change_judge(team, max_input_tokens=2_500)
    long = "渡轮很慢。" * 1_200
    tasks = [task(1, reference=f"The pier. {long}{worth(6)}")]
    fill(team.workspace, tasks, mine={1: long + worth(2)}, short={1: worth(6)})
    board = run_race(team.workspace, OWNER, SET, both_orders=True).board
    assert [one.mean[OVERALL] for one in board.entrants] == pytest.approx([0.5, 0.25])
    assert all(one.in_parts for e in board.entrants for one in e.results[0].comparisons)
    assert max(len(prompt.encode()) for prompt in prompts) <= 7_500
    assert sum("The pier" in prompt for prompt in prompts) == 1
    team.judge = chat("Wordy. " * 900)
    add(team.workspace, mine={1: long * 2})
    assert "so are its notes" in scored(team, system="mine").results[0].reason


def test_each_kind_of_set_refuses_the_work_of_the_other(team):
    fill(team.workspace, [task(1)])
    for work, *more in [(add_links, "Travel", ""), (compare, 1, 2), (accept_history,)]:
        with pytest.raises(InputError, match="is a set of report tasks"):
            work(team.workspace, OWNER, SET, *more)
    create_set(team.workspace, OWNER, "q", Protocol())
    for work in (request_scoring, score_reports):
        with pytest.raises(InputError, match="is a set of questions"):
            work(team.workspace, OWNER, "q")


def test_what_cannot_start_says_why(team, race):
    fill(team.workspace, [task(1, reference="")], mine={1: worth(8)})
    assert "needs a judge" in race("--json", status=2)["error"]
    team.configure(judge={"model": "judge"})
    assert "needs a reference report" in race("--json", status=2)["error"]
    assert "'mine'" in race("--system", "mien", "--json", status=2)["error"]


@pytest.mark.parametrize(
    "reply",
    [
        "1 | Fine. | 7.5 | 8\n2 | Poor. | 0 | 10",
        "Here:\n| n | why | a | b |\n|-|-|-|-|\n| **2** | a | b | 0/10 | 10/10 |\n|1.|x|7,5|**8**|",
        "```\n１｜好｜７.５｜８\nCriterion 2 | | \u200b0 | 10.\n```",
    ],
)
def test_replies_as_models_write_them(reply):
    marks, complaint = read_marks(reply, 2)
    assert ([(m.report, m.reference) for m in marks], complaint) == ([(7.5, 8), (0, 10)], "")


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        ("2 | x | -1 | 5", "outside 0 to 10 for criterion 2"),
        ("2 | x | nan | 5", "left out criterion 2"),
        ("2 | x | 4/5 | 5", "left out criterion 2"),
        ("2 | x | 1 | 5\n2 | x | 10 | 0", "two different lines for criterion 2"),
        ("2 | x | 1 | 5\n3 | x | 1 | 5", "unknown criterion 3"),
    ],
)
def test_a_faulty_reply_gives_no_marks(more, complaint):
    marks, said = read_marks(f"1 | x | 5 | 5\n{more}", 2)
    assert not marks
    assert complaint in said


@given(st.lists(st.sampled_from("a 。\n😀"), max_size=80).map("".join), st.integers(4, 30))
def test_parts_fit_and_lose_nothing(text, most):
    parts = split(text, most)
    assert "".join(parts) == text
    assert all(0 < len(part.encode()) <= most for part in parts)


@given(st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)), min_size=5, max_size=5))
def test_report_and_reference_share_one_point(pairs):
    ours = score(task(1), [Marks(report=a, reference=b) for a, b in pairs])
    theirs = score(task(1), [Marks(report=b, reference=a) for a, b in pairs])
    assert ours[OVERALL] + theirs[OVERALL] == pytest.approx(int(any(map(any, pairs))))


def test_the_real_scores_total_as_published(data, capsys):
    file = data / "question-sets" / "drb_model_scores.jsonl"
    assert run(["report", "summary", str(file), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["tasks"], round(found[OVERALL], 4), found["unscored"]) == (100, 0.4218, [])
    for line in file.with_name("drb_race_result.txt").read_text().splitlines():
        name, value = line.split(": ")
        assert f"{found[name.lower().replace(' ', '_')]:.4f}" == value


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({OVERALL: 42.2}, "line 2: overall_score is 42.2.*divide them by 100"),
        ({"insight": "high"}, "line 2: insight is 'high'"),
        ({"id": 1}, "also on line 1"),
        ({"judge": "b"}, "each judge its own file"),
    ],
)
def test_a_file_that_would_mislead_is_refused(tmp_path, change, message):
    row = {"id": 1, "judge": "a", **dict.fromkeys(MEASURES, 0.4)}
    (file := tmp_path / "s.jsonl").write_text(
        f"{json.dumps(row)}\n{json.dumps(row | {'id': 2} | change)}"
    )
    with pytest.raises(InputError, match=message):
        summarise(file)
