"""Each classifier's accuracy and cost on `nraf`'s frames, beside scikit-learn's mixtures.

python benchmarks/classifiers.py DATA
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.mixture import GaussianMixture
from timing import table

import analogfe
from analogfe.classifiers import NAMES, Projection, make_classifier, metrics
from analogfe.parallel import one_blas_thread
from analogfe.report import interval

PROJECTION = {"dct": 128, "pca": 64}


class ReferenceGMM:
    """`gmm-all-frames` with `GaussianMixture` at its defaults. The first class wins a tied vote."""

    def fit(self, clips: np.ndarray, labels: np.ndarray) -> "ReferenceGMM":
        self.classes, self.projection = np.unique(labels), Projection(**PROJECTION).fit(clips)
        rows = [np.concatenate(self.projection.transform(clips[labels == label])) for label in self.classes]
        self.mixtures = [GaussianMixture(16, covariance_type="diag", random_state=0).fit(own) for own in rows]
        return self

    def predict(self, clips: np.ndarray) -> np.ndarray:
        rows = np.concatenate(self.projection.transform(clips))
        votes = np.argmax([mixture.score_samples(rows) for mixture in self.mixtures], axis=0).reshape(len(clips), -1)
        return self.classes[[np.bincount(own).argmax() for own in votes]]


def measure(model, clips: np.ndarray, data: analogfe.Dataset) -> list[object]:
    predicted, fit_s, score_s = np.empty_like(data.labels), 0.0, 0.0
    for train, test in data.splits():
        training, start = clips[train], time.process_time()
        model.fit(training, data.labels[train])
        fitted = time.process_time()
        predicted[test] = model.predict(clips[test])
        fit_s, score_s = fit_s + fitted - start, score_s + time.process_time() - fitted
    accuracy = interval(*metrics.accuracy(data.labels, predicted, data.groups))
    return [accuracy, f"{fit_s:.1f}", f"{1e3 * score_s / len(data):.2f}"]


@one_blas_thread()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="labelled clips of equal length")
    data = analogfe.open_dataset(parser.parse_args().data)
    clips = np.array(analogfe.FrontEnd("nraf", changes={"features.dct": 0, "features.pca": 0}).fit_transform(data))
    models = {f"`{name}`": make_classifier(name, frame_s=0.008, **PROJECTION) for name in NAMES}
    models["All frames, with scikit-learn's `GaussianMixture`"] = ReferenceGMM()
    rows = ([name, *measure(model, clips, data)] for name, model in models.items())
    table(["Classifier", "Accuracy (95 % interval)", "Five fits, CPU s", "Scoring, CPU ms a clip"], rows)


if __name__ == "__main__":
    main()
