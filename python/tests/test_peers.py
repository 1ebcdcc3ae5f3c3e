"""Fields and GeoTIFFs against other libraries, with the options that docs/costs.md gives for each."""

import os
import subprocess

import dijkstra3d
import numpy as np
import pytest
import rasterio
import tcod.path
from skimage.graph import MCP_Geometric

import jailbreak_grid as jb

SEEDS = range(10)
NO_DATA = -9999


def random_costs(seed):
    """Whole costs with 0 for a wall, and three open cells."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(20, 120, 2)
    costs = rng.integers(1, 50, shape) * (rng.random(shape) > 0.2)
    return costs, [tuple(cell) for cell in rng.permutation(np.argwhere(costs))[:3].tolist()]


@pytest.mark.parametrize("seed", SEEDS)
def test_scikit_image(seed):
    whole, sources = random_costs(seed)
    costs = np.where(whole, np.sqrt(whole), np.inf)
    width, height = (1, 1) if seed % 2 else (30, 20)
    expected, _ = MCP_Geometric(costs, sampling=(height, width)).find_costs(sources)
    land = jb.Terrain(
        costs, diagonal=True, cut_corners=True, step="mean", cell_size=(width, height)
    )
    np.testing.assert_allclose(land.field(sources), expected, rtol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_dijkstra3d(seed):
    # It has no walls, and its sums are float32, which holds these whole numbers.
    costs, (source, *_) = random_costs(seed)
    expected = dijkstra3d.distance_field(costs.astype(np.float32), source, connectivity=4)
    np.testing.assert_array_equal(jb.Terrain(costs).field(source), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_tcod(seed):
    costs, sources = random_costs(seed)
    initial = [0, -40, 25]
    expected = tcod.path.maxarray(costs.shape)
    expected[tuple(np.transpose(sources))] = initial
    tcod.path.dijkstra2d(expected, costs, cardinal=1, diagonal=None, out=expected)
    expected = np.where(expected == np.iinfo(np.int32).max, np.inf, expected)
    land = jb.Terrain(np.ma.masked_equal(costs, 0))
    np.testing.assert_array_equal(land.field(sources, initial=initial), expected)


@pytest.fixture
def command(root, tmp_path):
    program = root / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/jailbreak"
    return lambda line: subprocess.run([program, *line.split()], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("crs", "layout"),
    [
        ("EPSG:32633", {}),
        ("EPSG:5070", {"tiled": True, "compress": "lzw"}),
        ("+proj=laea +lat_0=41 +lon_0=7 +ellps=GRS80 +units=m", {"compress": "deflate"}),
    ],
)
def test_rasterio_reads_our_geotiffs_where_the_input_lay(command, tmp_path, crs, layout):
    whole, sources = random_costs(0)
    height, width = whole.shape
    transform = rasterio.Affine(30, 0, 500_100.5, 0, -20, 4_649_000)
    profile = {"height": height, "width": width, "count": 1, "dtype": "float32", "nodata": NO_DATA}
    path = tmp_path / "costs.tif"
    with rasterio.open(path, "w", crs=crs, transform=transform, **profile, **layout) as file:
        file.write(np.where(whole, whole, NO_DATA).astype(np.float32), 1)
    with rasterio.open(path) as file:
        position = file.crs, file.transform
        (x, y), goal = file.xy(*sources[0]), "{},{}".format(*sources[1])

    def read(name):
        with rasterio.open(tmp_path / name) as file:
            assert (file.crs, file.transform) == position
            return file.read(1, masked=True)

    costs = jb.read_costs(path)
    np.testing.assert_array_equal(costs, np.where(whole, whole, np.inf))
    field, nearest = jb.Terrain(costs, cell_size=(30, 20)).nearest(sources[:2])
    ends = f"--from x={x},y={y}"
    command(f"field costs.tif --costs {ends} --from {goal} --out field.tif --nearest nearest.tif")
    np.testing.assert_array_equal(read("field.tif").mask, field == np.inf)
    np.testing.assert_array_equal(read("field.tif").filled(np.inf), field)
    np.testing.assert_array_equal(read("nearest.tif").filled(0), nearest + 1)

    route = jb.Terrain(costs, cell_size=(30, 20)).route(sources[0], sources[1])
    command(f"route costs.tif --costs {ends} --to {goal} --mask way.tif --corridor corridor.tif")
    assert read("corridor.tif").min() == route.cost
    assert np.argwhere(read("way.tif")).tolist() == sorted(route.path.tolist())

    kinds = "--floor-values 1..25 --door-values 26.. --wall-values nodata"
    cells = np.where(whole, whole > 25, -1)
    command(f"field costs.tif {kinds} {ends} --out doors.tif")
    np.testing.assert_array_equal(read("doors.tif").filled(-1), jb.field(cells, sources[0]))
    command(f"route costs.tif {kinds} {ends} --to {goal} --out dug.tif")
    np.testing.assert_array_equal(read("dug.tif").mask, cells == -1)
