"""Every command and its Python call, cold and warm, on small and large inputs. `speed.py` runs this."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import own_block
import soundfile
from timing import python, table

import analogfe
from analogfe.classifiers import NAMES
from analogfe.data import speech_like

# The call's time, without importing the libraries.
CALL = """
import sys, time, analogfe
sys.path.append({folder!r})
import own_block
import analogfe.studies.evaluation
start = time.perf_counter()
analogfe.{call}
print(time.perf_counter() - start)
"""
OVER = "over={'channels': [8, 16], 'bandpass.q': [2, 4]}"


def cases(clips: Path) -> Iterator[tuple[str, str | None, str]]:
    """A label, the command line, and the Python call."""
    yield "`show nraf`", "show nraf", "show('nraf')"
    yield "`data`", "data", "data.list_corpora()"
    yield "`netlist nraf`", "netlist nraf -o {new}", "netlist('nraf', '{new}')"
    yield "`demo`", "demo", "demo()"
    for n in (8, 128, 1024):
        option, changes = f"--set channels={n}", f"changes={{'channels': {n}}}"
        yield f"`power`, {n} channels", f"power nraf {option}", f"power('nraf', {changes})"
        yield (
            f"`evaluate`, 160 clips, {n} channels",
            f"evaluate nraf demo {option}",
            f"evaluate('nraf', 'demo', {changes})",
        )
    for label, name in (("1 s", "second"), ("6 min", "minutes"), ("1 hour", "hour")):
        yield f"`features`, {label}", f"features nraf {name}.wav -o f.npz", f"features('nraf', '{name}.wav', 'f.npz')"
    yield "`features`, 6 min, `nraf-ideal`", None, "features('nraf-ideal', 'minutes.wav')"
    yield "`features`, 6 min, the same with a user's block", None, "features('own.toml', 'minutes.wav')"
    for label, data in (("1,600", clips), ("16,000", "many")):
        yield f"`evaluate`, {label} clips", f"evaluate nraf {data}", f"evaluate('nraf', '{data}')"
    for name in sorted(set(analogfe.presets()) - {"nraf"}):
        yield f"`evaluate {name}`, 160 clips", f"evaluate {name} demo", f"evaluate('{name}', 'demo')"
    for name in NAMES[1:]:
        yield (
            f"`evaluate`, 160 clips, `{name}`",
            f"evaluate nraf demo --classifier {name}",
            f"evaluate('nraf', 'demo', classifier='{name}')",
        )
    yield (
        "`sweep`, 4 points",
        "sweep nraf demo --over channels=8,16 --over bandpass.q=2,4 -o {new}.nc",
        f"sweep('nraf', 'demo', {OVER}, output='{{new}}.nc')",
    )
    yield (
        "`optimize ams-ideal`, 5 generations",
        "optimize ams-ideal demo -o {new} --generations 5",
        "optimize('ams-ideal', 'demo', output='{new}', generations=5)",
    )
    yield "`reproduce nraf`", "reproduce nraf demo", "reproduce('nraf', 'demo')"
    yield "`validate nraf`", "validate nraf", "validate('nraf')"
    card = Path(__file__).parents[1] / "ngspice_models" / "c5.lib"
    yield (
        "`characterize`, one corner",
        f"characterize {card} -o p.npz --supply 2.5 --corner typical",
        f"characterize('{card}', output='p.npz', supply_v=2.5, corners=['typical'])",
    )


def write_inputs(folder: Path, clips: Path) -> None:
    second = speech_like(1, 16_000)
    for name, repeats in (("second", 1), ("minutes", 360), ("hour", 3600)):
        soundfile.write(folder / f"{name}.wav", np.tile(second, repeats), 16_000)
    (folder / "own.toml").write_text(own_block.DESIGN)
    data = analogfe.open_dataset(clips)
    for label in data.classes:
        (folder / "many" / label).mkdir(parents=True)
    for i, (clip, label) in enumerate(zip(data.load(slice(None), 16_000), data.labels, strict=True)):
        for copy in range(10):
            soundfile.write(folder / "many" / label / f"{i}-{copy}.wav", np.roll(clip, 1000 * copy), 16_000)


def time_commands(folder: Path, clips: Path) -> None:
    """Cold means an empty kernel cache. A case without a command line is cold and warm as a Python script."""
    write_inputs(folder, clips)

    def rows() -> Iterator[list[object]]:
        for i, (label, line, call) in enumerate(cases(clips)):
            options = {"cwd": folder, "env": os.environ | {"ANALOGFE_CACHE": str(folder / f"cache{i}")}}
            script = CALL.format(folder=str(Path(__file__).parent), call=call)
            arguments = ["-m", "analogfe", *line.split()] if line else ["-c", script]
            cold, warm, called = (
                python(*(word.replace("{new}", f"{run}{i}") for word in words), **options)
                for run, words in (("a", arguments), ("b", arguments), ("c", ["-c", script]))
            )
            yield [label, cold.wall_s, warm.wall_s, float(called.printed.split()[-1]), warm.peak_mb]

    table(["", "cold, s", "warm, s", "Python call, s", "peak MB"], rows())
