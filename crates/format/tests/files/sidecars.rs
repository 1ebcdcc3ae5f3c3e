//! The files beside a raster, and where a raster lies.

use std::fs;

use jailbreak_format::{Georeferencing, Map, MapFormat, PlaceFile};
use png::{BitDepth, ColorType};

use crate::pictures::picture;
use crate::tiffs::tiff;
use crate::{assert_outcome, legend, read_map, sketch};

const ESRI: &str = "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 860\ndx 30\ndy 20\n0 1\n7 0\n";
const WORLD: &str = "30\r\n0.0\r\n0\r\n-20,0\r\n515\r\n890\r\n";
const FLAGS: &str = "door-values=1..&wall-values=nodata";

/// Opens the first of these files.
fn open(files: &[(&str, &[u8])]) -> Result<Map, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    legend(FLAGS).open(folder.path().join(files[0].0)).map_err(|error| error.to_string())
}

fn auxiliary(inside: &str) -> Vec<u8> {
    format!("<PAMDataset>{inside}</PAMDataset>").into_bytes()
}

/// Where the map lies after it was written as a TIFF.
fn after_writing(map: &Map) -> Georeferencing {
    let mut file = Vec::new();
    MapFormat::Tiff.write_map(&mut file, map.grid(), map.georeferencing()).unwrap();
    read_map(&legend(""), file).unwrap().georeferencing().clone()
}

#[test]
fn a_file_beside_a_raster_says_which_cells_are_missing() {
    let raster = tiff(&[], &[0, 1, 7, 0]);
    let no_data = |text| {
        auxiliary(&format!(
            "<PAMRasterBand band='1'><NoDataValue>{text}</NoDataValue></PAMRasterBand>"
        ))
    };
    for (name, sidecar, expected) in [
        ("b.tif.aux.xml", no_data("7"), ".#/#."),
        ("a.tif.aux.xml", no_data("7.00000000000000E+00"), ".#/*."),
        ("a.tif.aux.xml", auxiliary("<Metadata/>"), ".#/#."),
        ("a.tif.aux.xml", no_data("seven"), "!a.tif.aux.xml lies beside it: its NoDataValue"),
        ("a.tif.aux.xml", b"<PAMDataset>".to_vec(), "!a.tif.aux.xml lies beside it: it is damaged"),
        ("a.tif.msk", tiff(&[], &[0, 255, 255, 255]), "*#/#."),
        ("a.tif.MSK", tiff(&[(258, 1)], &[0xc0, 0x80]), ".#/#*"),
        ("a.tif.msk", tiff(&[(256, 1)], &[0, 255]), "!mask of missing cells has another size"),
        ("a.tif.msk", b"nothing".to_vec(), "!a.tif.msk lies beside it"),
        ("a.tfw", b"30 0 0".to_vec(), "!a.tfw lies beside it: a world file has six numbers"),
    ] {
        assert_outcome(&sketch(open(&[("a.tif", &raster), (name, &sidecar)])), expected, name);
    }
    let picture = [("a.pgm", &b"P2 1 1 9 7"[..]), ("a.pgm.aux.xml", &no_data("7"))];
    assert_outcome(&sketch(open(&picture)), "!the .aux.xml beside the picture", "PGM");
    let grid = ("a.asc", ESRI.as_bytes());
    assert_outcome(&sketch(open(&[grid, ("a.asc.aux.xml", &no_data("7"))])), ".#/*.", "Esri");
    assert_outcome(&sketch(open(&[grid, ("a.asc.msk", &raster)])), "!a.asc.msk lies", "Esri");
}

