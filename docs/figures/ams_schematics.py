"""Draw docs/ams.md's schematics from the blocks' own device lists: `python docs/figures/ams_schematics.py`."""

import re
from pathlib import Path

import schemdraw
from schematics import transistors

from analogfe import load_design
from analogfe.design import chip_of

# Each device's column, and the rows of its upper and lower end.
LAYOUTS = {
    "magnitude": """dump_diode 0 0 1, dump 0 1 2, pass 0 2 3, diode 0 3 4, turn_diode 1.3 0 2, copy 1.3 2 4,
        output 2.5 0 1, output_cascode 2.5 1 2, copy_dumped 4 0 1, copy_dumped_cascode 4 1 2""",
    "envelope": """diode 0 1 2, follower0 1.1 0 2, source0 2.2 0 1, shifter0 2.2 1 2, sink0 1.1 2 3, store0 2.2 2 3,
        turn_diode 3.8 0 1, copy 3.8 1 3, output 5 0 1, output_cascode 5 1 2""",
    "depth": "anchor_diode 0 0 1, log 1.3 0 1, middle_diode 2.8 0 1, exponential 4.2 0 1, diode 4.2 1 2",
}


def main():
    schemdraw.use("svg")
    schemdraw.svgconfig.text = "text"
    chip = chip_of(load_design("ams"))
    for stage, layout in LAYOUTS.items():
        drawing = schemdraw.Drawing(show=False, inches_per_unit=0.3, fontsize=10, lw=1.2, bgcolor="white", margin=0.5)
        transistors(drawing, {device.name: device for device in chip.devices[stage]}, "", layout)
        text = re.sub(r"(\.\d\d)\d+", r"\1", drawing.get_imagedata("svg").decode())
        Path(__file__).with_name(f"ams-{stage}.svg").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
