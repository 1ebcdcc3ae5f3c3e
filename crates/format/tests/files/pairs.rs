//! The ends of many routes.

use jailbreak_core::Point;
use jailbreak_format::{Pairs, parse_grid};

fn read(text: &str) -> Result<Vec<[Point; 2]>, String> {
    let grid = parse_grid("..#.\n.*..\n....\n").unwrap();
    Pairs::new(text.as_bytes(), &grid).map(|pair| pair.map_err(|error| error.to_string())).collect()
}

#[test]
fn pairs_are_read_as_people_save_them() {
    for text in [
        "0,1,2,3\n2,0,0,2",
        "\u{feff}from_row;from_col;to_row;to_col;\r\n0;1;2;3;\r\n;;;;\r\n2;0;0;2;\r\n",
        "My routes\n\ny0 x0 y1 x1\n0 1  2 3\n2\t0\t0\t2\n",
        "\"0\", \"1\", \"2\", \"3\"\n2.0,0.000e+00,0,2\n\n",
        "version 1\n0\tmy map.map\t4\t3\t1\t0\t3\t2\t2.8\n1 a.map 4 3 0 2 2 0 4\n",
    ] {
        assert_eq!(read(text), Ok(vec![[(0, 1), (2, 3)], [(2, 0), (0, 2)]]), "{text}");
    }
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    for (text, start) in [
        ("0,0,0,0\n0,1,2\n", "line 2: expected ROW,COLUMN,ROW,COLUMN"),
        ("0,0,0,0,0\n", "line 1: expected"),
        ("0,O,0,0\n", "line 1: expected"),
        ("0,0,0,0\na,b,c,d\n", "line 2: expected"),
        ("0,-1,0,0\n", "line 1: expected"),
        ("0,0.5,0,0\n", "line 1: expected"),
        ("nan,nan,nan,nan\n", "line 1: expected"),
        ("\n0,0,3,0\n", "line 2: 3,0 is off the map"),
        ("1,1,0,0\n", "line 1: 1,1 is on a wall"),
        ("x1,y1,x2,y2\n0,1,2,1\n", "line 1: the columns must be in the order"),
        ("row_a,row_b,col_a,col_b\n", "line 1: the columns must be in the order"),
        ("version 1\n0 a.map 3 4 0 0 1 0 1\n", "line 2: the scenario is for a map of height 4"),
        ("version 1\n0,0,0,0\n", "line 2: expected the nine fields"),
    ] {
        assert!(read(text).unwrap_err().starts_with(start), "{text}");
    }
}
