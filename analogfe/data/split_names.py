"""Names of folds, and of the parts of a train/test split, as tables and folders spell them."""

import re
from collections.abc import Iterable, Sequence

TRAIN, VALIDATION, TEST = PARTS = ("train", "validation", "test")
_DEVELOPMENT = ("dev", "devel", "development")
_PART_WORDS = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("validation", "validate", "valid", "val", *_DEVELOPMENT), VALIDATION),
    **dict.fromkeys(("test", "testing", "eval", "evaluate", "evaluation", "holdout", "heldout"), TEST),
}
_FILLER = r"(?:(?:data|sub)?sets?|data|split|part|audio|wavs?|files|clips|samples|sounds|list)"
_FOLD_FOLDER = re.compile(r"(?:fold|split|cv)[\W_]*(\d+)", re.IGNORECASE)


def fold_name(value: object) -> str:
    """One spelling for each fold: `01` and `1.0` are `1`, and `Training` and `train_set` are `train`."""
    text = str(value).strip().lower()
    try:
        return f"{float(text.replace(',', '.')):.15g}"
    except ValueError:
        return plain_part(text) or text


def fold_names(values: Iterable[object]) -> list[str]:
    """The fold of each value. If the values name a split, as `train-clean` and `test-clean` do, these are its parts."""
    texts = [str(value) for value in values]
    names = {text: fold_name(text) for text in set(texts)}
    parts = {text: part_within(text) or name for text, name in names.items()}
    if set(parts.values()) == {VALIDATION, TEST}:  # corpora such as DCASE's train on their development part
        parts |= {text: TRAIN for text in parts if set(_words(text)) & set(_DEVELOPMENT)}
    if TRAIN in parts.values() and len(set(parts.values())) > 1:
        names = parts
    return [names[text] for text in texts]


def plain_part(name: str) -> str | None:
    """The part that a name such as `Test` or `train_set` stands for. `train_station` stands for none."""
    found = re.fullmatch(f"{_FILLER}*({'|'.join(_PART_WORDS)}){_FILLER}*", re.sub(r"[\W_]", "", name.lower()))
    return _PART_WORDS[found[1]] if found else None


def part_within(name: str) -> str | None:
    """The one part that a name mentions, such as `test` in `fold1_test`."""
    parts = {part for word in _words(name) if (part := plain_part(word))}
    return parts.pop() if len(parts) == 1 else plain_part(name)


def fold_number(folder_name: str) -> str | None:
    """The fold that a folder such as `fold3` holds."""
    found = _FOLD_FOLDER.fullmatch(folder_name)
    return fold_name(found[1]) if found else None


def names_a_split(values: Iterable[str]) -> bool:
    """Whether every value is plainly a part of a split, and there is more than one part."""
    parts = set()
    for value in set(values):
        if (part := plain_part(value)) is None:
            return False
        parts.add(part)
    return len(parts) > 1


def folds_from_folders(folders: Sequence[tuple[str, ...]], labels: Sequence[str]) -> list[str] | None:
    """Each clip's fold, if at some depth all the clips' `folders` are named as parts or folds, and not as classes."""
    for names in zip(*folders, strict=False):
        if list(names) == list(labels):
            continue
        if names_a_split(names):
            return fold_names(names)
        numbers = {name: fold_number(name) for name in set(names)}
        if len(numbers) > 1 and all(numbers.values()):
            return [str(numbers[name]) for name in names]
    return None


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
