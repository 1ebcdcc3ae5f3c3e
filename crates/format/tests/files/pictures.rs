//! PNG and PNM.

use png::{BitDepth, ColorType};

use crate::{assert_reads, plain};

/// One row of four pixels. The palette is white, black, transparent black and dark red.
pub fn picture(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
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

fn grey(samples: &[u8]) -> Vec<u8> {
    [format!("P5 {} 1 255\n", samples.len()).as_bytes(), samples].concat()
}

#[test]
fn of_two_colours_the_darker_than_half_on_white_is_a_door() {
    for (colour, depth, data) in [
        (ColorType::Grayscale, BitDepth::One, &[0b1010_0000][..]),
        (ColorType::Grayscale, BitDepth::Two, &[0b10_01_10_01]),
        (ColorType::Grayscale, BitDepth::Eight, &[128, 127, 128, 127]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[128, 0, 127, 255, 128, 0, 127, 255]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 127, 0, 128, 0, 127, 0, 128]),
        (ColorType::Rgb, BitDepth::Eight, &[0, 255, 0, 255, 0, 0, 0, 255, 0, 255, 0, 0]),
        (
            ColorType::Rgba,
            BitDepth::Eight,
            &[9, 9, 9, 0, 9, 9, 9, 255, 255, 255, 255, 9, 9, 9, 9, 255],
        ),
        (ColorType::Indexed, BitDepth::Two, &[0b00_01_10_01]),
    ] {
        assert_reads(picture(colour, depth, data), "", ".#.#");
    }
    for file in [
        &b"P1\n# drawn by hand\n2 2\n01\n0 1"[..],
        b"P2 2 2 3 3 0\n3 0\n",
        b"P3 2 2 9 9 9 9 9 0 0 9 9 9 9 0 0",
        b"P4 2 2\n\x40\x40",
        b"P5 2 2 1000\n\x01\xf4\x01\xf3\x01\xf4\x01\xf3",
        b"P6 2 2 255\nxyz\0\0\xffxyz\0\0\xff\n"
            .map(|byte| if byte.is_ascii_lowercase() { 200 } else { byte })
            .as_slice(),
    ] {
        assert_reads(file, "", ".#/.#");
    }
}

#[test]
fn labels_and_markers_are_refused_until_they_are_named() {
    let markers = picture(ColorType::Indexed, BitDepth::Two, &[0b00_01_10_11]);
    for (file, flags, expected) in [
        (&markers, "", "!255 (2 cells), 0 (1 cell), '#c80000' (1 cell)"),
        (&markers, "at=#c80000", ".#.."),
        (&markers, "wall-values=60", ".#.*"),
        (&markers, "floor-values=0,2&door-values=1&wall-values=3", ".#.*"),
        (&markers, "wall-values=nodata&at=#c80000", ".#*."),
        (&markers, "at=3&floor-values=2", ".#.."),
        (
            &markers,
            "wall-values=0&at=#c80000",
            "!may be an index or a brightness (0 is '#ffffff', 1 is",
        ),
        (&markers, "door-values=1..", "!may be an index or a brightness"),
        (&markers, "door-values=..127&floor-values=128..", ".#.#"),
        (&markers, "door-values=..127&wall-values=#c80000", ".#.*"),
        (&grey(&[0, 1]), "", "!labels or markers"),
        (&grey(&[0, 1]), "door-values=1", "!add --floor-values 0"),
        (&grey(&[0, 1]), "door-values=1&floor-values=0", ".#"),
        (&grey(&[0, 255]), "floor-values=0", "!add --door-values 255"),
        (&grey(&[0, 255]), "wall-values=0", "*."),
        (&grey(&[0, 255]), "at=0", "#."),
        (&grey(&[0, 255, 7]), "at=7", "#.."),
        (&grey(&Vec::from_iter(120..136)), "", "!labels or markers"),
        (&grey(&Vec::from_iter(120..137)), "", "########........."),
    ] {
        assert_reads(file, flags, expected);
    }
}

