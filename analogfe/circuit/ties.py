"""Nets that voltage sources tie together, so that they move as one."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from analogfe.circuit.devices import VoltageSource
from analogfe.circuit.values import Value
from analogfe.errors import ConfigError


class Tie(NamedTuple):
    """A net lies `above_v` over its `root`, by way of the voltage sources named in `through`."""

    root: str
    above_v: Value = 0.0
    through: tuple[str, ...] = ()


def ties(
    nets: Iterable[str], sources: Iterable[VoltageSource], values: Mapping[str, Value], fixed: Container[str]
) -> dict[str, Tie]:
    """Each net's tie. A group's root is its `fixed` net, if it has one."""
    waiting = list(sources)
    found: dict[str, Tie] = {}
    for root in sorted(nets, key=lambda net: net not in fixed):
        if root in found:
            continue
        group = {root: Tie(root)}
        while source := next((source for source in waiting if group.keys() & source.nets), None):
            waiting = [other for other in waiting if other is not source]
            near, far, sign = (
                (source.minus, source.plus, 1) if source.minus in group else (source.plus, source.minus, -1)
            )
            if far in group or far in fixed:
                raise ConfigError(f"voltage source {source.name} lies between nets whose voltages are already set")
            group[far] = Tie(
                root, group[near].above_v + sign * values[source.name], (*group[near].through, source.name)
            )
        found |= group
    return found
