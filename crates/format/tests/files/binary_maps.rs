//! PNG pictures and NumPy arrays.

use jailbreak::{Cell, Grid, Legend, Place};
use png::{BitDepth, ColorType};

use crate::{read_map, sketch};

fn plain(file: &[u8]) -> Result<String, String> {
    sketch(read_map(&Legend::new(), file))
}

/// One row of four pixels. The palette is white, black, transparent black and dark red.
fn picture(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0, 0, 0, 0, 200, 0, 0][..]);
        encoder.set_trns(&[255, 255, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn array(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn a_pixel_darker_than_half_on_white_is_a_door() {
    for (colour, depth, data) in [
        (ColorType::Grayscale, BitDepth::One, &[0b1010_0000][..]),
        (ColorType::Grayscale, BitDepth::Eight, &[255, 0, 128, 127]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[255, 255, 0, 255, 128, 0, 127, 255]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 0, 0, 255, 0, 127, 0, 128]),
        (ColorType::Rgb, BitDepth::Eight, &[255, 255, 0, 0, 0, 255, 0, 255, 0, 255, 0, 0]),
        (
            ColorType::Rgba,
            BitDepth::Eight,
            &[9, 9, 9, 0, 9, 9, 9, 255, 255, 255, 255, 9, 0, 0, 99, 200],
        ),
        (ColorType::Indexed, BitDepth::Two, &[0b00_01_10_11]),
    ] {
        assert_eq!(
            plain(&picture(colour, depth, data)).as_deref(),
            Ok(".#.#"),
            "{colour:?} {depth:?}"
        );
    }
}

#[test]
fn an_interlaced_picture_reads_like_a_plain_one() {
    let interlaced = include_bytes!("interlaced.png");
    assert_eq!(
        plain(interlaced).as_deref(),
        Ok("#...#..../.#..#..../..#.####./...#...../#########")
    );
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
        assert_eq!(plain(&array(descr, false, "(2, 2)", &data)).as_deref(), Ok(".#/*#"), "{descr}");
    }
    assert_eq!(plain(&array("'|b1'", false, "(1, 2)", &[1, 0])).as_deref(), Ok("#."));
    let labels = array("'|u1'", false, "(1, 3)", &[0, 1, 2]);
    assert_eq!(sketch(read_map(&Legend::new().wall("1").door("2"), labels)).as_deref(), Ok(".*#"));
}

#[test]
fn an_array_in_fortrans_order_is_turned() {
    let (height, width) = (130, 67);
    let value = |(row, column): (usize, usize)| (row * row + 7 * column + row / 5) % 3;
    let data: Vec<u8> =
        (0..height * width).map(|at| [0, 1, 0xff][value((at % height, at / height))]).collect();
    let map = read_map(&Legend::new(), array("'|i1'", true, "(130, 67)", &data)).unwrap();
    let cell = |point| [Cell::Floor, Cell::Door, Cell::Wall][value(point)];
    assert_eq!(map.into_grid(), Grid::from_fn(height, width, cell).unwrap());
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let mut huge = Vec::new();
    drop(png::Encoder::new(&mut huge, 9000, 9000).write_header());
    for (file, start) in [
        (huge, "the picture is 9000 wide and 9000 high: the map is too large"),
        (array("'|u1'", true, "(2, 2)", &[0, 2, 0, 0]), "the value 2 at row 1, column 0 is not"),
        (array("'|u1'", false, "(1, 1)", &[255]), "the value 255 at"),
        (array("'<i2'", false, "(1, 1)", &[1, 1]), "the value 257 at"),
        (array("'<f4'", false, "(1, 1)", &0.5_f32.to_le_bytes()), "the value 0.5 at"),
        (array("'<f4'", false, "(1, 1)", &f32::NAN.to_le_bytes()), "the value NaN at"),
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

#[test]
fn a_file_that_is_cut_short_or_damaged_is_never_misread() {
    let files =
        [include_bytes!("interlaced.png").to_vec(), array("'<i2'", false, "(1, 2)", &[0, 0, 1, 0])];
    for file in files {
        for at in 8..file.len() {
            assert!(plain(&file[..at]).unwrap_err().starts_with("truncated"), "{at}");
            let mut damaged = file.clone();
            damaged[at] ^= 0x11;
            let grid = jailbreak::parse_grid(damaged).ok();
            assert!(grid.is_none() || grid == jailbreak::parse_grid(&file).ok(), "{at}");
        }
    }
}

#[test]
fn a_field_is_written_as_csv_and_as_int32() {
    let grid = jailbreak::parse_grid(format!(".{}\n*.{}", "#".repeat(11), "*".repeat(10))).unwrap();
    let field = jailbreak::DEFAULT.solver().distances(&grid, Place::At((0, 0)));
    let values: Vec<i32> = (0..12).chain([-1, 1]).chain([-1; 10]).collect();
    let (mut csv, mut npy) = (Vec::new(), Vec::new());
    jailbreak_format::write_csv(&mut csv, &field).unwrap();
    assert_eq!(csv, format!("0,1,2,3,4,5,6,7,8,9,10,11\n-1,1{}\n", ",-1".repeat(10)).as_bytes());
    jailbreak_format::write_npy(&mut npy, &field).unwrap();
    let file = npyz::NpyFile::new(&npy[..]).unwrap();
    assert_eq!((file.shape().to_vec(), file.into_vec::<i32>().unwrap()), (vec![2, 12], values));
}
