//! Rows of text, CSV and Moving AI.

use std::io::{self, Read};

use jailbreak::{Cell, Grid, Legend};
use jailbreak_format::is_judges_input;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{read_map, sketch};

fn plain(text: &str) -> Result<String, String> {
    sketch(read_map(&Legend::new(), text))
}

#[test]
fn one_map_reads_alike_in_every_form() {
    let (zero, one) = ("0.000000000000000000e+00", "1.000000000000000000e+00");
    for text in [
        ".#.\n##.\n",
        "010\r\n110",
        "0,1,0\n1,1,0\n",
        "\u{feff}\"0\";\"1\";\"0\";;\r\n;;;;\r\n\"1\";\"1\";\"0\";;\r\n",
        ",0,1,0\n,1,1,0\n",
        "0\t1\t0\u{2028}1\t1\t0",
        "0,  1, 0\n  1 , 1 , 0\n",
        "0.0,1.0,-0.0\n1.0,1.0,0.0\n",
        "False,True,False\nTRUE,TRUE,FALSE\n",
        &format!("{zero} {one} {zero}\n{one} {one} {zero}\n"),
        "０１０\n１１０\n",
        "3 2\n010\n110\n",
        "3,2,\n0.0,1.0,0.0\n1.0,1.0,0.0\n",
        "2 3\n.#.\n##.\n",
        "1\n2 3\n$#.\n# #.\n",
        "Level one\n===\n```\n.#.\n##.\n```\n",
        "Map\n3 2\n010\n110\n",
        "type octile\nheight 2\nwidth 3\nmap\n.@G\nTWS\n",
        "arena\r\ntype octile\r\nwidth 3\r\nheight 2\r\nmap\r\n.O.\r\n@@.",
    ] {
        assert_eq!(plain(text).as_deref(), Ok(".#./##."), "{text:?}");
    }
}

#[test]
fn rows_of_digits_are_told_from_a_header() {
    for (text, map, is_judges) in [
        ("1 1\n0\n", ".", true),
        ("1 1\n0 1\n", "##/.#", false),
        ("1,1\n", "##", false),
        ("1,0\n1,1\n", "#./##", false),
        ("1\n0\n1\n", "#/./#", false),
        ("11\n1 1\n", "##/##", false),
        ("10\n01\n", "#./.#", false),
        ("10 1\n0000011111\n", ".....#####", true),
        ("2,1\n0,1\n", ".#", true),
        ("1\n1 1\n*\n", "*", true),
    ] {
        assert_eq!(
            (plain(text).as_deref(), is_judges_input(text.as_bytes())),
            (Ok(map), is_judges),
            "{text:?}"
        );
    }
    assert!(is_judges_input("Sample\n2\n1 2\n$$\n1 2\n$$\n".as_bytes()));
}

#[test]
fn a_row_of_spaces_that_an_editor_trimmed_is_not_skipped() {
    let read = |text: &str| Legend::new().floor(" ").read(text.as_bytes());
    for row in [1, 40] {
        let error = read(&("#.#\n".repeat(row) + "\n###\n")).unwrap_err();
        assert!(error.to_string().starts_with(&format!("line {}: this line is empty", row + 1)));
    }
    assert_eq!(read("\n#.#\n   \n###\n\n").unwrap().grid().height(), 3);
}

#[test]
fn other_kinds_of_files_are_named() {
    for (start, kind) in [(&b"\xff\xd8\xff\xe0\0\x10JFIF"[..], "JPEG"), (b"PK\x03\x04-\0", ".npz")]
    {
        assert!(jailbreak::read_map(start).unwrap_err().to_string().contains(kind));
    }
}

#[test]
fn a_legend_overrides_characters_and_places_are_floor() {
    for (legend, text, map) in [
        (Legend::new().wall("#").door("+"), "#+.\n", "*#."),
        (Legend::new().floor(" ").wall("|-"), "|-|\n   \n# #\n", "***/.../#.#"),
        (Legend::new().wall("█").floor("·"), "█·█\n", "*.*"),
        (Legend::new().wall("2"), "2,2\n0,1\n", "**/.#"),
        (Legend::new().wall("-"), "-1,0\n1,-1.0\n", "*./#*"),
        (Legend::new().wall("W"), "WWW\nW.W\n", "***/*.*"),
        (Legend::new().places("S1"), "S#1\n", ".#."),
        (Legend::new().door("S").places("S"), "S.\n", "#."),
        (Legend::new().wall("@"), "type octile\nheight 1\nwidth 3\nmap\n@T.\n", "*#."),
    ] {
        assert_eq!(sketch(read_map(&legend, text)).as_deref(), Ok(map), "{text:?}");
    }
    let map = read_map(&Legend::new().places("é"), "é.$\n$.é\n").unwrap();
    assert_eq!(
        map.find('é').chain(map.find('$')).collect::<Vec<_>>(),
        [(0, 0), (1, 2), (0, 2), (1, 0)]
    );
}

