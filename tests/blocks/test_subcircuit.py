"""`block = "subcircuit"`, against ngspice running the user's own file."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import analogfe
from analogfe.behaviours.measured import compression_per_range
from analogfe.blocks.channel_values import ParameterUnit
from analogfe.circuit import Capacitor, Fet, rails
from analogfe.design import change, chip_of, from_toml, load_design, lookup, region, show
from analogfe.design.decks import Decks, drive_net, slice_of, total, whole_bank
from analogfe.design.power import area_m2, power_w, stage_w
from analogfe.engine import Simulator
from analogfe.errors import AnalogFEWarning, ConfigError
from analogfe.experiment import Experiment
from analogfe.experiment.ranges import KeyRange
from analogfe.process import load_process
from analogfe.spice import OPTIONS, run
from analogfe.studies.optimization.scoring import Scorer
from analogfe.studies.optimization.space import Space
from analogfe.studies.sweeping.points import plan
from analogfe.studies.sweeping.space import read_axis

EXAMPLES = Path(__file__).parents[2] / "examples" / "c5"
C4 = (EXAMPLES / "c4.spice").read_text()
PINS = '{ vin = "in", vout = "out", vp = "vdd", vn = "0", vref = "ref" }'
FOLLOWER = """.subckt top vin vout vp vn vref ib=1n c=2p unused=1 copies=1
.param tail={2*ib}
Ib t vn {tail}
M1 d vin t vn nch w=12u l=4u m={2*copies}
M2 vout vout t vn nch w=12u l=4u m={2*copies}
M3 d d vp vp pch w=6u l=8u
M4 vout d vp vp pch w=6u l=8u
C1 vout vn {c}
*more
.ends
"""
# Each line takes current in another way. The nets `ref`, `mid` and `in` are the user's own.
SOURCES = """R1 vref ref 400meg
R2 ref vn 600meg
V1 mid vn 0.9
R3 mid vn 300meg
V2 vp in 1
R4 in vn 500meg
I1 0 pumped 4n
R5 pumped 0 100meg
I2 below above 5n
R6 above below 100meg
R7 below vn 1meg
V3 boosted vref 0.2
R8 boosted vn 250meg
R9 vin vn 700meg
"""


def design_of(folder, spice=FOLLOWER, keys="", top=None, name="top", pins=PINS):
    if top is None:
        top = "channels = 3" if ".." in keys or "[" in keys else ""
    (folder / "mine.spice").write_text(spice)
    stage = f'block = "subcircuit"\nfile = "mine.spice"\nname = "{name}"\npins = {pins}\n{keys}'
    (folder / "mine.toml").write_text(f"{top}\n[bank]\n{stage}\n")
    return load_design(folder / "mine.toml")


def with_lines(lines):
    return FOLLOWER.replace("*more", lines)


def original(chip, spice, call, *analyses):
    """ngspice on the user's own text, in a bench that shares nothing with analogfe's decks."""
    rail_v = rails(chip.technology)
    bench = f"Vdd vdd 0 {rail_v['vdd']}\nVref ref 0 {rail_v['ref']}\nVin in 0 {rail_v['ref']} ac 1"
    lines = [
        chip.process.model_card(chip.design.corner),
        f".temp {chip.design.temperature}",
        OPTIONS,
        spice,
        bench,
        f"X1 in out vdd 0 ref {call}",
    ]
    return run("\n".join(["t", *lines, f".nodeset v(out)={rail_v['ref']}", *analyses, ".end"]), stage="original")


def tone_in_ngspice(chip, spice, call, peak_v, hertz):
    sine = f"alter @vin[sin] = [ {rails(chip.technology)['ref']} {peak_v} {hertz} ]"
    return original(chip, spice, call, f".control\n{sine}\ntran 10u 30m 0 10u\nwrite analogfe.raw v(out)\nquit\n.endc")[
        0
    ]


def test_power_and_operating_point_are_those_of_the_original_file(tmp_path):
    spice = with_lines(SOURCES)
    chip = chip_of(design_of(tmp_path, spice, 'parameters = { ib = "1nA..4nA", copies = [1, 2, 3] }'))
    (plot,) = original(chip, spice, "top ib=4n copies=3", ".op")
    cell = chip.nominal.cells["bank"]
    for ours, theirs in {
        "out": "out",
        "n_t": "x1.t",
        "n_ref": "x1.ref",
        "n_in": "x1.in",
        "n_above": "x1.above",
    }.items():
        assert cell.volts(ours)[0, 2] == pytest.approx(plot[f"v({theirs})"][0], abs=1e-3)
    amps = -sum(plot[f"i({source})"][0] for source in ("vdd", "vref", "vin", "v.x1.v1")) + 4e-9 + 5e-9
    assert stage_w(chip, chip.nominal, "bank")[0, 2] == pytest.approx(2.5 * amps, rel=2e-3)
    assert power_w(chip)["bias"] == 0
    assert "plain resistors without area or variation" in analogfe.power(chip.design).origin.assumed

    dies = chip.dies([4])
    decks, bank = Decks(chip, dies), slice_of(chip, whole_bank(chip))
    (plot,) = run(decks.complete(bank, [f"Vdrive {drive_net(bank.driven[0])} 0 0", ".op"]), stage="die")
    assert total(decks.power(bank, "bank"), plot)[0] == pytest.approx(stage_w(chip, dies, "bank").sum(), rel=2e-3)
    for k in range(3):
        assert plot[f"v(xbank_{k}.n_t)"][0] == pytest.approx(dies.cells["bank"].volts("n_t")[0, k], abs=1e-3)
        assert total(decks.output(("bank", k)), plot)[0] == pytest.approx(dies.rest["bank"][0, k], abs=3e-4)


@pytest.mark.parametrize("output", ["current", "sink"])
def test_a_current_that_the_output_takes_in_is_charged(tmp_path, output):
    spice = ".subckt top vin vout vp vn vref\nM1 vout vin s vn nch w=12u l=4u\nI1 s vn 3n\n.ends"
    chip = chip_of(design_of(tmp_path, spice, f'output = "{output}"\n[adc]', top=""))
    decks, bank = Decks(chip), slice_of(chip, whole_bank(chip))
    (plot,) = run(decks.complete(bank, [f"Vdrive {drive_net(bank.driven[0])} 0 0", ".op"]), stage="output")
    assert [power_w(chip)["bank"], total(decks.power(bank, "bank"), plot)[0]] == pytest.approx([7.5e-9] * 2, rel=1e-3)


def test_a_resistive_load_on_a_behaviour_is_reported(tmp_path):
    second = f'[next]\nblock = "subcircuit"\nfile = "next.spice"\npins = {PINS}\nbehaviour = "lowpass"'
    for line, count in ("", 0), ("R1 vin vref 1g", 1):
        (tmp_path / "next.spice").write_text(with_lines(line))
        chip = chip_of(design_of(tmp_path, keys=f'behaviour = "lowpass"\n{second}', top=""))
        assert ["loads bank with 1 GΩ" in problem for problem in region.problems(chip)] == [True] * count


def test_fingers_and_copies_count_in_area_and_mismatch(tmp_path):
    spice = FOLLOWER.replace("w=12u l=4u m={2*copies}", "w=24u l=4u nf=2 m={copies}")
    chip = chip_of(design_of(tmp_path, spice, "parameters = { copies = [1, 4] }", "channels = 2"))
    gates_um2 = (2 + 8) * 2 * 12 * (4 + 3) + 2 * 2 * 6 * (8 + 3)
    assert area_m2(chip)["total"] == pytest.approx(gates_um2 * 1e-12 + 2 * 2e-12 / 912e-6)
    offsets = chip_of(change(chip.design, {"chip_variation": False})).dies(range(200)).cells["bank"].values["m1"]
    assert offsets.std(axis=0) == pytest.approx(14e-3 / np.sqrt([96, 4 * 96]), rel=0.15)


def test_an_extracted_layout_responds_as_in_ngspice(tmp_path):
    strays = [f"Cp{i} {('vout', 'd', 'vin')[i % 3]} a_{i % 7}_n34# {1 + i % 5}fF **FLOATING" for i in range(150)]
    strays += [f"Cq{i} a_{i}_n34# {f'a_{i + 1}_n34#' if i % 2 else 'vn'} 9f" for i in range(7)]
    strays += ["Rw vout net<3> 12", "Cs1 net<3> series 1p", "Cs2 series vn 1p", "Cz vout d 0"]
    spice = with_lines("\n".join(strays))
    chip = chip_of(design_of(tmp_path, spice))
    assert sum(isinstance(device, Capacitor) and device.stray for device in chip.devices["bank"]) <= 6
    drawn = spice.replace("**FLOATING", "").replace("w=12u", "w=12u ad=18p as=18p pd=15u ps=15u")
    drawn = drawn.replace("w=6u", "w=6u ad=9p as=9p pd=9u ps=9u")  # the diffusions that the process's tables have
    (plot,) = original(chip, drawn, "top", ".option rshunt=1e15", ".ac dec 2 100 10k")
    ours = chip.nominal.cells["bank"].transfer("in", "out", plot.axis.real[:, None, None])[:, 0, 0]
    assert ours == pytest.approx(plot["v(out)"], rel=0.005)


@pytest.mark.parametrize(
    ("spice", "name", "behaviour", "ib"),
    [(C4, "c4", "bandpass", 1e-9), (FOLLOWER, "top", "lowpass", 2e-10)],
    ids=["c4", "follower"],
)
def test_a_behaviour_has_the_response_and_noise_of_the_original_file(tmp_path, spice, name, behaviour, ib):
    keys = f'behaviour = "{behaviour}"\nparameters = {{ ib = {ib} }}'
    chip = chip_of(design_of(tmp_path, spice, keys, "noise = false", name))
    stage, figures = chip.stages["bank"], chip.nominal.figures["bank"]
    (ac,) = original(chip, spice, f"{name} ib={ib}", ".ac dec 50 100 2k")
    noise = original(chip, spice, f"{name} ib={ib}", ".noise v(out) Vin dec 20 1 20k")[0]
    simulator = Simulator(chip, first="bank", stage="bank", hop=1)
    impulse = np.pad(np.float32([1e-3]), (100, 1499))
    spectrum = np.fft.rfft(simulator.run([impulse], [0])[0][0][:, 0] - figures.offset_v[0, 0]) / 1e-3
    gain = np.interp(ac.axis.real, np.fft.rfftfreq(1600, 1 / 16000), np.abs(spectrum))
    assert gain == pytest.approx(np.abs(ac["v(out)"]), abs=0.04 * gain.max())
    assert np.sign(figures.gain) == np.sign(ac["v(out)"][np.abs(ac["v(out)"]).argmax()].real)
    rms_v = np.sqrt(np.trapezoid(noise["onoise_spectrum"] ** 2, noise.axis))
    assert stage.behaviour.noise_and_peak(figures)[0] == pytest.approx(rms_v, rel=0.1)

    # A tone that saturates it, against the plain equations and against ngspice.
    one = type(figures)(*(np.ravel(x)[0] if isinstance(x, np.ndarray) else x for x in figures))
    hertz, peak_v, times = stage.signal.frequency_hz[0] or 500.0, 1.2 * one.range_v, np.arange(480) / 16000

    def tone(t):
        return peak_v * np.sin(2 * np.pi * hertz * t)

    def equations(t, state):
        return stage.behaviour.equations(one, state, tone(t))

    start = stage.behaviour.resting_state(one)
    states = solve_ivp(lambda t, state: equations(t, state)[0], (0, 0.03), start, t_eval=times, rtol=1e-5, atol=1e-7).y
    exact = np.array([equations(t, state)[1] for t, state in zip(times, states.T, strict=True)])
    stepped = simulator.run([tone(times).astype(np.float32)], [0])[0][0][:, 0]
    transient = tone_in_ngspice(chip, spice, f"{name} ib={ib}", peak_v, hertz)
    assert stepped[240:].std() == pytest.approx(exact[240:].std(), rel=0.04)
    assert stepped[240:].std() == pytest.approx(
        np.interp(times[240:], transient.axis, transient["v(out)"]).std(), rel=0.1
    )


def test_a_bandpass_compresses_where_the_original_file_does(tmp_path):
    ssf = (EXAMPLES / "ssf.spice").read_text()
    chip = chip_of(design_of(tmp_path, ssf, 'behaviour = "bandpass"', name="ssf"))
    figures = chip.nominal.figures["bank"]
    hertz = figures.centre_hz.item()
    peak_v = (figures.range_v * compression_per_range(figures.centre_hz / figures.bandwidth_hz)).item()
    transient, times = tone_in_ngspice(chip, ssf, "ssf", peak_v, hertz), 0.03 - np.arange(200) / (40 * hertz)
    output_v = np.interp(times, transient.axis, transient["v(out)"])
    gain = 2 * np.abs(np.mean(output_v * np.exp(2j * np.pi * hertz * times))) / peak_v
    assert 20 * np.log10(np.abs(figures.gain.item()) / gain) == pytest.approx(1, abs=0.15)


def test_channels_get_their_frequencies_from_the_circuit(tmp_path):
    design = design_of(tmp_path, C4, 'parameters = { ib = "0.2nA..12nA" }', name="c4")
    chip = chip_of(design)
    (ac,) = original(chip, C4, "c4 ib=12n", ".ac dec 400 2k 20k")
    stage = chip.stages["bank"]
    assert stage.signal.frequency_hz[2] == pytest.approx(ac.axis.real[np.abs(ac["v(out)"]).argmax()], rel=0.02)
    assert (stage.engine, stage.signal.parents, stage.behaviour.settle_s(stage.signal)) == (
        "transistor",
        (0, 0, 0),
        0.05,
    )
    stated = chip_of(change(design, {"bank.frequency": "100Hz..10kHz"}))
    assert stated.stages["bank"].signal.frequency_hz == pytest.approx([100, 1e3, 1e4])
    assert not region.problems(chip_of(change(design, {"bank.parameters.ib": "2 uA"})), peak=1.0)


def test_parameters_are_design_keys(tmp_path):
    design = design_of(tmp_path, keys='parameters = { ib = "1nA..4nA" }')
    changed = load_design(design, {"bank.parameters.c": "3pF", "bank.parameters.ib.high": "9 nA"})
    values = chip_of(changed).nominal.cells["bank"].values
    assert values["c1"] == 3e-12 and values["ib"] == pytest.approx([2e-9, 6e-9, 18e-9])
    assert lookup(design, "bank.parameters.c") == 2e-12
    assert read_axis("bank.parameters.c", "1pF,2e-12", design).values == (1e-12, 2e-12)
    assert read_axis("bank.parameters.ib.low", KeyRange("1nA", "2nA", 2), design).values == (1e-9, 2e-9)
    space = Space(design, ["bank.parameters.c=1pF..8pF", "bank.parameters.ib.high=2nA..20nA"])
    assert space.values(space.start()) == {"bank.parameters.c": 2e-12, "bank.parameters.ib.high": 4e-9}
    assert from_toml(show(changed)) == changed
    for key, message in {
        "cc": "Did you mean 'c'",
        "unused": "no element of top reads it",
        "c": "not a value in F",
    }.items():
        with pytest.raises(ConfigError, match=message):
            load_design(design, {f"bank.parameters.{key}": "2 nA"})


def test_quantities_as_people_type_them():
    typed = {
        "2 pF": 2e-12,
        "2pf": 2e-12,
        "2p": 2e-12,
        "3f": 3e-15,
        "3 fF": 3e-15,
        "5m": 5e-3,
        "5 µm": 5e-6,
        "1e-9": 1e-9,
    }
    typed |= {
        "10meg": 1e7,
        "10 MΩ": 1e7,
        "2 Gohm": 2e9,
        "1T": 1e12,
        "-0.3 V": -0.3,
        "4 mV": 4e-3,
        "15 %": 0.15,
        "2 nA": 2e-9,
    }
    assert {text: ParameterUnit("").read(text) for text in typed} == pytest.approx(typed, rel=1e-12, abs=0)
    for text in "2,5 nA", "2 parsec", "", "nan":
        with pytest.raises(ValueError, match=r"comma|not a number"):
            ParameterUnit("").read(text)


def test_the_content_is_part_of_the_design_and_travels_with_it(tmp_path):
    def key(design):
        return plan({"": design}, [read_axis("level", [60], design)], [(60,)], None)[0].key

    (tmp_path / "more.inc").write_text("C9 vout vn 1p\n")
    first = design_of(tmp_path, with_lines(".include more.inc"))
    (tmp_path / "more.inc").write_text("C9 vout vn 5p\n")
    second = load_design(tmp_path / "mine.toml")
    before, after = analogfe.power(first), analogfe.power(second)
    assert first != second and key(first) != key(second) and before.origin.design != after.origin.design
    assert after.area_m2["total"] - before.area_m2["total"] == pytest.approx(4e-12 / 912e-6)
    with pytest.raises(ConfigError, match=r"more\.inc"):
        (tmp_path / "out").mkdir()
        (tmp_path / "out" / "cells.inc").symlink_to(tmp_path / "more.inc")
        analogfe.netlist(second, tmp_path / "out", force=True)
    sent = pickle.dumps(second)
    for name in "mine.spice", "more.inc":
        (tmp_path / name).unlink()
    assert chip_of(change(pickle.loads(sent), {"bank.parameters.c": "7p"})).nominal.cells["bank"].values["c9"] == 5e-12


def test_odd_names_stay_apart_and_out_of_decks(tmp_path):
    spice = with_lines(
        "M$9 a<1> a<1> vn vn nch w=6u l=6u\nM`9 a[1] a[1] vn vn nch w=6u l=6u\nIa vp a<1> 1n\nIb2 vp a[1] 9n"
    )
    chip = chip_of(design_of(tmp_path, spice))
    first, second = [device for device in chip.devices["bank"] if isinstance(device, Fet)][-2:]
    assert first.name != second.name and first.drain != second.drain
    assert not set("$`<[") & set(Decks(chip).cells(["bank"]))


def test_a_missing_include_of_the_users_own_is_reported(tmp_path):
    with pytest.warns(AnalogFEWarning, match=r"line 1: there is no file .*sizes\.inc"):
        design_of(tmp_path, f".include sizes.inc\n.lib c5.lib typical\n{FOLLOWER}")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"pins": PINS.replace(', vref = "ref"', "")}, "nothing is given for vref"),
        ({"pins": PINS.replace('"ref"', '"in2"')}, "`input` must name two stages"),
        ({"pins": PINS.replace('"ref"', '"0.7 V"')}, "unknown port or rail"),
        ({"pins": PINS.replace("vin", "vim")}, "unknown pin 'vim'"),
        ({"spice": ".global avdd\n" + with_lines("R1 avdd vout 1g")}, "nothing is given for avdd"),
        ({"name": "tops"}, "unknown subcircuit 'tops'"),
        ({"keys": "parameters = { ib = [1e-9, 2e-9] }"}, "lists 2 values, but the stage has 3 channels"),
        ({"keys": 'parameters = { ib = "0..1n" }'}, "geometric"),
        ({"keys": 'behaviour = "bandpass"'}, "no band-pass filter: its gain has no peak"),
        ({"spice": C4, "name": "c4", "keys": 'behaviour = "lowpass"'}, "no low-pass filter"),
        ({"spice": with_lines("M9 d fg vn vn nch w=6u l=6u\nC9 fg vin 1p")}, "line 9: no direct current .* net fg"),
        ({"spice": with_lines("M9 d d vn vn nch w=6 l=6u")}, "line 9: the transistor's width is 6 m"),
        ({"spice": with_lines("M9 d d vn vn nch w=6u l=6u ad=9u")}, "line 9: `ad` is 9e-06 m² a finger"),
        ({"spice": with_lines("C9 d vn 5aF")}, "line 9: .*SPICE has no atto"),
        ({"spice": with_lines("R9 vp vn 0")}, "line 9: this resistor shorts 0 to vdd"),
        ({"spice": with_lines("V9 vp vn 2.5")}, "v9 lies between nets whose voltages are already set"),
        (
            {"spice": with_lines("M9 d d vn vn nch w={6u*unused} l=6u"), "keys": 'parameters = { unused = "1..2" }'},
            "line 9: a transistor's width cannot differ between channels",
        ),
    ],
)
def test_mistakes_get_one_clear_error(tmp_path, given, message):
    with pytest.raises(ConfigError, match=message):
        chip_of(design_of(tmp_path, **given))


def test_a_search_needs_no_file_on_its_worker(tmp_path, corpus):
    (process := tmp_path / "mine.npz").write_bytes((Path(__file__).parents[2] / "ngspice_models/c5.npz").read_bytes())
    design = design_of(
        tmp_path, keys='behaviour = "lowpass"\n[voltage]\nblock = "voltage-adc"', top='process = "mine.npz"'
    )
    space = Space(change(design, {"classifier.name": "lda"}), "bank.parameters.c=1pF..8pF")
    sent = pickle.dumps((Scorer(space, Experiment(corpus).without_files([design]), 0.9), space.start()))
    process.unlink()
    (tmp_path / "mine.spice").unlink()
    scorer, start = pickle.loads(sent)
    assert scorer.first_valid([start], ()).power_w == pytest.approx(2.5 * 2e-9, rel=0.01)


XSCHEM = """**.subckt top vin vout vp vn vref
XM1 net1 vin net2 vn nfet_03v3 L=4u W=48u nf=4 ad='int((nf+1)/2) * W/nf * 0.18u' nrd='0.18u / W' sa=0 sb=0 sd=0 m=1
XM2 vout vout net2 vn nfet_03v3 L=4u W=12u nf=1 m=2
x1 net1 vout vp load m=2
I0 net2 GND {ib}
**** begin user architecture code
.param ib=4n
.include $::180MCU_MODELS/design.ngspice
**** end user architecture code
**.ends
.subckt load a b vp
XM3 a a vp vp pfet_03v3 L=8u W=6u
XM4 b a vp vp pfet_03v3 L=8u W=6u
.ends
"""


def test_xschem_on_gf180mcu_rests_where_ngspice_does(tmp_path):
    kit = load_process("gf180mcu").model_card("slow")  # the file's own choice of corner does not count
    chip = chip_of(design_of(tmp_path, kit + XSCHEM, top='process = "gf180mcu"'))
    plain = XSCHEM.replace("**.", ".").replace(".include", "*")
    (plot,) = original(chip, plain, "top", ".op")
    for ours, theirs in {"out": "out", "n_net1": "x1.net1", "n_net2": "x1.net2"}.items():
        assert chip.nominal.cells["bank"].volts(ours)[0, 0] == pytest.approx(plot[f"v({theirs})"][0], abs=3e-3)


XSCHEM_DIFFUSIONS = (
    "ad='int((nf+1)/2) * W/nf * 0.18u' as='int((nf+2)/2) * W/nf * 0.18u' "
    "pd='2*int((nf+1)/2) * (W/nf + 0.18u)' ps='2*int((nf+2)/2) * (W/nf + 0.18u)'"
)
# Junctions are most of the load, and the last one's leakage is much of the bias.
JUNCTIONS = f""".subckt top vin vout vp vn vref
XM1 vp vin vout vn nfet_03v3 L=0.6u W=24u nf=4 {XSCHEM_DIFFUSIONS}
XM2 vout vp vp vp pfet_03v3 L=0.6u W=60u nf=2 m=3 {XSCHEM_DIFFUSIONS}
XM3 vn vn vout vn nfet_03v3 L=4u W=2u ad=1p pd=3u as=80p ps=84u
I1 vout vn 20p
.ends
"""


@pytest.mark.parametrize("celsius", [27, 85])
def test_a_netlists_diffusions_count_as_in_ngspice(tmp_path, celsius):
    chip = chip_of(design_of(tmp_path, JUNCTIONS, top=f'process = "gf180mcu"\nbias = "fixed"\ntemperature = {celsius}'))
    sweep, cell = ".ac dec 2 100 10k", chip.nominal.cells["bank"]
    (rest,), (ac,) = (original(chip, JUNCTIONS, "top", line) for line in (".op", sweep))
    assert cell.volts("out") == pytest.approx(rest["v(out)"][0], abs=3e-3)
    assert cell.transfer("in", "out", ac.axis.real[:, None, None])[:, 0, 0] == pytest.approx(ac["v(out)"], rel=0.04)
    decks, bank = Decks(chip), slice_of(chip, whole_bank(chip))
    (deck,) = run(decks.complete(bank, [f"Vdrive {drive_net(bank.driven[0])} 0 0 ac 1", sweep]), stage="deck")
    assert deck["v(bank_0)"] == pytest.approx(ac["v(out)"], rel=0.04)
    gates_um2, diffusions_um2 = (24 + 3 * 60) * 0.6 + 8, (5 * 6 + 3 * 3 * 30) * 0.18 + 81
    assert area_m2(chip)["total"] * 1e12 == pytest.approx(gates_um2 + diffusions_um2)


KIT_PARTS = """.subckt top vin vout vp vn vref side=30u
XM1 vp vin s s nfet_06v0 w=8u l=2u nf=2
XM2 vout vout s vp pfet_03v3 w=1u l=0.5u
XR1 s vout vn ppolyf_u_3k r_width=1u r_length=20m m=2
XR2 vout vn vn ppolyf_u_3k r_width=1u r_length=20m
XC1 vout vn cap_mim_2f0fF c_width={side} c_length=50u m=3
.ends
"""


@pytest.mark.parametrize("top", ["", 'corner = "slow"\ntemperature = 70'])
def test_a_kits_flavours_and_passives_are_those_of_ngspice(tmp_path, top):
    chip = chip_of(design_of(tmp_path, KIT_PARTS, 'parameters = { side = "40 um" }', f'process = "gf180mcu"\n{top}'))
    (rest,), (ac,) = (original(chip, KIT_PARTS, "top side=40u", line) for line in (".op", ".ac dec 2 10 1k"))
    cell = chip.nominal.cells["bank"]
    assert power_w(chip)["total"] == pytest.approx(-3.3 * rest["i(vdd)"][0], rel=0.02)
    assert cell.transfer("in", "out", ac.axis.real[:, None, None])[:, 0, 0] == pytest.approx(ac["v(out)"], rel=0.05)
    assert area_m2(chip)["total"] == pytest.approx((3 * 20e3 + 3 * 40 * 50 + 8 * 3 + 1.5) * 1e-12)

    dies = chip.dies([1])
    decks, bank = Decks(chip, dies), slice_of(chip, whole_bank(chip))
    (plot,) = run(decks.complete(bank, [f"Vdrive {drive_net(bank.driven[0])} 0 0", ".op"]), stage="die")
    assert dies.cells["bank"].values["xr1"] != cell.values["xr1"]
    assert total(decks.power(bank, "bank"), plot)[0] == pytest.approx(stage_w(chip, dies, "bank").sum(), rel=0.02)
