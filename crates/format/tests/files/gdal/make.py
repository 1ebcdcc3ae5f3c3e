"""Writes the TIFFs of this folder, except tiles.tif. It needs rasterio and Pillow."""

from pathlib import Path

import numpy as np
import rasterio
from PIL import Image, TiffImagePlugin, TiffTags
from rasterio.transform import from_origin

HERE = Path(__file__).parent
PLACE = {"crs": "EPSG:32633", "transform": from_origin(500, 900, 30, 20)}
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def create(name, cells, **options):
    height, width = cells.shape
    file = rasterio.open(
        HERE / name, "w", "GTiff", width, height, 1, dtype=cells.dtype, **PLACE | options
    )
    file.write(cells, 1)
    return file


def with_tags(name, cells, kind, tags):
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, value in tags.items():
        directory[tag] = value
        directory.tagtype[tag] = kind
    Image.fromarray(cells).save(HERE / name, tiffinfo=directory)


row, column = np.indices((20, 35))
numbers = (row * row + 3 * column + row * column // 7) % 5
create(
    "lzw-differences.tif",
    numbers.astype("i2"),
    compress="lzw",
    predictor=2,
    endianness="big",
    **TILES,
).close()
create(
    "zstd.tif", numbers.astype("u1"), compress="zstd", predictor=2, blockysize=8, bigtiff="yes"
).close()
create(
    "float-predictor.tif", numbers.astype("f8"), compress="deflate", predictor=3, **TILES
).close()

# A fax with the lowest bit first, and the default of 2³² - 1 rows a strip.
fax = HERE / "group4.tif"
Image.fromarray(numbers != 0).save(fax, compression="group4", tiffinfo={262: 0, 266: 2})
rows = b"\x16\x01\x03\0\x01\0\0\0\x14\0\0\0"
assert rows in fax.read_bytes()
fax.write_bytes(fax.read_bytes().replace(rows, b"\x16\x01\x04\0\x01\0\0\0\xff\xff\xff\xff"))

cross = np.array([[0, 1], [1, 0]], "u1")
with create("white-palette.tif", cross, nbits=2, photometric="palette") as file:
    file.write_colormap(1, {0: (0, 0, 0), 1: (255, 255, 255)})
with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), create("masked.tif", cross) as file:
    file.write_mask(np.array([[True, False], [True, True]]))
with create("point.tif", cross) as file:
    file.update_tags(AREA_OR_POINT="Point")
with create(
    "degrees.tif", cross, crs="EPSG:4326", transform=from_origin(15, 50, 0.01, 0.01)
) as file:
    file.scales = [0.5]
with_tags(
    "float-tags.tif", cross, TiffTags.FLOAT, {33550: (30, 20, 0), 33922: (0, 0, 0, 500, 900, 0)}
)

lowest = np.array([[0, np.finfo("f4").min], [1, 0]], "f4")
with_tags("seven-digits.tif", lowest, TiffTags.ASCII, {42113: "-3.402823e+38"})
with_tags("six-digits.tif", lowest, TiffTags.ASCII, {42113: "-3.40282e+38"})
