//! Maps of costs, in every format.

use jailbreak_core::{Costs, Values};
use jailbreak_format::{CostMap, Label, Legend, read_costs};
use png::{BitDepth, ColorType};

use crate::pictures::picture;
use crate::rasters::array;
use crate::tiffs::tiff;
use crate::{assert_outcome, legend};

/// The costs with spaces between them, `*` for a wall, and a slash between rows.
fn sketch(map: &CostMap) -> String {
    let costs = map.costs();
    let cell = |point| costs.get(point).unwrap().to_string().replace("inf", "*");
    let row = |row| Vec::from_iter((0..costs.width()).map(|column| cell((row, column)))).join(" ");
    Vec::from_iter((0..costs.height()).map(row)).join("/")
}

#[track_caller]
fn assert_costs(legend: &Legend, file: impl AsRef<[u8]>, expected: &str) {
    let map = legend.read_costs(file.as_ref()).map_err(|error| error.to_string());
    assert_outcome(&map.map(|map| sketch(&map)), expected, &String::from_utf8_lossy(file.as_ref()));
}

fn priced(flags: &str, entries: &[&str]) -> Legend {
    entries.iter().try_fold(legend(flags), |legend, entry| legend.cost(entry)).unwrap()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    let data: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    array("'<f4'", false, &format!("(1, {})", numbers.len()), &data)
}

#[test]
fn numbers_are_costs_in_every_format() {
    for file in [
        &b"7,0,3\n2,9,1\n"[..],
        b"7,0;0,0;3,0\n2,0;9,0;1,0\n",
        b"703\n291\n",
        b"2 3\n703\n291\n",
        b"[[7, -0.0, 3], [2, 9, 1]]",
        b"ncols 3\nnrows 2\n7 0 3\n2 9 1\n",
        b"P2 3 2 9 7 0 3 2 9 1",
        &array("'>u2'", false, "(2, 3)", &[0, 7, 0, 0, 0, 3, 0, 2, 0, 9, 0, 1]),
        &array("'|i1'", true, "(2, 3)", &[7, 2, 0, 9, 3, 1]),
        &tiff(&[(256, 3)], &[7, 0, 3, 2, 9, 1]),
    ] {
        assert_costs(&Legend::new(), file, "7 0 3/2 9 1");
        assert_costs(&legend("wall-values=0,8.."), file, "7 * 3/2 * 1");
        assert_costs(&priced("", &["7=0.5"]).numbers_are_costs(true), file, "0.5 0 3/2 9 1");
        assert_costs(&priced("", &["..3=2", "3=wall", "4..=0.1"]), file, "0.1 2 */2 0.1 2");
        assert_costs(&priced("", &["2..=5"]), file, "!0 at row 0, column 1 has no cost");
        let map = legend("at=3..7").read_costs(file).unwrap();
        assert!(map.mask(Label::Range(3.0, 7.0)).unwrap().iter().eq([(0, 0), (0, 2)]));
    }
}

#[test]
fn only_some_negative_numbers_are_walls() {
    let numbers = [0.5, -1.0, f32::NAN, f32::INFINITY, -0.0];
    for file in [floats(&numbers), b"0.5,-1,nan,inf,-0".to_vec()] {
        assert_costs(&Legend::new(), &file, "0.5 * * * 0");
        assert_costs(&priced("", &["nan=4", "-1=2"]).numbers_are_costs(true), &file, "0.5 2 4 * 0");
    }
    for file in [floats(&[1.0, -0.1, f32::NEG_INFINITY]), b"1,-0.1,-inf".to_vec()] {
        assert_costs(&Legend::new(), &file, "!the cost -0.1 at row 0, column 1 is negative");
        assert_costs(&legend("wall-values=-0.1"), &file, "!-inf at row 0, column 2 is negative");
        assert_costs(&legend("wall-values=..0"), &file, "1 * *");
    }
    let grid = "ncols 3\nnrows 1\nnodata_value 255\n4 255 2\n";
    assert_costs(&Legend::new(), grid, "4 * 2");
    assert_costs(&priced("", &["..=3"]), grid, "3 * 3");
    assert_costs(&priced("", &["..=3", "nodata=9"]), grid, "3 9 3");
}

#[test]
fn costs_are_narrow_only_while_nothing_is_lost() {
    let values = |text: &str| read_costs(text.as_bytes()).unwrap().into_costs().into_values();
    assert_eq!(values("0.5,-1\n3,4"), Values::F32(vec![0.5, f32::INFINITY, 3.0, 4.0]));
    assert_eq!(values("0.5,-1\n3,0.1"), Values::F64(vec![0.5, f64::INFINITY, 3.0, 0.1]));
}

#[test]
fn a_large_array_in_fortrans_order_is_turned() {
    let cost = |(row, column): (usize, usize)| (row * 100 + column) as f64;
    let data = (0..70 * 45).flat_map(|at| cost((at % 70, at / 70)).to_le_bytes());
    let file = array("'<f8'", true, "(70, 45)", &Vec::from_iter(data));
    assert_eq!(read_costs(&file[..]).unwrap().costs(), &Costs::from_fn(70, 45, cost).unwrap());
}

