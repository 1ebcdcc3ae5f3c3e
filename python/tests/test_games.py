"""What a game does each turn: it edits the map, asks for ranges, and moves its walkers."""

import re

import numpy as np
import pytest

import jailbreak_grid as jb

SHAPE = (6, 7)
CHECKERS = np.indices(SHAPE).sum(axis=0) % 2 == 0


def random_cells(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice([0, 1, -1], (23, 70), p=[0.6, 0.25, 0.15])
    return cells, rng.permutation(np.argwhere(cells >= 0))


@pytest.mark.parametrize("kind", [jb.Map, jb.Terrain])
@pytest.mark.parametrize(
    "index",
    [
        (2, 3),
        np.s_[1:4, 2:],
        np.s_[::-2, -3:99],
        np.s_[2, :],
        np.s_[:, np.int8(6)],
        np.s_[2:4],
        np.s_[3:3, :],
        ...,
        CHECKERS,
        np.where(CHECKERS),
        np.ix_([0, 5], [1, 2, 6]),
        ([0, 1, 2], [4, 5, 6]),
        ([0, 1, 2], 4),
    ],
)
def test_an_index_picks_what_it_does_in_numpy(kind, index):
    cells = np.zeros(SHAPE, int)
    level = kind(cells)
    for value in [1, np.random.default_rng(0).integers(0, 2, cells[index].shape)]:
        cells[index] = level[index] = value
        np.testing.assert_array_equal(np.asarray(level), cells)
        assert np.shape(level[index]) == cells[index].shape
        np.testing.assert_array_equal(level[index], cells[index])
        np.testing.assert_array_equal(level.field((0, 0)), kind(cells).field((0, 0)))


@pytest.mark.parametrize("kind", [jb.Map, jb.Terrain])
@pytest.mark.parametrize("form", [list, np.array])
def test_a_list_of_cells_is_an_index(kind, form):
    level = kind([[0, 0, 0], [0, 0, 0]])
    level[form([(0, 1), (1, 2)])] = 1
    level[form([(0, 0), (0, 1)])] = [True, False]
    level[form([])] = 1
    assert np.asarray(level).tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("index", "value", "text"),
    [
        ([(0, 0), (6, 0)], 1, "the index[1]: (6, 0) is off the map"),
        (np.s_[-1, :], 1, "is off the map"),
        (np.s_[0, :3], [1, 1, 2], "(0, 2) cannot be 2"),
        (np.s_[0, :3], [1, 1], "the value has shape (2,), but the index picks (3,)"),
        (CHECKERS.T, 1, "mask of shape (7, 6)"),
        (((0, 1), (2, 3)), 1, "give a list of cells"),
    ],
)
def test_a_bad_edit_changes_nothing(index, value, text):
    level = jb.Map(np.zeros(SHAPE))
    with pytest.raises(ValueError, match=re.escape(text)):
        level[index] = value
    assert not np.asarray(level).any()


@pytest.mark.parametrize("keywords", [{}, {"door_cost": 3}, {"door_cost": 0, "limit": 0}])
def test_a_range_is_the_near_part_of_the_field(keywords):
    cells, spots = random_cells(0)
    level = jb.Map(cells)
    for source in spots[:10]:
        whole = level.field(source, **keywords)
        near = np.where(whole > 6, -1, whole)
        np.testing.assert_array_equal(level.field(source, within=6.5, **keywords), near)
        reached, costs = level.reachable(source, within=6, **keywords)
        np.testing.assert_array_equal(costs, np.sort(near[near >= 0]))
        np.testing.assert_array_equal(costs, near[tuple(reached.T)])
        for target in spots[:40]:
            route = level.route(source, target, within=6, **keywords)
            assert (route.total if route else -1) == near[tuple(target)]


@pytest.mark.parametrize("keywords", [{}, {"door_cost": 3}])
def test_starting_values_rank_the_goals(keywords):
    cells, spots = random_cells(1)
    goals, initial = spots[:3], [7, 0, 2]
    each = np.ma.masked_less([jb.field(cells, goal, **keywords) for goal in goals], 0)
    expected = (each + np.reshape(initial, (3, 1, 1))).min(axis=0).filled(-1)
    np.testing.assert_array_equal(jb.field(cells, goals, initial=initial, **keywords), expected)
    for value in [-1, 0.5]:
        with pytest.raises(ValueError, match="whole numbers from 0"):
            jb.field(cells, goals, initial=value, **keywords)


@pytest.mark.parametrize(
    "make",
    [
        lambda cells: (jb.Map(cells), {}, cells),
        lambda cells: (jb.Map(cells), {"door_cost": 4}, 1 + 4 * cells),
        lambda cells: (jb.Terrain(cells, diagonal=True), {}, cells),
    ],
)
def test_walkers_retrace_a_best_way(make):
    cells, (player, *walkers) = random_cells(2)
    level, keywords, costs = make(cells)
    field = level.field(player, **keywords)
    moved = level.next_cells(field, walkers[:60], sources=player)
    for walker, after in zip(walkers, moved, strict=False):
        way = level.descend(field, walker, sources=player)
        if level.route(player, walker) is None:
            assert way is None and (after == walker).all()
            continue
        np.testing.assert_array_equal(way[[0, 1, -1]], [walker, after, player])
        lengths = np.hypot(*np.diff(way, axis=0).T)
        assert lengths.max() < 2 and (cells[tuple(way.T)] >= 0).all()
        assert lengths @ costs[tuple(way[:-1].T)] == pytest.approx(field[tuple(walker)])


def test_walkers_pass_a_goal_that_another_outbids():
    level = jb.Map([[0, 0, 0, 0]])
    goals = {"sources": [(0, 0), (0, 2)], "initial": [0, 1]}
    assert level.descend(level.field(**goals), (0, 3), **goals)[:, 1].tolist() == [3, 2, 1, 0]


def test_walkers_take_any_array_as_their_field():
    level = jb.Map([[0, 0, 0, 0, -1, 0]])
    for field in [
        np.array([[-1, 5, 7, 9, 0, -1]]),
        np.array([[-1, 5, 7, 9, 0, -1]], np.int32),
        np.array([[np.nan, -1, -0.5, 0, -9, np.inf]], np.float32),
    ]:
        walkers = [(0, 1), (0, 3), (0, 5)]
        assert level.next_cells(field, walkers).tolist() == [[0, 1], [0, 2], [0, 5]]
        assert level.next_cells(field, (0, 3)).tolist() == [0, 2]
        assert level.next_cells(field, []).shape == (0, 2)
    with pytest.raises(ValueError, match=re.escape("walkers[0]: (0, 4) is on a wall")):
        level.next_cells(field, [(0, 4)])
    with pytest.raises(ValueError, match=re.escape("field has shape (6, 1)")):
        level.descend(field.T, (0, 0))


def test_results_compare_by_value():
    cells = [[0, 1, 0], [0, 1, 0]]
    for ask in [
        lambda row: jb.route(cells, (row, 0), (row, 2)),
        lambda row: jb.join(cells, [(row, 0), (row, 1)]),
        lambda row: jb.Terrain(cells).route((row, 0), (row, 2)),
    ]:
        assert ask(0) == ask(0) != ask(1)
        assert ask(0) != repr(ask(0)) == repr(ask(1))
        assert len({ask(0), ask(0), ask(1)}) == 2
