"""The operating point of stages that form a loop. They are solved as one circuit, and each then starts from that."""

from collections.abc import Mapping

import numpy as np

from analogfe.circuit import Cell, Value
from analogfe.design.graph import Stage
from analogfe.design.joining import Copy, Joined
from analogfe.process import Technology

Nets = dict[str, Value]


def loop_voltages(
    technology: Technology,
    stages: Mapping[str, Stage],
    values: Mapping[str, Mapping[str, Value]],
    boundaries: Mapping[str, tuple[Nets, Nets]],
    shape: tuple[int, int],
) -> dict[str, Nets]:
    """Each net's voltage, by stage. `boundaries` are the voltages and currents that stages outside the loop impose."""
    joined = Joined(stages, [Copy(name) for name in stages], np.arange(shape[1]), own_rails=False)
    held, fed = (
        {joined.net(Copy(name), net): value for name in stages for net, value in boundaries[name][side].items()}
        for side in (0, 1)
    )
    own = {device.name: values[copy.stage][original.name] for device, original, copy in joined.parts}
    cell = Cell(technology, [part.device for part in joined.parts], own, shape, held, fed)
    return {
        name: {net: cell.volts(joined.net(Copy(name), net)) for device in stage.devices for net in device.nets}
        for name, stage in stages.items()
    }
