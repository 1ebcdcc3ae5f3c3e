"""Cheapest paths on grids where floor (0) is free, a door (1) costs 1, and a wall (-1) blocks.

Cells are a 2-D array of booleans or whole numbers, or nested lists. Places are a (row, column),
a list or an (N, 2) array of those, a boolean mask, "outside" or "floor".

>>> field([[0, 1, 0], [0, -1, 1]], (0, 0)).tolist()
[[0, 1, 1], [0, -1, 2]]
"""

from importlib.metadata import version

from ._native import Map, field, join, read_map, route, solve
from ._results import Route, Tree

__all__ = ["Map", "Route", "Tree", "field", "join", "read_map", "route", "solve"]
__version__ = version("jailbreak-grid")
