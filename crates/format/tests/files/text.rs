//! The reader, the writer and the validator.

use std::error::Error;
use std::io::{self, Read};

use jailbreak_core::unstable::Vectors;
use jailbreak_core::{Case, Cell, Grid, Problem};
use jailbreak_format::{Reader, parse, validate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Trickle;

const PRISONS: &str = "2\n3 5\n**#**\n*$.$*\n*****\n2 4\n$...\n*#*$\n";
const MAZE: &str = "4 2\n0110\n1100\n";

/// Reads at every vector level and in pieces of several sizes, which must all come to the same.
fn read(text: &[u8]) -> Result<Vec<Case>, String> {
    let whole = parse(text).map_err(|error| error.to_string());
    for (vectors, piece) in Vectors::available()
        .into_iter()
        .flat_map(|level| [1, 7, 1 << 20].map(|piece| (level, piece)))
    {
        let cases: Result<Vec<Case>, _> =
            Reader::new(Trickle(text, piece)).with_vectors(vectors).collect();
        assert_eq!(cases.map_err(|error| error.to_string()), whole);
    }
    whole
}

fn with_cells_apart(text: &str, gap: &str) -> String {
    let line = |line: &str| match line.contains(' ') || line.len() == 1 {
        true => line.replace(' ', gap),
        false => line.chars().map(String::from).collect::<Vec<_>>().join(gap),
    };
    text.lines().map(|each| line(each) + "\n").collect()
}

#[test]
fn text_as_people_save_it_reads_like_the_clean_text() {
    for clean in [PRISONS, MAZE] {
        let mut texts = vec![
            clean.trim_end().to_owned(),
            format!("\u{feff}{clean}\x1a"),
            format!("예제 입력 1\n=====\n\n```text\n{clean}```\n"),
            clean
                .replace(' ', "\u{3000}")
                .replace('$', "＄")
                .replace('1', "１")
                .replace("...", "…"),
            with_cells_apart(clean, "\",\"")
                .lines()
                .map(|line| format!("\"{line}\",,\r\n,,,\r\n"))
                .collect(),
        ];
        for end in
            ["\r\n", "\r", "\r\r\n", "\n\n", " \n\t", "\u{a0}\u{200b}\n", "\u{85}", "\u{2028}"]
        {
            texts.push(clean.replace('\n', end));
        }
        texts.extend([" ", "\t", ",", "; ", " | "].map(|gap| with_cells_apart(clean, gap)));

        let mut files: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
        let marked = format!("\u{feff}입력\r\n{clean}");
        files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
        // A title in code page 949, and no-break spaces in Windows-1252.
        files.push([b"\xbf\xb9\xc1\xa6 1\n", clean.as_bytes()].concat());
        files.push(clean.bytes().map(|byte| if byte == b' ' { 0xa0 } else { byte }).collect());
        for file in files {
            assert_eq!(
                read(&file),
                Ok(parse(clean).unwrap()),
                "{:?}",
                String::from_utf8_lossy(&file)
            );
        }
    }
}

#[test]
fn text_with_nul_bytes_is_refused_as_that() {
    let marked = format!("\u{feff}{MAZE}");
    let files: [Vec<u8>; 4] = [
        MAZE.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        MAZE.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|each| u32::from(each).to_le_bytes()).collect(),
        marked.chars().flat_map(|each| u32::from(each).to_be_bytes()).collect(),
    ];
    for file in files {
        for error in [read(&file).unwrap_err(), crate::plain(&file).unwrap_err()] {
            assert!(error.contains("NUL bytes") && error.contains("save it as UTF-8"), "{error}");
        }
    }
}

#[test]
fn a_prison_needs_no_size_line() {
    let sized = Ok(parse("3 5\n**#**\n*$.$*\n*****\n").unwrap());
    for text in [
        "**#**\n*$.$*\n*****",
        "\n  **#**\r\n\r\n  *$.$*\r\n  *****\r\n",
        "# Sample 1\n```\n*,*,#,*,*\n*,$,.,$,*\n*,*,*,*,*\n```\n",
        "9376번\n**#**\n*$.$*\n*****\n",
    ] {
        assert_eq!(read(text.as_bytes()), sized, "{text:?}");
    }
    let wide = format!("${}$", "#".repeat(9000));
    assert_eq!(jailbreak_format::parse(wide).unwrap()[0].grid().width(), 9002);
}

