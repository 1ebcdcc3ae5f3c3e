"""Times `jailbreak_grid` beside dijkstra3d, and an edit with a near route on two sizes of map."""

import timeit
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

import dijkstra3d
import numpy as np
from numpy.typing import NDArray

import jailbreak_grid as jb

ROUNDS = 7


def seconds_each(*jobs: Callable[[], object]) -> list[float]:
    """The median time of each job. They take turns, so that a busy spell slows them alike."""
    timers = [timeit.Timer(job) for job in jobs]
    turns = [(timer, timer.autorange()[0]) for timer in timers]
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


def edit_and_route(level: jb.Map) -> None:
    middle = level.shape[0] // 2
    level[middle + 3, middle + 3] = 1 - level[middle + 3, middle + 3]
    level.route((middle, middle), (middle + 10, middle + 12))


def race_edits(*sides: int) -> None:
    print("\nAn edit and a near route")
    patch = np.random.default_rng(0).random((64, 64)) < 0.5
    levels = [jb.Map(np.tile(patch, (side // 64, side // 64))) for side in sides]
    times = seconds_each(*(partial(edit_and_route, level) for level in levels))
    for side, seconds in zip(sides, times, strict=True):
        print(f"{f'{side} x {side}':20} {seconds * 1e6:9.1f} us")


if __name__ == "__main__":
    race_fields(64)
    race_fields(1024)
    race_edits(256, 4096)
