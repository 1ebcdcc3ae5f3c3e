"""What `route` and `join` return."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Route:
    """A best way from a source to a target.

    Attributes:
        doors: The number of doors to open.
        steps: The number of moves.
        path: Every cell from the source to the target, as an (N, 2) array of rows and columns.
        opened: The doors to open, in reading order, as an (N, 2) array.
    """

    doors: int
    steps: int
    path: NDArray[np.intp] = field(repr=False)
    opened: NDArray[np.intp] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Tree:
    """Doors that connect some places.

    Attributes:
        doors: The number of doors to open.
        bound: It is proven that no fewer doors than this will do.
        exact: Whether `doors` is proven best.
        opened: The doors to open, in reading order, as an (N, 2) array of rows and columns.
        ways: The cells of the ways between the places, in reading order, as an (N, 2) array.
        dug: The map, with floor in place of the opened doors.
    """

    doors: int
    bound: int
    exact: bool
    opened: NDArray[np.intp] = field(repr=False)
    ways: NDArray[np.intp] = field(repr=False)
    dug: NDArray[np.int8] = field(repr=False)
