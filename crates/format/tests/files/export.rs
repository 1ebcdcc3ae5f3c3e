//! The files that are written.

use std::io::Cursor;

use jailbreak_core::{Cell, Costs, Field, Grid, Mask};
use jailbreak_format::{
    Georeferencing, MapFormat, PlaceFile, RasterFormat, read_costs, spell_cost,
};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

const FORMATS: [MapFormat; 5] =
    [MapFormat::Text, MapFormat::Csv, MapFormat::NumPy, MapFormat::Tiff, MapFormat::Png];

fn written(write: impl FnOnce(&mut Vec<u8>, &Georeferencing) -> std::io::Result<()>) -> Vec<u8> {
    let mut file = Vec::new();
    write(&mut file, &Georeferencing::default()).unwrap();
    file
}

fn no_data(tiff: &[u8]) -> Option<String> {
    Decoder::new(Cursor::new(tiff)).unwrap().get_tag_ascii_string(Tag::GdalNodata).ok()
}

#[test]
fn a_field_is_written_as_csv_and_as_int32() {
    let mut field = Field::default();
    field.reset(&Grid::from_fn(2, 12, |_| Cell::Floor).unwrap());
    (0..12).for_each(|column| field.set((0, column), column as u32));
    field.set((1, 1), 67_108_863);
    let values: Vec<i32> = (0..12).chain([-1, 67_108_863]).chain([-1; 10]).collect();
    let [csv, npy, tiff] = [RasterFormat::Csv, RasterFormat::NumPy, RasterFormat::Tiff]
        .map(|format| written(|out, place| format.write_field(out, &field, place)));
    let text = format!("0,1,2,3,4,5,6,7,8,9,10,11\n-1,67108863{}\n", ",-1".repeat(10));
    assert_eq!(csv, text.as_bytes());
    assert_eq!(no_data(&tiff).as_deref(), Some("-1"));
    assert_eq!(read_costs(&tiff[..]).unwrap().costs(), read_costs(&npy[..]).unwrap().costs());
    let file = npyz::NpyFile::new(&npy[..]).unwrap();
    assert_eq!((file.shape().to_vec(), file.into_vec::<i32>().unwrap()), (vec![2, 12], values));
}

/// The TIFFs have several strips, and the last is short.
#[test]
fn costs_and_labels_read_back_exactly() {
    let shape = (45, 1500);
    let label =
        |row: usize, column: usize| ((row * 31 + column) % 97) as i32 * [1, -1, 1100][row % 3];
    let cost = |(row, column)| 1e3 / f64::from(i32::abs(label(row, column)));
    let rows = |row, costs: &mut [f64]| (0..shape.1).for_each(|it| costs[it] = cost((row, it)));
    let labels = |row, labels: &mut [i32]| (0..shape.1).for_each(|it| labels[it] = label(row, it));
    let folder = tempfile::tempdir().unwrap();
    for format in [RasterFormat::Csv, RasterFormat::NumPy, RasterFormat::Tiff] {
        let file = written(|out, place| format.write_costs(out, shape, &rows, place));
        assert!(read_costs(&file[..]).unwrap().costs() == &Costs::from_fn(45, 1500, cost).unwrap());

        let path = folder.path().join("labels");
        std::fs::write(&path, written(|out, it| format.write_labels(out, shape, &labels, it)))
            .unwrap();
        let places = PlaceFile::open_with_labels(&path).unwrap();
        let expected = (0..45 * 1500).map(|at| label(at / 1500, at % 1500)).filter(|&it| it != 0);
        assert!(places.labels.unwrap().into_iter().eq(expected));
        assert_eq!(places.mask, PlaceFile::open(&path).unwrap().mask);
    }
}

#[test]
fn a_cost_has_the_fewest_digits_that_read_back() {
    let costs = [0.0, 3.0, 0.1, 0.1 + 0.2, 1e15, 2_f64.sqrt(), f64::INFINITY];
    let texts =
        ["0", "3", "0.1", "0.30000000000000004", "1000000000000000", "1.4142135623730951", "-1"];
    assert_eq!(costs.map(spell_cost), texts);
}

#[test]
fn a_map_and_a_mask_read_back_with_no_legend() {
    let source = Georeferencing::default();
    let folder = tempfile::tempdir().unwrap();
    let shapes = [(1, 1), (1, 2), (2, 1), (2, 2), (3, 2), (5, 1), (3, 70)];
    for ((height, width), seed) in
        shapes.into_iter().flat_map(|shape| (0..18).map(move |seed| (shape, seed)))
    {
        let kinds = &[Cell::Floor, Cell::Door, Cell::Wall][..2 + seed % 2];
        let cell = |(row, column)| {
            kinds[(seed / 2 + row * column + seed / 6 * (row + column)) % kinds.len()]
        };
        let grid = Grid::from_fn(height, width, cell).unwrap();
        let doors = Mask::of(&grid, Cell::Door);
        for format in FORMATS {
            let (mut map, mut mask) = (Vec::new(), Vec::new());
            if format.can_hold(&grid) {
                format.write_map(&mut map, &grid, &source).unwrap();
                if format == MapFormat::Tiff {
                    let has_walls = Mask::of(&grid, Cell::Wall).count() > 0;
                    assert_eq!(no_data(&map).as_deref(), has_walls.then_some("-1"));
                }
                assert_eq!(jailbreak_format::parse_grid(map).unwrap(), grid, "{format:?}");
            }
            format.write_mask(&mut mask, &doors, &source).unwrap();
            let path = folder.path().join("mask");
            std::fs::write(&path, &mask).unwrap();
            assert_eq!(PlaceFile::open(&path).unwrap().mask, doors, "{format:?}");
            let one = if format == MapFormat::Png { Cell::Floor } else { Cell::Door };
            assert_eq!(
                Mask::of(&jailbreak_format::parse_grid(mask).unwrap(), one),
                doors,
                "{format:?}"
            );
        }
    }
}

#[test]
fn a_tiff_stays_where_its_source_lay() {
    let file = include_bytes!("gdal/tiles.tif");
    let source = crate::legend("wall-values=nodata").read(&file[..]).unwrap();
    let mut written = Vec::new();
    MapFormat::Tiff.write_map(&mut written, source.grid(), source.georeferencing()).unwrap();
    let tags = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::GeoKeyDirectoryTag,
        Tag::GeoAsciiParamsTag,
    ];
    let [before, after] = [&file[..], &written].map(|file| {
        let mut tiff = Decoder::new(Cursor::new(file)).unwrap();
        tags.map(|tag| tiff.get_tag(tag).unwrap())
    });
    assert_eq!(before, after);
}
