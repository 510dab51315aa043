"""Real clips through a small bank in ngspice, classified by a classifier that was trained on the model.

    python benchmarks/closed_loop.py DATA [CLIPS]

Each clip is cut to its loudest 64 ms. The classifier is trained on the clips outside one fold, and CLIPS (100) of
that fold go through both simulators. ngspice has no transient noise, so the model's is off too.
"""

import os
import sys
import time

import numpy as np
from scipy.stats import binomtest

from analogfe import load_design, open_dataset
from analogfe.classifiers import make_classifier
from analogfe.design import chip_of
from analogfe.engine import Simulator
from analogfe.progress import track
from analogfe.report import interval, percent
from analogfe.studies.validation import SpiceComparison
from analogfe.studies.validation.checks import rms

BANK = {"channels": 4, "bandpass.low": 200, "bandpass.high": 1200, "bandpass.q": 2, "noise": False}
SAMPLES = 1024


def excerpt(clip: np.ndarray) -> np.ndarray:
    """The loudest part, faded in over 2 ms."""
    energy = np.cumsum(np.square(clip, dtype=float))
    start = int(np.argmax(energy[SAMPLES:] - energy[:-SAMPLES]))
    return clip[start : start + SAMPLES] * np.minimum(np.arange(SAMPLES) / 32, 1).astype(np.float32)


def share(hits: np.ndarray) -> str:
    """With its Wilson interval."""
    return interval(hits.mean(), *binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson"))


def main(folder: str, count: str = "100") -> None:
    data, chip = open_dataset(folder), chip_of(load_design("nraf", BANK))
    train, unseen = data.holdout()
    test = np.random.default_rng(0).choice(unseen, int(count), replace=False)
    labels, simulator = np.asarray(data.labels), Simulator(chip)
    clips = [excerpt(clip) for clip in data.load(slice(None), chip.design.sample_rate)]
    simulator.run(clips[:1], [0])
    start_s = time.process_time()
    frames = [out[0] for out in simulator.run(clips, range(len(clips)))]
    model_s = (time.process_time() - start_s) / len(clips)
    classifier = make_classifier("gmm-all-frames", frame_s=1 / simulator.frame_rate_hz, dct=chip.design.channels)
    classifier.fit([frames[i] for i in train], labels[train])

    comparison, readout, channels = SpiceComparison(chip), Simulator(chip, first="readout"), range(chip.design.channels)
    heard, errors = [], []
    start_s = sum(os.times()[2:4])
    for i in track(test, "ngspice", len(test)):
        traces = comparison.transients("bandpass", "smoother", channels, comparison.arriving("bandpass", clips[i]))
        model, spice = (np.stack([getattr(t, side) for t in traces], axis=1) for side in ("model", "spice"))
        sampled = spice[simulator.frame_samples - 1 :: simulator.frame_samples]  # as the readout does
        heard.append(readout.run([sampled], [0])[0][0])
        assert heard[-1].shape == frames[i].shape
        errors.append(rms(model - spice) / rms(spice - [t.rest for t in traces]))
    spice_s = (sum(os.times()[2:4]) - start_s) / len(test)

    by_model, by_spice = classifier.predict([frames[i] for i in test]), classifier.predict(heard)
    agree = by_model == by_spice
    print(f"The decisions agree on {agree.sum()} of {len(test)} clips: {share(agree)}.")
    print(f"Accuracy: model {share(by_model == labels[test])}, ngspice {share(by_spice == labels[test])}.")
    print(f"Classes chosen: {len(set(by_spice))} of {len(data.classes)}.")
    print(f"NRMSE of the smoothers: median {percent(np.median(errors))}, largest {percent(max(errors))}.")
    print(f"CPU time a clip: ngspice {spice_s:.1f} s, model {1e6 * model_s:.0f} µs; ratio {spice_s / model_s:,.0f}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
