"""`power`: what a design draws, how large it is and how noisy, stage by stage."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np

from analogfe.design import Chip, DesignLike, chip_of, load_design, region
from analogfe.design import power as accounts
from analogfe.parallel import thread_count
from analogfe.report import Part, Table
from analogfe.report.plots import power_chart
from analogfe.studies.result import Origin, Result
from analogfe.topologies.imported import ImportedCircuit
from analogfe.units import render

PAPER_STAGE_LIMIT_W = 20e-6
POWER_CLIPS = 32  # of a dataset, for the power on audio

_SMALL_SIGNAL_V = 1e-9  # too small for any amplifier to clip


@dataclass(frozen=True, repr=False)
class Power(Result):
    """The nominal die's budget at rest.

    `power_w` and `area_m2` hold the `total`, each transistor-level stage, and their `bias`. `system_power_w` adds
    the `estimated_w` parts, and lacks the `uncounted` stages. `battery_power_w` is what leaves the cell: the system,
    `microphone_w` and `regulator_w`. `noise_rms` is each stage's own noise at its output, in `units`, on its median
    channel. `on_audio` is the power on some sound, if any was given.
    """

    origin: Origin
    name: str
    power_w: dict[str, float]
    bias_w: dict[str, float]
    estimated_w: dict[str, float]
    system_power_w: float
    uncounted: list[str]
    area_m2: dict[str, float]
    noise_rms: dict[str, float]
    units: dict[str, str]
    dynamic_range_db: dict[str, float]
    volts_per_full_scale: float
    energy_per_decision_j: float
    microphone_w: float
    regulator_w: float
    regulator: str
    battery_power_w: float
    battery_life_s: float
    ends_at_shelf_life: bool
    problems: list[str]
    notes: list[str]
    on_audio: accounts.Consumption | None = None

    @property
    def title(self) -> str:
        return f"Power of {self.name}"

    @property
    def system_words(self) -> str:
        """The system's power, and any stage that it lacks, as part of a sentence."""
        words = f"about {render(self.system_power_w, 'W')} as a system"
        return f"{words}, not counting {', '.join(self.uncounted)}" if self.uncounted else words

    def figures(self) -> dict[str, Any]:
        found = {key: value for key, value in vars(self).items() if key not in ("origin", "on_audio")}
        return found | ({"on_audio": self.on_audio._asdict()} if self.on_audio else {})

    @property
    def audio_words(self) -> str:
        """A sentence on the power on audio, after a space, if that was measured."""
        if not self.on_audio:
            return ""
        seconds, watts = render(self.on_audio.seconds, "s"), render(self.on_audio.power_w["total"], "W")
        return f" On {seconds} of the audio, the analog stages draw {watts}."

    def _audio_parts(self) -> list[Part]:
        if not (found := self.on_audio):
            return []
        rows = [[name, render(self.power_w[name], "W"), render(found.power_w[name], "W")] for name in self.power_w]
        events = [
            f"{name} gives {found.events_per_s[name]:,.0f} events a second, and draws {render(joules, 'J')} for each."
            for name, joules in found.energy_per_event_j.items()
        ]
        note = " ".join([f"Measured on the transistor engine, with noise, over {found.clips} clip(s).", *events])
        return [Table("Power on audio (nominal die)", ["stage", "at rest", "on audio"], [*rows[1:], rows[0]], note)]

    def stage_parts(self) -> list[Part]:
        """The table and chart of power per stage."""

        def row(name: str, watts: float, remark: str = "") -> list[str]:
            bias = render(self.bias_w[name], "W") if name in self.bias_w else ""
            area = f"{1e6 * self.area_m2[name]:.3g} mm²" if name in self.area_m2 else ""
            noise = render(self.noise_rms[name], self.units[name]) if name in self.noise_rms else ""
            span = f"{self.dynamic_range_db[name]:.0f} dB" if name in self.noise_rms else ""
            return [name + remark, render(watts, "W"), bias, area, noise, span]

        stages = {name: watts for name, watts in self.power_w.items() if name != "total"}
        rows = [row(name, watts) for name, watts in [*stages.items(), ("total", self.power_w["total"])]]
        rows += [row(name, watts, " (estimate)") for name, watts in self.estimated_w.items()]
        rows += [[f"{name} (not counted)", "no figure", "", "", "", ""] for name in self.uncounted]
        rows.append(row("system", self.system_power_w))
        over = [
            f"With its bias, {name} draws {render(stages[name] + bias_w, 'W')}, past the NRAF paper's 20 µW a stage."
            for name, bias_w in self.bias_w.items()
            if stages[name] + bias_w > PAPER_STAGE_LIMIT_W
        ]
        rule = "The bias row is the sum of the bias column; overhead is rails and references."
        note = " ".join([rule, *over, *self.notes])
        columns = ["stage", "power", "its bias", "area", "noise (rms)", "range"]
        return [
            Table("Power per stage (nominal die, at rest)", columns, rows, note),
            power_chart(stages, self.estimated_w),
            *self._audio_parts(),
        ]

    def parts(self) -> list[Part]:
        life = f"{self.battery_life_s / 86400:,.0f} days"
        if self.ends_at_shelf_life:
            life = f"for its shelf life of {life}"
        return [
            f"{self.name} draws {render(self.power_w['total'], 'W')} in its analog stages and {self.system_words}, "
            f"on {1e6 * self.area_m2['total']:.3g} mm². That is {render(self.energy_per_decision_j, 'J')} a decision. "
            f"With a microphone and a regulator it takes {render(self.battery_power_w, 'W')} from a coin cell, which "
            f"then lasts {life}.{self.audio_words}",
            *self.stage_parts(),
            self._battery_table(),
            f"Digital full scale is {render(self.volts_per_full_scale, 'V')} at the first circuit's input.",
            "Counted from transistors: each stage and its bias branches and trim DACs. Estimated from assumed figures "
            "of merit: the preamplifier, the readout, rails and references. Not counted: the classifier and other "
            "digital work, clocks and pads; nor wiring and spacing in the area.",
        ]

    def _battery_table(self) -> Table:
        loads_w = {
            "system": self.system_power_w,
            "microphone (assumed)": self.microphone_w,
            f"losses of a {self.regulator} regulator (assumed)": self.regulator_w,
            "total": self.battery_power_w,
        }
        rows = [[name, render(watts, "W")] for name, watts in loads_w.items()]
        return Table("From the cell", ["", "power"], rows, "The assumed figures are the design's budget keys.")


