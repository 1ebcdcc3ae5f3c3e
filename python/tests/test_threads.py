import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jailbreak_grid as jb

ROCK = np.random.default_rng(0).random((600, 600)) < 0.7
FOR_EVER = 10**6


def far_routes(level):
    return level.routes(np.tile([0, 0, 599, 599], (FOR_EVER, 1)))


@pytest.mark.parametrize(
    ("kind", "search"),
    [
        (jb.Map, lambda level: level.join(seconds=FOR_EVER)),
        (jb.Map, far_routes),
        (jb.Terrain, far_routes),
    ],
)
def test_another_thread_runs_during_a_search_and_ctrl_c_stops_it(kind, search):
    level = kind(ROCK)

    def edit_and_interrupt():
        level[0, 0] = -1
        signal.raise_signal(signal.SIGINT)

    # A shell has its background jobs ignore the signal.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, edit_and_interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        search(level)
    signal.signal(signal.SIGINT, earlier)
    assert level[0, 0] in (-1, np.inf)


def test_a_forked_process_finds_many_routes_too():
    for level in [jb.Map(ROCK[:60, :60]), jb.Terrain(ROCK[:60, :60])]:
        pairs = np.tile([0, 0, 59, 59], (40, 1))
        expected = level.routes(pairs)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            np.testing.assert_array_equal(pool.apply(level.routes, [pairs]), expected)


def test_threads_share_a_map_and_no_edit_is_lost():
    level = jb.Map(np.zeros((200, 200), bool))

    def close_a_row(row):
        for column in range(200):
            level[row, column] = 1
            assert level.route((row - 1, column), (row, column)).doors == 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(close_a_row, range(1, 40, 2)))
    assert np.asarray(level).sum() == 20 * 200
    assert level.field((0, 0))[-1, -1] == 20
