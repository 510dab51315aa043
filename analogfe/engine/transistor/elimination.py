"""Gaussian elimination of a sparse matrix, worked out once as a list of operations that every lane then repeats.

Nets are eliminated in order of least degree, without pivoting: a short enough step makes each net's own capacitance
dominate its row. Operations that do not depend on each other form one phase, so a processor overlaps them.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

RIGHT_SIDE = -1  # the column that holds the right-hand side, and in the end the solution

Entry = tuple[int, int]


@dataclass
class Phase:
    """First divide some entries by others, and then subtract products of two entries from a third."""

    divisions: list[tuple[Entry, Entry]] = field(default_factory=list)
    products: list[tuple[Entry, Entry, Entry]] = field(default_factory=list)


def eliminate(unknowns: Iterable[int], entries: Iterable[Entry]) -> list[Phase]:
    """The phases that solve a system whose matrix has its diagonal and these (row, column) entries."""
    columns: dict[int, set[int]] = {unknown: set() for unknown in unknowns}  # of each row, off the diagonal
    rows: dict[int, set[int]] = {unknown: set() for unknown in columns}
    for row, column in entries:
        if row != column:
            columns[row].add(column)
            rows[column].add(row)

    def cost(pivot: int) -> tuple[int, int, int]:
        return len(rows[pivot]) * len(columns[pivot]), depth[pivot], pivot

    depth, order = dict.fromkeys(columns, 0), []
    forward: dict[int, Phase] = defaultdict(Phase)
    waiting, left = sorted(map(cost, columns)), set(columns)
    while waiting:
        queued = heapq.heappop(waiting)
        if (pivot := queued[-1]) not in left or queued != cost(pivot):
            continue
        left.remove(pivot)
        order.append(pivot)
        phase, later = forward[depth[pivot]], [*sorted(columns[pivot]), RIGHT_SIDE]
        phase.divisions += [((pivot, column), (pivot, pivot)) for column in later]
        for row in sorted(rows[pivot]):
            phase.products += [((row, column), (row, pivot), (pivot, column)) for column in later]
            columns[row] = (columns[row] | columns[pivot]) - {pivot, row}
        for column in columns[pivot]:
            rows[column] = (rows[column] | rows[pivot]) - {pivot, column}
        for neighbour in rows[pivot] | columns[pivot]:
            depth[neighbour] = max(depth[neighbour], depth[pivot] + 1)
            heapq.heappush(waiting, cost(neighbour))

    # Going back, a solved unknown is taken out of every row that was eliminated before it.
    back = [
        ((row, RIGHT_SIDE), (row, column), (column, RIGHT_SIDE))
        for _, column, row in sorted((-depth[column], column, row) for row in order for column in columns[row])
    ]
    return [*(forward[level] for level in sorted(forward)), Phase(products=back)]
