"""What holds for every command, however it ends."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from app.cli.main import COMMANDS
from app.cli.output import CommandResult
from tests.servers.web import Response

BACKTRAIL = Path(sys.executable).with_name("backtrail")


def start(*arguments, stdout=subprocess.PIPE, **variables):
    return subprocess.Popen(
        [BACKTRAIL, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=os.environ | variables
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_the_shared_options(say, name):
    usage = say(*name.split(), "--help").out
    assert "--workspace" in usage
    assert "--json" in usage


@pytest.mark.parametrize("wrong", ["nonsense", "graph", "list", "init --nonsense", "--port 0"])
def test_wrong_usage_points_to_the_help(say, wrong):
    printed = say(*wrong.split(), status=2)
    assert not printed.out
    assert "--help" in printed.err


def test_a_bug_is_one_line_unless_debugging(ask, monkeypatch):
    monkeypatch.setitem(COMMANDS, "init", lambda call: 1 / 0)
    assert "ZeroDivisionError" in ask("init", status=70)["error"]
    monkeypatch.setenv("BACKTRAIL_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        ask("init")


def test_what_a_dependency_prints_stays_out_of_the_json(ask, monkeypatch):
    monkeypatch.setitem(
        COMMANDS, "init", lambda call: CommandResult({"n": sys.stdout.write("noise")})
    )
    assert ask("init") == {"n": 5}


def test_help_loads_nothing_heavy():
    out, imports = start("--help", PYTHONPROFILEIMPORTTIME="1").communicate()
    assert b"export" in out
    for heavy in (b"sqlalchemy", b"streamlit", b"httpx", b"pydantic_ai", b"schemas"):
        assert heavy not in imports


def test_an_undecodable_argument_is_wrong_input(root):
    process = start("init", "--workspace", b"caf\xe9", "--json")
    assert "not UTF-8" in json.loads(process.communicate()[0])["error"]
    assert process.returncode == 2


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    process = start("--help", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


def test_a_terminal_without_unicode_still_gets_the_question(add):
    process = start("show", add(answer="紫式部"), PYTHONIOENCODING="latin-1")
    assert rb"\u7d2b" in process.communicate()[0]
    assert process.returncode == 0


@pytest.mark.parametrize("is_pressed_again", [False, True])
def test_ctrl_c_says_at_once_what_it_waits_for_and_a_second_quits(add, serve, is_pressed_again):
    asked, may_answer = threading.Event(), threading.Event()

    def hung(request):
        asked.set()
        may_answer.wait(60)
        return Response()

    # A shell starts background jobs with Ctrl-C ignored, and children would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start("check", add(), "--json", BACKTRAIL_SEARCH_URL=serve(hung))
    signal.signal(signal.SIGINT, previous)
    assert asked.wait(60)
    process.send_signal(signal.SIGINT)
    assert any(b"Press Ctrl-C again to quit" in line for line in process.stderr)
    with pytest.raises(subprocess.TimeoutExpired):  # It waits for the call in flight.
        process.wait(0.3)
    if is_pressed_again:
        process.send_signal(signal.SIGINT)
    else:
        may_answer.set()
    out, err = process.communicate(timeout=10)
    may_answer.set()

    assert ("at once" in json.loads(out)["error"]) == is_pressed_again
    assert process.returncode == 130
    assert "Stopped" in json.loads(out)["error"]
    assert b"Traceback" not in err