#[test]
fn of_many_colours_only_a_grey_scan_is_cut_at_half() {
    let classes = "!may be labels or markers";
    assert_reads(grey(&Vec::from_iter(0..21)), "", classes);
    assert_reads(grey(&Vec::from_iter((0..21).chain([255]))), "", classes);
    assert_reads(grey(&Vec::from_iter((1..23).map(|class| 10 * class))), "", classes);
    let colours: Vec<u8> = (0..=255).flat_map(|shade| [shade, 255 - shade, 0]).collect();
    assert_reads([b"P6 256 1 255\n", &colours[..]].concat(), "", classes);

    let smoothed = Vec::from_iter((0..18).map(|step| 15 * step).chain([255; 30]));
    assert_reads(grey(&smoothed), "", &("#".repeat(9) + &".".repeat(39)));
}

#[test]
fn a_comment_may_follow_the_last_number_of_a_header() {
    for file in [
        &b"P1 2 2# note\n0 1 0 1"[..],
        b"P1\n2 2 # note\n0 1 # the first row\n0 1\n",
        b"P4\n2 2#note\n\x40\x40",
        b"P4\n2 2 # note\n\x40\x40",
        b"P5\n2 2\n255\n# one\n# two\n\xff\0\xff\0",
    ] {
        assert_reads(file, "", ".#/.#");
    }
    assert_reads(b"P5 3 1 255\n#\n\xff", "door-values=35&wall-values=10", "#*.");
}

#[test]
fn a_png_with_a_second_frame_or_a_turn_is_refused() {
    let write = |frames: u32, orientation: u8| {
        let mut info = png::Info::with_size(2, 1);
        let exif =
            [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]];
        info.exif_metadata = Some(exif.concat().into());
        let mut file = Vec::new();
        let mut encoder = png::Encoder::with_info(&mut file, info).unwrap();
        encoder.set_animated(frames, 0).unwrap();
        let mut writer = encoder.write_header().unwrap();
        (0..frames).for_each(|_| writer.write_image_data(&[255, 0]).unwrap());
        writer.finish().unwrap();
        file
    };
    assert_reads(write(1, 1), "", ".#");
    assert_reads(write(2, 1), "", "!several frames");
    assert_reads(write(1, 6), "", "!EXIF data turns or mirrors");
}

#[test]
fn a_grey_sample_is_named_as_it_is_stored() {
    let deep = picture(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 0, 1, 3, 232, 0, 0]);
    assert_reads(deep, "floor-values=0&door-values=1&wall-values=1000", ".#*.");
    assert_reads(
        picture(ColorType::Grayscale, BitDepth::Two, &[0b11_00_10_11]),
        "wall-values=2",
        ".#*.",
    );
    assert_reads("P2 3 1 100 100 0 37", "wall-values=37", ".#*");
    assert_reads("P2 2 1 1 0 1", "floor-values=0&door-values=255", "!samples go from 0 to 1");
    assert_reads("P1 2 1 0 1", "wall-values=1", ".*");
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
fn bad_pictures_are_refused_with_the_cause() {
    let with_palette = |palette: &'static [u8], side| {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side, side);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette);
        // A larger picture gets only its header.
        let _ = encoder.write_header().unwrap().write_image_data(&[1]);
        file
    };
    assert_reads(with_palette(&[0; 6], 9000), "", "!9000 wide and 9000 high: the map is too large");
    assert_reads(with_palette(&[0; 7], 1), "", "!damaged: its palette ends");
    assert_reads(with_palette(&[0; 3], 1), "", "!damaged in row 0: its palette lacks a colour");
    assert_reads("P6 8192 8192 65535\n", "", "!truncated: the PNM ends after 0 of its 8192 rows");
    assert_reads("P2 2 1 9 0 10", "", "!a sample is above 9");
    assert_reads("P1 1 1 0 P1 1 1 1", "", "!extra data");
}
