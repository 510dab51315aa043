"""Power against accuracy for three front ends, and yield against trim bits.

    python benchmarks/tradeoffs.py DATA [DATA ...] [--words DATA]

Each dataset gets a panel, and the first also gives the yield. The sweeps are kept in --work, so a second run carries
on. Empty that folder after changing a preset or a block.
"""

import argparse
import tempfile
from pathlib import Path

import analogfe
from analogfe.report import Chart
from analogfe.report.figures import figure
from analogfe.report.pareto import Series, draw_pareto

FRONT_ENDS = {
    "nraf": {"channels": [8, 16, 32, 128]},
    "mfcc-analog": {"channels": [8, 16, 32]},
    "ams": {"corner": ["typical"]},  # its structure is fixed, so it is one point
}
FOR_WORDS = {"classifier.name": "lda", "classifier.segments": 8}
TRIM_BITS = "bandpass.trim.bits+compressor.trim.bits+smoother.trim.bits"
TRIM_CHANNELS = 16


def power_chart(sources, words, work):
    series = {pack: [] for pack in sources}
    for pack, data in sources.items():
        for design, over in FRONT_ENDS.items():
            changes = FOR_WORDS if pack in words else None
            result = analogfe.sweep(design, data, over, work / f"{pack}-{design}.nc", changes=changes)
            print(result, end="\n\n")
            table = result.table
            intervals = table[["accuracy_low", "accuracy_high"]]
            series[pack].append(Series(design, table["system_power_w"], table["accuracy"], intervals))

    def draw(panel):
        for axes, pack in zip(panel.subplots(1, len(series), squeeze=False)[0], series, strict=True):
            draw_pareto(axes, series[pack], "system power")
            axes.set_title(pack)
            axes.tick_params("x", rotation=45)
        panel.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)

    return Chart("Power against accuracy (nominal die, 95 % intervals)", draw, (10.0, 3.8))


def trim_chart(pack, data, dies, work):
    changes = {"channels": TRIM_CHANNELS}
    over = {"training": ["nominal", "calibrated"], TRIM_BITS: [0, 2, 4, 6]}
    result = analogfe.sweep("nraf", data, over, work / "trim.nc", dies=dies, changes=changes)
    print(result)
    bits = result[TRIM_BITS].values

    def draw(panel):
        share, median = panel.subplots(1, 2)
        for i, training in enumerate(over["training"]):
            row, x = result.dataset.sel({"classifier.training": training}), bits + 0.1 * (i - 0.5)
            (line,) = share.plot(x, 100 * row["yield"], "o-", label=training)
            share.vlines(x, 100 * row["yield_low"], 100 * row["yield_high"], color=line.get_color(), alpha=0.6)
            worst, middle, best = 100 * row["die_accuracy"].quantile([0, 0.5, 1], "die")
            median.errorbar(x, middle, [middle - worst, best - middle], fmt="o-", elinewidth=0.8)
        threshold = 100 * result["min_accuracy"].isel({"classifier.training": 0})
        median.plot(bits, threshold, "--", color="grey", label="threshold: 2 points below the nominal die")
        share.set(xlabel="trim bits", xticks=bits, ylabel="yield (%), with its 95 % interval")
        median.set(xlabel="trim bits", xticks=bits, ylabel="accuracy: median die and range (%)")
        panel.legend(loc="outside lower center", ncols=3)

    return Chart(f"Yield against trim bits (nraf, {TRIM_CHANNELS} channels, {dies} dies, {pack})", draw, (8.0, 3.8))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--words", nargs="+", default=[], help="datasets whose classes need time order")
    parser.add_argument("--figures", type=Path, default=Path(__file__).parents[1] / "docs" / "figures")
    parser.add_argument("--work", type=Path, help="where to keep the sweeps; a temporary folder by default")
    parser.add_argument("--dies", type=int, default=20)
    options = parser.parse_args()
    sources = {Path(path).name: analogfe.open_dataset(path) for path in options.data + options.words}
    words = [Path(path).name for path in options.words]
    options.figures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        figure([power_chart(sources, words, work)]).savefig(options.figures / "power-accuracy.png", dpi=130)
        chart = trim_chart(*next(iter(sources.items())), options.dies, work)
        figure([chart]).savefig(options.figures / "yield-trim.png", dpi=130)


if __name__ == "__main__":
    main()
