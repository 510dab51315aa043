"""Size bins: the models `NAME.1`, `NAME.2` and so on, among which ngspice chooses by a transistor's width and length.

Their limits may be expressions, so ngspice is asked for them. It ignores the limits of a model that has no number.
"""

import re
from collections.abc import Sequence

import numpy as np

from analogfe.errors import ConfigError
from analogfe.process.cards import Card, name_of, transistors_in
from analogfe.process.description import Bin, KitDevice
from analogfe.spice import run

_LIMITS = ("wmin", "wmax", "lmin", "lmax")
_PROBE_SIZES_M = (2e-6, 4e-6)

Bins = dict[str, Bin]  # by the model's statement, in the kit's order


def read_bins(card: Card, device: KitDevice) -> Bins:
    """A device's bins, with limits on the size that a deck asks for, which a subcircuit may alter on the way."""
    wrapper = card.subcircuit(device.model) if device.subcircuit else ""
    element = transistors_in(wrapper)[0] if wrapper else None
    model = element[2] if element else device.model
    binned = re.compile(rf"\.model {re.escape(model)}\.\d+[ (]")
    statements = list(filter(binned.match, wrapper.split("\n"))) or list(filter(binned.match, card.definitions))
    limits = {statement: [_expression(statement, key) for key in _LIMITS] for statement in statements}
    limits = {statement: written for statement, written in limits.items() if all(written)}
    if not limits:
        return {}
    sizes = [_expression(element[0], key) or key for key in "wl"] if element else []
    values = _evaluated(card, device, wrapper, [*sizes, *(text for written in limits.values() for text in written)])
    gain, offset_m = np.ones(2), np.zeros(2)
    if sizes:
        gain, offset_m = np.polyfit(_PROBE_SIZES_M, np.array([values[text] for text in sizes]).T * device.scale_m, 1)
        if gain.min() < 1e-3:
            raise ConfigError(f"{card.source}: subcircuit {device.model} does not pass w and l on to its transistor.")
    bins = {}
    for statement, written in limits.items():
        limits_m = (np.array([values[text][0] for text in written]) - offset_m.repeat(2)) / gain.repeat(2)
        widths_m, lengths_m = limits_m.round(12).reshape(2, 2).tolist()
        number = re.search(r"\.(\d+)[ (]", statement)
        bins[statement] = Bin(number=int(number[1] if number else 0), widths_m=widths_m, lengths_m=lengths_m)
    return bins


def without_other_bins(card: Card, bins: Bins, widths_m: Sequence[float], lengths_m: Sequence[float]) -> Card:
    """The card without the bins that lie wholly outside these ranges."""
    unused = {statement for statement, size_bin in bins.items() if not size_bin.overlaps(widths_m, lengths_m)}
    kept = ("\n".join(line for line in item.split("\n") if line not in unused) for item in card.definitions)
    return Card(card.source, [definition for definition in kept if definition])


def bins_inside(card: Card, device: KitDevice, bins: Bins) -> Bins:
    """Those of the bins that the device's subcircuit holds in its own body."""
    body = set(card.subcircuit(device.model).split("\n")) if device.subcircuit else set()
    return {statement: size_bin for statement, size_bin in bins.items() if statement in body}


def with_a_subcircuit_per_bin(card: Card, device: KitDevice, bins: Bins) -> Card:
    """Replace a subcircuit that holds these bins by one for each.

    ngspice copies a subcircuit's models for every instance, which with sky130's bins makes a deck 30 times slower.
    """
    header, *body, _ = card.subcircuit(device.model).split("\n")
    definitions = [item for item in card.definitions if not item.startswith(".subckt") or name_of(item) != device.model]
    for statement, size_bin in bins.items():
        renamed = header.replace(f".subckt {device.model}", f".subckt {size_bin.subcircuit(device.model)}")
        lines = [line for line in body if line == statement or line not in bins]
        definitions.append("\n".join([renamed, *lines, ".ends"]))
    return Card(card.source, definitions)


def _expression(statement: str, key: str) -> str:
    """What a statement sets `key` to, without quotes or braces; "" if it does not."""
    match = re.search(rf"[ (]{key}=(?:'([^']*)'|\{{([^}}]*)\}}|((?:[^\s(),]|\([^()]*\))+))", statement)
    return "".join(match.groups("")) if match else ""


def _evaluated(card: Card, device: KitDevice, wrapper: str, expressions: list[str]) -> dict[str, list[float]]:
    """Each expression's value inside the device, at each of the probing sizes, as the voltage of a source."""
    unique = list(dict.fromkeys(expressions))
    header, *body = (wrapper or ".subckt probe d g s b").split("\n")
    lines = [item for item in card.definitions if not name_of(item)]
    lines += [header, *(line for line in body if line.startswith((".param", ".func", ".if", ".else", ".endif")))]
    lines += [*(f"vprobe{k} probe{k} 0 {{{text}}}" for k, text in enumerate(unique)), ".ends"]
    for index, size_m in enumerate(_PROBE_SIZES_M):
        size = f" w={size_m / device.scale_m:g} l={size_m / device.scale_m:g}" if wrapper else ""
        lines.append(f"x{index} 0 0 0 0 {name_of(header)}{size}")
    deck = f"size bins\n{Card(card.source, lines).text}.op\n.end\n"
    (plot,) = run(deck, stage=f"{card.source}, the bins of {device.model}")
    return {text: [plot[f"x{index}.probe{k}"][0] for index in (0, 1)] for k, text in enumerate(unique)}
