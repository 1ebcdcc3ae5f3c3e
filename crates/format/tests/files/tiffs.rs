//! TIFFs. Those in `gdal/` are written by `gdal/make.py`.

use jailbreak_core::{Cell, Grid};
use jailbreak_format::read_costs;

use crate::{assert_reads, legend, read_map};

/// One strip of two rows and two columns, with some tags set otherwise. Each tag is one short.
pub fn tiff(changes: &[(u16, u16)], data: &[u8]) -> Vec<u8> {
    let length = data.len() as u16;
    let usual = [(256, 2), (257, 2), (258, 8), (262, 1), (273, 8), (279, length)];
    let tags = std::collections::BTreeMap::from_iter(usual.iter().chain(changes).copied());
    let entries = tags.iter().flat_map(|(&tag, &value)| [tag, 3, 0, 1, value, 0]);
    let directory = [tags.len() as u16].into_iter().chain(entries).chain([0, 0]);
    let directory: Vec<u8> = directory.flat_map(u16::to_be_bytes).collect();
    [b"MM\0*\0\0", &(8 + length).to_be_bytes()[..], data, &directory].concat()
}

#[test]
fn a_tiff_holds_its_numbers_as_they_are_stored() {
    for file in [
        tiff(&[], &[0, 1, 1, 0]),
        // Zero is white, and then with a palette.
        tiff(&[(258, 1), (262, 0)], &[0x40, 0x80]),
        tiff(&[(258, 4), (262, 3)], &[0x01, 0x10]),
        // PackBits.
        tiff(&[(259, 32773), (262, 0)], &[3, 0, 1, 1, 0]),
        tiff(&[(258, 16), (339, 2)], &[0, 0, 0, 1, 0, 1, 0, 0]),
        tiff(&[(258, 64), (339, 3)], &[0.0, 1.0, 1.0, 0.0].map(f64::to_be_bytes).concat()),
    ] {
        assert_reads(file, "", ".#/#.");
    }
}

/// GDAL wrote it: `float32` in tiles of 16, with Deflate, a predictor, no-data and an overview.
#[test]
fn a_geotiff_is_read_tile_by_tile() {
    let file = include_bytes!("gdal/tiles.tif");
    assert_reads(file, "", "!nodata (");
    let cell = |(row, column)| [Cell::Floor, Cell::Door, Cell::Wall][(row / 3 + column / 5) % 3];
    let map = read_map(&legend("wall-values=nodata"), file).unwrap();
    assert_eq!(map.into_grid(), Grid::from_fn(20, 35, cell).unwrap());
}

#[test]
fn bad_tiffs_are_refused_with_the_cause() {
    for (changes, expected) in [
        (&[(256, 9000), (257, 9000)][..], "!the map is too large"),
        (&[(256, 8192), (257, 8192), (259, 8)], "!the piece at row 0 is too short"),
        (&[(257, 3)], "!the piece at row 0 is too short"),
        (&[(279, 4000)], "!truncated"),
        (&[(279, 0)], "!leaves out a piece"),
        (&[(277, 3), (262, 2)], "!has 3 bands"),
        (&[(274, 3)], "!turns or mirrors"),
        (&[(258, 12)], "!have 12 bits"),
        (&[(259, 34887)], "!compression is LERC"),
        (&[(259, 34925)], "!compression is LZMA"),
        (&[(259, 5), (317, 3)], "!does not go with its samples"),
        (&[(259, 50000)], "!damaged after 0 of its 2 rows"),
    ] {
        assert_reads(tiff(changes, &[0; 4]), "", expected);
    }
}

#[test]
fn a_predictor_counts_only_with_the_compressions_that_have_one() {
    assert_reads(tiff(&[(317, 2)], &[1, 0, 1, 1]), "", "#./##");
    assert_reads(tiff(&[(317, 2), (259, 32773)], &[3, 1, 0, 1, 1]), "", "#./##");
}

#[test]
fn the_lowest_bit_of_a_byte_may_come_first() {
    assert_reads(tiff(&[(258, 1), (262, 0), (266, 2)], &[0x02, 0x01]), "", ".#/#.");
    assert_reads(tiff(&[(266, 2)], &[0, 0x80, 0x80, 0]), "", ".#/#.");
}

#[test]
fn a_white_1_is_refused_until_a_flag_says_what_it_is() {
    for file in [&tiff(&[(258, 1)], &[0x40, 0x80])[..], include_bytes!("gdal/white-palette.tif")] {
        assert_reads(
            file,
            "",
            "!1 at row 0, column 1 is a door as a number, but is shown as white",
        );
        assert_reads(file, "wall-values=0", "!is shown as white");
        assert_reads(file, "door-values=1", ".#/#.");
        assert_reads(file, "floor-values=0", ".#/#.");
        assert_reads(file, "floor=1&door=0", "#./.#");
    }
}

/// What `gdal/make.py` puts in each cell.
fn number((row, column): (usize, usize)) -> f64 {
    ((row * row + 3 * column + row * column / 7) % 5) as f64
}

/// The tiles overhang the right edge, where the `tiff` crate loses the end of this LZW file.
#[test]
fn every_compression_gives_the_same_numbers() {
    for (nth, file) in [
        &include_bytes!("gdal/lzw-differences.tif")[..],
        include_bytes!("gdal/zstd.tif"),
        include_bytes!("gdal/float-predictor.tif"),
    ]
    .into_iter()
    .enumerate()
    {
        let costs = read_costs(file).unwrap().into_costs();
        assert_eq!(costs, jailbreak_core::Costs::from_fn(20, 35, number).unwrap(), "{nth}");
    }
    let cell = |point| if number(point) == 0.0 { Cell::Door } else { Cell::Floor };
    let fax = read_map(&legend(""), include_bytes!("gdal/group4.tif")).unwrap();
    assert_eq!(fax.into_grid(), Grid::from_fn(20, 35, cell).unwrap());
}

#[test]
fn no_data_is_known_by_fewer_digits_than_the_cells_have() {
    for file in
        [&include_bytes!("gdal/seven-digits.tif")[..], include_bytes!("gdal/six-digits.tif")]
    {
        assert_reads(file, "floor-values=..0.5&wall-values=nodata", ".*/#.");
        assert_eq!(read_costs(file).unwrap().costs().get((0, 1)), Some(f64::INFINITY));
    }
}

#[test]
fn a_mask_inside_the_file_makes_cells_no_data() {
    let file = include_bytes!("gdal/masked.tif");
    assert_reads(file, "", "!nodata at row 0, column 1");
    assert_reads(file, "wall-values=nodata", ".*/#.");
    assert_eq!(read_costs(&file[..]).unwrap().costs().get((0, 1)), Some(f64::INFINITY));
}

#[test]
fn georeferencing_may_have_any_type_and_may_tie_the_middle_of_a_pixel() {
    for file in [&include_bytes!("gdal/float-tags.tif")[..], include_bytes!("gdal/point.tif")] {
        let map = read_map(&legend(""), file).unwrap();
        assert_eq!(map.georeferencing().centre((1, 0)), Some([515.0, 870.0]));
        assert_eq!(map.georeferencing().cell_size(), Some([30.0, 20.0]));
        assert!(!map.georeferencing().is_in_degrees());
    }
    let map = read_map(&legend(""), include_bytes!("gdal/degrees.tif")).unwrap();
    assert!(map.georeferencing().is_in_degrees());
    assert_eq!(map.notes().len(), 1, "it declares a scale");
}
