"""Each way to install Backtrail, and in one of them the way to a downloaded file."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.browser.driver import running
from tests.browser.walks import from_seed_to_download, with_the_co_author

PROJECT = Path(__file__).parents[2]


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def clone(browser, tmp_path):
    """The project's files alone, as a repository with nothing beside it."""
    if not (shutil.which("git") and (PROJECT / ".git").exists()):
        pytest.skip("needs git, and a checkout")
    folder = tmp_path / "clone"
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=PROJECT).split("\0"):
        if (PROJECT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, folder / name)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", *identity, "commit", "--quiet", "--message", "All", cwd=folder)
    return folder


def test_scripts_run_sets_up_and_opens_the_app(clone, open_tab):
    with running(clone / "scripts" / "run", cwd=clone) as url:
        assert httpx.get(url, trust_env=False).headers["X-Backtrail"] == "1"
    offline = {**os.environ, "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    with running(clone / "scripts" / "run", cwd=clone, env=offline) as url:
        open_tab(url).sees("Start for real")


def installed_files(environment):
    """The content of each file that Backtrail's record lists, but for those about the install."""
    (record,) = environment.glob("lib/*/site-packages/backtrail-*.dist-info/RECORD")
    names = [name for name, *_ in csv.reader(record.read_text().splitlines())]
    return {
        name: (record.parents[1] / name).read_bytes()
        for name in names
        if ".dist-info/" not in name or name.endswith("/METADATA")
    }


def test_installed_beside_somebody_elses_modules(clone, tmp_path, open_tab):
    """An install from git has the same files as one from a wheel, so one walk tries both."""
    uv, environment = Path(sys.executable).with_name("uv"), tmp_path / "environment"
    if not uv.exists():
        pytest.skip("needs uv, which scripts/setup installs")
    run(uv, "venv", "--quiet", "--python", sys.executable, environment)
    there, pins = (
        ["--quiet", "--python", environment],
        ["--constraints", clone / "requirements.txt"],
    )
    run(uv, "pip", "install", *there, *pins, f"git+{clone.as_uri()}")
    from_git = installed_files(environment)
    assert "app/widgets/reader.js" in from_git
    run(uv, "pip", "uninstall", *there, "backtrail")
    run(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, clone)
    run(uv, "pip", "install", *there, *pins, *tmp_path.glob("*.whl"))
    assert installed_files(environment) == from_git
    shutil.rmtree(clone)
    (theirs := tmp_path / "theirs").mkdir()
    for name in ("app", "schemas", "authoring", "exports"):
        (theirs / f"{name}.py").write_text("raise SystemExit('the wrong module was imported')")
    with running(environment / "bin" / "backtrail", "serve", cwd=theirs) as url:
        tab = open_tab(url)
        from_seed_to_download(tab)
        with_the_co_author(tab)