#[test]
fn characters_and_colours_get_their_costs_from_the_legend() {
    for (flags, entries, text, expected) in [
        ("at=S", &["~=5"][..], "S.~*", "1 1 5 *"),
        ("at=S", &["S=0", ".=2", "==3"], "S.=", "0 2 3"),
        ("at=7", &["~=5"], "7.~", "1 1 5"),
        ("at=7", &["2=5"], "7,2,2", "!7 at row 0, column 0 has no cost"),
        ("", &["~=5"], ".~T", "!unknown cell 'T' at row 0, column 2: it has no cost"),
        ("", &["~=5"], ".~#", "!the door '#' at row 0, column 2 has no cost"),
        ("wall=#", &["~=5", "#=wall"], ".~#", "1 5 *"),
        ("wall=~", &["~=5"], ".~", "!is named by both --wall and --cost as 5"),
        ("", &["1..3=5", "2..4=6"], "1,3", "!3 at row 0, column 1 is named by both"),
        ("wall=@", &["T=3"], "type octile\nheight 1\nwidth 3\nmap\n@T.\n", "* 3 1"),
        ("", &[], "12\n3\n45", "!the row is too short"),
    ] {
        assert_costs(&priced(flags, entries), text, expected);
    }
    let colours =
        picture(ColorType::Rgb, BitDepth::Eight, &[9, 9, 9, 0, 0, 255, 9, 9, 9, 255, 0, 0]);
    assert_costs(&priced("at=#ff0000", &["9=2", "#0000ff=wall"]), &colours, "2 * 2 1");
    assert_costs(&Legend::new(), &colours, "!'#0000ff' at row 0, column 1 has no cost");
    let faded =
        picture(ColorType::GrayscaleAlpha, BitDepth::Eight, &[5, 255, 5, 0, 7, 255, 0, 255]);
    assert_costs(&Legend::new(), faded, "5 * 7 0");
    let indexed = |indices| picture(ColorType::Indexed, BitDepth::Two, &[indices]);
    assert_costs(&Legend::new(), indexed(0b00_01_10_11), "0 1 * 3");
    assert_costs(&Legend::new(), indexed(0b00_01_00_01), "!may be an index or a brightness");
}

#[test]
fn a_plain_map_has_costs_only_if_its_doors_have() {
    assert_costs(&Legend::new().plain_costs(), "0,-1", "1 *");
    assert_costs(&Legend::new().plain_costs(), "0,1", "!the door at row 0, column 1 has no cost");
    assert_costs(&Legend::new().plain_costs().door_cost(4.0), "0,1,-1", "1 5 *");
    assert_costs(&priced("", &["~=2"]).door_cost(4.0), ".#~", "1 5 2");
    let level = Legend::new().plain_costs().door_cost(0.0).read_costs(&b"#.*"[..]).unwrap();
    assert!(level.floor().iter().eq([(0, 1)]));
    assert!(read_costs(&b"1,2,0"[..]).unwrap().floor().iter().eq([(0, 2)]));
}

#[test]
fn a_table_of_costs_is_read_as_people_save_it() {
    for table in [
        "11,wall\n41..42,2.5\n|,4",
        "Costs,\n,\n11,wall\n\n41..42,2.5\n,\n|,4\n,\n",
        "\u{feff}Land cover;\r\nclass;cost;name\r\n11;NA;open water\r\n;;\r\n41..42;2,5;forest\r\n|;4\r\n",
        "\"11\", \"-1\"\n\"41,42\",2.5e0\n\"|\",4.0\n",
        "value\tcost\n11.0\tWall\n41\t2.5\n42\t2.5\n|\t4\n",
    ] {
        let legend = Legend::new().cost_table(table.as_bytes()).unwrap();
        assert_costs(&legend, "11,41,42,|", "* 2.5 2.5 4");
    }
    for (table, start) in [
        ("", "line 1: expected rows of LABEL,COST"),
        ("11,2\nforest,3\n", "line 2: 'forest' is no label"),
        ("11,much\n", "line 1: 'much' is no cost"),
        ("11,-2\n", "line 1: '-2' is no cost"),
        ("11,2,5\n", "line 1: expected LABEL,COST"),
        ("11,2\n12,\n", "line 2: expected LABEL,COST"),
    ] {
        let error = Legend::new().cost_table(table.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(start), "{table:?}: {error}");
    }
    for entry in ["5", "=5", "ab=5", "a=", "a=-3", "a=1,000"] {
        assert!(Legend::new().cost(entry).is_err(), "{entry}");
    }
}

#[test]
fn a_size_is_checked_before_any_cell_is_read() {
    let empty = |shape| array("'|u1'", false, shape, &[]);
    assert_costs(&Legend::new(), empty("(9000, 9000)"), "!ends after 0 of its 9000 rows");
    assert_costs(&Legend::new(), empty("(32769, 32768)"), "!and 1073741824 cells");
    let strict = Legend::new().check_size(|height, width| Err(format!("not {height} by {width}")));
    assert_costs(&strict, empty("(9000, 8000)"), "!not 9000 by 8000");
}
