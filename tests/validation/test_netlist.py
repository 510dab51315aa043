"""The decks that `netlist` writes, run as a user would run them."""

import os
import re
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe import load_design, netlist, power, presets
from analogfe.design import chip_of
from analogfe.design import power as accounts
from analogfe.errors import ConfigError
from analogfe.files import shipped
from analogfe.spice import find_ngspice

SMALL = {"channels": 3}
NUMBER = re.compile(r"(?<==)-?\d+\.?\d*(?:e[-+]?\d+)?|(?<= )-?\d+\.\d+(?:e[-+]?\d+)?")
SEAL = re.compile(r"\* analogfe seal .*")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run(deck, folder):
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run([find_ngspice(), "-b", deck], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "error" not in done.stderr.lower(), done.stderr
    return {key: float(value) for key, value in re.findall(r"^((?:power|output)_\w+) *= *(\S+)", done.stdout, re.M)}


@pytest.mark.parametrize("process", ["c5", "gf180mcu"])
def test_every_bench_runs_after_the_folder_is_moved(tmp_path, process):
    changes = SMALL | {"process": process}
    netlist("nraf", tmp_path / "first", changes=changes)
    moved = (tmp_path / "first").rename(tmp_path / "with a space")
    found = {deck.stem: run(deck, tmp_path) for deck in moved.glob("*.cir")}
    budget = power("nraf", changes=changes).power_w
    assert found.pop("bank") == pytest.approx(
        {f"power_{k}": w for k, w in budget.items() if k != "total"}, rel=0.01, abs=0
    )
    assert len(found) == 5
    assert all(figures["output_max"] > figures["output_min"] for figures in found.values())
    assert found["stage_smoother"]["output_avg"] > 1e-10


def test_a_die_brings_its_offsets_and_its_trim_dacs(tmp_path):
    changes = SMALL | {"bandpass.trim.bits": 4, "smoother.trim.bits": 3}
    netlist("nraf", tmp_path, die=5, seed=2, changes=changes)
    chip = chip_of(load_design("nraf", changes))
    die = chip.dies([5], seed=2)
    assert "Icentre_bit3" in (tmp_path / "cells.inc").read_text()
    offsets_v = re.findall(r"dv_drive_plus=(\S+)", (tmp_path / "bank.inc").read_text())
    assert np.array(offsets_v, float) == pytest.approx(die.cells["bandpass"].values["drive_plus"][0], rel=1e-5, abs=0)
    expected = {f"power_{name}": accounts.stage_w(chip, die, name).sum() for name in chip.devices}
    expected["power_bias"] = sum(accounts.bias_w(chip, die, name)[0] for name in chip.devices)
    assert run("bank.cir", tmp_path) == pytest.approx(expected, rel=0.005, abs=0)
    nominal_w = accounts.power_w(chip)
    assert expected != pytest.approx({key: nominal_w[key.removeprefix("power_")] for key in expected}, rel=0.02, abs=0)


def test_the_shipped_decks_are_current(tmp_path):
    circuits = [name for name in presets() if chip_of(load_design(name)).devices]
    assert sorted(path.name for path in shipped("netlists").iterdir() if path.is_dir()) == sorted(circuits)
    for name in circuits:
        files = netlist(name, tmp_path / name).files
        assert {path.name for path in (shipped("netlists") / name).iterdir()} == set(files)
        for file in files:
            # Last digits differ between machines, and with them where lines wrap.
            old, new = ((root / name / file).read_text().replace("\n+", "") for root in (shipped("netlists"), tmp_path))
            old, new = SEAL.sub("", old), SEAL.sub("", new)
            advice = f"run `analogfe netlist {name} -o netlists/{name} --force`"
            assert NUMBER.sub("#", old) == NUMBER.sub("#", new), advice
            pairs = np.array([NUMBER.findall(old), NUMBER.findall(new)], float)
            volts = np.abs(pairs[0]) > 0.01  # hints have two decimals
            assert np.all(np.abs(pairs[0] - pairs[1]) <= 1e-3 * np.abs(pairs[1]) + 0.0101 * volts), advice


@settings(max_examples=10)
@given(st.text(max_size=20))
def test_a_designs_name_stays_in_a_comment(tmp_path_factory, text):
    design = load_design("nraf", SMALL)
    folder = tmp_path_factory.mktemp("decks")
    netlist(design, folder)
    plain = (folder / "bank.cir").read_text().splitlines()
    netlist(design.model_copy(update={"name": f"a\n.control\n{text}"}), folder)
    heading, *rest = (folder / "bank.cir").read_text().splitlines()
    assert heading.startswith("* ") and heading.isascii() and rest[:-1] == plain[1:-1]


def test_it_overwrites_only_its_own_files(tmp_path):
    (tmp_path / "bank.cir").write_text("my own deck")
    with pytest.raises(ConfigError, match="not an unedited output of `netlist`"):
        netlist("nraf", tmp_path, changes=SMALL)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my own deck"]


@pytest.mark.parametrize("edited", ["cells.inc", "stage_compressor.cir"])
def test_a_folder_holds_one_design_and_keeps_edits_and_other_files(tmp_path, edited):
    decks, fresh = tmp_path / "decks", tmp_path / "fresh"
    netlist("ams", fresh)
    netlist("nraf", decks, changes=SMALL)
    mine = {"notes.txt": b"mine", "stage_copy.cir": (decks / "stage_smoother.cir").read_bytes()}
    for name, content in mine.items():
        (decks / name).write_bytes(content)
    assert "stage_compressor.cir" not in contents(fresh)
    original = (decks / edited).read_bytes()
    (decks / edited).write_bytes(original.replace(b"\n.", b"\n* tuned\n.", 1))
    before = contents(decks)
    with pytest.raises(ConfigError, match=f"{edited} exists"):
        netlist("ams", decks)
    assert contents(decks) == before
    netlist("ams", decks, force=True)
    assert contents(decks) == contents(fresh) | mine
    netlist("nraf", decks, changes=SMALL)
    netlist("ams", decks)
    assert contents(decks) == contents(fresh) | mine


def test_the_command(cli, tmp_path):
    files = cli("netlist", "nraf", "-o", "decks", "--set", "channels=2", "--die", 1, "--json").json["files"]
    assert "die 1 of seed 0" in (tmp_path / "decks" / files[-1]).read_text()
    assert "not a circuit" in cli("netlist", "nraf-ideal", "-o", "none", code=2).stderr
