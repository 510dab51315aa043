"""The rule for writing files, and the seals that it rests on."""

import csv
import errno
import io
import json
import os
import shutil
import signal
import tomllib
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image

from analogfe.errors import ConfigError
from analogfe.outputs import Outputs, require_distinct
from analogfe.outputs.seals import is_sealed, seal


def text(content):
    return lambda path: path.write_text(content)


def picture(path):
    Figure(figsize=(1, 1)).savefig(path)


def read_png(path):
    Image.open(path).verify()  # checks every chunk's CRC
    return Image.open(path).tobytes()


def read_npz(path):
    assert zipfile.ZipFile(path).testzip() is None
    return np.load(path)["x"].tolist()


def read_pdf(path):
    """The cross-reference table, found from the end of the file as a reader finds it."""
    content = path.read_bytes()
    keyword, offset, end = content.split()[-3:]
    return keyword, end, content[int(offset) :].partition(b"trailer")[0]


FORMATS = {
    "a.json": (text('{"a": [1]}'), lambda path: json.loads(path.read_text())),
    "a.toml": (text("a = 1"), lambda path: tomllib.loads(path.read_text())),
    "a.csv": (text('file,t,x\n"a,1,b",0.008,0\n'), lambda path: pd.read_csv(path).to_dict()),
    "a.npz": (lambda path: np.savez(path, x=np.arange(99_999)), read_npz),
    "a.nc": (xr.Dataset({"x": ("i", [1.5])}).to_netcdf, lambda path: xr.load_dataset(path).to_dict()),
    "a.PNG": (picture, read_png),
    "a.svg": (picture, lambda path: ElementTree.tostring(ElementTree.parse(path).getroot())),
    "a.pdf": (picture, read_pdf),
}


def write(outputs, path, content="new"):
    with outputs.writing(path) as scratch:
        scratch.write_text(content)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", FORMATS)
def test_a_seal_is_unseen_by_readers_survives_a_copy_and_shows_any_edit(tmp_path, name):
    (make, read), path = FORMATS[name], tmp_path / name
    make(path)
    before = read(path)
    assert not is_sealed(path, "power")
    seal(path, "power")
    assert read(path) == before
    copy = Path(shutil.copyfile(path, path.with_stem("copy")))
    assert is_sealed(copy, "power") and not is_sealed(copy, "sweep")
    sealed = path.read_bytes()
    for at in {0, len(sealed) // 2, *range(max(len(sealed) - 90, 0), len(sealed))}:
        copy.write_bytes(sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :])
        assert not is_sealed(copy, "power")
    for edited in (sealed + b"\n", sealed[:-1], b""):
        copy.write_bytes(edited)
        assert not is_sealed(copy, "power")


@given(st.text('a,1.\n"e'), st.lists(st.floats(width=32, allow_nan=False), min_size=1, max_size=4))
def test_a_sealed_table_keeps_every_cell(tmp_path_factory, name, values):
    path, row = tmp_path_factory.mktemp("table") / "a.csv", [name, 0.25, *values]
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(row)
    seal(path, "features")
    ((first, *numbers),) = csv.reader(io.StringIO(path.read_text()))
    assert [first, *map(float, numbers)] == row and is_sealed(path, "features")


def test_only_a_commands_own_unedited_output_is_replaced(tmp_path):
    path = tmp_path / "r.html"
    path.touch(0o600)
    for content in ("first", "second"):
        write(Outputs("power"), path, content)
    assert path.read_text().startswith("second") and path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(ConfigError, match="--force"):
        write(Outputs("evaluate"), path)
    path.write_text(path.read_text().replace("second", "edited"))
    with pytest.raises(ConfigError, match="not an unedited output of `power`"):
        write(Outputs("power"), path)
    assert path.read_text().startswith("edited")
    write(Outputs("power", force=True), path)
    assert path.read_text().startswith("new") and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["in.toml", "soft.toml", "hard.toml", "here/in.toml", "new/../in.toml", "~/in.toml"])
def test_an_input_is_never_replaced_under_any_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    write(Outputs("optimize"), "in.toml", "mine")
    Path("soft.toml").symlink_to("in.toml")
    Path("hard.toml").hardlink_to("in.toml")
    Path("here").symlink_to(".")
    with pytest.raises(ConfigError, match="that is the input"):
        write(Outputs("optimize", [tmp_path / "in.toml"], force=True), name)
    with pytest.raises(ConfigError, match="the same file"):
        require_distinct("in.toml", None, name)
    assert Path("in.toml").read_text().startswith("mine")


def test_a_folder_or_a_pipe_is_not_replaced(tmp_path):
    (tmp_path / "folder.html").mkdir()
    os.mkfifo(tmp_path / "pipe.html")
    for path in tmp_path.iterdir():
        with pytest.raises(ConfigError, match="a folder or a device"):
            write(Outputs("power", force=True), path)


@pytest.mark.parametrize("failing_move", range(4))
def test_a_folder_changes_whole_or_not_at_all(tmp_path, monkeypatch, failing_move):
    outputs, new, moves, move = Outputs("netlist"), {"a.cir": b"new", "sub/c.cir": b"new"}, [], shutil.move
    outputs.write_folder(tmp_path, {"a.cir": b"old", "b.cir": b"old"})
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)

    def disturbed(disturb):
        moves.clear()

        def moving(source, target):
            moves.append(source)
            if len(moves) == failing_move + 1:
                disturb()
            move(source, target)
            assert len({path.read_bytes()[:3] for path in tmp_path.glob("[a-z]*.cir")}) <= 1

        monkeypatch.setattr(shutil, "move", moving)
        outputs.write_folder(tmp_path, new, outdated=["b.cir"])

    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match=f"cannot write {tmp_path}: No space"):
        disturbed(fail)
    assert contents(tmp_path) == before
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        disturbed(lambda: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, inherited)
    assert {name: content[:3] for name, content in contents(tmp_path).items()} == new | {"notes.txt": b"min"}
