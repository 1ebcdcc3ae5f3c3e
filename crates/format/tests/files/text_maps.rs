//! Maps of text: rows of characters, tables, rows in brackets, Moving AI and Esri.

use std::io::{self, Read};

use jailbreak_core::{Cell, Grid};
use jailbreak_format::{Legend, is_judges_input};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_reads, plain, read_map};

const ESRI: &str = "NCOLS 3\nNROWS 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n";

#[test]
fn one_map_reads_alike_in_every_form() {
    let (zero, one) = ("0.000000000000000000e+00", "1.000000000000000000e+00");
    for text in [
        ".#.\n##.\n",
        "010\r\n110",
        "0,1,0\n1,1,0\n",
        "\u{feff}\"0\";\"1\";\"0\";;\r\n\"1\";\"1\";\"0\";;\r\n",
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
        "Level one\n=========\n```\n.#.\n##.\n```\n",
        "Map\n3 2\n010\n110\n",
        "2 3\n010\n110\n",
        "3 2\n.#.\n##.\n",
        "  .#.  \n  ##.\n",
        ".#.\n\n##.\n",
        ". # .\n# # .\n",
        "\".#.\",,\n\"##.\",,\n",
        "\"0,1,0\"\n\"1,1,0\"\n",
        "  0   1  0\n1.0 \t1  0\n",
        "0,0;1,0;0,0\n1,0;1,0;0,0\n",
        "0,0\t1,0\t0,0\n1,0\t1,0\t0,0\n",
        "\"0,0\",\"1,0\",\"0,0\"\n1,1,0\n",
        "sep=;\r\n0;1;0\n1;1;0\n",
        "My map,,\n0,1,0\n1,1,0\n",
        ",0,1,2\n0,0,1,0\n1,1,1,0\n",
        "\t0\t1\t2\n0\t0.0\t1.0\t0.0\n1\t1.0\t1.0\t0.0\n",
        "   0  1  2\n0  0  1  0\n1  1  1  0\n",
        ",0,1,2,\n0.0,0.0,1.0,0.0,\n1.0,1.0,1.0,0.0,\n",
        "[[0,1,0],[1,1,0]]",
        "[\n  [\n    false,\n    true,\n    false\n  ],\n  [1, 1, 0],\n]\n",
        "[[0. 1.\n  0.]\n [1. 1. 0.]]\n",
        "array([[False,  True, False],\n       [ True,  True, False]], dtype=bool, shape=(2, 3))",
        "[array([0, 1, 0], dtype=int8), array([1, 1, 0], dtype=int8)]",
        "[[np.int64(0), np.True_, np.float64(0.0)], [1, 1, 0]]",
        "[[[0 1 0]\n  [1 1 0]]]",
        "[0, 1, 0]\n[1, 1, 0]\n",
        "```python\ngrid = ((0, 1, 0), (1, 1, 0))\n```\n",
        "int grid[2][3] = {{0, 1, 0}, {1, 1, 0}};",
        "[['.', '#', '.'], ['#', '#', '.']]",
        "[\".#.\", \"#\\u0023.\"]",
        "['010',\n '110']",
        "[Level 1]\n.#.\n##.\n",
        &format!("{ESRI}0 1 0\n1.0 1 0\n"),
        &format!("{ESRI}NODATA_value -1\n 0 1\n 0 1\n 1 0"),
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
        ("1.0\n0.0\n-1.0\n", "#/./*", false),
        ("1.0\n...\n", "#../...", false),
        (";0\n0;1,0\n1;0,0\n", "#/.", false),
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
    assert!(!is_judges_input(b"P2\n3 1\n255\n0 0 0\n"));
    assert!(is_judges_input("Sample\n2\n1 2\n$$\n1 2\n$$\n".as_bytes()));
}

#[test]
fn where_the_space_is_named_short_rows_end_in_spaces() {
    for (text, expected) in [
        (" #\n###\n#\n", ".#./###/#.."),
        ("\n#.#\n   \n###\n\n", "#.#/.../###"),
        ("#.#\n\n###\n", "!line 2: this line is empty"),
        ("3 4\n#.#\n\n##\n", "#.#./..../##.."),
        ("3 2\n# #\n#\n", "#.#/#.."),
        ("5 3\n###\n###\n###\n", "!truncated"),
        ("#, ,#\n , ,#\n", "#.#/..#"),
        ("Level 1\n# #\n###\n", "#.#/###"),
        ("  EXIT\n### ####\n", "!line 1: unknown cell 'E'"),
    ] {
        assert_reads(text, "floor= ", expected);
    }
}

#[test]
fn a_table_with_empty_edges_says_where_it_starts() {
    let notes = |text: &str| read_map(&Legend::new(), text).unwrap().notes().join("");
    assert!(notes(",,,\n,0,1,\n,1,1,\n").starts_with("the map starts on line 2, in field 2"));
    assert_eq!(notes("Title\n0,1,\n1,1,\n") + &notes(",0,1\n0,0,1\n"), "skipped 1 line as a title");
}

#[test]
fn a_row_or_a_column_that_may_only_number_the_others_needs_a_size_line() {
    for (text, expected) in [
        ("0,1,2\n0,5,0\n", "!line 1: the first row may only number the columns"),
        ("0;1;2;3\r\n0.0;5.0;0.0;0.0\r\n", "!size on a line above it: 2 4"),
        ("1 2 3 4 5\n0 0 0 0 0\n", "!the first row may only number"),
        ("0,0,0\n1,5,0\n2,0,0\n", "!the first column may only number the rows"),
        ("2 3\n0,1,2\n0,5,0\n", ".##/.#."),
        ("0,1,2\n0,1,2\n", ".##/.##"),
        ("0,0,0\n1,5,0\n2,0,0\n0,0,0\n", ".../##./#../..."),
        ("3 2\n0,0\n1,5\n2,0\n", "../##/#."),
        ("0,1,2\n", ".##"),
        ("1,2,3\n0,0,0\n", "###/..."),
    ] {
        assert_reads(text, "door-values=1..", expected);
    }
}

#[test]
fn other_kinds_of_files_are_named() {
    assert_reads(b"\xff\xd8\xff\xe0\0\x10JFIF", "", "!is JPEG, but a map is rows of text");
    assert_reads(b"PK\x03\x04-\0", "", "!.npz");
    assert_reads(b"GIF89a\x04\0\x03\0", "", "!is GIF");
    assert_reads("<?xml version=\"1.0\"?>\n<map>\n0,1\n</map>", "", "!is XML");
    assert_reads("BM.\nMZ#\n", "floor=BMZ", ".../..#");
}

#[test]
fn what_could_be_misread_is_refused_with_its_position() {
    for (text, start) in [
        ("\n", "line 1: the input is empty"),
        (
            "..\n.x\n",
            "line 2: unknown cell 'x' at row 1, column 1: say what it is with --floor 'x'",
        ),
        // Rows that could pass for a title.
        ("S..#\n...#\n", "line 1: unknown cell 'S' at row 0, column 0"),
        ("S...#\n...#\n", "line 1: unknown cell 'S'"),
        ("WWW\nWWW\n...\n", "line 1: unknown cell 'W'"),
        ("WW WW\n.....\n", "line 1: unknown cell 'W'"),
        ("~~~~\n....\n", "line 1: unknown cell '~'"),
        ("...\n~~~\n", "line 2: unknown cell '~'"),
        ("hello\n", "line 1: unknown cell 'h'"),
        ("nan 0 1\n1 1 1\n", "line 1: the value nan at row 0, column 0"),
        ("NA,NA\n1,1\n", "line 1: the value nan at row 0, column 0"),
        ("id,north,south\n0,1,1\n", "line 1: 'id' at row 0, column 0 is neither a number"),
        // Tables.
        ("0,1,0\n0,2,0\n", "line 2: the value 2 at row 1, column 1 is not 0 (floor)"),
        ("0,0.1,0\n", "line 1: the value 0.1 at row 0, column 1"),
        ("12,21\n12,12\n", "line 1: the value 12 at row 0, column 0"),
        ("0;1,000\n", "line 1: '1,000' at row 0, column 1"),
        ("0000 0001 0000\n", "line 1: unknown cell ' '"),
        ("1,,0\n1,,0\n", "line 1: an empty cell at row 0, column 1"),
        ("1,0,1\n1,0,1\n1,,,0\n", "line 3: an empty cell at row 2, column 1"),
        (",1,0\n1,1,0\n", "line 1: an empty cell at row 0, column 0"),
        ("1,0,\n1,1,0\n", "line 1: an empty cell at row 0, column 2"),
        ("1,0,1\n1,1,\n", "line 2: an empty cell at row 1, column 2"),
        ("1,0,\n,1,0\n", "line 2: an empty cell at row 1, column 0"),
        ("1.0\t0.0\t\n\t1.0\t0.0\n", "line 2: an empty cell at row 1, column 0"),
        ("1,0,1\n1,1\n", "line 2: the row is too short: it has 2 cells, but line 1 has 3"),
        (",0,1\n0,0,1\n2,1,1\n", "line 3: the rows are numbered, but this one is not 1"),
        (",0,1\n0,1,\n1,1,\n", "line 2: an empty cell at row 0, column 1"),
        // Spaces and bars that may be cells.
        ("# ##\n## #\n", "line 1: unknown cell ' ' at row 0, column 1: if a space is floor"),
        ("#  #\n#  #\n", "line 1: two spaces between cells; if a space is floor"),
        ("# #\n###\n", "line 2: '###' at row 1, column 0 is neither"),
        ("  ###\n###  \n", "line 2: the row is not indented like"),
        ("  # #\n# #\n", "line 2: the row is not indented like"),
        ("..|..\n", "line 1: unknown cell '|' at row 0, column 2"),
        ("|..|\n|#.|\n", "line 1: unknown cell '|' at row 0, column 0"),
        // Empty rows.
        ("..\n.#\n\n..\n..\n", "line 3: an empty row, which may part two maps"),
        ("..\n\n.#\n..\n", "line 2: an empty row"),
        ("0,1\n,\n1,0\n", "line 2: an empty row"),
        ("[0, 1]\n[0, 1]\n\n[1, 1]\n", "line 3: an empty row"),
        ("..\n```\n..\n", "line 3: extra text"),
        // Sizes.
        ("2 4\n010\n010\n", "line 2: the row has 3 cells, but line 1 gives the sides 2 and 4"),
        ("2 2\n01\n", "line 1: truncated: the map needs 2 rows"),
        ("2 3\n01\n01\n", "line 1: truncated: the map needs 3 rows"),
        ("2 1\n01\n01\n", "line 3: extra text"),
        ("2\n1 2\n$$\n1 2\n$$\n", "line 1: this input has 2 cases"),
        ("8193 8192\n", "line 1: the map is too large"),
        ("type octile\nheight 2\nmap\n..\n", "line 1: a Moving AI header goes on with"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", "line 3: the map is too large"),
        ("type octile\nheight 1\nwidth 2\nmap\n.#\n", "line 5: unknown cell '#'"),
        // Brackets.
        ("[[0, 1],\n [0]]", "line 2: row 1 has 1 cell, but row 0 has 2"),
        ("[[0, 1], [0, 1]", "line 1: truncated: after 2 rows"),
        ("[[0 1 ... 1 0]]", "line 1: `...` stands for cells that were left out"),
        ("[[0,,1]]", "line 1: an empty cell at row 0, column 1"),
        ("[[0, 1], []]", "line 1: a list is empty"),
        ("[[0, 1], 0]", "line 1: the brackets do not hold one list of rows"),
        ("[[[0], [1]], [[1], [0]]]", "line 1: the brackets do not hold one list of rows"),
        ("[[0, 1]]\n[[1, 1]]", "line 2: the brackets do not hold one list of rows"),
        ("[0 1; 1 0]", "line 1: '1;' at row 0, column 1"),
        ("array([[0, 1]]).T", "line 1: extra text outside the brackets"),
        ("{\"grid\": [[0, 1]]}", "line 1: this is an object"),
        // Esri.
        (&format!("{ESRI}0 1 0\n1 -9999 0\n"), "line 7: the value nodata at row 1, column 1"),
        (
            &format!("{ESRI}nodata_value -3.4e38\n-3.39999995e38 1 0\n1 0 0"),
            "line 7: the value nodata",
        ),
        (&format!("{ESRI}0 1 0\n1 0\n0\n"), "line 7: the row has 2 cells, but ncols is 3"),
        (&format!("{ESRI}0 1 0\n"), "line 6: truncated: the grid ends after 1 of its 2 rows"),
        (&format!("{ESRI}0 1 0\n0 1 0\n0 1 0\n"), "line 8: extra text"),
        ("ncols 9000\nnrows 9000\n0\n", "line 2: the map is too large"),
    ] {
        let error = plain(text).expect_err(text);
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
}

#[test]
fn a_map_past_the_limits_is_refused() {
    let endless = jailbreak_format::read_map("..\n".as_bytes().chain(io::repeat(b'.')));
    assert!(endless.unwrap_err().to_string().contains("too long"));
    for text in [".".repeat((1 << 20) + 1), ".\n".repeat((1 << 20) + 1)] {
        assert!(jailbreak_format::parse_grid(text).unwrap_err().to_string().contains("too large"));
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
        gap in prop::sample::select(vec!["", ",", ", ", " ; ", " ", "\t"]),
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
}
