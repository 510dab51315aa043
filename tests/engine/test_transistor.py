"""The transistor engine against closed forms and against itself. tests/validation has it beside ngspice."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import constants, signal

import analogfe
from analogfe.blocks import Block, Capacitor, Fet, Reference, register, um
from analogfe.data import speech_like
from analogfe.design import change, chip_of, load_design
from analogfe.engine import Simulator, simulator
from analogfe.engine.transistor import runner
from analogfe.engine.transistor.elimination import RIGHT_SIDE, eliminate
from analogfe.errors import ConfigError

EXAMPLES = Path(__file__).parents[2] / "examples"
RATE_HZ = 16_000
KT_J = constants.k * 300.15
SMALL = {"channels": 2, "bandpass.low": 400, "bandpass.high": 1200}
IDLE = "Mi vn vn vn vn nch w=2u l=2u\n"  # a stage needs a transistor


@pytest.fixture
def stage(tmp_path):
    """A design of one stage, `x`, that hears the microphone, from the body of a subcircuit."""

    def make(body, keys="", **changes):
        (tmp_path / "x.spice").write_text(f".subckt x vin vout vp vn vref\n{body}\n.ends\n")
        pins = '{ vin = "in", vout = "out", vp = "vdd", vn = "0", vref = "ref" }'
        (tmp_path / "x.toml").write_text(f'[x]\nblock = "subcircuit"\nfile = "x.spice"\npins = {pins}\n{keys}')
        return change(load_design(tmp_path / "x.toml"), changes)

    return make


def answer(design, volts, clips=1, **options):
    """The stage's output, as (clip, time), for a voltage on its input."""
    source = Simulator(chip_of(design), first="x", hop=1, **options)
    return np.array([out[0, :, 0] for out in source.run([volts[:, None]] * clips, range(clips))], float)


def tone(volts, hertz, seconds):
    return volts * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE_HZ)) / RATE_HZ)


def nrmse(found, wanted):
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


@given(st.integers(1, 14), st.floats(0, 1), st.integers(0, 2**32))
def test_the_elimination_solves_a_sparse_system(size, density, seed):
    rng = np.random.default_rng(seed)
    matrix = rng.standard_normal((size, size)) * (rng.random((size, size)) < density) + 20 * np.eye(size)
    right = rng.standard_normal(size)
    work = np.column_stack([matrix, right])
    for phase in eliminate(range(size), map(tuple, np.argwhere(matrix).tolist())):
        for into, by in phase.divisions:
            work[into] /= work[by]
        for into, left, other in phase.products:
            work[into] -= work[left] * work[other]
    np.testing.assert_allclose(work[:, RIGHT_SIDE], np.linalg.solve(matrix, right), atol=1e-12)


def test_a_passive_filter_follows_its_transfer_function_to_second_order(stage):
    design = stage(f"{IDLE}Vshift vin a 0.2\nR1 a vout 10meg\nC1 vout vn 20p", noise=False)
    volts, wanted = tone(0.1, 800, 0.05), 1 / (1 + 2j * np.pi * 800 * 2e-4)
    exact = 0.1 * (wanted * np.exp(2j * np.pi * 800 * np.arange(len(volts)) / RATE_HZ)).imag
    coarse, fine = (nrmse(answer(design, volts, refinement=r)[0, 200:700] + 0.2, exact[200:700]) for r in (1, 2))
    assert coarse < 0.02
    assert fine == pytest.approx(coarse / 4, rel=0.2)


def test_a_resistor_puts_kt_over_c_on_a_capacitor(stage):
    found = answer(stage(f"{IDLE}R1 vin vout 1g\nC1 vout vn 1p"), np.zeros(8000), clips=32)
    assert found[:, 100:].var() == pytest.approx(KT_J / 1e-12, rel=0.08)


def test_shot_noise_follows_the_current(stage):
    design = stage("M2 vout g vn vn nch w=60u l=60u\nV1 vin g 0", 'output = "sink"')
    rest_v = chip_of(design).nominal.cells["x"].volts("ref").item()
    for gate_v in 0.42, 0.52:
        amps = answer(design, np.full(2000, gate_v - rest_v), clips=32, phases=4)[:, 1000:]
        hertz, density = signal.welch(amps, 4 * RATE_HZ, nperseg=512)
        white = density[:, (hertz > 2000) & (hertz < 8000)].mean()
        assert white == pytest.approx(2 * constants.e * amps.mean(), rel=0.1)


def test_a_slow_net_keeps_what_float32_would_round_off(stage):
    design = stage(f"{IDLE}R1 vin vout 1e12\nC1 vout vn 100p", noise=False)  # 6 nV a step, on 1.5 V
    found = answer(design, np.full(RATE_HZ, 0.01))[0]
    assert found[-1] - found[0] == pytest.approx(0.01 * -np.expm1(-1 / 100), rel=0.01)


