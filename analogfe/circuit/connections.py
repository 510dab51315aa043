"""What hangs on a net."""

from collections.abc import Sequence

from analogfe.circuit.devices import Capacitor, Device, Fet


def conducts(devices: Sequence[Device], net: str) -> bool:
    """Whether anything but gates and capacitors hangs on a net."""
    for device in devices:
        ends = (device.drain, *device.nets[2:]) if isinstance(device, Fet) else device.nets
        if net in ends and not isinstance(device, Capacitor):
            return True
    return False
