"""Groups for clips that state none: each recording is one, so that its spans are not both trained on and tested."""

from collections.abc import Sequence

import numpy as np

from analogfe.data.clips import Clip
from analogfe.data.folds import Texts, divide
from analogfe.errors import DataError

SPAN_MARK = "@"  # a span is named as in talk.wav@0.5-0.75s
RECORDINGS = "the recordings"
SPANS = "the spans, as the recordings are too few to keep apart (so accuracy is for known recordings)"


def default_groups(clips: Sequence[Clip], names: Texts, groups: Texts) -> tuple[Texts, Texts]:
    """`groups` with each unstated one replaced by the clip's file, and with each replaced by the clip's span.

    A group is unstated if it is the name of the clip or of its file. Of two files with one name, the later keeps it.
    """
    by_file, by_span = groups.tolist(), groups.tolist()
    group_of: dict[object, str] = {}
    taken = set()
    for row in reversed(range(len(clips))):
        clip, name = clips[row], str(names[row])
        file_name = name.rpartition(SPAN_MARK)[0] if clip.span else name
        if by_file[row] in (name, file_name):
            file = clip.path or row
            if file not in group_of:
                group_of[file] = f"training/{file_name}" if file_name in taken else file_name
                taken.add(file_name)
            by_file[row], by_span[row] = group_of[file], group_of[file] + name.removeprefix(file_name)
    return np.array(by_file), np.array(by_span)


def can_train(labels: Texts, groups: Texts, folds: Texts | None) -> bool:
    """Whether these groups allow a split in which every class keeps clips to train on."""
    try:
        divisions = divide(labels, groups, folds, seed=0)
    except DataError:
        return False
    return all(
        set(labels[train]) == set(labels[train & ~np.isin(groups, groups[test])]) for train, test, _ in divisions
    )
