"""Operational transconductance amplifiers (OTAs): an NMOS pair with a PMOS mirror load, simple or widened."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from analogfe.behaviours.saturation import PAIR, WIDE, Curve
from analogfe.behaviours.slewing import BRANCH_CURVATURE, Slewing
from analogfe.circuit import Cell, Device, Fet, Reference, Size, Value
from analogfe.topologies.cells import biased, diode_charge


@dataclass(frozen=True)
class SimpleOtas:
    """Makes five-transistor OTAs of these sizes. Their output is a tanh of their input."""

    curve: ClassVar[Curve] = PAIR
    has_slow_mirror: ClassVar[bool] = True  # a third of a wide OTA's current makes its mirror three times as slow
    nets_under_pair: ClassVar[tuple[str, ...]] = ("common",)
    sources: ClassVar[tuple[str, str]] = ("common", "common")  # of the plus and the minus input

    pair: Size
    mirror: Size
    tail: Size

    def ota(self, name: str, plus: str, minus: str, out: str, bias: str) -> list[Device]:
        """An OTA whose tail copies the diode on the net `bias`."""
        common, diode = f"{name}_common", f"{name}_diode"
        return [
            Fet(f"{name}_tail", "n", common, bias, "0", self.tail),
            Fet(f"{name}_plus", "n", diode, plus, f"{name}_{self.sources[0]}", self.pair),
            Fet(f"{name}_minus", "n", out, minus, f"{name}_{self.sources[1]}", self.pair),
            Fet(f"{name}_load", "p", diode, diode, "vdd", self.mirror),
            Fet(f"{name}_copy", "p", out, diode, "vdd", self.mirror),
        ]

    def biased_ota(self, bias: Reference, plus: str, minus: str, out: str) -> list[Device]:
        """An OTA with a reference of its own, whose name it takes."""
        return [*biased(bias, "n", self.tail), *self.ota(f"{bias.name}_ota", plus, minus, out, bias.name)]

    def simple(self) -> "SimpleOtas":
        """A maker of five-transistor OTAs of the same sizes."""
        return SimpleOtas(self.pair, self.mirror, self.tail)

    def inner_f(self, cell: Cell, name: str) -> Value:
        """The capacitance under an OTA's inputs and on its mirror."""
        return cell.grounded_f(*(f"{name}_{net}" for net in self.nets_under_pair)) + cell.capacitance_f(f"{name}_diode")

    def imbalance(self, cell: Cell, name: str) -> Value:
        """The difference between the currents in an OTA's two sides at rest, over their sum."""
        plus_a, minus_a = cell.amps(f"{name}_plus"), cell.amps(f"{name}_minus")
        return (plus_a - minus_a) / (plus_a + minus_a)

    def slewing(self, cell: Cell, name: str, range_v: Value) -> Slewing:
        """How an OTA follows a fast input. Its only net under the pair is emptied by the tail, so it has no lag."""
        plus = f"{name}_plus"
        common_swing = cell.gm(plus) / cell.gs(plus) / 2
        bend_c = cell.grounded_f(f"{name}_common") * common_swing * range_v + _mirror_charge(cell, name)
        return Slewing(knee_v=cell.amps(plus) / cell.gm(plus), bend_s=bend_c / cell.amps(f"{name}_tail"))


class WideOtas(SimpleOtas):
    """Makes OTAs with three times the range: a diode under each input, and a bump branch against the cubic term."""

    curve = WIDE
    has_slow_mirror = False
    nets_under_pair = ("common", "left", "right", "bump")
    sources = ("left", "right")

    def ota(self, name: str, plus: str, minus: str, out: str, bias: str) -> list[Device]:
        common, left, right, bump = (f"{name}_{net}" for net in self.nets_under_pair)
        return [
            *super().ota(name, plus, minus, out, bias),
            Fet(f"{name}_under_plus", "n", left, left, common, self.pair),
            Fet(f"{name}_under_minus", "n", right, right, common, self.pair),
            Fet(f"{name}_bump_top", "n", "vdd", left, bump, self.pair, copies=2),
            Fet(f"{name}_bump_bottom", "n", bump, right, common, self.pair, copies=2, role="resistor"),
        ]

    def slewing(self, cell: Cell, name: str, range_v: Value, side: Literal["plus", "minus"] = "plus") -> Slewing:
        """How it follows a fast input on one `side`."""
        fast, under = f"{name}_{side}", f"{name}_under_{side}"
        # How far each net moves per volt of input. A source follows its gate by gm / gs.
        mean = cell.gm(fast) / cell.gs(fast) / 2
        apart = cell.gm(fast) / (cell.gs(fast) + cell.gm(under)) / 2
        following = cell.gm(under) / cell.gs(under)
        sign = 1 if side == "plus" else -1  # the bump net and the mirror follow the plus side alone
        left, right = mean + sign * apart, mean - sign * apart
        swings = {"left": left, "right": right, "bump": following * left}
        farads = {net: cell.grounded_f(f"{name}_{net}") for net in self.nets_under_pair}
        # The tail's share that charges the common net is steered by f. The mirror's charge goes with ln J.
        common_c = (farads["common"] + farads["bump"]) * following * mean * range_v
        return Slewing(
            lag_s=sum(farads[net] * swing for net, swing in swings.items()) / cell.gm(fast),
            knee_v=cell.amps(fast) / cell.gm(fast),
            bend_s=(common_c + sign * BRANCH_CURVATURE * _mirror_charge(cell, name)) / cell.amps(f"{name}_tail"),
        )


def _mirror_charge(cell: Cell, name: str) -> Value:
    return diode_charge(cell, f"{name}_load", cell.capacitance_f(f"{name}_diode"))
