from collections.abc import Mapping, Sequence
from os import PathLike
from types import EllipsisType
from typing import Any, Literal, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._results import CostRoute, Route, Tree

__all__ = ["Map", "Terrain", "field", "join", "read_costs", "read_map", "route", "solve"]

_Whole: TypeAlias = int | np.integer[Any]
_Cell: TypeAlias = Sequence[_Whole] | NDArray[np.integer[Any]]
_Place: TypeAlias = _Cell | Literal["outside", "floor"]
_Places: TypeAlias = _Place | Sequence[_Place] | NDArray[np.bool_]
_Values: TypeAlias = str | float | Sequence[str | float]
_Line: TypeAlias = _Whole | slice
_Index: TypeAlias = (
    slice | EllipsisType | tuple[_Line, _Line] | _Cell | Sequence[_Cell] | NDArray[np.bool_]
)

def field(
    cells: ArrayLike,
    sources: _Places,
    *,
    door_cost: SupportsIndex | None = None,
    limit: SupportsIndex | None = None,
    within: float | None = None,
    initial: ArrayLike | None = None,
) -> NDArray[np.int32]:
    """For every cell, the fewest doors on a way from the nearest source, or -1."""

def route(
    cells: ArrayLike,
    sources: _Places,
    targets: _Places,
    *,
    door_cost: SupportsIndex | None = None,
    limit: SupportsIndex | None = None,
    within: float | None = None,
) -> Route | None:
    """The way with the fewest doors, and then the fewest steps, or None if there is no way."""

def join(
    cells: ArrayLike,
    places: _Places = "floor",
    *,
    seconds: float | None = None,
    quick: bool = False,
    largest: bool = False,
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

def read_costs(
    path: str | PathLike[str],
    *,
    cost: Mapping[Any, float | str] | str | Sequence[str] | None = None,
    wall_values: _Values | None = None,
) -> NDArray[np.float64]:
    """The costs of a map file, with infinity for a wall."""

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
        within: float | None = None,
        initial: ArrayLike | None = None,
    ) -> NDArray[np.int32]: ...
    def route(
        self,
        sources: _Places,
        targets: _Places,
        *,
        door_cost: SupportsIndex | None = None,
        limit: SupportsIndex | None = None,
        within: float | None = None,
    ) -> Route | None: ...
    def routes(
        self,
        pairs: ArrayLike,
        *,
        door_cost: SupportsIndex | None = None,
        limit: SupportsIndex | None = None,
        within: float | None = None,
    ) -> NDArray[np.int32]: ...
    def reachable(
        self,
        sources: _Places,
        *,
        door_cost: SupportsIndex | None = None,
        limit: SupportsIndex | None = None,
        within: float | None = None,
    ) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """The cells that `field` would reach, the nearest first, and their values."""

    def join(
        self,
        places: _Places = "floor",
        *,
        seconds: float | None = None,
        quick: bool = False,
        largest: bool = False,
    ) -> Tree | None: ...
    def next_cells(
        self,
        field: ArrayLike,
        walkers: ArrayLike,
        *,
        sources: _Places | None = None,
        initial: ArrayLike | None = None,
    ) -> NDArray[np.intp]:
        """The cell that each walker moves to, on its way down the field."""

    def descend(
        self,
        field: ArrayLike,
        walker: _Cell,
        *,
        sources: _Places | None = None,
        initial: ArrayLike | None = None,
    ) -> NDArray[np.intp] | None:
        """Every cell from the walker to the bottom of the field, or None if it has no way."""

    @overload
    def __getitem__(self, index: tuple[_Whole, _Whole], /) -> int: ...
    @overload
    def __getitem__(self, index: _Index, /) -> Any: ...
    def __setitem__(self, index: _Index, value: ArrayLike, /) -> None: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...

@final
class Terrain:
    """A map whose cells have costs. It is loaded once, for many questions and edits."""

    def __new__(
        cls,
        costs: ArrayLike,
        *,
        diagonal: bool = False,
        cut_corners: bool = False,
        step: Literal["entered", "mean"] = "entered",
        cell_size: float | tuple[float, float] = 1.0,
    ) -> Terrain: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def field(
        self, sources: _Places, *, within: float | None = None, initial: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """For every cell, the least cost of a way from any source, or infinity."""

    def nearest(
        self, sources: _Places, *, within: float | None = None, initial: ArrayLike | None = None
    ) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """The field, and for every cell the index of the cheapest source, or -1."""

    def reachable(
        self, sources: _Places, *, within: float | None = None
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The cells that cost at most `within`, the nearest first, and their costs."""

    def route(
        self, sources: _Places, targets: _Places, *, within: float | None = None
    ) -> CostRoute | None:
        """The cheapest way from any source to any target, or None if there is no way."""

    def routes(self, pairs: ArrayLike, *, within: float | None = None) -> NDArray[np.float64]:
        """The cost of a route for each of (N, 4) rows, or infinity."""

    def next_cells(
        self,
        field: ArrayLike,
        walkers: ArrayLike,
        *,
        sources: _Places | None = None,
        initial: ArrayLike | None = None,
    ) -> NDArray[np.intp]:
        """The cell that each walker moves to, on its way down the field."""

    def descend(
        self,
        field: ArrayLike,
        walker: _Cell,
        *,
        sources: _Places | None = None,
        initial: ArrayLike | None = None,
    ) -> NDArray[np.intp] | None:
        """Every cell from the walker to the bottom of the field, or None if it has no way."""

    @overload
    def __getitem__(self, index: tuple[_Whole, _Whole], /) -> float: ...
    @overload
    def __getitem__(self, index: _Index, /) -> Any: ...
    def __setitem__(self, index: _Index, value: ArrayLike, /) -> None: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
    def __getnewargs_ex__(self) -> tuple[tuple[NDArray[np.float64]], dict[str, Any]]: ...
