"""The rectifier's servo takes a die outside the model's region only where the model or the channel fails."""

import numpy as np

from analogfe.design import chip_of, load_design, region


def test_a_die_leaves_the_region_when_its_servo_saturates_and_not_before():
    chip = chip_of(load_design("nraf-lean"))
    dies = chip.dies([473, 257])
    core = dies.figures["rectifier"].core
    nearly, past = np.abs(core.input_rest_a / core.servo_limit_a).max(axis=1)
    assert 0.95 < nearly < 1 < past
    working, stuck = region.problems_by_die(chip, dies)
    assert not working and "more than the servo can cancel" in stuck[-1]


def test_a_corner_may_take_a_mirror_a_little_out_of_weak_inversion():
    chip = chip_of(load_design("nraf", {"channels": 2, "process": "gf180mcu", "corner": "slow", "temperature": -20}))
    servo = chip.nominal.cells["rectifier"]
    assert servo.amps("servo_copy").max() > servo.specific_a("servo_copy")
    assert not region.problems(chip)
