"""Dividing clips into training and test sets: as given, or by whole groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogfe.data.split_names import PARTS, TEST, TRAIN, VALIDATION
from analogfe.data.wording import count, some
from analogfe.errors import ConfigError, DataError

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Texts = NDArray[np.str_]
Split = tuple[Indices, Indices]

FOLD_COUNT = 5


class Division(NamedTuple):
    """The clips offered for training, those tested, and what a message calls the latter."""

    train: Mask
    test: Mask
    tested: str


def fold_order(folds: Texts | None) -> list[str]:
    """The distinct folds, 2 before 10; none if there are too few to split by."""
    names = [] if folds is None else sorted(set(folds.tolist()), key=lambda name: (len(name), name))
    return names if len(names) > 1 else []


def official_test_part(folds: Texts | None) -> str | None:
    """The part to score when the folds name a train/test split."""
    names = fold_order(folds)
    if TRAIN not in names:
        return None
    if others := [name for name in names if name not in PARTS]:
        raise DataError(f"the folds mix 'train' with {some(others)}. Use only train, validation and test, or numbers.")
    return TEST if TEST in names else VALIDATION


def divide(labels: Texts, groups: Texts, folds: Texts | None, seed: int) -> list[Division]:
    _require_two_classes(labels)
    if folds is not None and (part := official_test_part(folds)):
        return [_division(labels, folds == TRAIN, folds == part, f"the {part} part")]
    if folds is not None and (names := fold_order(folds)):
        return [_division(labels, folds != name, folds == name, f"fold {name}") for name in names]
    _require_groups(labels, groups, FOLD_COUNT, f"{FOLD_COUNT} folds")
    dealt = _deal(labels, groups, [1 / FOLD_COUNT] * FOLD_COUNT, seed)
    return [_division(labels, dealt != fold, dealt == fold, f"fold {fold + 1}") for fold in range(FOLD_COUNT)]


def hold_out(labels: Texts, groups: Texts, folds: Texts | None, fraction: float, seed: int) -> Division:
    if not 0 < fraction < 1:
        raise ConfigError(f"the held-out fraction is {fraction:g}. Give one between 0 and 1, such as 0.2.")
    _require_two_classes(labels)
    if folds is not None and (part := official_test_part(folds)):
        held = folds == part
    elif folds is not None and (names := fold_order(folds)):
        number = min(max(round(fraction * len(names)), 1), len(names) - 1)
        held = np.isin(folds, generator(seed).permutation(names)[:number])
    else:
        _require_groups(labels, groups, 2, "a held-out set")
        held = _deal(labels, groups, [1 - fraction, fraction], seed) == 1
    return _division(labels, ~held, held, "the held-out set")


def generator(seed: int, *keys: int) -> np.random.Generator:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ConfigError(f"the seed is {seed!r}. Give a whole number, 0 or more.")
    return np.random.default_rng([seed, *keys])


def _deal(labels: Texts, groups: Texts, shares: Sequence[float], seed: int) -> Indices:
    """Give each group, largest first, to the part that has least of its classes. Row order plays no role."""
    group_names, group_of = np.unique(groups, return_inverse=True)
    _, class_of, class_sizes = np.unique(labels, return_inverse=True, return_counts=True)
    members = np.zeros((len(group_names), len(class_sizes)), np.int32)
    np.add.at(members, (group_of, class_of), 1)
    shuffled = generator(seed).permutation(len(group_names))
    filled = np.zeros((len(shares), len(class_sizes)), np.int64)
    part_of = np.empty(len(group_names), np.intp)
    for group in shuffled[np.argsort(-members.sum(axis=1)[shuffled], kind="stable")]:
        crowding = filled @ (members[group] / class_sizes**2) / shares
        part_of[group] = np.lexsort((filled.sum(axis=1) / shares, crowding))[0]
        filled[part_of[group]] += members[group]
    return part_of[group_of]


def _division(labels: Texts, train: Mask, test: Mask, tested: str) -> Division:
    if untrained := sorted(set(labels[test].tolist()) - set(labels[train].tolist())):
        raise DataError(
            f"class {some(map(repr, untrained))} is too small for the folds: when {tested} is tested, none of its "
            "clips is left to train on. Add clips of it to another fold, or remove the class."
        )
    return Division(train, test, tested)


def _require_two_classes(labels: Texts) -> None:
    if len(classes := set(labels.tolist())) < 2:
        raise DataError(f"every clip has the class {classes.pop()!r}. Classifying needs at least two classes.")


def _require_groups(labels: Texts, groups: Texts, needed: int, purpose: str) -> None:
    small = []
    for label in np.unique(labels).tolist():
        own = groups[labels == label]
        if (found := len(set(own.tolist()))) < needed:
            within = f" in {count(found, 'group')}" if found < len(own) else ""
            small.append(f"{label!r} has {count(len(own), 'clip')}{within}")
    if small:
        raise DataError(
            f"too few clips for {purpose}: class {some(small)}. Each class needs {needed} clips from different "
            "groups. Add clips, remove the class, give your own folds in a clip table, or choose other groups with "
            "--columns group=NAME"
        )