def power(
    design: DesignLike,
    *,
    audio: Any = None,
    jobs: int | None = None,
    changes: Mapping[str, Any] | None = None,
) -> Power:
    """Power, area, noise and dynamic range per stage, and the whole system's budget.

    With `audio`, the path of a sound file or any dataset, the transistor engine also measures the power on up to
    32 clips of it.
    """
    chip = chip_of(load_design(design, changes))
    chip.require_circuit("power")
    thread_count(jobs)
    budget = budget_of(chip, region.warn_of_problems(chip))
    return budget if audio is None else with_audio(budget, chip, audio, jobs)


def with_audio(budget: Power, chip: Chip, audio: Any, jobs: int | None, device: str = "cpu") -> Power:
    """A budget with the power on some of a sound."""
    from analogfe.experiment.consumption import consumption  # a budget at rest needs no engine
    from analogfe.studies.sounds import sounds_of

    clips, keys, words = sounds_of(audio, chip.design.sample_rate, POWER_CLIPS)
    origin = replace(budget.origin, settings={"audio": words}).reading(audio)
    return replace(budget, origin=origin, on_audio=consumption(chip, clips, keys, jobs, device))


def in_silence(chip: Chip) -> Chip:
    """A chip whose power at rest is right even if it never rests."""
    if not chip.restless:
        return chip
    from analogfe.experiment.consumption import idling

    return idling(chip)


def budget_of(chip: Chip, problems: list[str]) -> Power:
    """The budget of a chip that has circuit stages."""
    chip = in_silence(chip)
    noise_rms, range_db = {}, {}
    for name, stage in chip.stages.items():
        if found := stage.behaviour.noise_and_peak(chip.nominal.figures[name]):
            rms, peak = found
            noise_rms[name] = float(np.median(rms))
            range_db[name] = float(np.median(20 * np.log10(peak / rms / 2**0.5)))
    level_v = _SMALL_SIGNAL_V
    for stage in takewhile(lambda stage: not stage.devices, chip.stages.values()):
        level_v = stage.behaviour.largest_output(chip.nominal.figures[stage.name], level_v)
    system_w, battery = accounts.system_power_w(chip), accounts.battery(chip)
    return Power(
        origin=Origin.of("power", chip.design),
        name=chip.design.name,
        power_w=accounts.power_w(chip),
        bias_w={name: float(accounts.bias_w(chip, chip.nominal, name)[0]) for name in chip.devices},
        estimated_w=accounts.estimated_w(chip),
        system_power_w=system_w,
        uncounted=accounts.uncounted(chip),
        area_m2=accounts.area_m2(chip),
        noise_rms=noise_rms,
        units={name: chip.stages[name].signal.port.unit for name in noise_rms},
        dynamic_range_db=range_db,
        volts_per_full_scale=chip.design.microphone_v_per_full_scale * level_v / _SMALL_SIGNAL_V,
        energy_per_decision_j=system_w * chip.design.budget.decision,
        microphone_w=battery.microphone_w,
        regulator_w=battery.regulator_w,
        regulator="boost" if battery.boosted else "linear",
        battery_power_w=battery.total_w,
        battery_life_s=battery.life_s,
        ends_at_shelf_life=battery.ends_at_shelf_life,
        problems=problems,
        notes=_notes(chip),
    )


def _notes(chip: Chip) -> list[str]:
    notes = [f"{name} never rests, so the power is that measured in silence." for name in chip.restless]
    for name, stage in chip.stages.items():
        if not stage.behaviour.has_step:
            notes.append(f"{name} has no behaviour to give its noise and range.")
        hertz = stage.signal.frequency_hz
        if isinstance(stage.topology, ImportedCircuit) and stage.signal.parents and hertz.all():
            notes.append(f"Without a load, {name} spans {render(hertz[0], 'Hz')} to {render(hertz[-1], 'Hz')}.")
    return notes
