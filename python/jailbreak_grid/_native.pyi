from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._results import Route, Tree

__all__ = ["Map", "field", "join", "read_map", "route", "solve"]

_Whole: TypeAlias = int | np.integer[Any]
_Cell: TypeAlias = Sequence[_Whole] | NDArray[np.integer[Any]]
_Place: TypeAlias = _Cell | Literal["outside", "floor"]
_Places: TypeAlias = _Place | Sequence[_Place] | NDArray[np.bool_]
_Values: TypeAlias = str | float | Sequence[str | float]

def field(
    cells: ArrayLike,
    sources: _Places,
    *,
    door_cost: SupportsIndex | None = None,
    limit: SupportsIndex | None = None,
) -> NDArray[np.int32]:
    """For every cell, the fewest doors on a way from the nearest source, or -1."""

def route(
    cells: ArrayLike,
    sources: _Places,
    targets: _Places,
    *,
    door_cost: SupportsIndex | None = None,
    limit: SupportsIndex | None = None,
) -> Route | None:
    """The way with the fewest doors, and then the fewest steps, or None if there is no way."""

def join(
    cells: ArrayLike,
    places: _Places = "floor",
    *,
    seconds: float | None = None,
    quick: bool = False,
) -> Tree | None:
    """Few doors that connect all the places, with a proven bound, or None if no doors do."""

def read_map(
    path: str | PathLike[str],
    *,
    floor: str | None = None,
    door: str | None = None,
    wall: str | None = None,
    floor_values: _Values | None = None,
    door_values: _Values | None = None,
    wall_values: _Values | None = None,
) -> NDArray[np.int8]:
    """The cells of a map file: 0 for floor, 1 for a door and -1 for a wall."""

def solve(text: str | bytes) -> list[int]:
    """The answers to a contest input, with -1 where a prisoner cannot get out."""

@final
class Map:
    """A map that is loaded once, for many questions and edits."""

    def __new__(cls, cells: ArrayLike, solver: str = "auto") -> Map: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def field(
        self,
        sources: _Places,
        *,
        door_cost: SupportsIndex | None = None,
        limit: SupportsIndex | None = None,
    ) -> NDArray[np.int32]: ...
    def route(
        self,
        sources: _Places,
        targets: _Places,
        *,
        door_cost: SupportsIndex | None = None,
        limit: SupportsIndex | None = None,
    ) -> Route | None: ...
    def routes(
        self,
        pairs: ArrayLike,
        *,
        door_cost: SupportsIndex | None = None,
        limit: SupportsIndex | None = None,
    ) -> NDArray[np.int32]: ...
    def join(
        self, places: _Places = "floor", *, seconds: float | None = None, quick: bool = False
    ) -> Tree | None: ...
    def __getitem__(self, cell: _Cell, /) -> int: ...
    def __setitem__(self, cell: _Cell, value: _Whole | np.bool_, /) -> None: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
