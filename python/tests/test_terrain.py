"""`Terrain`: its questions, edits and refusals. `test_peers.py` checks its fields."""

import copy
import pickle
import re

import numpy as np
import pytest

import jailbreak_grid as jb

INF = np.inf
SMALL = [[1, 2, 0.5], [0, -1, 4]]


def random_land(seed, **keywords):
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 2.5, 7, INF], rng.integers(8, 50, 2), p=[0.1, 0.3, 0.3, 0.2, 0.1])
    return jb.Terrain(costs, **keywords), rng.permutation(np.argwhere(costs < INF))


@pytest.mark.parametrize("dtype", list("bhilqBHILQefdg"))
def test_every_type_and_layout(dtype):
    costs = np.random.default_rng(0).integers(0, 100, (20, 33)).astype(dtype)
    swapped = costs.astype(costs.dtype.newbyteorder())
    for given in [costs, np.asfortranarray(costs), costs[::-2, ::3], swapped]:
        np.testing.assert_array_equal(np.asarray(jb.Terrain(given)), given)


def test_every_kind_of_wall():
    costs = np.ma.masked_equal([[0.1, -1, np.nan, INF, -9999, 2**31 + 1]], -9999)
    assert np.asarray(jb.Terrain(costs)).tolist() == [[0.1, INF, INF, INF, INF, 2**31 + 1]]
    assert jb.Terrain(np.ma.masked_equal(np.uint8([[3, 255]]), 255))[:].tolist() == [[3, INF]]


def test_the_keywords_price_a_step():
    def corner(costs, **keywords):
        return jb.Terrain(costs, **keywords).field((0, 0))[1, 1]

    assert corner([[1, 9], [9, 3]]) == 12
    assert corner([[1, 9], [9, 3]], step="mean") == 11
    assert corner([[1, 9], [-1, 3]], cell_size=(2, 10)) == 2 * 9 + 10 * 3
    assert corner([[1, 9], [9, 3]], diagonal=True, cell_size=(3, 4)) == 15
    assert corner([[1, 99], [-1, 3]], diagonal=True) == 102
    assert corner([[1, 99], [-1, 3]], diagonal=True, cut_corners=True) == pytest.approx(3 * 2**0.5)


@pytest.mark.parametrize("seed", range(8))
def test_routes_and_ranges_agree_with_the_field(seed):
    land, (source, *targets) = random_land(seed, diagonal=seed % 2 == 1)
    field = land.field(source)
    assert field.dtype == np.float64
    for target in targets[:10]:
        route = land.route(source, target)
        if route is None:
            assert field[tuple(target)] == INF
            continue
        lengths = np.hypot(*np.diff(route.path, axis=0).T)
        assert route.cost == pytest.approx(field[tuple(target)])
        assert route.cost == pytest.approx(lengths @ land[route.path[1:]])
        assert (route.steps, route.length) == (len(lengths), pytest.approx(lengths.sum()))
        np.testing.assert_array_equal(route.path[[0, -1]], [source, target])
        assert land.route(source, target, within=route.cost + 1) == route
        assert route.cost == 0 or land.route(source, target, within=route.cost * 0.99) is None
    pairs = [[*source, *target] for target in targets[:100]]
    np.testing.assert_allclose(land.routes(pairs), field[tuple(np.transpose(targets[:100]))])
    np.testing.assert_array_equal(land.field(source, within=9), np.where(field > 9, INF, field))
    cells, costs = land.reachable(source, within=9)
    np.testing.assert_array_equal(costs, np.sort(field[field <= 9]))
    np.testing.assert_array_equal(costs, field[tuple(cells.T)])


