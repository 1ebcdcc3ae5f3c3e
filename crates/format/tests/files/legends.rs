//! What flags and places make of characters and values.

use jailbreak_core::Cell;
use jailbreak_format::{Flags, Label, Legend};

use crate::{assert_reads, legend, read_map, sketch};

#[test]
fn a_legend_overrides_characters_and_places_are_floor() {
    for (text, flags, expected) in [
        ("#+.\n", "wall=#&door=+", "*#."),
        ("|-|\n   \n# #\n", "floor= &wall=|-", "***/.../#.#"),
        ("█·█\n", "wall=█&floor=·", "*.*"),
        ("⬜\u{fe0f}⬛\u{fe0f}⬜\n", "floor=⬜\u{fe0f}&door=⬛\u{fe0f}", ".#."),
        ("🏠\u{fe0f}#\n", "at=🏠\u{fe0f}", ".#"),
        ("2,2\n0,1\n", "wall=2", "**/.#"),
        ("-1,0\n1,-1.0\n", "wall=-", "*./#*"),
        ("WWW\nW.W\n", "wall=W", "***/*.*"),
        ("~~~\n...\n~~~\n", "wall=~", "***/.../***"),
        ("S#1\n", "at=S&at=1", ".#."),
        ("S.\n", "door=S&at=S", "#."),
        ("S,0,12\n", "at=S&door-values=12", "..#"),
        ("type octile\nheight 1\nwidth 3\nmap\n@T.\n", "wall=@", "*#."),
    ] {
        assert_reads(text, flags, expected);
    }
    assert_eq!(sketch(read_map(&Legend::new().door("x").wall("x"), "x.")).as_deref(), Ok("*."));
    let map = read_map(&Legend::new().places("é"), "é.$\n$.é\n").unwrap();
    assert!(map.find('é').chain(map.find('$')).eq([(0, 0), (1, 2), (0, 2), (1, 0)]));
}

#[test]
fn values_and_ranges_name_numbers() {
    let row = "-5,0,0.5,1,2,255,nan,inf";
    for (flags, expected) in [
        ("floor-values=..0.5&door-values=2..&wall-values=nan", "...###*#"),
        ("floor-values=-5, 0.5&door-values=2..&wall-values=255,nodata,inf", "...##***"),
        (
            "floor-values=..0.5&door-values=0.5..&wall-values=nan",
            "!0.5 at row 0, column 2 is named by both",
        ),
        ("door-values=2..255", "!name -5 (1 cell), 0.5 (1 cell), nan (1 cell), inf (1 cell)"),
    ] {
        assert_reads(row, flags, expected);
    }
    assert_reads("12\n21\n", "floor-values=12&door-values=21", "./#");
    assert_reads("0\n255\n", "door-values=2..", "./#");
    assert_reads("110\n101\n", "door-values=1..", "##./#.#");
    let long = "0,1,".repeat(1 << 14) + "20\n";
    let error = jailbreak_format::parse_grid(long.repeat(200)).unwrap_err().to_string();
    assert!(error.ends_with("20 (128 cells); only the first 128 rows were counted"), "{error}");
    let many = (2..40).map(|value| format!("{value},")).collect::<String>();
    assert_reads(many, "", "!16, 17 and more, by ranges");
}

#[test]
fn no_data_has_no_default_and_is_in_no_range() {
    let grid = |no_data| format!("ncols 3\nnrows 1\nnodata_value {no_data}\n0 1 -9\n");
    assert_reads(grid(-9), "floor-values=..0", "!nodata (1 cell)");
    assert_reads(grid(-9), "floor-values=..0&wall-values=nodata", ".#*");
    assert_reads(grid(-9), "wall-values=-9", ".#*");
    assert_reads(grid(-1).replace("-9", "-1"), "", ".#*");
    assert_reads(grid(0), "wall-values=-9", "!nodata at row 0, column 0");
}

#[test]
fn half_a_swap_is_refused() {
    for (text, flags, expected) in [
        ("1,0,1", "floor=1", "!add --door-values 0 to swap them"),
        ("1,0,1", "door-values=0", "!add --floor-values 1 to swap them"),
        (".#S", "door=.&at=S", "!add --floor '#' to swap them"),
        ("1,0,1", "floor=1&door=0", ".#."),
        ("1,0,1", "floor=01", "..."),
        ("255,0", "floor-values=255", "!add --door-values 0 to swap them"),
        ("255,0,1", "floor-values=255", "..#"),
        ("255,0,-1", "floor-values=255", "..*"),
        ("1,1,1", "floor=1", "..."),
        ("1,2,2", "door=2", "###"),
        (".#.", "wall=#", ".*."),
    ] {
        assert_reads(text, flags, expected);
    }
}

#[test]
fn a_number_that_is_a_place_keeps_its_meaning() {
    let map = read_map(&legend("at=1&at=20&at=30&door-values=30"), "0,1,20\n30,20.0,0").unwrap();
    assert_eq!(map.grid().to_string(), ".#.\n#..\n");
    assert!(map.mask(Label::Number(20.0)).unwrap().iter().eq([(0, 2), (1, 1)]));
    assert!(map.find('1').eq([(0, 1)]) && map.mask(Label::Number(0.0)).is_none());
}

#[test]
fn a_range_is_a_place() {
    let range: Label = "2..".parse().unwrap();
    assert_eq!(range.to_string(), "2..");
    for text in ["0,7,1\n2.5,0,0", "071\n200"] {
        let map = read_map(&legend("at=2.."), text).unwrap();
        assert_eq!(map.grid().to_string(), "..#\n...\n");
        assert!(map.mask(range).unwrap().iter().eq([(0, 1), (1, 0)]));
    }
}

#[test]
fn flags_that_name_nothing_or_contradict_each_other_are_refused() {
    for list in ["", "1,,2", "x", "5..2", "0...5", "#ff00", "#+f0000", "nan..1"] {
        assert!(Legend::new().values(Cell::Wall, list).is_err(), "{list}");
    }
    let values = [vec!["1,2".to_owned()], vec![], vec!["2.0".to_owned()]];
    let twice = Flags { values, ..Flags::default() };
    let error = twice.legend().unwrap_err().to_string();
    assert_eq!(error, "2 is given to two of --floor-values, --door-values and --wall-values");
    assert!(twice.check_use_on(&read_map(&Legend::new(), "01").unwrap()).is_err());
    assert!(twice.check_use_on(&read_map(&Legend::new(), "0,1").unwrap()).is_ok());
}
