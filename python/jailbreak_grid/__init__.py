"""Cheapest paths on grids.

On a `Map`, and for the functions, floor (0) is free, a door (1) costs 1, and a wall (-1) blocks.
On a `Terrain`, each cell has a cost of its own. Cells are a 2-D array, or nested lists. Places are
a (row, column), a list or an (N, 2) array of those, a boolean mask, "outside" or "floor".

>>> field([[0, 1, 0], [0, -1, 1]], (0, 0)).tolist()
[[0, 1, 1], [0, -1, 2]]
"""

from importlib.metadata import version

from ._native import Map, Terrain, field, join, read_costs, read_map, route, solve
from ._results import CostRoute, Route, Tree

__all__ = [
    "CostRoute",
    "Map",
    "Route",
    "Terrain",
    "Tree",
    "field",
    "join",
    "read_costs",
    "read_map",
    "route",
    "solve",
]
__version__ = version("jailbreak-grid")
