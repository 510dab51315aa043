"""A kit's capacitors and resistors, against ngspice at sizes and temperatures that they were not fitted on."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analogfe.errors import ConfigError
from analogfe.process import load_process
from analogfe.process.cards import Card
from analogfe.process.measure_passives import measure_passives
from analogfe.spice import run

# An invented kit, with sizes in micrometres.
KIT = [
    ".options scale=1e-6",
    ".model cmetal c cj=1m cjsw=0.2n",
    ".subckt mim a b w=5 l=5 mf=1\nc1 a b 'mf*(2e-15*(w-0.1)*(l-0.1)+4e-16*(w+l))'\n.ends",
    ".subckt odd a b w=1 l=1\nr1 a b '100*sqrt(l)/w'\n.ends",
    ".subckt open a b w=1 l=1\nr1 a 0 1k\n.ends",
    ".subckt fixed a b l=1\nr1 a b '100*l'\n.ends",
]


def in_ngspice(card, instances, celsius):
    """Each (passive, parameters)'s value and capacitance to the substrate, from 1 V across it."""
    lines = ["passives", card, f".temp {celsius}", "vin in 0 0 ac 1"]
    for k, (passive, parameters) in enumerate(instances):
        element = "x" if passive.subcircuit else passive.kind[0]
        pins = ["in", f"end{k}", f"sub{k}"][: passive.pins]
        lines.append(" ".join([f"{element}{k}", *pins, passive.model, *(f"{n}={v}" for n, v in parameters.items())]))
        lines += [f"vend{k} end{k} 0 0", f"vsub{k} sub{k} 0 0"]
    (plot,) = run("\n".join([*lines, ".ac lin 1 10 10", ".end"]), stage="passives")
    through, down = (np.array([plot[f"v{pin}{k}"][0] for k in range(len(instances))]) for pin in ("end", "sub"))
    is_resistor = [passive.kind == "resistor" for passive, _ in instances]
    # With one end grounded, the substrate sees half of the voltage.
    return np.where(is_resistor, (1 / through).real, through.imag / (20 * np.pi)), 2 * down.imag / (20 * np.pi)


@pytest.mark.parametrize(("corner", "celsius"), [("typical", 27), ("slow", 60), ("fast", 0)])
def test_gf180mcu_s_passives_match_ngspice(corner, celsius):
    process = load_process("gf180mcu")
    technology, sizes_m = process.at(corner, celsius), [(0.8e-6, 1.5e-6), (1e-6, 900e-6), (47e-6, 33e-6)]
    instances = [(p, dict(zip(p.size_parameters, size, strict=True))) for p in process.passives for size in sizes_m]
    values, substrate_f = in_ngspice(process.model_card(corner), instances, celsius)
    assert_allclose(
        [p.value(given) * technology.passive_factor(p.model, given) for p, given in instances], values, 1e-4
    )
    assert_allclose([p.substrate_f(given) for p, given in instances], substrate_f, rtol=1e-3)
    for (passive, given), value in list(zip(instances, values, strict=True))[1::3]:
        if not passive.model.endswith("_s"):  # a silicided resistor's ends weigh too much for one factor
            assert_allclose(passive.value(given) * technology.passive_factor(passive.model), value, rtol=0.01)


def test_a_passive_takes_arrays_and_its_kit_s_defaults():
    resistor = load_process("gf180mcu").passive("PPOLYF_U_1K")
    assert (resistor.kind, resistor.pins) == ("resistor", 3)
    given = {"r_width": 1e-6, "r_length": np.array([1e-5, 2e-5]), "dtemp": 0, "s": 1}
    assert resistor.value(given)[1] == resistor.value({"r_width": 1e-6, "r_length": 2e-5})
    assert_allclose(resistor.area_m2(given), [1e-11, 2e-11])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        (
            {"r_width": 1e-6, "r_length": 1e-5, "l": 1e-5},
            "cannot honour the parameter l. It takes r_width and r_length",
        ),
        ({"r_width": 1e-6, "r_length": 1e-5, "dtemp": 5}, "dtemp only at 0"),
        ({"r_width": 1e-6}, "needs the parameter r_length"),
        ({"r_width": 1, "r_length": 10}, "r_width is 1 m. In this kit, 2 µm is written 2e-06"),
        ({"r_width": 1e-6, "r_length": np.array([1e-5, np.nan])}, "r_length is"),
        ({"r_width": 2e-8, "r_length": 1e-5}, "too small"),
    ],
)
def test_a_parameter_that_cannot_be_honoured_is_named(parameters, message):
    with pytest.raises(ConfigError, match=message):
        load_process("gf180mcu").passive("ppolyf_u_1k").value(parameters)


def test_a_scaled_kit_s_subcircuits_and_models_match_ngspice():
    card = Card("kit", KIT)
    metal, mim = measure_passives([card], ["cmetal", "mim"], ())
    instances = [(metal, {"w": 33, "l": 1.3}), (mim, {"w": 33, "l": 1.3}), (mim, {"l": 7})]
    assert_allclose([p.value(given) for p, given in instances], in_ngspice(card.text, instances, 27)[0], rtol=1e-6)
    assert mim.area_m2({"l": 7}) * 1e12 == pytest.approx(35)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("min", "unknown capacitor or resistor 'min'. Did you mean 'mim'.*section of its own"),
        ("odd", r"odd is \d+% away from what a sheet resistance"),
        ("open", "nothing flows"),
        ("fixed", "must take its width and length as one of w/l"),
    ],
)
def test_a_passive_that_cannot_be_fitted_is_refused(model, message):
    with pytest.raises(ConfigError, match=message):
        measure_passives([Card("kit", KIT)], [model], ())
