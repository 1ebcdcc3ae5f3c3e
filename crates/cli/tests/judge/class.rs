//! `jailbreak judge` and `jailbreak statement`, with submissions that need only Rust.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::{
    TWO_DOORS, assert_never_says, assert_says, folder_with, jailbreak, json_lines, judge, read,
    rust, stdout,
};

const SOLUTION: &str = include_str!("../programs/solution.rs");
const SEALED_FLOOR: &str = "1\n4 5\n*****\n*.*$#\n***$*\n*****\n";

fn solution_with(fault: &str) -> String {
    SOLUTION.replace("const FAULT: &str = \"\";", &format!("const FAULT: &str = {fault:?};"))
}

#[test]
#[ignore = "makes two corpora"]
fn one_submission_gets_a_line_for_each_test_of_the_default_corpus() {
    let folder = folder_with([("right.rs", SOLUTION)]);
    let run = judge(folder.path(), "right.rs").assert().success();
    assert_says(
        &run,
        &["01-smallest", "fresh/56-full-relax-trap", "accepted: passed 114 of 114 tests."],
    );
    assert_eq!(stdout(&run).lines().filter(|line| line.starts_with("accepted  ")).count(), 114);
}

#[test]
fn a_class_gets_every_verdict_a_sheet_and_pages_to_hand_out() {
    let right_on_both = r#"println!("{}", 7 - std::io::stdin().lines().count())"#;
    let mut files = vec![
        ("class/=crash.rs".to_owned(), rust(r#"panic!("\x1b[2Jboom")"#)),
        ("class/ann/main.rs".to_owned(), solution_with("sealed-floor")),
        ("class/bob/main.rs".to_owned(), rust(right_on_both)),
        ("class/broken.rs".to_owned(), "fn main() {".to_owned()),
        ("class/greedy.rs".to_owned(), rust("std::hint::black_box(vec![1u8; 40 << 20]);")),
        ("class/loop.rs".to_owned(), rust("loop {}")),
        ("class/notes.rb".to_owned(), String::new()),
        ("class/._hidden.rs".to_owned(), String::new()),
    ];
    let tests = [("2.in", TWO_DOORS), ("2.out", "2"), ("10.in", SEALED_FLOOR), ("10.ans", "1")];
    files.extend(tests.map(|(name, text)| (format!("tests/{name}"), text.to_owned())));
    let folder = folder_with(files);
    let arguments = "class --tests tests --time-limit 0.1 --memory-limit 32 --json --out graded";
    // A backtrace would take the crash past that memory limit, if this reached the program.
    let run = judge(folder.path(), arguments).env("RUST_BACKTRACE", "1").assert().code(1);
    assert_says(&run, &["notes.rb is left out"]);

    let lines = json_lines(&run);
    let verdicts: Vec<_> =
        lines.iter().map(|line| json!([line["verdict"], line["passed"]])).collect();
    let expected = json!([
        ["crash", 0],
        ["wrong-answer", 1],
        ["accepted", 2],
        ["compile-error", 0],
        ["memory-limit", 0],
        ["time-limit", 0]
    ]);
    assert_eq!(json!(verdicts), expected);
    assert!(stdout(&run).starts_with(
        r#"{"file":"class/=crash.rs","verdict":"crash","passed":0,"tests":2,"cpu_seconds":"#
    ));
    // Each is measured by itself, and not with us or with its neighbours.
    let figure = |row: usize, name: &str| lines[row][name].as_f64().unwrap();
    assert!(figure(2, "peak_mib") < 16.0 && figure(4, "peak_mib") > 32.0);
    assert!(figure(5, "cpu_seconds") > 0.1);

    let read = |name: &str| read(&folder.path().join("graded"), name);
    assert!(read("results.csv").contains(r#""class/ann/main.rs","wrong-answer",1,2,10,"#));
    assert!(read("results.csv").contains(r#""ann_main.rs.txt","sealed-floor""#));
    let page = read("ann_main.rs.txt");
    let order = ["wrong-answer: ann", "shrunk from", "Input:", "$ prisoner", "It adds up the -1"];
    let places = order.map(|part| page.find(part).expect(&page));
    assert!(places[0] == 0 && places.is_sorted() && !page.contains('\x1b'), "{page}");
    assert!(read("_crash.rs.txt").contains("\\u{1b}[2Jboom"));
    assert!(read("broken.rs.txt").contains("broken.rs:1"));
}

#[test]
#[cfg(unix)]
fn names_stay_text() {
    let folder = crate::class_with([("=1+1.rs", "fn main() { loop {} }"), ("a\nok\x1b[2J.kt", "")]);
    let command = judge(folder.path(), "=1+1.rs --tests t --time-limit 0.01 --out .");
    let run = command.arg("a\nok\x1b[2J.kt").assert().code(1);
    assert_says(&run, &["first failing test", "a\\nok\\u{1b}[2J.kt"]);
    assert_never_says(&run, "\x1b");
    let sheet = fs::read_to_string(folder.path().join("results.csv")).unwrap();
    assert!(
        sheet.contains("\n\"'=1+1.rs\",\"time-limit\"") && sheet.lines().count() == 3,
        "{sheet}"
    );
}

#[test]
fn tests_are_taken_as_people_save_and_name_them() {
    let windows = format!("\u{feff}{}", TWO_DOORS.replace('\n', "\r\n"));
    let strict = rust(&format!(
        "assert_eq!(std::io::read_to_string(std::io::stdin()).unwrap(), {TWO_DOORS:?}); println!(\"2\")"
    ));
    let folder = folder_with([
        ("right.rs", &*strict),
        ("t/input1.txt", &windows),
        ("t/output1.txt", "\u{feff}2\r\n"),
        ("t/more/slip.in", TWO_DOORS),
        ("t/more/slip.ans", "3\n"),
        ("t/lonely.in", TWO_DOORS),
        ("t/maze.in", "1 1\n0\n"),
        ("t/maze.ans", "0\n"),
    ]);
    let run = judge(folder.path(), "right.rs --tests t").assert().code(1);
    assert_says(
        &run,
        &[
            "lonely.in is left out",
            "left out 1 test of the other problem",
            "slip.ans is used, but it has 3 for case 1, where `jailbreak solve` gives 2",
            "wrong-answer: passed 1 of 2 tests; the first to fail was test more",
        ],
    );
}

#[test]
fn bad_requests_are_status_2_and_name_the_cause() {
    let folder = folder_with([
        ("a.rs", ""),
        ("a.hs", ""),
        ("mazes/1.in", "1 1\n0\n"),
        ("mazes/1.ans", "0"),
        ("words/1.in", TWO_DOORS),
        ("words/1.ans", "two"),
    ]);
    for (arguments, cause) in [
        ("absent.rs", "cannot read absent.rs"),
        ("a.hs", "no source file to judge"),
        ("mazes", "no source file to judge"),
        ("a.rs --tests absent", "absent is not a folder"),
        ("a.rs --tests mazes --problem jailbreak", "its tests are of the other problem"),
        ("a.rs --tests words", "1.ans: line 1: an answer must be a whole number"),
        ("a.rs --out a.hs", "it is a file, not a folder"),
        ("a.rs --memory-limit 0", "--memory-limit"),
    ] {
        assert_says(&judge(folder.path(), arguments).assert().code(2), &[cause]);
    }
}

#[test]
fn each_statement_has_its_credit_and_a_sample_that_solve_agrees_with() {
    for (problem, credit) in [("jailbreak", "(BAPC) 2013"), ("algospot", "1261 of Baekjoon")] {
        let run = jailbreak(Path::new("."), &format!("statement --problem {problem}")).assert();
        assert_says(&run, &[credit]);
        let blocks: Vec<&str> = stdout(&run).split("```\n").collect();
        jailbreak(Path::new("."), "solve").stdin(blocks[1]).assert().stdout_eq(blocks[3]);
    }
}

#[test]
fn a_test_that_breaks_the_statement_and_an_empty_submission_are_named() {
    let sealed = "1\n3 4\n****\n*$*$\n****\n";
    let folder = folder_with([("empty.rs", " \n"), ("t/a.in", sealed), ("t/a.ans", "-1\n")]);
    assert_says(
        &judge(folder.path(), "empty.rs --tests t").assert().code(1),
        &["a.in is used, but breaks the statement: line 4", "compile-error", "empty.rs is empty"],
    );
}
