"""What is taken, and how the rest is refused."""

import copy
import pickle
import re

import numpy as np
import pytest

import jailbreak_grid as jb

SIGNED = np.random.default_rng(0).integers(-1, 2, (70, 131))
SMALL = [[0, 1, 0], [0, -1, 1]]


def unaligned(cells):
    return np.frombuffer(b"\0" + cells.tobytes(), cells.dtype, offset=1).reshape(cells.shape)


LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    unaligned,
    lambda cells: cells[::-2, ::3],
    lambda cells: cells.T[1:],
    lambda cells: np.broadcast_to(cells[0], cells.shape),
    lambda cells: cells.astype(cells.dtype.newbyteorder()),
    lambda cells: np.asfortranarray(cells.astype(cells.dtype.newbyteorder())),
    np.ma.masked_array,
    np.ndarray.tolist,
]


@pytest.mark.parametrize("dtype", list("?bhilqBHILQefd"))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_type_and_layout(dtype, layout):
    cells = layout((abs(SIGNED) if np.dtype(dtype).kind in "bu" else SIGNED).astype(dtype))
    np.testing.assert_array_equal(np.asarray(jb.Map(cells)), cells)


def test_any_byte_but_zero_is_true():
    cells = np.array([[0, 2, 255]], np.uint8).view(bool)
    assert jb.field(cells, (0, 0)).tolist() == [[0, 1, 2]]


@pytest.mark.parametrize(
    "sources",
    [
        (0, 2),
        [0, 2],
        [(0, 2)],
        ((0, 2), (0, 2)),
        (np.int8(0), np.uint64(2)),
        np.array([0, 2], ">u2"),
        np.asfortranarray([[0, 2], [0, 2]]),
        [np.array([0, 2]), np.array([0, 2])],
        [[False, False, True], [False, False, False]],
    ],
)
def test_every_spelling_of_a_cell(sources):
    assert jb.field(SMALL, sources).tolist() == [[1, 1, 0], [1, -1, 1]]


def test_places_by_name():
    vault = np.pad([[0]], 2, constant_values=1)
    assert jb.field(vault, "outside")[2].tolist() == [1, 2, 2, 2, 1]
    assert jb.field(vault, "floor")[2].tolist() == [2, 1, 0, 1, 2]
    assert jb.join(vault, ["outside", (2, 2)]).doors == 2
    outside = jb.route(vault, "outside", "outside")
    assert (outside.doors, outside.steps, outside.path.shape) == (0, 0, (0, 2))
    assert jb.Terrain(vault).route("outside", "outside").cost == 0


def test_places_that_are_cut_off_are_named():
    cells = [[0, 1, 0, -1, 0]]
    with pytest.warns(UserWarning, match=re.escape("cut off 1 of 3 places: (0, 4)")):
        assert jb.join(cells) is None
    tree = jb.Map(cells).join(largest=True)
    assert (tree.doors, tree.cut_off) == (1, ((0, 4),))
    assert jb.join([[0, 1, 0]], largest=True) == jb.join([[0, 1, 0]])


