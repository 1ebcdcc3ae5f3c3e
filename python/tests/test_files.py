import doctest
import re

import matplotlib
import numpy as np
import pytest
import rasterio

import jailbreak_grid as jb


def test_characters_and_values_are_named_by_keywords(tmp_path):
    (tmp_path / "rows").write_text("@ +\n##.\n")
    cells = jb.read_map(tmp_path / "rows", floor="@ ", door="+", wall="#")
    assert cells.dtype == np.int8
    assert cells.tolist() == [[0, 0, 1], [-1, -1, 0]]

    np.save(tmp_path / "raster.npy", [[11, 41, 42], [71, np.nan, 0]])
    for doors in ["41..42", [41, 42], np.array([41.0, 42.0])]:
        cells = jb.read_map(
            tmp_path / "raster.npy", floor_values=71, door_values=doors, wall_values=[11, "nan"]
        )
        assert cells.tolist() == [[-1, 1, 1], [0, -1, 0]]


def test_costs_are_numbers_or_are_named(tmp_path):
    (tmp_path / "table.csv").write_text("0.1,41,-1\n42,0,7\n")
    costs = jb.read_costs(tmp_path / "table.csv", wall_values=0)
    assert costs.dtype == np.float64
    assert costs.tolist() == [[0.1, 41, np.inf], [42, np.inf, 7]]
    (tmp_path / "rows").write_text(".~~\n#.=\n")
    for cost in [{".": 1, "~": 2.5, "#": "wall", "=": 0}, [".=1", "~=2.5", "#=wall", "==0"]]:
        assert jb.read_costs(tmp_path / "rows", cost=cost).tolist() == [
            [1, 2.5, 2.5],
            [np.inf, 1, 0],
        ]
    with pytest.raises(ValueError, match="rows: .*'~'.*cost="):
        jb.read_costs(tmp_path / "rows", cost={".": 1})


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
def test_files_beside_a_raster_are_read(tmp_path):
    with rasterio.open(tmp_path / "a.tif", "w", width=2, height=1, count=1, dtype="uint8") as file:
        file.write(np.uint8([[3, 9]]), 1)
    (tmp_path / "a.tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1"><NoDataValue>9</NoDataValue></PAMRasterBand>'
        "</PAMDataset>"
    )
    assert jb.read_costs(tmp_path / "a.tif").tolist() == [[3, np.inf]]


def test_a_skipped_title_is_a_warning(tmp_path):
    (tmp_path / "titled").write_text("My first level\n.#\n#.\n")
    with pytest.warns(UserWarning, match="skipped 1 line as a title"):
        assert jb.read_map(str(tmp_path / "titled")).shape == (2, 2)


def test_bad_files_name_the_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.txt"):
        jb.read_map(tmp_path / "missing.txt")
    with pytest.raises(IsADirectoryError):
        jb.read_map(tmp_path)
    (tmp_path / "table.csv").write_text("0,1\n0,7\n")
    with pytest.raises(ValueError, match="table.csv: .*7.*door_values="):
        jb.read_map(tmp_path / "table.csv")
    with pytest.raises(TypeError, match="None"):
        jb.read_map(tmp_path / "table.csv", door_values=[None])


def test_contest_inputs(root):
    assert jb.solve((root / "examples/prison.in").read_text()) == [4, 3]
    assert jb.solve(b"3 1\n010\n") == [1]
    assert jb.solve("1\n3 4\n****\n*$$*\n****\n") == [-1]
    with pytest.raises(ValueError, match="line 4"):
        jb.solve("1\n2 3\n$.$\n.x.\n")
    with pytest.raises(TypeError):
        jb.solve(7)


@pytest.mark.filterwarnings("ignore:.*non-interactive")
def test_the_docs_examples_are_true(root, monkeypatch):
    monkeypatch.chdir(root)
    matplotlib.use("Agg")
    for page in ["README.md", "docs/python.md"]:
        blocks = re.findall(r"```pycon\n(.*?)```", (root / page).read_text(), re.DOTALL)
        examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
        failed, attempted = doctest.DocTestRunner().run(examples)
        assert attempted and not failed
    assert doctest.testmod(jb) == (0, 1)
