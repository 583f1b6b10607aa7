"""The ways in which people get mirrorhand, each tried from another folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = (
    "intent",
    "game",
    "assets",
    "levels",
    "launch",
    "pyproject.toml",
    "uv.lock",
    "README.md",
    "LICENSE",
)


@pytest.fixture(scope="module")
def uv(program):
    return os.environ.get("UV") or program("uv")


@pytest.fixture
def download(tmp_path):
    """A copy of the project, as unpacked from a download."""
    folder = tmp_path / "télé chargé"
    folder.mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    yield folder
    shutil.rmtree(tmp_path)


def run(*words, folder, **changes):
    environment = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"} | changes
    done = subprocess.run(
        words, cwd=folder, env=environment | {"DISPLAY": ""}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel_of(folder, uv, _program):
    run(uv, "build", "--wheel", folder=folder)
    return next((folder / "dist").glob("*.whl"))


def git_url_of(folder, _uv, program):
    git = (program("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (("init",), ("add", "."), ("commit", "-m", "All")):
        run(*git, *words, folder=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package_of", [wheel_of, git_url_of])
def test_an_installed_copy_runs_the_demo(package_of, download, uv, program, tmp_path, data_home):
    package = package_of(download, uv, program)
    run(
        uv,
        "export",
        "--frozen",
        "--no-dev",
        "--no-emit-project",
        "-o",
        tmp_path / "locked.txt",
        folder=download,
    )
    run(uv, "venv", "--python", sys.executable, "env", folder=tmp_path)
    run(uv, "pip", "install", "--python", "env", "--constraint", "locked.txt", package, folder=tmp_path)
    shutil.rmtree(download)

    assert "hand.png" in run(tmp_path / "env/bin/mirrorhand", "demo", folder=tmp_path)
    assert json.loads((data_home / "demo/result.json").read_text())["score"] > 70
    assert (data_home / "demo/hand.png").stat().st_size > 50_000


def test_the_launcher_sets_up_and_leaves_a_shortcut(download, uv, tmp_path):
    home = tmp_path / "home"
    (home / "Desktop").mkdir(parents=True)
    (download / ".tools/bin").mkdir(parents=True)
    (download / ".tools/bin/uv").symlink_to(uv)
    cache = run(uv, "cache", "dir", folder=tmp_path).strip()
    settings = {
        "HOME": str(home),
        "XDG_DATA_HOME": str(home),
        "UV_CACHE_DIR": cache,
        "UV_PYTHON": sys.executable,
    }

    assert "match" in run(download / "launch/linux.sh", "levels", folder=tmp_path, **settings)
    entry = dict(
        line.split("=", 1) for line in (home / "Desktop/mirrorhand.desktop").read_text().splitlines()[1:]
    )
    assert "match" in run(
        *entry["Exec"].replace("%f", "levels").split(), folder=entry["Path"], UV_OFFLINE="1", **settings
    )
