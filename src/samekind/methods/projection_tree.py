"""A random-projection tree (Dasgupta and Freund, STOC 2008), whose leaves hold points near each other."""

from collections.abc import Callable, Iterator

from samekind.arrays import Array


def leaves(points: Array, rows: Array, leaf_size: int, draw_two: Callable[[Array], Array]) -> Iterator[Array]:
    """The rows in each leaf. They are halved along the line between two drawn points until they fit in one.

    The arrays are numpy's or torch's. `draw_two` picks two of some rows, with the caller's random numbers.

    >>> import numpy as np
    >>> points = np.array([[0.0], [9.0], [1.0], [8.0]])
    >>> [leaf.tolist() for leaf in leaves(points, np.arange(4), 2, lambda rows: rows[:2])]
    [[1, 3], [2, 0]]
    """
    if len(rows) <= leaf_size:
        yield rows
        return
    first, second = points[draw_two(rows)]
    ordered, middle = rows[(points[rows] @ (first - second)).argsort()], (len(rows) + 1) // 2
    yield from leaves(points, ordered[:middle], leaf_size, draw_two)
    yield from leaves(points, ordered[middle:], leaf_size, draw_two)