@pytest.mark.parametrize("seed", range(8))
def test_nearest_sources_with_starting_values(seed):
    land, spots = random_land(seed)
    sources, initial = spots[:4], np.array([3, -2.5, 0, 40])
    each = np.array([land.field(source) for source in sources]) + initial[:, None, None]
    field, nearest = land.nearest(sources, initial=initial)
    assert nearest.dtype == np.int32
    np.testing.assert_array_equal(field, each.min(axis=0))
    np.testing.assert_array_equal(nearest == -1, field == INF)
    np.testing.assert_array_equal(np.choose(nearest.clip(0), each), field)
    everywhere = np.full(land.shape, np.nan)
    everywhere[tuple(sources.T)] = initial
    mask = np.isfinite(everywhere)
    for values in [everywhere, everywhere[mask]]:
        np.testing.assert_array_equal(land.field(mask, initial=values), field)


def test_sources_count_in_their_order():
    land = jb.Terrain([[1, 1, 1, 1, -1, 1]])
    assert land.nearest([(0, 3), (0, 0)])[1].tolist() == [[1, 1, 0, 0, -1, -1]]
    assert land.nearest(np.array([[1, 0, 0, 1, 0, 0]], bool))[1].tolist() == [[0, 0, 1, 1, -1, -1]]


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda t: jb.Terrain([[1, -2]]), ValueError, "row 0, column 1 is -2"),
        (lambda t: jb.Terrain([1, 2]), ValueError, "shape (2,)"),
        (lambda t: jb.Terrain([[]]), ValueError, "a side is zero"),
        (lambda t: jb.Terrain(np.broadcast_to(0, (10**6, 10**6))), ValueError, "too large"),
        (lambda t: jb.Terrain([["1"]]), TypeError, "costs[0][0] is of type str"),
        (lambda t: jb.Terrain(SMALL, step="most"), ValueError, '"entered" or "mean"'),
        (lambda t: jb.Terrain(SMALL, cut_corners=True), ValueError, "diagonal=True"),
        (lambda t: jb.Terrain(SMALL, cell_size=0), ValueError, "above 0"),
        (lambda t: jb.Terrain(SMALL, cell_size="1"), TypeError, "(width, height)"),
        (lambda t: t.field((1, 1)), ValueError, "sources: (1, 1) is on a wall"),
        (lambda t: t.field(np.ones((2, 3), bool)), ValueError, "(1, 1) is on a wall"),
        (lambda t: t.route((0, 0), (2, 0)), ValueError, "targets: (2, 0) is off the map"),
        (lambda t: t.routes([[0, 0, 1, 1]]), ValueError, "pairs[0]: (1, 1) is on a wall"),
        (lambda t: t.field("floor"), ValueError, "give a mask"),
        (lambda t: t.field((0, 0), within=np.nan), ValueError, "number"),
        (lambda t: t.field((0, 0), initial=[1, 2]), ValueError, "must have (1,)"),
        (lambda t: t.field((0, 0), initial=INF), ValueError, "initial is inf"),
        (lambda t: t.__setitem__(np.s_[0, :], [5, 5, -3]), ValueError, "(0, 2) cannot be -3"),
    ],
)
def test_bad_questions(call, error, text):
    land = jb.Terrain(SMALL)
    with pytest.raises(error, match=re.escape(text)):
        call(land)
    assert np.asarray(land).tolist() == [[1, 2, 0.5], [0, INF, 4]]


def test_a_terrain_prints_copies_and_pickles():
    land = jb.Terrain(SMALL, diagonal=True, step="mean", cell_size=(2, 3))
    for twin in [copy.copy(land), pickle.loads(pickle.dumps(land))]:
        assert repr(twin) == (
            "Terrain(shape=(2, 3), diagonal=True, cut_corners=False, step='mean', "
            "cell_size=(2.0, 3.0))"
        )
        assert twin.route((0, 0), (0, 1)) == land.route((0, 0), (0, 1))
        twin[0, 1] = np.ma.masked
        assert (twin[0, 1], land[0, 1]) == (INF, 2)
    assert repr(land.route((0, 0), (0, 1))) == "CostRoute(cost=3.0, steps=1, length=2.0)"
