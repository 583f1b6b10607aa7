"""Fixtures for every test, and the rule that a skip fails in CI."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).resolve().parents[1]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """Keep every test out of the user's own data folder."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MIRRORHAND_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def shared():
    """The folder of public recordings beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the recordings in ../shared")
    return folder


@pytest.fixture(scope="session")
def program():
    """Return a system program's path, or skip, naming it."""
    return lambda name: shutil.which(name) or pytest.skip(f"needs the program {name}")


@pytest.fixture
def mirrorhand(tmp_path):
    """Run the command in `tmp_path` as a user would. It must succeed, or with `fails=True` fail cleanly."""

    def run(*words, fails=False, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "game", *map(str, words)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert bool(done.returncode) == fails, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def display(program):
    """The name of a private X display, for tests of the real window."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
