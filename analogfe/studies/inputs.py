"""Check a study's inputs, so that every mistake is refused before a simulation starts."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from analogfe.classifiers import NAMES
from analogfe.data import Columns, Dataset, DataSource, open_dataset
from analogfe.data.dataset import as_train_and_test
from analogfe.data.sources import UnusedColumnsError
from analogfe.design import Design, DesignLike, change, chip_of, load_design, region
from analogfe.design.effects import OWN_CLASSIFIER, why_alike, why_idle, why_unscored
from analogfe.design.schema import NOMINAL_TEMPERATURE_C, TRAININGS
from analogfe.design.storage import check_changes, single_values
from analogfe.errors import ConfigError, unknown
from analogfe.frontends.extractor import top_hz

MAX_DIES = 10_000
MAX_LEVEL_SPREAD_DB = 60


def design_with(design: DesignLike, changes: Mapping[str, Any] | None, classifier: Any, training: str | None) -> Design:
    """A design with its changes, and with a classifier's name and a training in place of its own."""
    before = load_design(design)
    after = change(before, with_choices(changes, classifier, training))
    check_changes([(before, after)], with_choices(changes, None, training), classifier_kind(classifier))
    return after


def with_choices(changes: Mapping[str, Any] | None, classifier: Any, training: str | None) -> dict[str, Any]:
    """`changes`, and those that the classifier and training options stand for. They must not disagree."""
    changes = dict(changes or {})
    already = single_values(changes)
    for key, option, chosen, known in (
        ("classifier.name", "classifier", classifier, NAMES),
        ("classifier.training", "training", training, TRAININGS),
    ):
        if chosen is None:
            continue
        if key in already and already[key] != str(chosen).lower():
            raise ConfigError(f"{option} is {chosen}, but {key} is set to {already[key]}. Give only one of them")
        if isinstance(chosen, str):
            if chosen.lower() not in known:
                raise ConfigError(unknown(option, chosen, known))
            changes[key] = chosen.lower()
    return changes


def classifier_kind(classifier: Any) -> str | None:
    """What stands in for a design's classifier, where `classifier` is the user's own estimator."""
    return None if classifier is None or isinstance(classifier, str) else OWN_CLASSIFIER


def check_varied(designs: Sequence[Design], key: str, values: Sequence[Any], classifier: Any, dies: int) -> None:
    """Refuse to sweep or search a key over some values if that changes the scores of none of `designs`."""
    if key == "classifier.name" and classifier_kind(classifier):
        raise ConfigError("classifier.name has no effect, since a classifier of your own is given. Vary another key")
    reason = None
    for design in designs:
        try:
            variants = [change(design, {key: value}) for value in values]
        except ConfigError:  # so some value makes a difference
            return
        idle = next(filter(None, (why_idle(variant, key, classifier_kind(classifier)) for variant in variants)), None)
        if not (reason := idle or why_alike(variants, key) or why_unscored(variants, key, dies)):
            return
    if reason:
        raise ConfigError(f"{key} has no effect on {design.name}, since {reason}. Vary another key")


def check_conditions(
    design: Design, dies: int = 0, min_accuracy: float | None = None, snr: float | None = None, level_spread: float = 0
) -> None:
    """Refuse options that are out of range, or that the design cannot honour."""
    if not 0 <= dies <= MAX_DIES:
        raise ConfigError(f"dies is {dies}; the limit is 0 to {MAX_DIES:,}")
    if min_accuracy is not None and not 0 <= min_accuracy <= 1:
        raise ConfigError(f"min_accuracy is {min_accuracy:g}; give a fraction such as 0.7, or 70%")
    if snr is not None and not -60 <= snr <= 200:
        raise ConfigError(f"snr is {snr:g} dB; the range is -60 to 200")
    if not 0 <= level_spread <= MAX_LEVEL_SPREAD_DB:
        raise ConfigError(f"level_spread is {level_spread:g} dB; the range is 0 to {MAX_LEVEL_SPREAD_DB}")
    if dies or design.classifier.training == "mismatch-aware":
        chip_of(design).require_dies()


def check_threshold(dies: int, min_accuracy: float | None) -> None:
    """Refuse a yield's threshold that has no dies to judge."""
    if min_accuracy is not None and not dies:
        raise ConfigError("min_accuracy is the threshold of a yield, so it needs dies, as in --dies 20")


def check_retraining(retrain: bool, designs: Iterable[Design], snr: float | None) -> None:
    """Refuse to retrain where the test's conditions are those of training anyway."""
    nominal = (
        (design.corner, design.temperature, design.level_in_use)
        == ("typical", NOMINAL_TEMPERATURE_C, design.nominal_level)
        for design in designs
    )
    if retrain and snr is None and all(nominal):
        raise ConfigError(
            "retrain has no effect, since the test's conditions are those of training. "
            "Give it an SNR, a level, a temperature or a corner, or leave it out"
        )


def checked_data(
    design: Design,
    data: DataSource,
    test: DataSource | None = None,
    columns: Columns = None,
    *,
    seed: int = 0,
    holdout: float | None = None,
) -> Dataset:
    """Open and check a dataset, and say on stderr what was understood of files.

    With `test`, the two become the training and test parts of one. `seed` and `holdout` say how it will be divided.
    """
    dataset = open_dataset(data, columns).check() if test is None else _train_and_test(data, test, columns)
    if not isinstance(data, Dataset) or not isinstance(test, Dataset | None):
        print(dataset.describe(seed, holdout=holdout), file=sys.stderr)
    dataset.check_bandwidth(top_hz(chip_of(design)))
    return dataset


def _train_and_test(data: DataSource, test: DataSource, columns: Columns) -> Dataset:
    """`columns` are for whichever of the two has a clip table."""
    parts, refusals = [], []
    for source in (data, test):
        try:
            parts.append(open_dataset(source, columns))
        except UnusedColumnsError as refusal:
            parts.append(open_dataset(source))
            refusals.append(refusal)
    if len(refusals) == 2:
        raise refusals[0]
    return as_train_and_test(parts[0].check(), parts[1].check())


def problems_with(design: Design, data: Dataset, level_spread: float = 0.0) -> list[str]:
    """Warn of where the design, on this data, leaves the region in which its model holds."""
    return region.warn_of_problems(chip_of(design), data.peak * 10 ** (level_spread / 20))
