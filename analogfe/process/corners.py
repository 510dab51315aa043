"""Read a kit's corners, and cut each down to the transistors and the sizes that a process needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from analogfe.errors import ConfigError
from analogfe.process.bins import Bins, bins_inside, read_bins, with_a_subcircuit_per_bin, without_other_bins
from analogfe.process.cards import Card
from analogfe.process.description import BIN_SLACK_M, Bin, Description, KitDevice
from analogfe.process.transistors import POLARITIES
from analogfe.spice.library import Library
from analogfe.units import render

_TYPICAL_SECTIONS = ("typical", "tt", "typ", "nom", "nominal")
_LARGEST_M = 100e-6


def read_corners(library: Library, corners: Sequence[str]) -> dict[str, Card]:
    """The card of each corner, given as "SECTION", "NAME=SECTION" or "NAME=SECTION+SECTION"."""
    if not corners:
        known = library.section_names
        typical = [section for section in known if section in _TYPICAL_SECTIONS]
        if known and not typical:
            raise ConfigError(f"{library}: name the corners, typical first, from these sections: {', '.join(known)}.")
        return {"typical": Card(str(library), library.definitions(typical[:1]))}
    cards = {}
    for corner in corners:
        name, _, sections = (part.strip() for part in corner.partition("="))
        if name in cards:
            raise ConfigError(f"corner '{name}' is given twice.")
        wanted = [section.strip() for section in (sections or name).split("+")]
        cards[name] = Card(f"{library} ({name})", library.definitions(wanted))
    return cards


@dataclass(frozen=True)
class BinnedCorners:
    """The `cards` by corner, the `devices` by kind, and their `bins` by corner and kind."""

    cards: dict[str, Card]
    devices: dict[str, KitDevice]
    bins: dict[tuple[str, str], Bins]

    @classmethod
    def read(cls, cards: dict[str, Card], devices: dict[str, KitDevice]) -> "BinnedCorners":
        bins = {(corner, kind): read_bins(cards[corner], devices[kind]) for corner, kind in product(cards, devices)}
        return cls(cards, devices, bins)

    def of(self, kinds: Sequence[str]) -> list[Bins]:
        """The bins of those of these devices that have any, at each corner."""
        return [bins for (_, kind), bins in self.bins.items() if bins and kind in kinds]

    def smallest_m(self, dimension: str, kind: str) -> float | None:
        """Where a device's bins start along "widths_m" or "lengths_m"; None if it has none."""
        starts_m = [min(getattr(b, dimension)[0] for b in bins.values()) for bins in self.of([kind])]
        return max(starts_m, default=None)

    def largest_m(self, dimension: str, kinds: Sequence[str] = POLARITIES, most_m: float = _LARGEST_M) -> float:
        """The default for the largest of "widths_m" or "lengths_m": where the first device's bins end, if earlier."""
        ends_m = [max(getattr(b, dimension)[1] for b in bins.values()) for bins in self.of(kinds)]
        end_m = min([most_m, *ends_m])
        rounded_m = float(f"{end_m:.3g}")
        return rounded_m if rounded_m < end_m + BIN_SLACK_M / 2 else end_m

    def completed(self, description: Description) -> Description:
        """`description` with the cards and devices for its sizes, which the bins must cover."""
        cards, devices = dict(self.cards), dict(self.devices)
        for kind, device in self.devices.items():
            flavour = description.required_flavour(kind)
            widths_m = flavour.min_width_m, flavour.max_width_m
            lengths_m = flavour.min_length_m, flavour.max_length_m
            inside = {}
            for corner in cards:
                bins = self.bins[corner, kind]
                _require_cover(f"{cards[corner].source}: {device.model}", list(bins.values()), widths_m, lengths_m)
                cards[corner] = without_other_bins(cards[corner], bins, widths_m, lengths_m)
                inside[corner] = bins_inside(cards[corner], device, bins)
            # A deck's transistors are written without regard to the corner, so all must have the same bins.
            first, *others = (tuple(bins.values()) for bins in inside.values())
            if len(first) > 1 and all(other == first for other in others):
                cards = {corner: with_a_subcircuit_per_bin(cards[corner], device, inside[corner]) for corner in cards}
                devices[kind] = device.model_copy(update={"bins": first})
        flavours = tuple(own.model_copy(update={"device": devices[own.kind]}) for own in description.flavours)
        changes = {"nmos": devices["n"], "pmos": devices["p"], "flavours": flavours}
        return description.model_copy(update={"cards": tuple(card.text for card in cards.values()), **changes})


def _require_cover(device: str, bins: list[Bin], widths_m: Sequence[float], lengths_m: Sequence[float]) -> None:
    if not bins:
        return
    all_widths_m, all_lengths_m = np.ravel([b.widths_m for b in bins]), np.ravel([b.lengths_m for b in bins])
    for width_m, length_m in product(_one_per_bin(all_widths_m, *widths_m), _one_per_bin(all_lengths_m, *lengths_m)):
        if not any(size_bin.overlaps([width_m], [length_m]) for size_bin in bins):
            spans = (f"{render(m.min(), 'm')} to {render(m.max(), 'm')}" for m in (all_widths_m, all_lengths_m))
            raise ConfigError(
                f"{device} has no bin for a width of {render(width_m, 'm')} and a length of {render(length_m, 'm')}. "
                f"Its bins span widths of {' and lengths of '.join(spans)}. Narrow the range of sizes to measure."
            )


def _one_per_bin(edges_m: np.ndarray, low_m: float, high_m: float) -> list[float]:
    """The ends of a range, and a size between each pair of edges in it."""
    cuts_m = np.unique(np.clip([low_m, high_m, *edges_m], low_m, high_m))
    return [low_m, high_m, *((start + stop) / 2 for start, stop in pairwise(cuts_m))]