#[test]
fn a_failing_source_is_the_source_of_the_error() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    for error in
        [Reader::new(Broken).find_map(Result::err), jailbreak_format::read_map(Broken).err()]
    {
        assert_eq!(error.unwrap().source().unwrap().to_string(), "unplugged");
    }
    assert!(parse("").unwrap_err().source().is_none());
}

#[test]
fn algospot_gives_the_width_first() {
    let cases = parse(MAZE).unwrap();
    assert_eq!((cases[0].grid().height(), cases[0].grid().width()), (2, 4));
    assert_eq!(cases[0].grid().get((1, 0)), Some(Cell::Door));
}

#[test]
fn bad_text_is_refused_with_its_line_and_cause() {
    for (text, start) in [
        ("", "line 1: the input is empty"),
        ("hello\n", "line 1: nothing follows the title"),
        ("3 1 x\n010\n", "line 1: expected the number of cases"),
        ("0\n", "line 1: the number of cases is zero"),
        ("99999999999999999999\n", "line 1: the number is far too large"),
        ("1\n-2 2\n", "line 2: a negative number"),
        ("1\n2 0\n", "line 2: a side is zero"),
        ("1\n8193 8192\n", "line 2: the map is too large"),
        ("1\n8192 8192\n", "line 2: truncated: case 1 needs 8192 rows"),
        ("1\n2 2 2\n", "line 2: expected the height and the width of case 1"),
        ("1\n3 2\n$.$\n...\n", "line 3: the sides on line 2 look swapped"),
        ("2 3\n000\n000\n", "line 2: the sides on line 1 look swapped"),
        ("1\r\n2 3\r\n$.$\r\n..\r\n", "line 4: the row is too short"),
        ("1\r2 3\r$.$\r....\r", "line 4: the row is too long"),
        ("1\n1 3\n$\x1b$\n", "line 3: unknown cell '\\u{1b}'"),
        ("3 1\n0$0\n", "line 2: unknown cell '$'"),
        ("3 1\n0,10\n", "line 2: a number of several digits"),
        ("1\n1 3\n$..\n", "line 2: case 1 has only one prisoner"),
        ("1\n2 2\n$$\n.$\n", "line 4: a third prisoner"),
        ("2\n2 2\n$$\n1 2\n$$\n", "line 4: too few rows"),
        ("2\n1 2\n$$\n", "line 1: fewer cases than the count"),
        ("1\n1 2\n$$\n1 2\n$$\n", "line 4: more cases than the count"),
        ("1 2\n$$\n1 2\n$$\n", "line 3: a second case"),
        ("1 1\n0\n1 1\n0\n", "line 3: a second maze"),
        ("1\n1 2\n$$\n..\n", "line 4: extra text"),
        ("2O\n1 2\n$$\n", "line 1: a mistyped number"),
        ("Sample\nl\n1 2\n$$\n", "line 2: a mistyped number"),
        ("2w\n1 2\n$$\n", "line 1: a mistyped number"),
        ("1O 2\n$$\n", "line 1: a mistyped number"),
        (
            "1\n1 7\n*$# #$*\n",
            "line 3: the row is too short: it has 6 cells, not 7, since the space",
        ),
        ("1\n1 4\n|$#$\n", "line 3: the row is too short: it has 3 cells, not 4, since the '|'"),
        ("*o*\n$.$\n", "line 1: unknown cell 'o'"),
        ("$.$\n..\n", "line 2: the row is too short"),
        ("$.\n..\n", "line 1: case 1 has only one prisoner"),
        ("$$\n1 2\n$$\n", "line 2: a second case"),
        ("$$\n```\n..\n", "line 3: extra text"),
        ("a\nb\nc\nd\ne\nf\n1 1\n0\n", "line 6: expected the number of cases"),
    ] {
        let error = read(text.as_bytes()).unwrap_err();
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
    assert!(Reader::new(PRISONS.as_bytes()).expecting(Problem::Algospot).next().unwrap().is_err());
    assert!(Reader::new(MAZE.as_bytes()).expecting(Problem::Jailbreak).next().unwrap().is_err());
}

#[test]
fn a_line_that_never_ends_is_refused_and_shown_cut_short() {
    for (start, byte) in
        [("", b'x'), ("", b' '), ("1\n5 5\n", b'.'), ("1048576 1\n", b'0'), ("1 1\n0\n", b'7')]
    {
        let endless = || start.as_bytes().chain(io::repeat(byte));
        let error = Reader::new(endless()).find_map(Result::err).unwrap();
        assert!(error.to_string().contains("too long") && error.excerpt().len() < 200, "{error}");
        assert!(!error.excerpt().contains(char::is_control) && validate(endless()).is_err());
    }
}

#[test]
fn the_validator_names_the_line_and_the_rule() {
    assert_eq!(
        (validate(PRISONS.as_bytes()).unwrap(), validate(MAZE.as_bytes()).unwrap()),
        (Problem::Jailbreak, Problem::Algospot)
    );
    for (text, start) in [
        ("", "line 1: the input ends too early"),
        ("101\n", "line 1: the number of cases must be from 1 to 100"),
        ("01\n2 2\n$$\n..\n", "line 1: the number of cases must not have a leading zero"),
        ("1\n1 2\n$$\n", "line 2: the height must be from 2 to 100"),
        ("101 1\n", "line 1: the width must be from 1 to 100"),
        ("1\n2  2\n", "line 2: the line must hold the height, one space and the width"),
        ("2 2\n$$\n..\n", "line 2: a Jailbreak input must start with the number of cases"),
        ("1\r\n", "line 1: a carriage return"),
        ("\u{feff}1 1\n0\n", "line 1: the text must be ASCII"),
        ("1 1\n0", "line 2: the last line must end in a line feed"),
        ("1 1\n0 \n", "line 2: a line must not end in a space"),
        ("1 1\n\n0\n", "line 2: blank lines"),
        ("1 1\n0\n\n", "line 3: nothing may follow"),
        ("2 1\n10\n", "line 2: the top left cell"),
        ("2 1\n000\n", "line 2: the row has 3 cells"),
        ("1\n2 2\n$x\n", "line 3: unknown cell"),
        ("1\n2 2\n$.\n..\n", "line 2: case 1 has 1 prisoner"),
        ("1\n2 2\n$$\n$.\n", "line 4: a third prisoner"),
        ("1\n3 3\n$**\n*$*\n***\n", "line 4: this prisoner has no way out"),
    ] {
        let error = validate(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
}

fn case(problem: Problem) -> impl Strategy<Value = Case> {
    let width = prop_oneof![2..10_usize, 62..67_usize, 126..131_usize];
    let kinds: usize = if problem == Problem::Algospot { 2 } else { 3 };
    (1..5_usize, width, any::<[u16; 2]>(), prop::collection::vec(0..kinds, 131 * 4)).prop_map(
        move |(height, width, picks, cells)| {
            let (area, first) = (height * width, usize::from(picks[0]));
            let ends = [first, first + 1 + usize::from(picks[1]) % (area - 1)]
                .map(|at| (at % area / width, at % width));
            let cell = |at: (usize, usize)| {
                if ends.contains(&at) { 0 } else { cells[at.0 * width + at.1] }
            };
            let grid =
                Grid::from_fn(height, width, |at| [Cell::Floor, Cell::Door, Cell::Wall][cell(at)]);
            Case::assemble(problem, grid.unwrap(), ends).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1261), failure_persistence: None, ..Default::default() })]

    #[test]
    fn writing_then_reading_is_the_identity(
        cases in prop_oneof![prop::collection::vec(case(Problem::Jailbreak), 1..4), prop::collection::vec(case(Problem::Algospot), 1)]
    ) {
        let mut text = Vec::new();
        jailbreak_format::write(&mut text, &cases).unwrap();
        prop_assert_eq!(read(&text), Ok(cases));
    }

    #[test]
    fn damaged_text_never_panics_and_valid_text_always_reads(
        clean in prop::sample::select(vec![PRISONS, MAZE, ""]),
        edits in prop::collection::vec((any::<u8>(), 0..3_usize, prop_oneof![any::<u8>(), prop::sample::select(b"\n\r 0129$#*.\0\xff\xfe\xe2".to_vec())]), 0..6),
    ) {
        let mut text = clean.as_bytes().to_vec();
        for (at, removed, byte) in edits {
            let at = usize::from(at) % (text.len() + 1);
            text.splice(at..(at + removed).min(text.len()), [byte]);
        }
        prop_assert!(read(&text).is_ok() | validate(&text[..]).is_err());
    }
}
