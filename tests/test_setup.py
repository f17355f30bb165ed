"""When scripts/setup installs. tests/browser/test_newcomer.py runs the real installers."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]

# One script stands in for Python, pip and uv. As uv, it logs the call and exits with UV_STATUS.
INSTALLER = """#!/bin/sh
case "$1 $2" in
    "-m venv") rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python; cp "$0" .venv/bin/uv ;;
    "pip install") echo "$*" >>installs.log; exit "$UV_STATUS" ;;
esac
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    shutil.copytree(PROJECT / "scripts", folder / "scripts")
    for name in ("pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        shutil.copy(PROJECT / name, folder)
    (tmp_path / "python3").write_text(INSTALLER)
    (tmp_path / "python3").chmod(0o755)
    return folder


def installs(checkout, *arguments, uv_status=0):
    """Run scripts/setup, and tell whether it called uv."""
    log = checkout / "installs.log"
    log.unlink(missing_ok=True)
    path = f"{checkout.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "UV_STATUS": str(uv_status)}
    done = subprocess.run([checkout / "scripts" / "setup", *arguments], env=environment)
    assert done.returncode == uv_status
    return log.exists()


def test_the_test_tools_are_added_once_and_then_serve_the_app_too(checkout):
    assert installs(checkout)
    assert not installs(checkout)
    assert installs(checkout, "dev")
    assert not installs(checkout, "dev")
    assert not installs(checkout)


def test_an_unfinished_installation_is_done_again(checkout):
    assert installs(checkout)
    assert installs(checkout, "dev", uv_status=1)
    assert installs(checkout)


@pytest.mark.parametrize("name", ["pyproject.toml", "requirements.txt"])
def test_changed_requirements_are_installed(checkout, name):
    assert installs(checkout)
    with (checkout / name).open("a") as file:
        file.write("\n")
    assert installs(checkout)


def test_a_moved_checkout_is_installed_again(checkout):
    assert installs(checkout)
    assert installs(checkout.rename(checkout.with_name("moved")))
