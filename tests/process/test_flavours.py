"""Transistors besides the two default ones, and the default ones at their smallest sizes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from typer.main import get_command

from analogfe.cli import app
from analogfe.errors import ConfigError
from analogfe.process import characterize, kits, load_process
from analogfe.process.packing import PackedTable
from analogfe.spice.library import read_library

GF180MCU = ["nfet_03v3", "pfet_03v3", "nfet_06v0", "pfet_06v0", "nfet_06v0_nvt"]
BSIM3 = "level=49 version=3.3 tox=8n k1=0.5 k2=0 k3=0 nlx=0 dvt0=0 js=1u"
KIT = f""".model nch nmos {BSIM3} vth0=0.6
.model pch pmos {BSIM3} vth0=-0.7
.model native.1 nmos {BSIM3} vth0=-0.1 lmin=1.7u lmax=50u wmin=1.6u wmax=50u
.model rpoly r rsh=400 narrow=0.1u tc1=-1m
"""
SMALL = {"supply_v": 1.8, "nmos": "nch", "max_width_m": 2e-6, "max_length_m": 2e-6, "jobs": 1}


@pytest.mark.parametrize("model", GF180MCU)
def test_each_flavour_of_gf180mcu_matches_ngspice_down_to_its_smallest_size(model, direct, random_devices):
    technology = load_process("gf180mcu").at("slow", 50)
    flavour = technology.process.flavour(model)
    sizes, vgs, vds, vsb = random_devices(technology, 24, [flavour.kind], flavour)
    sizes = ((flavour.kind, flavour.min_width_m, flavour.min_length_m), *sizes[1:])
    transistors, vsb = technology.transistors(sizes), vsb - 0.3
    vgs = transistors.gate_voltage(np.geomspace(1e-10, 1e-7, 24)[:, None], vsb)
    spice = direct(technology, sizes, vgs, vds, vsb)
    current_a, gm, gds, _ = (value[:, 0] for value in transistors.current(vgs, vds, vsb))
    channel_a, (siemens, farads) = spice.drain_a() - transistors.leakage(vds + vsb)[:, 0], spice.admittance()
    assert_allclose(current_a, channel_a, rtol=0.02)
    assert_allclose(gm / current_a, siemens[:, 0, 1] / channel_a, rtol=0.01)
    assert_allclose(gds, -siemens[:, 2, 0], rtol=0.05)
    error = abs(transistors.capacitance(vgs, vds, vsb)[:, 0] - farads)
    assert (error.max((1, 2)) / abs(farads).max((1, 2))).max() < 0.1
    (white, flicker), (hertz, expected) = transistors.noise(vgs, vds, vsb), spice.noise(0)
    found = white[0] + flicker[0] / hertz ** transistors.flicker_exponent[0]
    assert_allclose(10 * np.log10(found / expected), 0, atol=0.5)


def test_gf180mcu_s_pelgrom_constants_are_the_kit_s_or_are_listed_as_assumed():
    process, definitions = load_process("gf180mcu"), read_library(kits._gf180mcu_files(), ["typical"])
    for model in GF180MCU:
        subcircuit = next(text for text in definitions if text.startswith(f".subckt {model} "))
        if pair := re.search(r"par_vth=(\S+)", subcircuit):
            assert process.flavour(model).avt_v_m * 1e6 == pytest.approx(float(pair[1]) / 2**0.5)
        assert (f"threshold mismatch of {model}" in process.assumed) == (not pair)


def test_mixed_flavours_give_what_each_gives_alone():
    technology = load_process("gf180mcu").at()
    sizes = [("pfet_06v0", 1, 1), ("n", 4, 4), ("n", 0.3, 4), ("PFET_03v3", 4, 4), ("pfet_06v0", 9, 2), ("p", 2, 0.3)]
    sizes = tuple((kind, width * 1e-6, length * 1e-6) for kind, width, length in sizes)
    vsb = np.array([[0.1], [-0.2]] * 3)
    together = technology.transistors(sizes).current(0.8, 0.5, vsb)
    alone = [technology.transistors((size,)).current(0.8, 0.5, v) for size, v in zip(sizes, vsb, strict=True)]
    assert_allclose(together, np.concatenate(alone, axis=1), rtol=1e-9)


def test_a_flavour_answers_to_its_kind_and_to_its_model_in_any_case():
    process = load_process("gf180mcu")
    assert process.flavour("NFET_03V3") == process.flavour("n")
    assert [process.flavour(model).kind for model in GF180MCU] == ["n", "p", *GF180MCU[2:]]
    assert process.flavour("cap_mim_2f0ff") is process.flavour("nch") is None
    assert {*GF180MCU, "cap_mim_2f0ff", "ppolyf_u_1k"} <= set(process.device_names)
    with pytest.raises(ConfigError, match=r"unknown transistor 'nfet_05v0'.*nfet_06v0"):
        process.at().transistors((("nfet_05v0", 2e-6, 2e-6),))
    with pytest.raises(ConfigError, match="length is 300 nm, but process gf180mcu covers pfet_06v0 from 500 nm"):
        process.at().transistors((("pfet_06v0", 2e-6, 0.3e-6),))


def test_packing_keeps_a_table_within_its_tolerance():
    table = load_process("c5").tables["current"]
    packed = PackedTable.of(table, 1e-3)
    assert_allclose(*(np.tensordot(t.mixes[0], t.shapes.astype(float), 1) for t in (packed.table, table)), atol=1e-3)
    assert_array_equal(packed.table.widths_m, table.widths_m)
    assert packed.packed.nbytes < table.shapes.nbytes / 2


@pytest.mark.usefixtures("only_currents_in_full")
def test_the_command_measures_a_native_flavour_and_a_resistor(tmp_path, capsys, direct):
    (kit := tmp_path / "kit.lib").write_text(KIT)
    options = "--supply 1.8V --nmos nch --max-width 2um --max-length 2um --avt-n 5 --avt-p 6 --jobs 1 --passive RPOLY"
    arguments = ["characterize", str(kit), "-o", str(tmp_path / "a.npz"), *options.split()]
    get_command(app).main([*arguments, "--flavour", "Native,avt=8,min-width=1.8um"], standalone_mode=False)
    assert "Devices: nch, pch, native, rpoly." in capsys.readouterr().out
    process = load_process(tmp_path / "a.npz")
    native = process.flavour("native")
    assert (native.avt_v_m * 1e9, native.min_width_m * 1e6, native.min_length_m * 1e6) == pytest.approx((8, 1.8, 1.7))
    sizes = (("native", 1.9e-6, 1.8e-6), ("p", 1.9e-6, 1.8e-6))
    vgs = process.at().transistors(sizes).gate_voltage(1e-9, 0.1)
    assert vgs[0] < -0.1
    assert_allclose(direct(process.at(), sizes, vgs + 0.02, 0.5, 0.1, offset_v=0.02).drain_a(), 1e-9, rtol=0.02)
    assert process.at(temperature_c=77).passive_factor("rpoly") == pytest.approx(0.95)
    for flavour, message in ("native,avg=8", "Did you mean 'avt'"), ("native,avt=big", "avt: .*big"):
        with pytest.raises(ConfigError, match=message):
            get_command(app).main([*arguments, "--flavour", flavour], standalone_mode=False)


@pytest.mark.parametrize(
    ("flavours", "message"),
    [
        (["nativ"], "unknown transistor 'nativ'. Did you mean 'native'"),
        (["native", "NATIVE"], "given twice"),
        ({"native": {"avt": 8e-9}}, "unknown figure 'avt'.*avt_v_m"),
        ({"native": {"avt_v_m": 8e-9}}, "needs avt_n_v_m and avt_p_v_m"),
        ({"nch": {"avt_v_m": 8e-9}}, "default device, whose constant is avt_n_v_m"),
        ({"nch": {"min_width_m": 1.8e-6}}, "must include the process's"),
        ({"native": {"min_length_m": "3 µm"}}, "flavour native: min_length_m is 3 µm, which is not below"),
        ({"native": {"min_length_m": "1 µm"}}, "native has no bin"),
    ],
)
def test_a_wrong_flavour_is_refused(tmp_path, flavours, message):
    (kit := tmp_path / "kit.lib").write_text(KIT)
    with pytest.raises(ConfigError, match=message):
        characterize(kit, output=tmp_path / "a.npz", flavours=flavours, **SMALL)
