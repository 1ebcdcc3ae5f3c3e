"""What `route` and `join` return."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray


class _Value:
    """Results are equal if all their attributes are. An array's own == gives no single answer."""

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(_is_same(own, getattr(other, name)) for name, own in vars(self).items())

    def __hash__(self) -> int:
        return hash(tuple(own for own in vars(self).values() if not isinstance(own, np.ndarray)))


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return one == other


@dataclass(frozen=True, eq=False)
class Route(_Value):
    """A best way from a source to a target.

    Attributes:
        doors: The number of doors to open.
        steps: The number of moves.
        path: Every cell from the source to the target, as an (N, 2) array of rows and columns.
        opened: The doors to open, in reading order, as an (N, 2) array.
        total: The sum that was made least: the doors, or steps + door_cost * doors.
    """

    doors: int
    steps: int
    path: NDArray[np.intp] = field(repr=False)
    opened: NDArray[np.intp] = field(repr=False)
    total: int = field(repr=False)


@dataclass(frozen=True, eq=False)
class CostRoute(_Value):
    """A cheapest way from a source to a target on a `Terrain`.

    Attributes:
        cost: The sum of its steps' costs.
        steps: The number of moves.
        length: The sum of its steps' lengths, in the unit of the cell size.
        path: Every cell from the source to the target, as an (N, 2) array of rows and columns.
    """

    cost: float
    steps: int
    length: float
    path: NDArray[np.intp] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Tree(_Value):
    """Doors that connect some places.

    Attributes:
        doors: The number of doors to open.
        bound: It is proven that no fewer doors than this will do.
        exact: Whether `doors` is proven best.
        opened: The doors to open, in reading order, as an (N, 2) array of rows and columns.
        ways: The cells of the ways between the places, in reading order, as an (N, 2) array.
        dug: The map, with floor in place of the opened doors.
        cut_off: With `largest`, a cell of each place that walls keep out of the tree.
    """

    doors: int
    bound: int
    exact: bool
    opened: NDArray[np.intp] = field(repr=False)
    ways: NDArray[np.intp] = field(repr=False)
    dug: NDArray[np.int8] = field(repr=False)
    cut_off: tuple[tuple[int, int] | Literal["outside"], ...] = field(default=(), repr=False)
