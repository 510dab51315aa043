"""The budget beyond the chip, against arithmetic by hand."""

import pytest

import analogfe

YEAR_H = 8766


def test_a_supply_below_the_cell_takes_a_linear_regulator_and_the_microphone_counts():
    power = analogfe.power("nraf-lean")
    amps = power.system_power_w / 2.5 + 16e-6 + 300e-9
    assert power.regulator == "linear" and power.microphone_w == pytest.approx(48e-6)
    assert power.battery_power_w == pytest.approx(3 * amps)
    assert power.battery_power_w == pytest.approx(power.system_power_w + power.microphone_w + power.regulator_w)
    assert power.battery_life_s / 3600 == pytest.approx(0.225 / (amps + 0.01 * 0.225 / YEAR_H))


def test_a_supply_above_the_cell_is_boosted_and_never_gains_energy():
    power = analogfe.power("nraf-lean", changes={"process": "gf180mcu", "budget.regulator": 0})
    assert power.regulator == "boost" and "boost regulator" in str(power)
    assert power.battery_power_w - power.microphone_w == pytest.approx(power.system_power_w / 0.8)


def test_no_cell_outlasts_its_shelf_life():
    power = analogfe.power("nraf-lean", changes={"budget.microphone": 0})
    assert power.battery_life_s / 3600 == pytest.approx(10 * YEAR_H) and "shelf life" in power.parts()[0]


def test_a_stage_without_a_figure_is_named():
    assert analogfe.power("nraf-lean").uncounted == []
    power = analogfe.power("ams")
    assert power.to_dict()["uncounted"] == ["mean"] and "not counting mean" in power.parts()[0]
