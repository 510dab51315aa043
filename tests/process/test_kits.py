"""Kits as foundries write them: bins, wrappers, expressions and compiled models. Each here is invented."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PySpice.Spice.Netlist import Circuit

from analogfe.design import Chip, load_design
from analogfe.design.decks import Decks, drive_net, slice_of
from analogfe.errors import ConfigError, SpiceError
from analogfe.process import characterization, characterize, load_process, tabulate
from analogfe.process.measure import DeviceTester
from analogfe.process.representatives import representatives
from analogfe.process.tables import grids
from analogfe.spice import run

BSIM3 = "level=49 version=3.3 tox=8n k1=0.5 k2=0 k3=0 nlx=0 dvt0=0"


def wrapper(name, kind, sign):
    """As in sky130: sizes in micrometres, defaults in the body, and bins inside. Thresholds jump between the bins."""
    bins = [
        f".model core.{k} {kind} {BSIM3} vth0={{{sign}(base+{0.02 * k}+switch/sqrt(l*w))}}\n"
        f"+ wmin={wmin}u wmax={wmax}u lmin={lmin}u lmax={{{lmax}u}}\n"
        for k, (wmin, wmax, lmin, lmax) in enumerate([(3, 9, 4, 9), (1, 3, 4, 9), (3, 9, 1, 4), (1, 3, 1, 4)])
    ]
    return f".subckt {name} d g s b\n.param l=1 w=1\nm1 d g s b core l={{l}} w={{w}}\n{''.join(bins)}.ends\n"


WRAPPED = ".option scale=1u\n.param base=0.45 switch=0\n" + wrapper("nfet", "nmos", "") + wrapper("pfet", "pmos", "-")
EXPRESSIONS = f""".PARAM dxl=0.1u
.MODEL nch.1 NMOS ( LMIN='1.2u-dxl' LMAX='2.01E-05-dxl' WMIN=1.2u WMAX={{3*5u}} {BSIM3} )
.MODEL pch.1 PMOS ( LMIN='1.2u-dxl' LMAX='3E-05-dxl' WMIN=1.2u WMAX=20u {BSIM3} )
"""
UNBINNED = "".join(f".model {kind[0]} {kind} {BSIM3} lmin=0.18u lmax=0.18u wmax=1u\n" for kind in ("nmos", "pmos"))
SHRUNK = EXPRESSIONS + ".subckt nfet d g s b w=1u l=1u\nm1 d g s b nch w={w*2} l={l+1u}\n.ends\n"
COMPILED = """.subckt nfet d g s b w=1u l=1u rf=0
.model npsp psp103va type=+1
.model ppsp psp103va type=-1
.if (rf == 0)
n1 d g s b npsp w=w l=l
.else
n1 d g s b npsp w=w l=l ngcon=2
.endif
.ends
.model ppsp psp103va type=-1
"""


@pytest.fixture
def described(tmp_path, monkeypatch):
    """What `characterize` would measure for a kit, without measuring it."""

    def describe(text, **options):
        (tmp_path / "kit.lib").write_text(text)
        monkeypatch.setattr(characterization, "measure_tables", lambda *_: load_process("c5").tables)
        return characterize(tmp_path / "kit.lib", output=tmp_path / "a.npz", supply_v=2.5, **options)

    return describe


def test_a_binned_kit_matches_ngspice_on_the_unedited_kit_on_and_between_the_edges(tmp_path, monkeypatch):
    (kit := tmp_path / "kit.lib").write_text(WRAPPED + ".param unused={undefined}\n")
    in_full, current = [], DeviceTester.current

    def counted(tester, sizes, reference_v, grid):
        in_full.extend(sizes if grid.drive.size > 30 and tester.temperature_c == 27 else [])
        return current(tester, sizes, reference_v, grid)

    monkeypatch.setattr(DeviceTester, "current", counted)
    monkeypatch.setattr(tabulate, "_plans", lambda *arguments, plans=tabulate._plans: plans(*arguments)[:2])
    monkeypatch.setattr(characterization, "measure_tables", with_other_tables_of_c5)
    process = characterize(kit, output=tmp_path / "a.npz", supply_v=1.8, jobs=1)
    assert (process.max_width_m, process.max_length_m) == (9e-6, 9e-6)
    assert len(in_full) < process.tables["current"].mixes[0, 0, ..., 0].size / 2

    sizes_um = [(kind, w, length) for kind in "np" for w in (1.7, 3, 5.3, 9) for length in (1.5, 2.9, 4, 6.1)]
    lines = ["unedited", WRAPPED, ".options gmin=1e-18 abstol=1e-18 reltol=1e-6", ".temp 50"]
    for k, (kind, w, length) in enumerate(sizes_um):
        volts = 0.4 if kind == "n" else -0.4
        w, length = (size + 0.002 if size in (3, 4) else size for size in (w, length))  # an edge joins the bin above
        lines += [f"x{k} d{k} d{k} 0 0 {kind}fet w={w} l={length}", f"v{k} d{k} 0 {volts}"]
    (plot,) = run("\n".join([*lines, ".op", ".end"]), stage="unedited")
    tabulated = process.at(temperature_c=50).transistors(tuple((k, w * 1e-6, x * 1e-6) for k, w, x in sizes_um))
    found_a = tabulated.current(0.4, 0.4, 0)[0] + tabulated.leakage(0.4)
    assert_allclose(found_a[:, 0], [abs(plot[f"v{k}"][0]) for k in range(len(sizes_um))], rtol=0.01)


def with_other_tables_of_c5(*arguments):
    """Spares a test the slow measurements of capacitance and noise."""
    return load_process("c5").tables | tabulate.measure_tables(*arguments)


@given(st.integers(0, 1000), st.integers(1, 6))
def test_as_many_representatives_as_a_matrix_s_rank_give_columns_that_they_were_not_chosen_on(seed, rank):
    rng = np.random.default_rng(seed)
    rows = 1e4 * rng.standard_normal((40, rank)) @ rng.standard_normal((rank, 60)) + 1e5
    chosen, weights = representatives(rows[:, :20])
    assert len(chosen) == rank + 1
    assert_allclose(weights @ rows[chosen], rows, atol=1)


@pytest.mark.parametrize(
    ("text", "options", "largest_um"),
    [(EXPRESSIONS, {}, (15, 20)), (UNBINNED, {}, (100, 100)), (SHRUNK, {"nmos": "nfet"}, (7.5, 19))],
    ids=["expressions", "unbinned", "altered sizes"],
)
def test_the_largest_sizes_are_the_largest_that_ngspice_runs(described, text, options, largest_um):
    process = described(text, **options)
    assert (process.max_width_m * 1e6, process.max_length_m * 1e6) == pytest.approx(largest_um)
    largest = [(polarity, process.max_width_m, process.max_length_m) for polarity in "np"]
    assert DeviceTester(process, text, "typical", 27).reference(largest).shape == (2, 4)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (EXPRESSIONS, {"max_length_m": 25e-6}, "nch has no bin for .* length of 25 µm.*lengths of 1.1 µm to 20 µm"),
        (EXPRESSIONS, {"min_width_m": 1e-6}, "no bin for a width of 1 µm"),
        (WRAPPED.replace("core.0", "other"), {}, "no bin for a width of 9 µm and a length of 9 µm"),
        (WRAPPED.replace("w={w}", "w=2"), {}, "does not pass w and l on"),
        (WRAPPED.replace(".ends", "a1 d s program\n.ends"), {}, "XSPICE element a1"),
        (COMPILED, {}, "nfet uses a Verilog-A model.*compiled OSDI file.*--osdi FILE.osdi"),
        (COMPILED, {"osdi": "gone.osdi"}, "there is no OSDI file .*gone.osdi"),
        (COMPILED, {"osdi": "`echo a`.osdi"}, "only letters, digits"),
        (COMPILED, {"osdi": "a'\necho b"}, "only letters, digits"),
    ],
    ids=range(9),
)
def test_what_cannot_be_measured_is_refused_with_its_cause(described, text, options, message):
    with pytest.raises(ConfigError, match=message):
        described(text, **options)


def test_every_deck_of_a_compiled_model_loads_its_osdi_file(described, tmp_path):
    (osdi := tmp_path / "My PSP.osdi").write_text("not a library")
    process = described(COMPILED, osdi=osdi)
    assert (process.nmos.model, process.pmos.model) == ("nfet", "ppsp")
    assert process.model_card().startswith(f".control\npre_osdi '{osdi}'\n.endc\n")
    process.add_transistor(circuit := Circuit("one"), "1", "dgsb", "p", 2e-6, 3e-6)
    assert "\nN1 d g s b ppsp w=2e-06 l=3e-06 " in str(circuit)
    with pytest.raises(SpiceError, match=r"(?s)built without OSDI support|My PSP\.osdi"):
        DeviceTester(process, process.cards[0], "typical", 27).reference([("n", 2e-6, 2e-6)])
    osdi.unlink()
    with pytest.raises(ConfigError, match="there is no OSDI file"):
        process.model_card()


def test_a_noise_deck_gives_a_resistance_to_transistors_that_would_get_a_milliohm(described):
    cards = "".join(f".model {kind[0]} {kind} level=54 version=4.5 tnoimod=1 rsh=2\n" for kind in ("nmos", "pmos"))
    chip = Chip(load_design("nraf", {"channels": 2}), described(cards))
    part = slice_of(chip, [("bandpass", 0)])
    drive = f"V{drive_net(part.driven[0])}"
    assert "nrd=50 nrs=50" in Decks(chip).complete(part, [f".noise v(bandpass_0) {drive} dec 1 1 10"])
    assert "nrd=" not in Decks(chip).complete(part, [".op"])
    assert described(cards.replace("tnoimod=1", "tnoimod=0")).nmos.noise_squares == 0


@pytest.mark.parametrize(
    ("renamed", "message"), [(("1overf", "pink"), "neither white nor"), (("dut", "other"), "finds no noise")]
)
def test_noise_that_a_compiled_model_hides_or_names_otherwise_is_refused(monkeypatch, renamed, message):
    def run_and_rename(*arguments, **options):
        plots = run(*arguments, **options)
        return [replace(p, vectors={name.replace(*renamed): v for name, v in p.vectors.items()}) for p in plots]

    monkeypatch.setattr("analogfe.process.measure.run", run_and_rename)
    process, sizes = load_process("c5"), [("n", 2e-6, 2e-6)]
    tester = DeviceTester(process, process.cards[0], "typical", 27)
    with pytest.raises(ConfigError, match=message):
        tester.noise(sizes, tester.reference(sizes), grids(2.5)[1].thinned(2, 2))


@pytest.mark.parametrize("change", ["nothing", "card", "setting", "damage"])
def test_an_interrupted_run_carries_on_only_from_work_that_still_holds(tmp_path, monkeypatch, capsys, change):
    monkeypatch.setattr("analogfe.process.checkpoints.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(characterization, "measure_tables", with_other_tables_of_c5)
    (tmp_path / "kit.lib").write_text(".include cards.inc")
    (cards := tmp_path / "cards.inc").write_text(UNBINNED)
    options = {"output": tmp_path / "a.npz", "supply_v": 1.8, "max_width_m": 2e-6, "max_length_m": 2e-6, "jobs": 1}
    plans, measured_c = tabulate._plans, []

    def measure(tester, sizes, grid):
        measured_c.append(tester.temperature_c)
        if len(measured_c) == 3:
            raise KeyboardInterrupt
        return tabulate._thresholds(tester, sizes, grid)

    monkeypatch.setattr(tabulate, "_plans", lambda *arguments: [replace(plans(*arguments)[0], measure=measure)])
    with pytest.raises(KeyboardInterrupt):
        characterize(tmp_path / "kit.lib", **options)
    assert re.match(r"Corner typical \(1 of 1\), measuring thresholds", capsys.readouterr().err)
    if change == "card":
        cards.write_text(UNBINNED.replace("k1=0.5", "k1=0.6"))
    if change == "setting":
        options["diffusion_m"] = 2e-6
    if change == "damage":
        for kept in (tmp_path / "cache").rglob("*.npz"):
            kept.write_bytes(kept.read_bytes()[:300])
    resumed = characterize(tmp_path / "kit.lib", **options)
    assert measured_c[3:] == ([85] if change == "nothing" else [-20, 27, 85])
    assert not list((tmp_path / "cache").rglob("*.npz"))
    assert characterize(tmp_path / "kit.lib", **options).digest == resumed.digest
