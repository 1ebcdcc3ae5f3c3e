//! The files that are written.

use jailbreak::{Cell, Grid, Mask, Place};
use jailbreak_format::MapFormat;

const FORMATS: [MapFormat; 5] =
    [MapFormat::Text, MapFormat::Csv, MapFormat::NumPy, MapFormat::Tiff, MapFormat::Png];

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
#[test]
fn a_map_and_a_mask_read_back_with_no_legend() {
    let source = jailbreak::read_map(&b"."[..]).unwrap();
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
                assert_eq!(jailbreak::parse_grid(map).unwrap(), grid, "{format:?}");
            }
            format.write_mask(&mut mask, &doors, &source).unwrap();
            let one = if format == MapFormat::Png { Cell::Floor } else { Cell::Door };
            assert_eq!(Mask::of(&jailbreak::parse_grid(mask).unwrap(), one), doors, "{format:?}");
        }
    }
}

#[test]
fn a_tiff_stays_where_its_source_lay() {
    use tiff::tags::Tag;

    let file = include_bytes!("tiles.tif");
    let source = crate::legend("wall-values=nodata").read(&file[..]).unwrap();
    let mut written = Vec::new();
    MapFormat::Tiff.write_map(&mut written, source.grid(), &source).unwrap();
    let tags = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::GeoKeyDirectoryTag,
        Tag::GeoAsciiParamsTag,
    ];
    let [before, after] = [&file[..], &written].map(|file| {
        let mut tiff = tiff::decoder::Decoder::new(std::io::Cursor::new(file)).unwrap();
        tags.map(|tag| tiff.get_tag(tag).unwrap())
    });
    assert_eq!(before, after);
}
