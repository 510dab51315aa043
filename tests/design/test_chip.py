import numpy as np
import pytest
from numpy.testing import assert_allclose

import analogfe
from analogfe.design import chip_of, load_design
from analogfe.design.decks import Decks, drive_net, net, slice_of
from analogfe.design.power import area_m2
from analogfe.errors import ConfigError
from analogfe.spice import run


def chip(**changes):
    return chip_of(load_design("nraf", {"channels": 12, **{k.replace("__", "."): v for k, v in changes.items()}}))


def centre_hz(dies):
    return dies.figures["bandpass"].centre_hz


def test_every_nraf_stage_is_under_the_papers_limit_and_the_rows_add_up():
    budget = analogfe.power("nraf")
    rows = dict(budget.power_w)
    assert rows.pop("total") == pytest.approx(sum(rows.values()))
    assert max(rows.values()) < 20e-6
    assert rows["compressor"] == pytest.approx(129 * 20e-9 * 2.5, rel=0.02)
    assert budget.system_power_w > budget.power_w["total"]
    assert "With its bias, bandpass" in str(budget)


def test_a_larger_capacitor_buys_noise_with_power_and_area():
    small, large = (analogfe.power("nraf", changes={"channels": 8, "bandpass.capacitor": c}) for c in ("4 pF", "16 pF"))
    assert large.power_w["bandpass"] / small.power_w["bandpass"] == pytest.approx(4, rel=0.1)
    assert small.noise_rms["bandpass"] / large.noise_rms["bandpass"] == pytest.approx(2, rel=0.1)  # kT/C
    assert large.area_m2["bandpass"] - small.area_m2["bandpass"] == pytest.approx(9 * 2 * 12e-12 / 912e-6, rel=1e-3)


def test_a_fixed_bias_drifts_with_temperature_and_a_ptat_one_does_not():
    cold = centre_hz(chip().nominal)
    assert_allclose(centre_hz(chip(temperature=85, bias="fixed").nominal) / cold, 300.15 / 358.15, rtol=0.03)
    assert_allclose(centre_hz(chip(temperature=85).nominal) / cold, 1, rtol=0.03)


def peak_in_ngspice_hz(sized, channel):
    part = slice_of(sized, [("bandpass", channel)])
    drives = [f"V{drive_net(source)} {drive_net(source)} 0 0 ac 1" for source in part.driven]
    (plot,) = run(Decks(sized).complete(part, [*drives, ".ac dec 1500 300 3k"]), stage="bandpass")
    return plot.axis[np.abs(plot[net(("bandpass", channel))]).argmax()]


@pytest.mark.parametrize("process", ["c5", "gf180mcu"])
def test_a_corner_s_capacitors_move_the_centre_as_in_ngspice_and_take_no_more_area(process):
    typical = chip(process=process)
    typical_hz = peak_in_ngspice_hz(typical, 6)
    for corner, factor in {"slow": 1.1, "fast": 0.9}.items():
        shifted = chip(process=process, corner=corner)
        drift = centre_hz(shifted.nominal) / centre_hz(typical.nominal)
        assert_allclose(drift, 1 / factor, rtol=0.025)  # gm/C, and the transistors' own corner changes gm little
        assert drift[0, 6] == pytest.approx(peak_in_ngspice_hz(shifted, 6) / typical_hz, rel=0.003)
        assert area_m2(shifted) == area_m2(typical)


def test_a_die_s_capacitors_shift_with_its_corner_and_trimming_takes_the_shift_out():
    typical, slow = (chip(corner=corner).dies([3]).cells["bandpass"].values["band"] for corner in ("typical", "slow"))
    assert_allclose(slow / typical, 1.1)
    trimmed = chip(corner="slow", bandpass__trim={"bits": 6, "range": 0.25})
    assert_allclose(centre_hz(trimmed.nominal), centre_hz(chip().nominal), rtol=0.25 / 32)


def test_a_die_depends_on_its_number_and_seed_alone():
    seventh = centre_hz(chip().dies([7]))[0]
    assert_allclose(centre_hz(chip().dies(range(10)))[7], seventh, rtol=1e-9)
    assert np.abs(centre_hz(chip().dies([7], seed=1))[0] / seventh - 1).max() > 0.01


def test_offsets_follow_pelgrom():
    for width_um in (24, 96):
        cell = chip(chip_variation=False, compressor__pair__width=width_um * 1e-6).dies(range(80)).cells["compressor"]
        assert np.std(cell.values["plus"]) == pytest.approx(14e-3 / np.sqrt(width_um * 6), rel=0.08)


def test_whole_chip_shifts_move_all_channels_together():
    shift = centre_hz(chip(mismatch=False).dies(range(30))) / centre_hz(chip().nominal)
    assert shift.std(axis=1).max() < 0.005 < 0.02 < shift.mean(axis=1).std()


def test_trimming_leaves_the_rounding_of_its_dac_and_costs_power_and_area():
    trimmed = chip(bandpass__trim={"bits": 5, "range": 0.25})
    error = centre_hz(trimmed.dies(range(20))) / centre_hz(trimmed.nominal) - 1
    assert error.std() == pytest.approx(0.25 / 16 / np.sqrt(12), rel=0.25)
    plain, dear = analogfe.power(chip().design), analogfe.power(trimmed.design)
    assert dear.bias_w["bandpass"] == pytest.approx((1 + 0.25 * 15 / 16) * plain.bias_w["bandpass"], rel=1e-3)
    assert dear.area_m2["bias"] > plain.area_m2["bias"]


def test_the_trim_is_set_at_27_degrees_and_held():
    cold, hot = (chip(bandpass__trim__bits=6, bias="fixed", temperature=t).dies([3]) for t in (27, 85))
    assert_allclose(hot.trims["bandpass"]["centre"], cold.trims["bandpass"]["centre"], atol=0.15 / 31)
    assert (centre_hz(hot) < 0.9 * centre_hz(cold)).all()


def test_mathematics_has_neither_power_nor_dies():
    with pytest.raises(ConfigError, match="no power"):
        analogfe.power("nraf-ideal")
    with pytest.raises(ConfigError, match="no dies"):
        chip_of(load_design("nraf-ideal")).dies([0])
