import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySpice.Spice.Netlist import Circuit

from analogfe.circuit import Cell, Fet, um
from analogfe.errors import ConfigError
from analogfe.files import shipped
from analogfe.process import BUILT_IN, kits, load_process
from analogfe.process.description import Description
from analogfe.process.process import save_process
from analogfe.process.tables import MAIN_TABLES
from analogfe.spice import run

PAIR = (("n", 12e-6, 6e-6), ("p", 12e-6, 6e-6))


def test_evaluating_a_process_imports_no_heavy_library():
    code = (
        "import sys; from analogfe.process import load_process;"
        f"load_process('c5').at().transistors({PAIR}).current(0.5, 1, 0);"
        "sys.exit(str({'scipy', 'PySpice', 'numba'} & set(sys.modules)).replace('set()', '') or None)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_process_travels_with_its_tables():
    process = load_process("c5")
    copy = pickle.loads(pickle.dumps(process))
    assert copy == process != load_process("gf180mcu")
    assert_allclose(copy.tables["current"].shapes, process.tables["current"].shapes)


@pytest.mark.parametrize("name", BUILT_IN)
def test_slow_is_weaker_and_fast_is_stronger(name):
    process = load_process(name)
    typical, slow, fast = (process.at(c).transistors(PAIR).gate_voltage(1e-9, 0) for c in ("typical", "slow", "fast"))
    assert (slow > typical + 0.04).all()
    assert (fast < typical - 0.04).all()


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_deck_s_offset_weakens_both_polarities_and_m_multiplies(name, direct):
    technology = load_process(name).at()
    transistors = technology.transistors(PAIR)
    vgs = transistors.gate_voltage(1e-9, 0.0)
    spice_a = direct(technology, PAIR, vgs, 1.0, 0.0, m=3, offset_v=0.02).drain_a()
    assert_allclose(spice_a, 3 * transistors.current(vgs - 0.02, 1.0, 0.0)[0][:, 0], rtol=0.01)


@pytest.mark.parametrize("name", BUILT_IN)
def test_an_offset_can_be_a_parameter(name):
    process, circuit = load_process(name), Circuit("diodes")
    for node, offset_v in ("a", 0.0), ("b", "shift"):
        process.add_transistor(circuit, node, [node, node, "0", "0"], *PAIR[1], offset_v=offset_v)
        circuit.I(node, node, "0", 1e-9)
    (plot,) = run(f"{circuit}\n.param shift=0.02\n{process.model_card()}\n.op\n.end\n", stage="diodes")
    assert plot["a"] - plot["b"] == pytest.approx(0.02, rel=0.02)


def test_gf180mcu_works_from_a_path_with_spaces(tmp_path, monkeypatch, direct):
    technology = load_process("gf180mcu").at("slow")
    expected_a = direct(technology, PAIR, 0.7, 1.0, 0.0).drain_a()
    files = kits._gf180mcu_files()
    (tmp_path / "my kit").symlink_to(files[0].parent)
    monkeypatch.setattr(kits, "_gf180mcu_files", lambda: [tmp_path / "my kit" / path.name for path in files])
    assert_allclose(direct(technology, PAIR, 0.7, 1.0, 0.0).drain_a(), expected_a)


def test_the_kit_s_models_do_not_ship():
    assert load_process("gf180mcu").cards == ()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: load_process("gf180"), "Did you mean 'gf180mcu'"),
        (lambda: load_process(shipped("ngspice_models") / "c5.lib"), "not a process file.*characterize"),
        (lambda: load_process("c5").at("ss"), "unknown corner 'ss'.*typical, slow, fast"),
        (lambda: load_process("c5").at(temperature_c=300), "300 °C.*-20 to 85"),
        (lambda: load_process("c5").at().transistors((("n", 2e-6, 1e-6),)), "length is 1 µm.*1.8 µm to 200 µm"),
        (lambda: load_process("gf180mcu").at().transistors((("p", 2e-6, 96e-6),)), "96 µm.*to 50 µm"),
    ],
)
def test_a_request_outside_the_process_is_refused(attempt, message):
    with pytest.raises(ConfigError, match=message):
        attempt()


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    path = tmp_path / "mine.npz"
    path.write_bytes((shipped("ngspice_models") / "c5.npz").read_bytes()[:100_000])
    with pytest.raises(ConfigError, match="damaged"):
        load_process(path)
    np.savez(path, analogfe_process=4)
    with pytest.raises(ConfigError, match="format 4"):
        load_process(path)


