//! NumPy arrays.

use jailbreak_core::{Cell, Grid};
use jailbreak_format::{Label, Legend};

use crate::{assert_reads, legend, plain, read_map, sketch};

pub fn array(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn an_array_may_have_any_type_of_number() {
    let values = [0_i8, 1, -1, 1];
    for (descr, data) in [
        ("'|i1'", values.map(|value| value.to_le_bytes()).concat()),
        ("'>i2'", values.map(|value| i16::from(value).to_be_bytes()).concat()),
        ("'<i4'", values.map(|value| i32::from(value).to_le_bytes()).concat()),
        ("'<i8'", values.map(|value| i64::from(value).to_le_bytes()).concat()),
        ("'<f2'", [0x8000, 0x3c00, 0xbc00, 0x3c00].map(u16::to_le_bytes).concat()),
        ("'<f4'", values.map(|value| f32::from(value).to_le_bytes()).concat()),
        ("'>f8'", values.map(|value| f64::from(value).to_be_bytes()).concat()),
    ] {
        assert_eq!(plain(array(descr, false, "(2, 2)", &data)).as_deref(), Ok(".#/*#"), "{descr}");
    }
    assert_eq!(plain(array("'|b1'", false, "(1, 2)", &[255, 0])).as_deref(), Ok("#."));
    let labels = array("'|u1'", false, "(1, 3)", &[0, 1, 2]);
    assert_eq!(sketch(read_map(&Legend::new().wall("1").door("2"), labels)).as_deref(), Ok(".*#"));
}

#[test]
fn an_axis_of_length_1_is_dropped() {
    for shape in ["(1, 2, 3)", "(2, 3, 1)", "(1, 2, 1, 3)"] {
        assert_reads(array("'|u1'", false, shape, &[0, 1, 0, 1, 1, 0]), "", ".#./##.");
    }
    assert_reads(array("'|u1'", false, "(1, 2, 1)", &[0; 2]), "", "!one row or one column");
    assert_reads(array("'|u1'", false, "(2, 2, 2)", &[0; 8]), "", "!a map has 2 dimensions");
}

#[test]
fn a_flag_names_the_nearest_number_that_the_array_can_hold() {
    let data = [0.1_f32, 0.3, 0.7].map(f32::to_le_bytes).concat();
    assert_reads(
        array("'<f4'", false, "(1, 3)", &data),
        "wall-values=0.1&floor-values=..0.3&door-values=0.7..",
        "*.#",
    );
}

#[test]
fn a_row_of_values_that_all_differ_is_read() {
    let data: Vec<u8> = (0..200).flat_map(|nth| f64::from(nth * 37 % 200).to_le_bytes()).collect();
    let cell = |nth| if nth * 37 % 200 < 90 { '.' } else { '#' };
    let expected: String = (0..200).map(cell).collect();
    assert_reads(
        array("'<f8'", false, "(1, 200)", &data),
        "floor-values=..89&door-values=90..",
        &expected,
    );
}

#[test]
fn an_array_in_fortrans_order_is_turned() {
    let (height, width) = (130, 67);
    let value = |(row, column): (usize, usize)| (row * row + 7 * column + row / 5) % 3;
    let data: Vec<u8> =
        (0..height * width).map(|at| [0, 1, 0xff][value((at % height, at / height))]).collect();
    let map = read_map(&legend("at=1"), array("'|i1'", true, "(130, 67)", &data)).unwrap();
    let cell = |point| [Cell::Floor, Cell::Door, Cell::Wall][value(point)];
    let doors = map.grid().points().filter(|&point| value(point) == 1);
    assert!(map.mask(Label::Character('1')).unwrap().iter().eq(doors));
    assert_eq!(map.into_grid(), Grid::from_fn(height, width, cell).unwrap());
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    for (file, start) in [
        (array("'|u1'", true, "(2, 2)", &[0, 2, 0, 0]), "the value 2 at row 1, column 0 is not"),
        (array("'|u1'", false, "(1, 1)", &[255]), "the value 255 at"),
        (array("'<i2'", false, "(1, 1)", &[1, 1]), "the value 257 at"),
        (array("'<f4'", false, "(1, 1)", &0.1_f32.to_le_bytes()), "the value 0.1 at"),
        (array("'<f4'", false, "(1, 1)", &f32::NAN.to_le_bytes()), "the value nan at"),
        (
            array("'|u1'", false, "(8192, 8192)", &[]),
            "truncated: the array ends after 0 of its 8192 rows",
        ),
        (array("'|u1'", false, "(1, 1)", &[0, 0]), "extra data"),
        (
            array("'|u1'", false, "(4,)", &[0; 4]),
            "the array's shape is [4]: a map has 2 dimensions",
        ),
        (array("'|u1'", false, "(0, 3)", &[]), "the array's shape is [0, 3]: a side is zero"),
        (
            array("'|u1'", false, "(9000, 9000)", &[]),
            "the array's shape is [9000, 9000]: the map is too",
        ),
        (array("'|u1'", false, "(99999999999, 99999999999)", &[]), "the map is too large"),
        (array("'|O'", false, "(1, 1)", &[]), "the array's type is '|O'"),
        (array("[('a', '|u1')]", false, "(1, 1)", &[0]), "the array holds records"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(), "the array's header is too long"),
    ] {
        let error = plain(&file).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}
