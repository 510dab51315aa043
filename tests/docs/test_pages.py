"""The README and the docs: their examples run, their links resolve, and the API reference is current."""

import re
import runpy
import shlex
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
import typer

from analogfe.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
PLACEHOLDER = re.compile(r"\b(DATA|DESIGN|AUDIO|FILE|DIR|FOLDER|NAME|PATH)\b|path/to")
MOST_GENERATIONS = 5


def named(path):
    return path.name


def fenced(page, language):
    """Each block of a language, with the number of lines above it."""
    text = page.read_text(encoding="utf-8")
    return [(text.count("\n", 0, block.start(2)), block[2]) for block in FENCE.finditer(text) if block[1] == language]


def commands(page):
    lines = (line for _, block in fenced(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    return [found[1] for line in lines if (found := re.match(r"\s*(?:\$ )?(?:\S*/)?(analogfe .*)", line))]


def words_of(line):
    """A command's arguments, and the file that `>` sends its output to."""
    words = shlex.split(line, comments=True)[1:]
    end = next((i for i, word in enumerate(words) if word in (">", "|", "&&")), len(words))
    return words[:end], words[end + 1] if words[end : end + 1] == [">"] else None


def parse(words):
    """The values of a command's parameters. An unknown command or option, or a missing argument, raises."""
    command = typer.main.get_command(app)
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        command, words = command.commands[words[0]], words[1:]
    if {"--help", "--version"} & set(words):
        return {}
    return command.make_context("analogfe", list(words)).params


def is_runnable(line, folder):
    """Whether a command is quick, and reads nothing but presets, the demo corpus and files in `folder`."""
    words, _ = words_of(line)
    values = parse(words)
    if re.search(r"#.*\bslow$", line.strip()) or PLACEHOLDER.search(shlex.join(words)) or words[:2] == ["data", "get"]:
        return False
    if words[0] == "validate" or (values.get("generations") or 0) > MOST_GENERATIONS:  # minutes; a notebook runs each
        return False
    read = [values.get(name) or () for name in ("data", "test", "audio", "models")]
    paths = [str(path) for value in read for path in (value if isinstance(value, list | tuple) else [value])]
    paths += [design for design in [values.get("design") or ""] if design.endswith(".toml")]
    return all(path == "demo" or (folder / path).exists() for path in paths)


@pytest.mark.parametrize("page", [page for page in PAGES if fenced(page, "python")], ids=named)
def test_python_examples_run(page, python, tmp_path):
    script = ""
    for lines_above, block in fenced(page, "python"):
        script += "\n" * (lines_above - script.count("\n")) + block  # so that a traceback gives the page's line
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    (folder := tmp_path / "empty").mkdir()
    done = python(tmp_path / "example.py", cwd=folder)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=named)
def test_commands_run_or_parse(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in commands(page):
        if is_runnable(line, tmp_path):
            words, output = words_of(line)
            printed = cli(*words).stdout
            if output:
                (tmp_path / output).write_text(printed, encoding="utf-8")


def test_which_commands_are_run(tmp_path):
    assert is_runnable("analogfe evaluate nraf demo --dies 2  # quick", tmp_path)
    for rest in ("nraf demo  # slow", "nraf DATA", "nraf my-clips", "absent.toml demo", "nraf demo --test other"):
        assert not is_runnable(f"analogfe evaluate {rest}", tmp_path)
    assert not is_runnable("analogfe optimize nraf demo -o search", tmp_path)
    with pytest.raises(Exception, match="No such option"):
        is_runnable("analogfe evaluate nraf DATA --dice 2", tmp_path)


def prose(path):
    if path.suffix == ".ipynb":
        return "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")
    return FENCE.sub("", path.read_text(encoding="utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, *sorted(ROOT.glob("notebooks/*.ipynb"))], ids=named)
def test_links_resolve(page):
    broken = []
    for link in re.findall(r'(?:\]\(|(?:src|href)=")([^\s)"]+)', re.sub(r"`[^`\n]*`", "", prose(page))):
        if not re.match(r"\w+:", link):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
                broken.append(link)
    assert not broken


def test_api_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "make_api.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run python docs/make_api.py"


def test_the_benchmarks_still_import(python, tmp_path):
    names = [path.stem for path in sorted(ROOT.glob("benchmarks/*.py"))]
    script = f"import sys\nsys.dont_write_bytecode = True\nsys.path[0] = '.'\nimport {', '.join(names)}"
    (tmp_path / "imports.py").write_text(script)
    done = python(tmp_path / "imports.py", cwd=ROOT / "benchmarks")
    assert done.returncode == 0, done.stderr
