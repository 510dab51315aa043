"""Draw docs/circuits.md's schematics from the blocks' own device lists: `python docs/figures/schematics.py`."""

import re
from collections import defaultdict
from pathlib import Path

import schemdraw
from schemdraw import elements

from analogfe import load_design
from analogfe.blocks import Capacitor, Fet
from analogfe.design import chip_of

COLUMN, ROW = 4.0, 1.9
NET_COLOUR = "#0072b2"

# Each figure's stage, a prefix to leave off, and each device's column and the rows of its upper and lower end.
FIGURES = {
    "ota": ("bandpass", "forward_", """load 0 0 1, copy 1 0 1, plus 0 1 2, minus 1 1 2, under_plus 0 2 3,
        under_minus 1 2 3, bump_top 2.3 0 2, bump_bottom 2.3 2 3, tail 1 3 4"""),
    "compressor": ("compressor", "", """diode_p 0 0 1, diode_n 1.3 0 1, diode_p_cascode 0 1 2, diode_n_cascode 1.3 1 2,
        plus 0 2 3, minus 1.3 2 3, tail 0.65 3 4"""),
    "inhibition": ("inhibition", "", """from_in_n 0 0 1, from_in2_p 1.2 0 1, from_in_p 2.4 0 1, from_in2_n 3.6 0 1,
        from_in_n_cascode 0 1 2, from_in2_p_cascode 1.2 1 2, from_in_p_cascode 2.4 1 2, from_in2_n_cascode 3.6 1 2,
        diode_cascode 0.6 2 3, diode 0.6 3 4, sink_cascode 3 2 3, sink 3 3 4"""),
    "rectifier": ("rectifier", "", """dump_diode 0 0 1, dump 0 1 2, pass 0 2 3, diode 0 3 4, sense_dumped 1.45 0 2,
        sense_passed 1.45 2 4, store 1.8 2 4, servo_load 2.8 0 1, servo_copy 4.1 0 1, servo_plus 2.8 1 3,
        servo_minus 4.1 1 3, servo_tail 3.4 3 4"""),
    "smoother": ("smoother", "", """follower 0 0 2, source 1 0 1, shifter 1 1 2, sink 0 2 3, store 1 2 3,
        output 2 2 3"""),
}  # fmt: skip


def name_net(drawing, point, text, align):
    """Write a net's name beside a point. Equal names are one net."""
    side = 1 if align == "left" else -1
    x, y = point[0] + 0.15 * side, point[1]
    drawing.add(elements.Label().right().at((x, y)).label(text, halign=align, valign="center", color=NET_COLOUR))
    edge = x + 0.27 * side * len(text), y  # an unseen stroke keeps the text inside the figure
    drawing.add(elements.Line(color="none").endpoints((x, y), edge))


def place(drawing, device, x, top, bottom, label):
    """Draw a device on a vertical wire, and return the nets at its upper and lower end."""
    middle = (top + bottom) / 2
    if isinstance(device, Capacitor):
        drawing.add(elements.Capacitor().endpoints((x, top), (x, bottom)))
        return device.nets
    assert isinstance(device, Fet)
    symbol = drawing.add(
        (elements.NFet if device.polarity == "n" else elements.PFet)().right().reverse().at((x, middle + 0.75))
    )
    name_net(drawing, symbol.gate, label(device.gate), "right")
    for ends in ((top, middle + 0.75), (middle - 0.75, bottom)):
        drawing.add(elements.Line().endpoints(*((x, y) for y in ends)))
    return (device.drain, device.source) if device.polarity == "n" else (device.source, device.drain)


def transistors(drawing, devices, prefix, layout):
    def label(net):
        return "ground" if net == "0" else net.removeprefix(prefix)

    ends = defaultdict(list)
    for name, column, *rows in map(str.split, layout.split(",")):
        x, levels = float(column) * COLUMN, [-int(row) * ROW for row in rows]
        for net, y in zip(place(drawing, devices[prefix + name], x, *levels, label), levels, strict=True):
            ends[net, y].append(x)
    for (net, y), xs in ends.items():
        if max(xs) > min(xs):
            drawing.add(elements.Line().endpoints((min(xs), y), (max(xs), y)))
        if not net.endswith("_inner"):
            drawing.add(elements.Dot(radius=0.06).at((max(xs), y)))
            name_net(drawing, (max(xs), y), label(net), "left")


def biquad(drawing, devices):
    def amplifier(name, x, y):
        symbol = drawing.add(
            elements.Opamp(leads=True).right().at((x, y)).label(name, loc="center", ofst=(-0.05, 0), fontsize=8)
        )
        name_net(drawing, symbol.in1, devices[f"{name}_minus"].gate, "right")
        name_net(drawing, symbol.in2, devices[f"{name}_plus"].gate, "right")
        return symbol.out

    drive, back, forward = amplifier("drive", 0, 0), amplifier("back", 0, -3), amplifier("forward", 8, -3)
    drawing.add(elements.Line().endpoints(drive, back))
    for end, capacitor in ((back, "band"), (forward, "integral")):
        drawing.add(elements.Dot(radius=0.06).at(end))
        name_net(drawing, end, devices[capacitor].top, "left")
        drawing.add(elements.Capacitor().at(end).down(1.6))
        drawing.add(elements.Ground())


def main():
    schemdraw.use("svg")
    schemdraw.svgconfig.text = "text"
    chip = chip_of(load_design("nraf", {"channels": 2}))
    devices = {stage: {device.name: device for device in listed} for stage, listed in chip.devices.items()}
    for name in ["bandpass", *FIGURES]:
        drawing = schemdraw.Drawing(show=False, inches_per_unit=0.3, fontsize=10, lw=1.2, bgcolor="white", margin=0.5)
        if name == "bandpass":
            biquad(drawing, devices[name])
        else:
            stage, prefix, layout = FIGURES[name]
            transistors(drawing, devices[stage], prefix, layout)
        text = re.sub(r"(\.\d\d)\d+", r"\1", drawing.get_imagedata("svg").decode())
        Path(__file__).with_name(f"{name}.svg").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