def test_gf180mcu_s_capacitor_corners_are_those_of_the_kit_s_densest_capacitor():
    kit = kits._gf180mcu_files()[1].read_text()
    for corner, section in {"typical": "typical", "slow": "ss", "fast": "ff"}.items():
        stated = re.search(rf"\.LIB mimcap_{section}\n.*?mim_corner_2p0fF=(\S+)", kit, re.DOTALL)[1]
        assert load_process("gf180mcu").at(corner).capacitor_factor == float(stated)


def as_of_format(number, path):
    """c5 with only what a file of format 1 or 2 held."""
    arrays = {k: v for k, v in np.load(shipped("ngspice_models") / "c5.npz").items() if k.split(".")[0] in MAIN_TABLES}
    stored = load_process("c5").model_dump(mode="json", exclude={"tables"})
    keys = """name supply_v min_width_m max_width_m min_length_m max_length_m diffusion_m capacitor_f_per_m2 corners
        assumed variation cards""".split()  # noqa: SIM905
    device_keys = ["model", "subcircuit", "has_delvto", "parameters", "scale_m"]
    if number == 2:
        keys += ["capacitor_corners", "osdi"]
        device_keys += ["compiled", "noise_squares", "bins"]
    old = {key: stored[key] for key in keys}
    old |= {kind: {key: stored[kind][key] for key in device_keys} for kind in ("nmos", "pmos")}
    np.savez(path, analogfe_process=number, description=np.frombuffer(json.dumps(old).encode(), np.uint8), **arrays)
    return load_process(path)


@pytest.mark.parametrize(
    ("number", "notes", "capacitor_factor"), [(1, ["no capacitor shift at slow or fast"], 1), (2, [], 1.1)]
)
def test_an_older_file_opens_whole_and_says_what_it_lacks(tmp_path, number, notes, capacitor_factor):
    opened, current = as_of_format(number, tmp_path / "old.npz"), load_process("c5")
    assert opened.assumed == (*current.assumed, *notes)
    assert opened.at("slow").capacitor_factor == capacitor_factor
    assert opened.model_card("slow") == current.model_card("slow")
    assert opened.flavour("NCH") == current.flavour("n")
    assert (opened.has_junction_tables, current.has_junction_tables) == (False, True)
    old, new = (process.at("slow").transistors(PAIR) for process in (opened, current))
    for quantity in "current", "capacitance", "noise":
        assert_allclose(*(getattr(pair, quantity)(0.8, 0.3, 0.2) for pair in (old, new)))
    with pytest.raises(ConfigError, match=r"standard diffusions only.*characterize"):
        old.extra_junction_f(1, 1e-12, 20e-6)


@pytest.mark.parametrize(
    ("fet", "words"),
    [
        (Fet("m", "n", "vdd", "ref", "0", um(4, 2), bulk="low"), "m is forward biased by 350 mV"),
        (Fet("m", "n", "ref", "0", "ref", um(4, 2), bulk="ref"), "m rests in accumulation"),
    ],
)
def test_an_older_file_refuses_a_bias_that_it_lacks(tmp_path, fet, words):
    Cell(load_process("c5").at(), [fet], {"m": 0.0}, (1, 1), {}, {})
    with pytest.raises(ConfigError, match=f"{words}.*characterize` again"):
        Cell(as_of_format(2, tmp_path / "old.npz").at(), [fet], {"m": 0.0}, (1, 1), {}, {})


def test_an_older_file_extrapolates_to_forward_bias(tmp_path, direct):
    technology = as_of_format(2, tmp_path / "old.npz").at()
    transistors = technology.transistors(PAIR)
    assert_allclose(transistors.leakage(-0.4)[:, 0], direct(technology, PAIR, 0, 0, -0.4).drain_a(), rtol=0.2)
    vgs = transistors.gate_voltage(1e-9, -0.1)
    assert_allclose(direct(technology, PAIR, vgs, 0.5, -0.1).drain_a(), 1e-9, rtol=0.1)


@pytest.mark.parametrize("line", [".control", "*# echo ran", " .include other.cir", "a1 in out program"])
def test_a_process_file_whose_card_holds_a_command_is_refused(tmp_path, line):
    process = load_process("c5")
    description = Description(**process.model_dump(include=set(Description.model_fields)))
    cards = tuple(f"{card}{line}\n" for card in process.cards)
    save_process(tmp_path / "a.npz", description.model_copy(update={"cards": cards}), process.tables)
    with pytest.raises(ConfigError, match="damaged"):
        load_process(tmp_path / "a.npz")
