"""Graphs of users' blocks, against numpy."""

import math
import os
import shutil
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal

from analogfe.blocks import NUMBER, Block, Signal, register
from analogfe.design import chip_of, from_toml
from analogfe.engine import Simulator
from analogfe.errors import ConfigError
from analogfe.files import cache_folder


class Share(NamedTuple):
    share: float


@register
class Fan(Block):
    """Three leaky integrators per input channel."""

    kind = "test_fan"
    every: int = 1
    mean: bool = False

    def output(self, source, channels):
        parents = tuple(np.repeat(np.arange(source.channels), 3).tolist())
        return Signal(NUMBER, np.ones(len(parents)), source.rate_hz / self.every, parents, self.every, self.mean)

    def ideal(self, signal):
        return Share(1 / (2 + np.arange(signal.channels)))

    def discretise(self, model, clock):
        return model, 0.0

    @staticmethod
    def step(c, state, x, white, pink):
        state += c.share * (abs(x) - state)
        return state, state


@register
class Product(Block):
    kind = "test_product"

    def ideal(self, signal):
        return ()

    def discretise(self, model, clock):
        return (), ()

    @staticmethod
    def step(c, state, x, white, pink):
        return state, x[0] * x[1]


@register
class Hiss(Product):
    kind = "test_hiss"
    noise_sources = (1, 1)

    def discretise(self, model, clock):
        return (clock.white(1e-4), clock.flicker(1e-2)), ()

    @staticmethod
    def step(c, state, x, white, pink):
        return state, c[0] * white[0] + c[1] * pink[0]


@register
class Slope(Product):
    kind = "test_slope"

    @property
    def shifts(self):
        return 0, 2

    @staticmethod
    def step(c, state, x, white, pink):
        return state, x[0] - 0.5 * x[1]


@pytest.mark.parametrize("count", [1, 50, 128])
def test_neighbours_of_neighbours(count):
    slopes = '[c]\nblock = "test_slope"\n[d]\nblock = "test_slope"'
    design = from_toml(f'[a]\nblock = "test_fan"\n[b]\nblock = "test_fan"\n{slopes}')
    clips = np.random.default_rng(0).standard_normal((count, 300), dtype=np.float32)
    for clip, ours in zip(clips, Simulator(chip_of(design)).run(clips, range(count)), strict=True):
        x = fan(fan(clip[:, None] * design.microphone_v_per_full_scale))
        assert_allclose(ours[0], x[:, :-4] - x[:, 2:-2] + 0.25 * x[:, 4:], rtol=0, atol=1e-6 * x.max())


TABLE = np.linspace(0.5, 2.0, 8, dtype=np.float32)


@register
class Awkward(Product):
    """What does not vectorise well: a table, a computed index, a loop of varying length and a library call."""

    kind = "test_awkward"

    def discretise(self, model, clock):
        return (0.5, 0.25, 0.125), 0.0

    @staticmethod
    def step(c, state, x, white, pink):
        size, halvings = abs(x) * 400.0, 0
        while size > 1.0:
            size, halvings = size * 0.5, halvings + 1
        state = state * c[halvings % 3] + TABLE[halvings % 8] * math.sin(size)
        return state, state


def test_a_step_that_ignores_the_advice_is_still_right(capfd):
    design = from_toml('[n]\nblock = "test_awkward"')
    clips = np.random.default_rng(0).standard_normal((70, 50), dtype=np.float32)
    ours = Simulator(chip_of(design)).run(clips, range(70))
    for clip, out in zip(clips * np.float32(design.microphone_v_per_full_scale), ours, strict=True):
        state, expected = 0.0, []
        for x in clip:
            state, y = Awkward.step((0.5, 0.25, 0.125), state, x, (), ())
            expected.append(y)
        assert_allclose(out[0, :, 0], expected, rtol=1e-5)
    assert capfd.readouterr().err == ""


def fan(x):
    columns = np.abs(np.repeat(x, 3, axis=1)).T
    return np.array([signal.lfilter([1 / (2 + k)], [1, 1 / (2 + k) - 1], row) for k, row in enumerate(columns)]).T