@pytest.mark.parametrize("engines", [{"engine": "transistor"}, {"inhibition.engine": "transistor"}])
@pytest.mark.parametrize("start", ["silence", "sounding"])
def test_results_ignore_batches_chunks_and_threads(engines, start, monkeypatch):
    chip = chip_of(load_design("nraf-lean", SMALL | engines | {"start": start, "smoother.tau": "3 ms"}))
    clips = [4 * speech_like(0.3, RATE_HZ, seed)[1500 : 1500 + length] for seed, length in enumerate([1100, 700, 900])]
    together = Simulator(chip, chip.dies([3, 4]), stage="smoother")
    wanted = together.run(clips * 6, [5, 6, 7] * 6)
    assert np.ptp(wanted[1]) > 0 and not np.array_equal(*wanted[1])
    monkeypatch.setattr(runner, "_EVALUATIONS_A_CALL", 1)
    monkeypatch.setattr(simulator, "_MOST_CARRIED", 3000)
    streamed = np.concatenate(list(together.stream(np.array_split(clips[1], 7), 6)), axis=1)
    np.testing.assert_array_equal(streamed, wanted[1])
    threaded = Simulator(chip, chip.dies([4]), stage="smoother", threads=2)
    np.testing.assert_allclose(threaded.run(clips[::-1] * 6, [7, 6, 5] * 6)[1][0], wanted[1][1], rtol=1e-4)


@pytest.mark.parametrize("exact", [["bandpass"], ["compressor", "rectifier"], ["inhibition", "smoother"]])
def test_stages_on_different_engines_work_together(exact):
    def smoothed(changes):
        design = load_design("nraf-lean", SMALL | changes | {"noise": False})
        return Simulator(chip_of(design), stage="smoother").run([2 * speech_like(0.3, RATE_HZ, 1)], [0])[0]

    mixed = smoothed({f"{name}.engine": "transistor" for name in exact})
    assert 0 < nrmse(mixed, smoothed({"engine": "transistor"})) < 0.03


def test_a_reader_in_another_pass_loads_its_source(stage, tmp_path):
    stage(f"{IDLE}R1 vin vout 10meg\nC1 vout vn 1p")
    (tmp_path / "load.spice").write_text(
        f".subckt y a b vn r=1\n{IDLE}R1 a b {{r}}\nR2 b vn 10meg\nC1 a vn 5p\n.ends\n"
    )
    with (tmp_path / "x.toml").open("a") as file:
        file.write('[y]\nblock = "subcircuit"\nfile = "load.spice"\npins = { a = "in", b = "out", vn = "0" }\n')
        file.write('parameters = { r = ["10meg", "30meg"] }\n')
    (tmp_path / "x.toml").write_text("channels = 2\nnoise = false\n" + (tmp_path / "x.toml").read_text())
    design = load_design(tmp_path / "x.toml")
    found = answer(design, tone(0.1, 500, 0.05), stage="x", refinement=4)[0, 320:640]
    gain = 1 / abs(1 + 10 / 20 + 10 / 40 + 2j * np.pi * 500 * 10e6 * 11e-12)
    assert found.std() * 2**0.5 == pytest.approx(0.1 * gain, rel=0.005)


def test_feedback_between_two_stages_is_the_same_loop_as_in_one_subcircuit(tmp_path):
    halves = load_design(EXAMPLES / "agc.toml", {"noise": False})
    text = (EXAMPLES / "agc.toml").read_text().partition("[detector]")[0].replace('"vga"', '"agc"')
    text = text.replace(', "detector"', "").replace('vctl = "in2", ', "").replace("c5/", f"{EXAMPLES.as_posix()}/c5/")
    (tmp_path / "whole.toml").write_text(text)
    whole = load_design(tmp_path / "whole.toml", {"noise": False})
    sound = 4 * speech_like(0.2, RATE_HZ, 0)
    closed, joined = (
        Simulator(chip_of(design), stage="amplifier", hop=1).run([sound], [0])[0] for design in (halves, whole)
    )
    assert nrmse(closed, joined) < 0.02
    quiet = Simulator(chip_of(halves), stage="amplifier", hop=1).run([sound / 100], [0])[0]
    assert closed.std() < 0.6 * 100 * quiet.std()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"smoother.input": ["rectifier", "readout"]}, "feedback from readout must be a voltage"),
        ({"compressor.input": ["preamplifier", "nothing"]}, "unknown stage"),
        ({"preamplifier.engine": "transistor"}, "preamplifier: it has no transistors"),
        ({"engine": "transistor", "bandpass.saturation": False}, "bandpass: saturation is false"),
        ({"engine": "spice"}, "engine"),
    ],
)
def test_what_neither_engine_can_run_is_refused_when_it_loads(changes, words):
    with pytest.raises(ConfigError, match=words):
        load_design("nraf-lean", changes)


RING = "".join(
    f"Mp{i} n{(i + 1) % 3} n{i} vp vp pch w=3u l=2u\nMn{i} n{(i + 1) % 3} n{i} vn vn nch w=2u l=2u\n" for i in range(3)
)


