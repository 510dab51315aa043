"""What a search varies when it is given no keys."""

import re
from typing import Any

from analogfe.design import Design, lookup
from analogfe.design.keys import unit_of
from analogfe.errors import ConfigError
from analogfe.units import parse

# A name in braces is the stage of that kind, or else of that name. Lines whose keys a design lacks are left out.
_SHAPE = (
    "{bandpass}.q=0.7..8",
    "{bandpass}.low=60..600",
    "{preamplifier}.gain=10..40",
    "{smoother}.tau=4m..64m",
    "{modulation}.edges=2..500",
    "{compression}.exponent=0.1..3",
    "{compression}.log",
    "{compression}.alpha=0.05..0.99",
    "{depth}.exponent=0.1..3",
    "{depth}.log",
    "{depth}.alpha=0.05..0.99",
)
_CIRCUIT = (
    "{preamplifier}.noise_density=30n..1u",
    "{bandpass}.capacitor=0.3p..16p",
    "{bandpass}.pair.width=6u..96u",
    "{bandpass}.mirror.length=4u..48u",
    "{bandpass}.tail.length=6u..48u",
    "{bandpass}.trim.bits=0..6",
    "{compressor}.bias=0.3n..30n",
    "{compressor}.pair.width=6u..96u",
    "{compressor}.mirror.width+{compressor}.mirror.length+{inhibition}.copy_size.width+{inhibition}.copy_size.length"
    "+{inhibition}.mirror.width+{inhibition}.mirror.length=3u..18u",
    "{compressor}.mirror.width+{compressor}.mirror.length+{mirror}.copy_size.width+{mirror}.copy_size.length"
    "+{mirror}.mirror.width+{mirror}.mirror.length=3u..18u",
    "{rectifier}.servo_bias=0.2n..30n",
    "{smoother}.trim.bits=0..6",
    "{bands}.capacitor=0.5p..16p",
    "{bands}.pair.width=6u..96u",
    "{transconductor}.bias=3n..60n",
    "{compression}.buffer_bias=5n..100n",
    "{modulation}.capacitor=2p..30p",
    "{converter}.bias=3n..60n",
)


def default_keys(design: Design, co_design: bool = False) -> list[str]:
    """The AMS paper's parameters or a filter bank's shape; for co-design, also capacitors, biases, sizes and trim."""
    names = {name: name for name in design.stages} | {block.kind: name for name, block in design.stages.items()}

    def value(key: str) -> Any:
        try:
            return lookup(design, key.format_map(names))
        except (KeyError, ConfigError):
            return None

    lines = [*_SHAPE, *_CIRCUIT * co_design]
    if high_hz := value("{bandpass}.high"):
        top_hz = max(high_hz, 0.4 * design.sample_rate)
        lines = ["channels=4..32", f"{{bandpass}}.high={top_hz / 4:g}..{top_hz:g}", *lines]
    if len(edges_hz := list(value("{bands}.edges") or ())) > 1:  # the paper fixes the last edge
        inner = "<".join(f"{{bands}}.edges.{i}" for i in range(len(edges_hz) - 1))
        lines.insert(0, f"{inner}=30..{0.9 * edges_hz[-1]:g}")
    lines = [line for line in lines if all(value(key) is not None for key in re.split("[+<]", line.split("=")[0]))]
    if not lines:
        raise ConfigError(f"{design.name} has no usual keys to search. Name some, as in --over features.dct=8..20")
    return [_within_limits(design, line.format_map(names)) for line in lines]


def _within_limits(design: Design, line: str) -> str:
    """A circuit may allow less than its mathematics does."""
    keys, _, bounds = line.partition("=")
    if not bounds:
        return line
    unit, (low, high) = unit_of(design, re.split("[+<]", keys)[0]), (parse(end, "") for end in bounds.split(".."))
    return f"{keys}={max(low, unit.low):g}..{min(high, unit.high):g}"