@pytest.mark.parametrize("mean", [False, True])
def test_fan_out_with_decimation(mean):
    design = from_toml(f'[a]\nblock = "test_fan"\n[b]\nblock = "test_fan"\nevery = 29\nmean = {str(mean).lower()}')
    audio = np.random.default_rng(0).standard_normal(29 * 300, dtype=np.float32)
    first = fan(audio[:, None] * design.microphone_v_per_full_scale).reshape(-1, 29, 3)
    simulator = Simulator(chip_of(design))
    ours = simulator.run([audio], [0])[0][0]
    assert_allclose(ours, fan(first.mean(axis=1) if mean else first[:, -1]), rtol=1e-5)
    assert_allclose(np.concatenate(list(simulator.stream(np.array_split(audio, 11), 0)), axis=1)[0], ours, rtol=0)


def test_a_stage_that_decimates_the_audio_itself_opens_but_does_not_run():
    design = from_toml('[a]\nblock = "test_fan"\nevery = 2')
    with pytest.raises(ConfigError, match="a: it decimates"):
        Simulator(chip_of(design))


def test_branches_merge():
    text = '[a]\nblock = "test_fan"\n[b]\nblock = "test_fan"\ninput = "audio"\n[c]\nblock = "test_product"\n'
    design = from_toml(text + 'input = ["a", "b"]')
    audio = np.random.default_rng(0).standard_normal(500, dtype=np.float32)
    expected = fan(audio[:, None] * design.microphone_v_per_full_scale) ** 2
    assert_allclose(Simulator(chip_of(design)).run([audio], [0])[0][0], expected, rtol=1e-5)
    with pytest.raises(ConfigError, match="differ in channel count"):
        from_toml(text + 'input = ["a", "audio"]')


def test_noise_has_the_densities_asked_for():
    hiss = Simulator(chip_of(from_toml('[n]\nblock = "test_hiss"'))).run([np.zeros(1 << 21, np.float32)], [0])[0]
    frequency_hz, density = signal.welch(hiss[0, :, 0], 16_000, nperseg=1 << 15)
    for low_hz in (2, 10, 50, 200, 4000):
        band = (frequency_hz >= low_hz) & (frequency_hz < 2 * low_hz)
        assert np.mean(density[band] / (1e-4 + 1e-2 / frequency_hz[band])) == pytest.approx(1, abs=0.2)


def test_a_kind_cannot_be_taken_over():
    with pytest.raises(ConfigError, match="already belongs"):
        register(type("Other", (Product,), {"kind": "bandpass", "__module__": __name__}))


SCRIPT = """
import numpy as np, helper
from analogfe.blocks import Block, register
from analogfe.design import chip_of, from_toml
from analogfe.engine import Simulator

@register
class Mine(Block):
    kind = "mine"
    def ideal(self, signal): return ()
    def discretise(self, model, clock): return (), ()
    @staticmethod
    def step(c, state, x, white, pink): return state, helper.law(x)

simulator = Simulator(chip_of(from_toml("[mine]")), first="mine")
value = simulator.run([np.ones(4, np.float32)], [0])[0].max()
kernel = simulator._cohorts[0].runners[0]._kernel.run
cached = bool(kernel.stats.cache_hits)
print(value, cached, cached or " x float>" in next(iter(kernel.inspect_llvm().values())).partition("fmul")[2][:60])
"""


def test_kernels_are_vectorised_cached_and_never_stale(tmp_path):
    # The driver is the same for every kernel, so it need not be compiled again.
    Simulator(chip_of(from_toml("[preamplifier]"))).run([np.zeros(4, np.float32)], [0])
    for path in cache_folder().glob("kernels/**/analogfe_cpu_driver_*"):
        (copy := tmp_path / "cache" / path.relative_to(cache_folder())).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)

    def run(gain):
        (tmp_path / "helper.py").write_text(f"GAIN = {gain}\ndef law(x):\n    return GAIN * x\n")
        environment = os.environ | {"ANALOGFE_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout.split()

    assert [run(3.0), run(3.0), run(5.0)] == [
        ["3.0", "False", "True"],
        ["3.0", "True", "True"],
        ["5.0", "False", "True"],
    ]


def test_changing_a_parameter_compiles_nothing():
    from analogfe.design import load_design

    changes = {"channels": 5, "bandpass.q": 2, "inhibition.distance": 2, "readout.frame": "16 ms", "temperature": 50}
    first, second = (Simulator(chip_of(load_design("nraf", c)))._cohorts[0].runners for c in ({"channels": 8}, changes))
    assert [runner._kernel for runner in first] == [runner._kernel for runner in second]