#[test]
fn a_position_reaches_a_tiff_from_wherever_it_was_given() {
    let raster = tiff(&[], &[0, 1, 7, 0]);
    let centred =
        ESRI.replace("xllcorner 500", "XLLCENTER 515").replace("corner 860", "center 870");
    let transform = auxiliary("<GeoTransform> 5e2, 30, 0, 900, 0, -20</GeoTransform>");
    for files in [
        &[("a.asc", ESRI.as_bytes())][..],
        &[("a.asc", centred.as_bytes())],
        &[("a.tif", &raster), ("a.tfw", WORLD.as_bytes())],
        &[("a.tiff", &raster), ("a.tiffw", WORLD.as_bytes())],
        &[("A.TIF", &raster), ("A.WLD", WORLD.as_bytes())],
        &[("a.pgm", b"P2 2 2 9 9 9 9 9"), ("a.pmw", WORLD.as_bytes())],
        &[("a.tif", &raster), ("a.tif.aux.xml", &transform), ("a.tfw", b"1 0 0 -1 0 0")],
        &[("a.tif", include_bytes!("gdal/point.tif")), ("a.tfw", b"1 0 0 -1 0 0")],
    ] {
        let place = after_writing(&open(files).unwrap());
        assert_eq!(place.centre((1, 1)), Some([545.0, 870.0]), "{}", files[0].0);
        let cells = [[500.0, 900.0], [530.0, 880.0], [499.9, 890.0], [510.0, 900.1]];
        assert_eq!(cells.map(|xy| place.cell_at(xy)), [Some((0, 0)), Some((1, 1)), None, None]);
    }
    let turned = after_writing(&open(&[("a.tif", &raster), ("a.tfw", b"3 4 8 -6 10 20")]).unwrap());
    assert_eq!(turned.cell_size(), Some([5.0, 10.0]));
    assert_eq!(turned.centre((2, 1)), Some([29.0, 12.0]));
    assert_eq!(turned.cell_at([29.0, 12.0]), Some((2, 1)));
}

#[test]
fn a_projection_file_tells_degrees_from_metres() {
    let geographic = r#"GEOGCS["GCS_WGS_1984",UNIT["Degree",0.0174532925199433]]"#;
    let projected = format!("PROJCS[\"UTM\",\n  {geographic},UNIT[\"Meter\",1.0]]\n");
    for (text, is_in_degrees) in
        [(geographic, true), (&projected, false), ("Projection GEOGRAPHIC", true), ("", false)]
    {
        let map = open(&[("a.asc", ESRI.as_bytes()), ("a.prj", text.as_bytes())]).unwrap();
        assert_eq!(after_writing(&map).is_in_degrees(), is_in_degrees, "{text}");
    }
}

#[test]
fn two_rasters_differ_only_if_both_say_where_they_lie() {
    let place = |file: &[u8]| read_map(&legend(FLAGS), file).unwrap().georeferencing().clone();
    let difference = |other: &[u8]| {
        place(include_bytes!("gdal/point.tif"))
            .difference(&place(other), (2, 2))
            .unwrap_or_default()
    };
    assert_eq!(
        difference(ESRI.replace("500", "500.001").as_bytes()) + &difference(b"0,1\n1,0"),
        ""
    );
    assert!(difference(ESRI.replace("500", "515").as_bytes()).contains("corner at x=515,y=900"));
    assert!(difference(ESRI.replace("dx 30", "dx 31").as_bytes()).contains("corner at x=562,"));
    assert!(difference(include_bytes!("gdal/degrees.tif")).contains("EPSG:4326, and the map's"));
}

#[test]
fn a_file_of_places_holds_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("places");
    for (file, expected) in [
        (picture(ColorType::Grayscale, BitDepth::Eight, &[0, 255, 3, 0]), "[255, 3]"),
        (picture(ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255, 9, 0, 3, 255, 0, 0]), "[3]"),
        (picture(ColorType::Indexed, BitDepth::Two, &[0b00_01_00_11]), "[1, 3]"),
        (picture(ColorType::Indexed, BitDepth::Two, &[0b00_01_00_00]), "!an index or a brightness"),
        (picture(ColorType::Rgb, BitDepth::Eight, &[[200, 0, 0]; 4].concat()), "!not '#c80000' at"),
        (b"0,1,2\nnan,-4,0".to_vec(), "[1, 2, -4]"),
        (b"007\n100".to_vec(), "[7, 1]"),
        (b"0,0.5".to_vec(), "!0.5 at row 0, column 1 cannot label a source"),
        (b".#\n".to_vec(), "!only numbers or greys, not '.' at row 0, column 0"),
    ] {
        fs::write(&path, file).unwrap();
        let places = PlaceFile::open_with_labels(&path).map_err(|error| error.to_string());
        assert_outcome(&places.map(|it| format!("{:?}", it.labels.unwrap())), expected, "");
    }
}