@pytest.mark.parametrize(
    ("cells", "error", "text"),
    [
        ([[0, 1], [0, 2]], ValueError, "cells[1, 1] is 2"),
        (np.asfortranarray([[0, 0, 7], [5, 0, 0]]), ValueError, "cells[0, 2] is 7"),
        (np.array([[0, 255]], np.uint8), ValueError, "cells[0, 1] is 255"),
        (np.array([[0, 2**64 - 1]], np.uint64), ValueError, "cells[0, 1] is 1844"),
        ([[0, 2**32]], ValueError, "cells[0, 1] is 4294967296"),
        ([[0, 2**70]], ValueError, "cells[0][1] is out of range"),
        ([[0, 0.5]], ValueError, "cells[0, 1] is 0.5"),
        ([[0, np.nan]], ValueError, "cells[0, 1] is nan"),
        ([[0, 1], [0]], ValueError, "cells[1] has length 1"),
        ([0, 1], ValueError, "shape (2,)"),
        (np.zeros((2, 2, 3), int), ValueError, "shape (2, 2, 3)"),
        ([[]], ValueError, "a side is zero"),
        (np.broadcast_to(0, (10**6, 10**6)), ValueError, "too large"),
        (np.ma.masked_equal([[0, 1]], 1), ValueError, "masked"),
        ([[0, None]], TypeError, "cells[0][1] is of type NoneType"),
        ([".#", ".."], TypeError, "cells[0] is of type str"),
        (np.zeros((2, 2), complex), TypeError, "complex"),
        (None, TypeError, "cells is of type NoneType"),
    ],
)
def test_bad_cells(cells, error, text):
    with pytest.raises(error, match=re.escape(text)):
        jb.field(cells, (0, 0))


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda m: m.field((2, 0)), ValueError, "sources: (2, 0) is off the map"),
        (lambda m: m.field((0, -1)), ValueError, "(0, -1) is off the map"),
        (lambda m: m.field((0, 2**70)), ValueError, "sources[1] is out of range"),
        (lambda m: m.route((0, 0), [(0, 1), (1, 1)]), ValueError, "targets[1]: (1, 1) is on a w"),
        (lambda m: m.field(np.ones((2, 3), bool)), ValueError, "(1, 1) is on a wall"),
        (lambda m: m.field(np.ones((3, 2), bool)), ValueError, "mask of shape (3, 2)"),
        (lambda m: m.field(np.zeros((2, 3), bool)), ValueError, "holds no cell"),
        (lambda m: m.field(np.where(np.equal(SMALL, 1))), ValueError, "np.where"),
        (lambda m: m.field([]), ValueError, "holds no cell"),
        (lambda m: m.field((0, 0, 0)), ValueError, "shape (3,)"),
        (lambda m: m.field("inside"), ValueError, '"outside" or "floor"'),
        (lambda m: m.field((0.5, 0)), TypeError, "must hold integers"),
        (lambda m: m.field(3), TypeError, "(row, column)"),
        (lambda m: m.join(None), TypeError, "places is of type NoneType"),
        (lambda m: m.field((0, 0), limit=-1), ValueError, "limit is -1"),
        (lambda m: m.field((0, 0), door_cost=1.5), TypeError, "door_cost is of type float"),
        (lambda m: m.field((0, 0), door_cost=2**31), ValueError, "too high"),
        (lambda m: m.field((0, 0), door_cost=1, limit=1), ValueError, "not both"),
        (lambda m: m.join(seconds=np.nan), ValueError, "seconds is NaN"),
        (lambda m: m.join(seconds=1, quick=True), ValueError, "one of the two"),
        (lambda m: m.routes([[0, 0, 0, 1], [0, 0, 9, 9]]), ValueError, "pairs[1]: (9, 9) is off"),
        (lambda m: m.routes([[0, 0]]), ValueError, "(N, 4)"),
        (lambda m: m[0], TypeError, "[row, column]"),
        (lambda m: m[0, 0.5], TypeError, "the column is of type float"),
        (lambda m: m.field((0, 0), within=-1), ValueError, "within is -1"),
        (lambda m: m[-1, 0], ValueError, "off the map"),
        (lambda m: m.__setitem__((0, 0), 2), ValueError, "(0, 0) cannot be 2"),
        (lambda m: m.__setitem__((0, 0), "#"), TypeError, "of type str"),
        (lambda m: jb.Map(m, solver="fast"), ValueError, "auto, bitset"),
    ],
)
def test_bad_questions(call, error, text):
    level = jb.Map(SMALL)
    with pytest.raises(error, match=re.escape(text)):
        call(level)
    assert np.asarray(level).tolist() == SMALL


def test_maps_and_results_print_copy_and_pickle():
    level = jb.Map(SMALL, solver="deque")
    twin = copy.copy(level)
    twin[0, 1] = False
    assert (level[0, 1], twin[0, 1]) == (1, 0)
    for value, text in [
        (level, "Map(shape=(2, 3), solver='deque')"),
        (level.route((0, 0), (1, 2)), "Route(doors=2, steps=3)"),
        (level.join(), "Tree(doors=1, bound=1, exact=True)"),
    ]:
        assert repr(value) == repr(pickle.loads(pickle.dumps(value))) == text
