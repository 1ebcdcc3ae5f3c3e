//! Small files of every format, cut short and damaged.

use png::{BitDepth, ColorType};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::pictures::picture;
use crate::rasters::array;
use crate::tiffs::tiff;
use crate::{legend, plain, read_map};

/// Every byte of these counts.
fn checked_files() -> Vec<Vec<u8>> {
    vec![
        include_bytes!("interlaced.png").to_vec(),
        picture(ColorType::Indexed, BitDepth::Two, &[0b00_01_10_01]),
        array("'<i2'", false, "(1, 2)", &[0, 0, 1, 0]),
    ]
}

/// These say where they end.
fn sized_files() -> Vec<Vec<u8>> {
    let others: [&[u8]; 8] = [
        b"P4 9 2\n\x40\x80\x40\0",
        b"P3 2 1 1 0 0 0 1 1 1",
        b"P5 2 1 65535\n\0\0\xff\xff",
        b"1\n2 2\n$#\n*$",
        b"type octile\nheight 2\nwidth 2\nmap\n.@\n@.",
        b"ncols 2\nnrows 2\nnodata_value -9\n0 1\n1 0",
        b"[[0, 1.0], ['#', false]]",
        b"array([\"#.\", \"\\u002e#\"], dtype='<U2')",
    ];
    let tiffs =
        [tiff(&[(258, 1), (262, 0)], &[0x40, 0x80]), tiff(&[(259, 32773)], &[3, 0, 1, 1, 0])];
    checked_files().into_iter().chain(tiffs).chain(others.map(Vec::from)).collect()
}

fn all_files() -> Vec<Vec<u8>> {
    let others: [&[u8]; 7] = [
        include_bytes!("gdal/masked.tif"),
        include_bytes!("gdal/zstd.tif"),
        include_bytes!("gdal/group4.tif"),
        include_bytes!("gdal/tiles.tif"),
        b"Title\n```\n .#\n *.\n```",
        b",0,1\n0,0,1\n1,\"1,0\",-1\n",
        "\u{feff}＃ …\r\n# .\u{fe0f}\r\n".as_bytes(),
    ];
    sized_files().into_iter().chain(others.map(Vec::from)).collect()
}

#[test]
fn a_file_that_states_its_size_is_refused_wherever_it_is_cut() {
    for file in sized_files() {
        assert!(plain(&file).is_ok());
        // The first few bytes alone may be another map.
        for length in 4..file.len() {
            assert!(
                plain(&file[..length]).is_err(),
                "{:?}",
                file[..length].escape_ascii().to_string()
            );
        }
    }
}

#[test]
fn damage_to_a_png_or_an_arrays_header_is_never_misread() {
    for file in checked_files() {
        for at in 0..file.len() {
            let mut damaged = file.clone();
            damaged[at] ^= 0x11;
            let grid = jailbreak_format::parse_grid(damaged).ok();
            assert!(grid.is_none() || grid == jailbreak_format::parse_grid(&file).ok(), "{at}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(9376), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_damage_makes_a_panic_or_a_message_that_a_terminal_obeys(
        mut file in prop::sample::select(all_files()),
        flags in prop::sample::select(vec!["", "floor= &at=1", "door-values=..&wall-values=nodata"]),
        edits in prop::collection::vec((any::<usize>(), 0..3_usize, prop_oneof![any::<u8>(), prop::sample::select(b"\n\r\t ,;\"[]()012$#.`\0\xff".to_vec())]), 1..5),
        cut in prop::option::weighted(0.2, any::<usize>()),
    ) {
        for (at, removed, byte) in edits {
            let at = at % file.len();
            file.splice(at..(at + removed).min(file.len()), [byte]);
        }
        file.truncate(cut.map_or(usize::MAX, |cut| cut % file.len()));
        let as_costs = legend(flags).read_costs(&file[..]).err().map(|error| error.to_string());
        let error = read_map(&legend(flags), file).err().unwrap_or_default() + &as_costs.unwrap_or_default();
        prop_assert!(!error.contains(char::is_control), "{error:?}");
    }
}