@pytest.mark.parametrize(
    ("body", "volts", "words"),
    [
        ("C1 vin vout 1p\nR1 vout vn 1g\nM1 vout vout vn vn nch w=2u l=2u", -1.0, "net 'out', .* forward-biases"),
        ("R1 vin vout 1meg\nM1 vn vout vn vn nch w=2u l=2u", 2.0, "net 'out', .* than the supply"),
        (f"{RING}C1 vin n0 20f\nR1 n1 vout 1meg\nC2 vout vn 1p", 0.1, "net 'n_n.', .* far above the audio band"),
    ],
)
def test_a_lane_that_it_cannot_follow_is_refused_by_its_net(stage, body, volts, words):
    with pytest.raises(ConfigError, match=f"x, channel 0: {words}"):
        answer(stage(body), volts * np.minimum(np.arange(200) / 4, 1))


def test_a_die_that_it_cannot_follow_fails_the_yield_and_is_named(corpus, stage, monkeypatch):
    design = load_design("nraf-lean", SMALL | {"smoother.engine": "transistor", "classifier.training": "nominal"})
    raise_failure = runner.TransistorRunner._raise_failure

    def spoiled(self, task):
        if self._strip.dies.numbers and task.jobs[0, 0] == 1:
            task.failures[0] = 1, self._layout.unknowns[0], 5
        raise_failure(self, task)

    monkeypatch.setattr(runner.TransistorRunner, "_raise_failure", spoiled)
    data = corpus.subset(np.arange(0, len(corpus), 2))
    result = analogfe.evaluate(design, data, dies=2, min_accuracy=0.0, changes={"classifier.engine": "behavioural"})
    assert result.die_accuracy[0] > 0.4 and result.die_accuracy[1] == 0
    assert result.die_yield.value == 0.5
    assert "on die 1" in str(result) and "trained on the behavioural engine" in result.conditions
    assert result.to_dict()["on_audio"]["power_w"]["smoother"] > 2 * result.power.power_w["smoother"]


def test_power_on_audio_is_the_charge_that_a_class_b_stage_takes(stage):
    design = stage("M1 vp vin vout vn nch w=200u l=2u\nR1 vout vref 100k", noise=False)
    scale = design.microphone_v_per_full_scale
    sound = (np.maximum(tone(0.9, 100, 0.1), 0) / scale).astype(np.float32)
    mean_v = answer(design, sound * scale)[0].clip(0).mean()
    data = analogfe.Dataset.from_arrays([sound, sound[::-1]], ["a", "b"], rate_hz=RATE_HZ)
    result = analogfe.power(design, audio=data)
    assert result.on_audio.power_w["x"] == pytest.approx(2.5 * mean_v / 100e3, rel=0.02)
    assert result.on_audio.power_w["x"] > 100 * result.power_w["x"]


def test_a_neuron_fires_by_the_charge_that_it_is_given(stage):
    def design(amps):
        body = f"Iin vp m {amps}\nCin vin m 10f\nX1 m vout vp vn vref neuron ileak=1f"
        return stage(f'{body}\n.include "{EXAMPLES}/c5/neuron.spice"', 'name = "x"\noutput = "events"')

    def events(amps):
        data = analogfe.Dataset.from_arrays(
            [np.full(8000, level, np.float32) for level in (0.01, 0.02)], ["a", "b"], rate_hz=RATE_HZ
        )
        return analogfe.power(design(amps), audio=data).on_audio

    slow, fast = events(100e-12), events(200e-12)
    # Each event takes the charge that a rail-to-rail step puts through the feedback capacitor, and a little more.
    assert 1 < 100e-12 / slow.events_per_s["x"] / (0.13e-12 * 2.5) < 1.8
    assert fast.events_per_s["x"] == pytest.approx(2 * slow.events_per_s["x"], rel=0.05)
    idle = analogfe.power(design(100e-12))  # it fires in silence, and its operating point draws far more
    assert idle.power_w["x"] == pytest.approx(slow.power_w["x"], rel=0.02) and "never rests" in str(idle)
    assert slow.energy_per_event_j["x"] == pytest.approx(slow.power_w["x"] / slow.events_per_s["x"])


def test_a_block_that_lists_devices_needs_no_step(tmp_path):
    @register
    class SourceFollower(Block):
        kind = "source-follower"

        def devices(self, signal):
            return [
                Fet("follower", "p", "0", "in", "out", um(60, 3), bulk="out"),
                Reference("bias", "vdd", "out", 1e-9, bias=False),
                Capacitor("load", "out", "0", 10e-12),
            ]

    (tmp_path / "x.toml").write_text('noise = false\n[x]\nblock = "source-follower"\n')
    design = load_design(tmp_path / "x.toml")
    corner_hz = chip_of(design).nominal.cells["x"].gm("follower").item() / (2 * np.pi * 10.15e-12)
    found = answer(design, tone(0.003, corner_hz, 0.2))[0, 1000:-100]
    assert found.std() * 2**0.5 == pytest.approx(0.003 / 2**0.5, rel=0.02)
    with pytest.raises(ConfigError, match="has no behaviour"):
        change(design, {"x.engine": "behavioural"})
