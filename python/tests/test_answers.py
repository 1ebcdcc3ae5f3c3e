"""The searches, against SciPy's."""

import itertools

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

import jailbreak_grid as jb

# So dear that no detour outweighs one door.
DEAR = 10**6


def random_map(seed, most=90):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, most, 2)
    cells = rng.choice([0, 1, -1], shape, p=[0.45, 0.4, 0.15])
    cells[0, 0] = 0
    return cells, rng.permutation(np.argwhere(cells >= 0))


def costs_by_scipy(cells, sources, step, door):
    index = np.arange(cells.size).reshape(cells.shape)
    ends = np.hstack(
        [
            [index[:, :-1].ravel(), index[:, 1:].ravel()],
            [index[:-1].ravel(), index[1:].ravel()],
        ]
    )
    ends = np.hstack([ends, ends[::-1]])
    tails, heads = ends[:, (cells.ravel()[ends] >= 0).all(axis=0)].astype(np.int32)
    weights = step + door * cells.ravel()[heads].astype(float)
    graph = sparse.csr_matrix((weights, (tails, heads)), shape=(cells.size, cells.size))
    starts = [index[tuple(source)] for source in sources]
    costs = dijkstra(graph, indices=starts, min_only=True).reshape(cells.shape)
    return np.where(np.isinf(costs), -1, costs).astype(np.int64)


def are_connected(passable, places):
    labels = ndimage.label(passable)[0][tuple(np.transpose(places))]
    return labels[0] > 0 and (labels == labels[0]).all()


@pytest.mark.parametrize("seed", range(30))
def test_fields(seed):
    cells, spots = random_map(seed)
    sources = spots[: 1 + seed % 3]
    doors = costs_by_scipy(cells, sources, 0, 1)
    field = jb.field(cells, sources)
    assert field.dtype == np.int32
    np.testing.assert_array_equal(field, doors)
    np.testing.assert_array_equal(jb.field(cells, sources, limit=3), np.where(doors > 3, -1, doors))
    np.testing.assert_array_equal(
        jb.field(cells, sources, door_cost=7), costs_by_scipy(cells, sources, 1, 7)
    )


@pytest.mark.parametrize("seed", range(30))
def test_routes_can_be_walked_and_are_best(seed):
    cells, (source, *targets) = random_map(seed)
    best = costs_by_scipy(cells, [source], 1, DEAR)
    for target in targets[:10]:
        route = jb.route(cells, source, target)
        if route is None:
            assert best[tuple(target)] == -1
            continue
        assert (route.doors, route.steps) == divmod(best[tuple(target)], DEAR)
        np.testing.assert_array_equal(route.path[[0, -1]], [source, target])
        assert np.abs(np.diff(route.path, axis=0)).sum(axis=1).tolist() == [1] * route.steps
        assert (cells[tuple(route.path.T)] >= 0).all()
        doors = [cell for cell in route.path[1:].tolist() if cells[tuple(cell)] == 1]
        assert route.opened.shape == (route.doors, 2)
        assert route.opened.tolist() == sorted(doors)


@pytest.mark.parametrize("count", [0, 1, 1000])
def test_many_routes_come_in_order(count):
    cells, (source, *targets) = random_map(1)
    targets = np.resize(targets, (count, 2))
    best = costs_by_scipy(cells, [source], 1, DEAR)[tuple(targets.T)]
    expected = np.where(best < 0, -1, np.divmod(best, DEAR)).T
    pairs = np.hstack([np.resize(source, (count, 2)), targets])
    np.testing.assert_array_equal(jb.Map(cells).routes(pairs), expected)


def test_a_door_cost_and_a_limit_choose_the_route():
    level = jb.Map([[0, 1, 0], [0, -1, 0], [0, 0, 0]])
    for keywords, expected in [
        ({}, [0, 6]),
        ({"door_cost": 3}, [1, 2]),
        ({"door_cost": 3, "limit": 0}, [0, 6]),
    ]:
        route = level.route((0, 0), (0, 2), **keywords)
        assert [route.doors, route.steps] == expected
        assert level.routes([[0, 0, 0, 2]], **keywords).tolist() == [expected]
    assert jb.route([[0, 1, 0]], (0, 0), (0, 2), limit=0) is None


@pytest.mark.filterwarnings("ignore:walls cut off")
@pytest.mark.parametrize("seed", range(30))
def test_no_fewer_doors_join_the_places(seed):
    cells, spots = random_map(seed, most=6)
    places = spots[:4]
    tree = jb.join(cells, places)
    if tree is None:
        assert not are_connected(cells >= 0, places)
        return
    assert tree.exact and tree.bound == tree.doors == len(tree.opened)
    assert are_connected(tree.dug == 0, places)
    for fewer in itertools.combinations(np.flatnonzero(cells == 1), max(tree.doors - 1, 0)):
        passable = cells == 0
        passable.flat[list(fewer)] = True
        assert tree.doors == 0 or not are_connected(passable, places)


@pytest.mark.parametrize("keywords", [{}, {"quick": True}, {"seconds": 0}])
def test_all_caves_become_one(keywords):
    rock = ndimage.uniform_filter(np.random.default_rng(0).random((60, 90)), 4) < 0.55
    tree = jb.join(rock, **keywords)
    assert ndimage.label(~rock)[1] > 16
    assert ndimage.label(tree.dug == 0)[1] == 1
    assert tree.dug.dtype == np.int8
    np.testing.assert_array_equal(np.argwhere(tree.dug != rock), tree.opened)
    assert {*map(tuple, tree.opened)} <= {*map(tuple, tree.ways)}
    assert tree.bound <= jb.join(rock).doors <= tree.doors
    assert tree.exact == (tree.bound == tree.doors)


@pytest.mark.parametrize("solver", ["auto", "bitset", "regions", "corridors", "deque"])
def test_a_map_follows_its_edits(solver):
    cells, (source, *others) = random_map(2)
    level = jb.Map(cells, solver=solver)
    for (row, column), value in zip(others[:20], itertools.cycle([-1, 0, 1])):
        cells[row, column] = level[row, column] = value
        assert level[row, column] == value
        np.testing.assert_array_equal(level.field(source), costs_by_scipy(cells, [source], 0, 1))
    assert level.shape == cells.shape
    np.testing.assert_array_equal(np.asarray(level), cells)
