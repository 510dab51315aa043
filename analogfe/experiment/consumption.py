"""What a chip draws while it hears sound, measured on the transistor engine."""

from collections.abc import Sequence

import numpy as np

from analogfe.design import Chip, chip_of, on_engine
from analogfe.design import power as accounts
from analogfe.design.power import Consumption
from analogfe.engine import Batch, Simulator
from analogfe.parallel import in_threads

_CLIPS_A_BATCH = 16
_FRAME_SAMPLES = 16


def consumption(
    chip: Chip, clips: Sequence[np.ndarray], keys: Sequence[int], jobs: int | None = None, device: str = "cpu"
) -> Consumption:
    """Play clips to every circuit stage, whichever engine the design gives it."""
    chip = chip_of(on_engine(chip.design, "transistor"))
    lengths = np.array([len(clip) for clip in clips])
    extra_a: dict[str, float] = {}
    events_per_s = {}
    for last in chip.ends:
        simulator = Simulator(chip, stage=last, hop=_FRAME_SAMPLES, device=device, with_supplies=True)

        def play(first: int, simulator: Simulator = simulator) -> tuple[np.ndarray, dict[str, np.ndarray]]:
            some = slice(first, first + _CLIPS_A_BATCH)
            return simulator.means(Batch.of(clips[some], keys[some], simulator.target))

        outputs, supplies = zip(*in_threads(play, range(0, len(clips), _CLIPS_A_BATCH), jobs), strict=True)

        def total(parts: Sequence[np.ndarray]) -> float:
            return float(np.average(np.concatenate(parts).sum(axis=1), weights=lengths))

        extra_a |= {name: total([part[name] for part in supplies]) for name in supplies[0]}
        if chip.terminal(last).reading.counts:
            events_per_s[last] = total(outputs)
    rows = {name: watts for name, watts in accounts.power_w(chip).items() if name != "total"}
    rows |= {name: rows[name] + amps * chip.process.supply_v for name, amps in extra_a.items()}
    return Consumption(
        clips=len(clips),
        seconds=float(lengths.sum() / chip.design.sample_rate),
        power_w={"total": sum(rows.values()), **rows},
        events_per_s=events_per_s,
        energy_per_event_j={name: rows[name] / rate for name, rate in events_per_s.items() if rate},
    )
