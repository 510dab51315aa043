"""A wheel and a git URL, each installed in a clean, read-only environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv", path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, without what git ignores, as a new repository."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for step in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        run(*git, *step, cwd=folder)
    return folder


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def lend_bytecode(libraries):
    """Spare each command from compiling its libraries. Python checks every file's bytecode against its source."""
    ours = Path(sysconfig.get_path("purelib"))
    for folder, _, _ in os.walk(libraries):
        bytecode = list((ours / Path(folder).relative_to(libraries) / "__pycache__").glob("*.pyc"))
        cache = Path(folder, "__pycache__")
        if bytecode and Path(folder) != libraries and not cache.exists():
            cache.mkdir()
            for path in bytecode:
                (cache / path.name).symlink_to(path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_demo_and_netlist_work_when_installed(source, repository, tmp_path):
    if source == "wheel":
        run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, repository)
        requirement = next(tmp_path.glob("*.whl"))
    else:
        requirement = f"analogfe @ git+{repository.as_uri()}"
    # The tested versions, which uv has cached. Only those that analogfe asks for are installed.
    pins, venv, work = tmp_path / "pins.txt", tmp_path / "venv", tmp_path / "work"
    pins.write_text("\n".join(f"{d.name}=={d.version}" for d in distributions() if d.name != "analogfe"))
    run(UV, "venv", "--python", sys.executable, venv)
    run(UV, "pip", "install", "--python", venv, "--constraints", pins, requirement, cwd=tmp_path)
    work.mkdir()
    clean = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    there = {"cwd": work, "env": clean | {"PYTHONDONTWRITEBYTECODE": "1"}}
    package = Path(run(venv / "bin/python", "-c", "import analogfe; print(analogfe.__path__[0])", **there).strip())
    assert package.is_relative_to(venv)
    lend_bytecode(package.parent)

    # Folders alone are locked, since uv links the files to its cache. Root ignores that, hence the comparison.
    folders = [venv, *(path for path in venv.rglob("*") if path.is_dir() and not path.is_symlink())]
    before = contents(venv)
    try:
        for folder in folders:
            folder.chmod(0o555)
        demo = json.loads(run(venv / "bin/analogfe", "demo", "--set", "channels=8", "--json", **there))
        run(venv / "bin/analogfe", "netlist", "nraf", "--set", "channels=4", "-o", "decks", **there)
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert contents(venv) == before
    assert demo["accuracy_ci"][0] > 1 / len(demo["classes"])
    assert demo["power_w"] > 0
    assert "<img" in next(work.glob("*.html")).read_text(encoding="utf-8")
    deck = min((work / "decks").glob("*.cir"), key=lambda path: path.stat().st_size)
    assert "error" not in run("ngspice", "-b", deck.name, cwd=deck.parent).lower()
