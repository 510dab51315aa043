"""Write api.md from the docstrings of the public API: `python docs/make_api.py`."""

import ast
import dataclasses
import inspect
import re
import textwrap
import typing
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel

import analogfe

PAGE = Path(__file__).with_name("api.md")
MODULES = "data", "frontends", "classifiers", "classifiers.metrics", "blocks", "blocks.fastmath"
ALSO = {"studies.reproduction": ("reproduce_nraf", "reproduce_ams"), "studies.sweeping": ("open_sweep",)}
HEAD = "# API reference\n\nGenerated from the docstrings by `python docs/make_api.py`."


def is_ours(thing):
    return (inspect.isfunction(thing) or inspect.isclass(thing)) and thing.__module__.startswith("analogfe")


def public(module):
    """The functions and classes that a module exports, or else those that it defines."""
    defined = [name for name, thing in vars(module).items() if is_ours(thing) and thing.__module__ == module.__name__]
    things = [getattr(module, name) for name in getattr(module, "__all__", defined) if not name.startswith("_")]
    return [thing for thing in things if is_ours(thing)]


def source(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def signature(name, function):
    """A call as the source spells it, without the annotations."""
    arguments = source(function).args
    arguments.args = [argument for argument in arguments.args if argument.arg not in ("self", "cls")]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"{name}({ast.unparse(arguments)})"


def item(label, words):
    """One item of a Markdown list."""
    return " ".join([f"- {label}:", *words.split()]) if words else f"- {label}"


def prose(thing):
    """A docstring as Markdown, with NumPy's sections as lists."""
    own = source(thing)
    text, *sections = re.split(r"^(\w[\w ]*)\n-{3,}\n", ast.get_docstring(own) or "", flags=re.M)
    paragraphs = [text.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        items = []
        for head, detail in re.findall(r"^(\S.*)\n?((?: .*\n?)*)", body, flags=re.M):
            names, _, kind = head.partition(" : ")
            if title == "References":
                items.append(" ".join(["-", names.removeprefix(".. "), *detail.split()]))
            else:
                items.append(item(f"`{names}` ({kind})" if kind else f"`{names}`", detail))
        paragraphs += [f"**{title}**", "\n".join(items)]
    return "\n\n".join(paragraphs)


def members(cls):
    """A list item for each field, and for each public method, property or documented constant."""
    if issubclass(cls, BaseModel):
        for name, field in cls.model_fields.items():
            yield item(f"`{field.alias or name}`", field.description or "")
    elif dataclasses.is_dataclass(cls) or hasattr(cls, "_fields"):
        names = getattr(cls, "_fields", None) or [field.name for field in dataclasses.fields(cls)]
        yield "- Fields: " + ", ".join(f"`{name}`" for name in names if not name.startswith("_"))
    body = source(cls).body
    for node, after in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.AnnAssign) and isinstance(after, ast.Expr):
            yield f"- `{node.target.id}`: {after.value.value}"
        elif isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            member = inspect.unwrap(getattr(cls, node.name))
            call = signature(node.name, member) if callable(member) else node.name
            words = ast.get_docstring(node) or ""
            if words or not any(hasattr(base, node.name) for base in cls.__bases__):
                yield item(f"`{call}`", words)


def entry(thing):
    function = thing.__init__ if inspect.isclass(thing) else thing
    written = is_ours(function) and not function.__code__.co_filename.startswith("<")  # a dataclass's is generated
    call = textwrap.fill(signature(thing.__name__, function), 116, subsequent_indent="    ") if written else ""
    listed = "\n".join(members(thing)) if inspect.isclass(thing) else ""
    return [f"### {thing.__name__}", f"```text\n{call}\n```" if written else "", prose(thing), listed]


def results(studies):
    """The classes that the studies return, after their common base."""
    from analogfe.studies.result import Result

    hints = [typing.get_type_hints(study).get("return") for study in studies if inspect.isfunction(study)]
    returned = [cls for hint in hints for cls in typing.get_args(hint) or [hint] if is_ours(cls)]
    return [Result, *returned]


def page():
    sections = [("`analogfe`", analogfe.__doc__, public(analogfe))]
    sections.append(("Results", "What the calls above return.", results(public(analogfe))))
    for name in [*ALSO, *MODULES]:
        module = import_module(f"analogfe.{name}")
        things = [getattr(module, wanted) for wanted in ALSO[name]] if name in ALSO else public(module)
        sections.append((f"`{module.__name__}`", module.__doc__, things))
    paragraphs, seen = [HEAD], set()
    for title, about, things in sections:
        fresh = [thing for thing in dict.fromkeys(things) if thing not in seen]
        seen.update(fresh)
        paragraphs += [f"## {title}", about.strip(), *(text for thing in fresh for text in entry(thing))]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
