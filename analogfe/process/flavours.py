"""The further transistors that `characterize` is asked for, and their figures."""

from collections.abc import Mapping, Sequence

from analogfe.errors import ConfigError, unknown
from analogfe.process.cards import Card
from analogfe.process.corners import BinnedCorners
from analogfe.process.description import SIZE_LIMITS, Description, Flavour, KitDevice, validated
from analogfe.process.transistors import Polarity

Figures = Mapping[str, float | str]
_FIGURES = ("avt_v_m", *SIZE_LIMITS)


class FlavourRequests:
    """The flavours that were named, by kind. `defaults` holds the devices of the kinds "n" and "p"."""

    def __init__(
        self, named: str | Sequence[str] | Mapping[str, Figures], card: Card, defaults: Mapping[str, KitDevice]
    ) -> None:
        self.devices: dict[str, KitDevice] = {}
        self._polarities: dict[str, Polarity] = {}
        self._figures: dict[str, Figures] = {}
        for name in [named] if isinstance(named, str) else named:
            polarity, device = card.transistor(name)
            kind = polarity if device == defaults[polarity] else device.model
            figures = named[name] if isinstance(named, Mapping) else {}
            if kind in self.devices:
                raise ConfigError(f"flavour {device.model} is given twice.")
            if kind in defaults and device != defaults[kind]:
                raise ConfigError(f"flavour {kind}: 'n' and 'p' stand for the default devices, so rename this model.")
            for key in figures.keys() - set(_FIGURES):
                raise ConfigError(f"flavour {device.model}: {unknown('figure', key, _FIGURES)}")
            if kind in defaults and "avt_v_m" in figures:
                raise ConfigError(f"flavour {device.model} is a default device, whose constant is avt_{kind}_v_m.")
            self.devices[kind], self._polarities[kind], self._figures[kind] = device, polarity, figures

    def added_to(self, description: Description, kit: BinnedCorners) -> Description:
        """`description` with these flavours, and with the Pelgrom constants that they borrow listed as assumed."""
        flavours = tuple(self._flavour(kind, description, kit) for kind in self.devices)
        assumed = [
            f"threshold mismatch of {flavour.model}"
            for flavour in flavours
            if flavour.avt_v_m and flavour.kind != flavour.polarity and "avt_v_m" not in self._figures[flavour.kind]
        ]
        return description.model_copy(update={"flavours": flavours, "assumed": (*description.assumed, *assumed)})

    def _flavour(self, kind: str, description: Description, kit: BinnedCorners) -> Flavour:
        device, figures = self.devices[kind], self._figures[kind]
        default = description.required_flavour(self._polarities[kind])
        if "avt_v_m" in figures and default.avt_v_m is None:
            raise ConfigError(f"flavour {device.model}: its mismatch needs avt_n_v_m and avt_p_v_m as well.")
        limits_m = {
            "min_width_m": kit.smallest_m("widths_m", kind) or default.min_width_m,
            "min_length_m": kit.smallest_m("lengths_m", kind) or default.min_length_m,
            "max_width_m": kit.largest_m("widths_m", [kind], default.max_width_m),
            "max_length_m": kit.largest_m("lengths_m", [kind], default.max_length_m),
        }
        fields = {**dict(default), "kind": kind, "device": device, **limits_m, **figures}
        flavour = validated(Flavour, fields, f"flavour {device.model}: ")
        corners_m = (default.min_width_m, default.min_length_m), (default.max_width_m, default.max_length_m)
        if kind == default.kind and not all(flavour.covers(*size_m) for size_m in corners_m):
            raise ConfigError(f"flavour {device.model} is a default device, so its sizes must include the process's.")
        return flavour
