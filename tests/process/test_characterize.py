import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analogfe.errors import AnalogFEWarning, ConfigError, SpiceError
from analogfe.process import BUILT_IN, characterize, knots, load_process
from analogfe.process.kits import built_in_arguments

# An invented 1.8 V kit: BSIM4 with series resistance, in subcircuits that take sizes in micrometres.
KIT = """* test kit
.LIB TT
.PARAM dv = 0
.LIB 'my kit.lib' MOS
.ENDL TT
.LIB SS
.PARAM dv = 0.06
.LIB 'my kit.lib' MOS
.ENDL SS
.LIB MOS
.OPTION scale=1e-6
.SUBCKT nfet d g s b w=1 l=1 ad=0 as=0 pd=0 ps=0
M0 d g s b nbin w={w} l={l} ad={ad} as={as} pd={pd} ps={ps} nrd=0.5 nrs=0.5
.MODEL nbin NMOS (LEVEL=54 VERSION=4.5 TOXE=4n VTH0={0.42+dv}
+ K1=0.5 K2=0 U0=0.03 RSH=7 JSS=1μ NOIA=6e41)
.ENDS
.SUBCKT pfet d g s b w=1 l=1
M0 d g s b pch w={w} l={l}
.ENDS
.MODEL pch PMOS LEVEL=54 VERSION=4.5 TOXE=4n VTH0='-0.45-dv' K1=0.5 K2=0 U0=0.008
.MODEL pch_hv PMOS LEVEL=54 VERSION=4.5
.ENDL MOS
"""
CARDS = (
    ".model N nmos (level=49 version=3.1 tox=14n vth0=0.7 rsh=80 js=1u)\n.model P pmos level=49 version=3.1 tox=14n\n"
)
SMALL = {"min_width_m": "0.6 µm", "max_width_m": "1.2 µm", "min_length_m": "1.3 µm", "max_length_m": "2 µm"}
PAIR = (("n", 1e-6, 1.8e-6), ("p", 1e-6, 1.8e-6))


def write(folder, text):
    (path := folder / "my kit.lib").write_text(text, encoding="utf-8", newline="\r\n")
    return path


@pytest.mark.parametrize("name", BUILT_IN)
def test_shipped_tables_are_what_ngspice_measures(name, tmp_path):
    shipped, arguments = load_process(name), built_in_arguments(name)
    width_m, length_m = shipped.min_width_m, shipped.min_length_m
    arguments |= {"corners": arguments["corners"][1:2], "max_width_m": 2 * width_m, "max_length_m": 1.5 * length_m}
    arguments |= {"capacitor_corners": None, "flavours": (), "passives": ()}  # those have tests of their own
    fresh = characterize(output=tmp_path / f"{name}.npz", jobs=1, **arguments)
    subset = {"digest", "tables", "cards", "corners", "capacitor_corners", "max_width_m", "max_length_m"}
    subset |= {"flavours", "passives", "assumed"}
    assert set(fresh.assumed) <= set(shipped.assumed)
    assert fresh.model_dump(exclude=subset) == shipped.model_dump(exclude=subset)
    assert shipped.capacitor_corners == built_in_arguments(name)["capacitor_corners"]
    assert shipped.cards[1:2] in ((), fresh.cards)
    sizes = (("n", width_m, length_m), ("p", width_m, length_m))
    for celsius in -20, 27, 85:
        for table, tolerance in {"current": 1e-3, "reference": 1e-5, "capacitance": 0.02, "noise": 0.03}.items():
            expected = fresh.tables[table].select(0, celsius, sizes)
            assert_allclose(shipped.tables[table].select(1, celsius, sizes), expected, atol=tolerance, rtol=0)


@pytest.mark.usefixtures("only_currents_in_full")
def test_a_kit_of_subcircuits_and_sections_matches_ngspice_without_the_kit(tmp_path, direct, random_devices):
    (folder := tmp_path / "kit folder").mkdir()
    options = {"pmos": "PFET", "corners": ["tt", "slow=SS"], "avt_n_v_m": 4e-9, "avt_p_v_m": "5n", "chip_bias": "1 %"}
    characterize(write(folder, KIT), output=tmp_path / "my 180.npz", supply_v="1.8 V", jobs=1, **SMALL, **options)
    shutil.rmtree(folder)
    process = load_process(tmp_path / "my 180.npz")
    assert (process.name, process.corners, process.at("typical").corner) == ("my_180", ("tt", "slow"), "tt")
    assert (process.variation.avt_p_v_m, process.variation.chip_bias) == pytest.approx((5e-9, 0.01), abs=0)
    assert {"capacitor density", "junction leakage (ngspice's default)"} <= set(process.assumed)
    assert "no capacitor shift at slow" in process.assumed
    assert "chip-to-chip bias spread" not in process.assumed
    assert "pch_hv" not in process.model_card()
    technology = process.at("slow", 45)
    sizes, vgs, vds, vsb = random_devices(technology)
    transistors = technology.transistors(sizes)
    expected_a = direct(technology, sizes, vgs, vds, vsb).drain_a()
    assert_allclose((transistors.current(vgs, vds, vsb)[0] + transistors.leakage(vds + vsb))[:, 0], expected_a, 0.02)
    typical_v, slow_v = (process.at(corner).transistors(PAIR).gate_voltage(1e-9, 0) for corner in process.corners)
    assert_allclose(slow_v - typical_v, 0.06, rtol=0.02)


