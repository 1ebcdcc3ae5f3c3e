"""Times `jailbreak_grid` beside dijkstra3d, scikit-image and tcod, and what a game does each turn."""

import timeit
from collections.abc import Callable, Iterator
from functools import partial
from math import ceil
from statistics import geometric_mean

import dijkstra3d
import numpy as np
import tcod.path
from numpy.typing import ArrayLike, NDArray
from skimage.graph import MCP_Geometric

import jailbreak_grid as jb

ROUNDS = 7
TURN_SECONDS = 0.02


def seconds_each(*jobs: Callable[[], object]) -> list[float]:
    """The median time of each job. They take turns, so that a busy spell slows them alike."""
    timers = [timeit.Timer(job) for job in jobs]
    turns = [(timer, ceil(TURN_SECONDS / min(timer.repeat(2, 1)))) for timer in timers]
    rounds = [[timer.timeit(calls) / calls for timer, calls in turns] for _ in range(ROUNDS)]
    return list(np.median(rounds, axis=0))


def maps(side: int) -> Iterator[tuple[str, NDArray[np.uint8]]]:
    """They have no walls, which dijkstra3d lacks."""
    noise = np.random.default_rng(side).random((side, side))
    for percent in (10, 30, 50, 70, 90):
        yield f"{percent}% doors", (noise < percent / 100).astype(np.uint8)
    shifts = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]
    blurred = np.mean([np.roll(noise, shift, (0, 1)) for shift in shifts], axis=0)
    yield "caves", (blurred < 0.51).astype(np.uint8)


def race_fields(side: int) -> None:
    print(f"\nA field of {side} x {side}   jb.field  dijkstra3d")
    source, ratios = (side // 2, side // 2), []
    for name, cells in maps(side):
        # Each gets the layout that suits it. dijkstra3d needs weights that are floats to be quickest.
        weights = np.asfortranarray(cells, np.float32)
        ours = partial(jb.field, cells, source)
        theirs = partial(dijkstra3d.distance_field, weights, source, connectivity=4)
        np.testing.assert_array_equal(ours(), theirs())
        own, other = seconds_each(ours, theirs)
        ratios.append(other / own)
        print(f"{name:20} {own * 1e6:9.1f} us {other * 1e6:9.1f} us {ratios[-1]:6.1f}x")
    print(f"{'geometric mean':46} {geometric_mean(ratios):6.1f}x")


def cost_maps(side: int) -> Iterator[tuple[str, NDArray[np.int32]]]:
    """The costs are whole and from 1, since tcod takes no others."""
    rng = np.random.default_rng(side)
    yield "even", np.ones((side, side), np.int32)
    yield "noise", rng.integers(1, 10, (side, side), np.int32)
    patches = rng.choice(np.array([1, 2, 5, 20, 100], np.int32), (side // 16, side // 16))
    yield "land cover", patches.repeat(16, axis=0).repeat(16, axis=1)
    waves = np.sin(np.arange(side) / 37)[:, None] * np.cos(np.arange(side) / 53)
    yield "hills", (51 + 50 * waves).astype(np.int32)


Job = Callable[[], ArrayLike]
Cell = tuple[int, int]


def beside_scikit_image(costs: NDArray[np.int32], source: Cell) -> tuple[Job, Job]:
    floats = costs.astype(np.float64)
    return (
        lambda: jb.Terrain(floats, diagonal=True, cut_corners=True, step="mean").field(source),
        lambda: MCP_Geometric(floats).find_costs([source])[0],
    )


def beside_dijkstra3d(costs: NDArray[np.int32], source: Cell) -> tuple[Job, Job]:
    by_rows, by_columns = costs.astype(np.float32), np.asfortranarray(costs, np.float32)
    return (
        lambda: jb.Terrain(by_rows).field(source),
        lambda: dijkstra3d.distance_field(by_columns, source, connectivity=4),
    )


def beside_tcod(costs: NDArray[np.int32], source: Cell) -> tuple[Job, Job]:
    def theirs() -> ArrayLike:
        field = tcod.path.maxarray(costs.shape)
        field[source] = 0
        return tcod.path.dijkstra2d(field, costs, cardinal=1, diagonal=None, out=field)

    return lambda: jb.Terrain(costs).field(source), theirs


def race_costs(side: int) -> None:
    for peer, jobs in [
        ("scikit-image", beside_scikit_image),
        ("dijkstra3d", beside_dijkstra3d),
        ("tcod", beside_tcod),
    ]:
        print(f"\nCosts on {side} x {side}  jb.Terrain {peer:>12}")
        ratios = []
        for name, costs in cost_maps(side):
            ours, theirs = jobs(costs, (side // 2, side // 2))
            np.testing.assert_allclose(np.asarray(ours()), np.asarray(theirs()), rtol=1e-12)
            own, other = seconds_each(ours, theirs)
            ratios.append(other / own)
            print(f"{name:20} {own * 1e3:9.1f} ms {other * 1e3:9.1f} ms {ratios[-1]:6.1f}x")
        print(f"{'geometric mean':46} {geometric_mean(ratios):6.1f}x")


def turn_of_a_game(side: int) -> dict[str, Callable[[], object]]:
    patch = np.random.default_rng(0).random((64, 64)) < 0.5
    level = jb.Map(np.tile(patch, (side // 64, side // 64)))
    middle = side // 2
    player = middle, middle
    steps = level.field(player, door_cost=0)
    walkers = np.random.default_rng(0).integers(middle - 100, middle + 100, (100, 2))

    def edit_and_route() -> None:
        level[middle + 3, middle + 3] = 1 - level[middle + 3, middle + 3]
        level.route(player, (middle + 10, middle + 12))

    return {
        "an edit and a near route": edit_and_route,
        "the cells within 20 steps": partial(level.reachable, player, door_cost=0, within=20),
        "the same as a field": partial(level.field, player, door_cost=0, within=20),
        "a step of 100 walkers": partial(level.next_cells, steps, walkers),
    }


def time_turns(*sides: int) -> None:
    print("\nOn a side of".ljust(27), *(f"{side:12}" for side in sides))
    turns = [turn_of_a_game(side) for side in sides]
    for name in turns[0]:
        times = seconds_each(*(turn[name] for turn in turns))
        print(f"{name:26}", *(f"{seconds * 1e6:9.1f} us" for seconds in times))


if __name__ == "__main__":
    race_fields(64)
    race_fields(1024)
    race_costs(1024)
    time_turns(256, 4096)