#[test]
fn what_could_be_misread_is_refused_with_its_position() {
    for (text, start) in [
        ("\n", "line 1: the input is empty"),
        (
            "..\n.x\n",
            "line 2: unknown cell 'x' at row 1, column 1: say what it is with --floor 'x'",
        ),
        ("S..#\n...#\n", "line 1: unknown cell 'S' at row 0, column 0"),
        ("S...#\n...#\n", "line 1: unknown cell 'S'"),
        ("WWW\nWWW\n...\n", "line 1: unknown cell 'W'"),
        ("...\n~~~\n", "line 2: unknown cell '~'"),
        ("hello\n", "line 1: unknown cell 'h'"),
        ("0,1,0\n0,2,0\n", "line 2: unknown cell '2' at row 1, column 1"),
        ("0,1,0\n0,-1,0\n", "line 2: unknown cell '-' at row 1, column 1: write a wall as *"),
        ("0,0.1,0\n", "line 1: the value 0.1 at row 0, column 1 is no cell"),
        ("0,10,0\n", "line 1: the value 10 at row 0, column 1 is no cell"),
        ("0000 0001 0000\n", "line 1: the value 0000"),
        ("0,0;1,0\n", "line 1: two kinds of separators"),
        ("1,,0\n1,,0\n", "line 1: an empty field"),
        ("1,0,\n,1,0\n", "line 2: the row starts in another column"),
        ("1\t0\t\n\t1\t0\n", "line 2: the row starts in another column"),
        ("1.0\t0.0\t\n\t1.0\t0.0\n", "line 2: the row starts in another column"),
        (",0,1,2,3\n0,0,0,1,1\n", "line 1: this line names or numbers the columns"),
        ("# ##\n## #\n", "line 1: the row has gaps between some cells only"),
        (
            "###\n# #\n",
            "line 2: the row is too short: it has 2 cells, but line 1 has 3; if a space",
        ),
        (
            "2 3\n010\n010\n",
            "line 2: the row is too long: it has 3 cells, but line 1 gives a width of 2",
        ),
        ("..|..\n", "line 1: the row has gaps between some cells only; if | is a wall"),
        ("###\n|.|\n", "line 2: the row is too short: it has 1 cell, but line 1 has 3; if | is"),
        (" ##\n###\n", "line 2: the row is too long: it has 3 cells, but line 1 has 2; if a space"),
        ("2 2\n01\n", "line 1: truncated: the map needs 2 rows"),
        ("2 1\n01\n01\n", "line 3: extra text"),
        ("2\n1 2\n$$\n1 2\n$$\n", "line 1: this input has 2 cases"),
        ("8193 8192\n", "line 1: the map is too large"),
        ("type octile\nheight 2\nmap\n..\n", "line 1: a Moving AI header goes on with"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", "line 3: the map is too large"),
        ("type octile\nheight 1\nwidth 2\nmap\n.#\n", "line 5: unknown cell '#'"),
    ] {
        let error = plain(text).unwrap_err();
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
}

#[test]
fn a_map_past_the_limits_is_refused() {
    let endless = jailbreak::read_map("..\n".as_bytes().chain(io::repeat(b'.')));
    assert!(endless.unwrap_err().to_string().contains("too long"));
    for text in [".".repeat((1 << 20) + 1), ".\n".repeat((1 << 20) + 1)] {
        assert!(jailbreak::parse_grid(text).unwrap_err().to_string().contains("too large"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(9376), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_rows_read_back_with_any_gap(
        width in prop_oneof![1..6_usize, 62..67_usize, 127..130_usize],
        height in 1..5_usize,
        picks in prop::collection::vec(0..4_usize, 4 * 130),
        characters in prop::sample::select(vec![b".#*$", b"0101"]),
        gap in prop::sample::select(vec!["", ",", ", ", "\",\"", " \t  "]),
    ) {
        let at = |(row, column)| characters[picks[row * width + column]];
        let row = |row| (0..width).map(|column| char::from(at((row, column))).to_string()).collect::<Vec<_>>().join(gap);
        let map = read_map(&Legend::new(), (0..height).map(row).collect::<Vec<_>>().join("\n")).unwrap();
        let grid = Grid::from_fn(height, width, |point| match at(point) {
            b'#' | b'1' => Cell::Door,
            b'*' => Cell::Wall,
            _ => Cell::Floor,
        }).unwrap();
        prop_assert_eq!(map.grid(), &grid);
        prop_assert!(map.find('$').eq(grid.points().filter(|&point| at(point) == b'$')));
    }

    #[test]
    fn damaged_text_never_panics(
        clean in prop::sample::select(vec!["1\n2 2\n$#\n*$\n", "T\n0,1\n1,0\n", "type octile\nheight 1\nwidth 2\nmap\n.@\n"]),
        edits in prop::collection::vec((any::<u8>(), 0..3_usize, prop::sample::select(b"\n\r ,;012$#.`x\0\xff\xe2".to_vec())), 1..6),
    ) {
        let mut text = clean.as_bytes().to_vec();
        for (at, removed, byte) in edits {
            let at = usize::from(at) % (text.len() + 1);
            text.splice(at..(at + removed).min(text.len()), [byte]);
        }
        let result = read_map(&Legend::new(), text);
        prop_assert!(result.err().is_none_or(|error| error.starts_with("line ")));
    }
}