@pytest.mark.usefixtures("only_currents_in_full")
def test_plain_cards_need_only_a_supply_and_take_the_user_s_leakage(tmp_path, direct):
    options = {"leakage_a_per_m2": 2e-3, "diffusion_m": "2 um"}
    process = characterize(write(tmp_path, CARDS), output=tmp_path / "a.npz", supply_v=5, jobs=1, **SMALL, **options)
    assert process.variation is None
    transistors = process.at().transistors(PAIR)
    assert_allclose(transistors.leakage(1.0), 2e-3 * 2e-6 * 1e-6, rtol=0.01)
    vgs = transistors.gate_voltage(1e-9, 0.0)
    assert_allclose(direct(process.at(), PAIR, vgs + 0.03, 0.5, 0.0, offset_v=0.03).drain_a(), 1e-9, rtol=0.01)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (KIT, {}, "several PMOS devices.*pch, pch_hv, pfet"),
        (KIT, {"pmos": "nfet"}, "unknown PMOS device 'nfet'"),
        (KIT, {"corners": ["tt", "ff"]}, "unknown section 'ff'.*tt, ss, mos"),
        (KIT, {"corners": ["tt", "tt=ss"]}, "given twice"),
        (KIT.replace("TT", "MID"), {}, "name the corners.*mid, ss"),
        (KIT.replace("w=1 l=1\n", "width=1 l=1\n"), {"pmos": "pfet"}, "parameters w and l"),
        (CARDS.splitlines()[0], {}, "no PMOS"),
        (CARDS, {"supply_v": "1800"}, "supply_v: 1.8 kV is outside"),
        (CARDS, {"min_width_m": 2}, "min_width_m: 2 m is outside"),
        (CARDS, {"min_length_m": "3 µm"}, "not below max_length_m"),
        (CARDS, {"avt_n_v_m": 5e-9}, "needs both"),
        (CARDS, {"avt_n_v_m": 5, "avt_p_v_m": 5e-9}, "avt_n_v_m: 5"),
        (CARDS, {"capacitor_corners": {"slow": 1.1}}, "unknown corner 'slow'"),
        (CARDS, {"capacitor_corners": {"typical": 1.1}}, "is the typical corner"),
        (KIT, {"pmos": "pfet", "corners": ["tt", "ss"], "capacitor_corners": {"ss": "10 %"}}, "give 1.1"),
        (CARDS.replace("0.7", "{agauss(0.7, 0.01, 1)}"), {}, "differ from run to run"),
        (CARDS, {"name": "a\n.end"}, "name: .* only letters"),
        (".model n nmos level=1 vto=0.7\n.model p pmos level=1 vto=-0.7", {}, "weak inversion"),
    ],
)
def test_a_wrong_card_or_option_is_refused_and_nothing_is_written(tmp_path, text, options, message):
    with pytest.raises(ConfigError, match=message):
        characterize(write(tmp_path, text), output=tmp_path / "a.npz", **{"supply_v": 1.8, **SMALL, **options})
    assert not (tmp_path / "a.npz").exists()


def test_a_card_that_ngspice_rejects_gives_its_reason(tmp_path):
    path = write(tmp_path, CARDS.replace("0.7", "{undefined}"))
    with pytest.raises(SpiceError, match=r"(?s)a, typical corner at 27 °C: ngspice failed.*undefined"):
        characterize(path, output=tmp_path / "a.npz", supply_v=3, **SMALL)


def test_neither_another_file_nor_any_of_the_kit_s_is_replaced(tmp_path):
    (included := tmp_path / "cards.npz").write_text(CARDS)
    card = write(tmp_path, ".include cards.npz")
    np.savez(features := tmp_path / "features.npz", values=[1.0])
    with pytest.raises(ConfigError, match="not an unedited output"):
        characterize(card, output=features, supply_v=3)
    with pytest.raises(ConfigError, match="that is the input"):
        characterize(card, output=included, supply_v=3, force=True)
    assert included.read_text() == CARDS


@pytest.mark.usefixtures("only_currents_in_full")
def test_sizes_that_interpolate_badly_are_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(knots, "_MOST_ADDED", 0)
    sizes = SMALL | {"min_width_m": "1.19 µm", "min_length_m": "1 µm"}
    with pytest.warns(AnalogFEWarning, match="thresholds are off by up to .* mV.*Narrow the range from min_length_m"):
        characterize(write(tmp_path, CARDS), output=tmp_path / "a.npz", supply_v=3, jobs=1, **sizes)
