//! The folders of `judge --out` and `stress --out`.

use std::fs;

use crate::stress::SOLUTION;
use crate::{ANSWERS_TWO, assert_says, class_with, jailbreak, judge, read, rust};

/// The first three cells of each row of a sheet.
pub fn rows(sheet: &str) -> Vec<String> {
    let start = |row: &str| row.replace('"', "").split(',').take(3).collect::<Vec<_>>().join(" ");
    sheet.strip_prefix('\u{feff}').unwrap().lines().skip(1).map(start).collect()
}

#[test]
fn a_file_in_the_way_stops_the_work_before_it_starts() {
    for (name, arguments) in [
        ("results.csv", "a.rs"),
        ("a.rs.txt", "a.rs"),
        ("a.rs.in", "a.rs"),
        ("index.html", "a.rs --by-student"),
    ] {
        let folder = class_with([("a.rs", ANSWERS_TWO), (name, "midterm marks")]);
        let run = judge(folder.path(), &format!("{arguments} --tests t --out .")).assert().code(2);
        assert_says(&run.stdout_eq(""), &[&format!("{name} was not written by judge")]);
        assert_eq!(read(folder.path(), name), "midterm marks");
    }
    let folder = class_with([("counterexample.ans", "mine")]);
    let run = jailbreak(folder.path(), "stress --out . -- ./absent").assert().code(2);
    assert_says(&run, &["counterexample.ans was not written by stress"]);
}

#[test]
fn one_who_is_judged_again_is_renewed_and_the_others_stay() {
    let tall = format!("1\n40 2\n$$\n{}", "..\n".repeat(39));
    let fails_if_tall = rust(
        "let input = std::io::read_to_string(std::io::stdin()).unwrap(); \
         if input.len() > 99 { panic!() } println!(\"2\")",
    );
    let folder = class_with([
        ("course/class/ann/main.rs", &*fails_if_tall),
        ("course/class/김민수/main.rs", ""),
        // An answer that we doubt keeps the input from being shrunk.
        ("t/2.in", &tall),
        ("t/2.ans", "2"),
    ]);
    let folder = folder.path();
    judge(folder, "course/class --tests t --out course/graded").assert().code(1);
    assert!(folder.join("course/graded/ann_main.rs.in").exists());
    assert!(
        read(folder, "course/graded/ann_main.rs.txt").contains("answer file of test 2 looks wrong")
    );

    // The course has moved since, and the command is given elsewhere.
    fs::rename(folder.join("course"), folder.join("moved")).unwrap();
    fs::write(folder.join("moved/class/ann/main.rs"), ANSWERS_TWO).unwrap();
    judge(&folder.join("moved/class/ann"), "main.rs --tests ../../../t --out ../../graded")
        .assert()
        .success();
    assert_eq!(
        rows(&read(folder, "moved/graded/results.csv")),
        ["main.rs accepted 2", "course/class/김민수/main.rs compile-error 0"]
    );
    assert!(read(folder, "moved/graded/ann_main.rs.txt").starts_with("accepted: ann"));
    assert!(folder.join("moved/graded/김민수_main.rs.txt").exists());
    assert!(!folder.join("moved/graded/ann_main.rs.in").exists());
}

#[test]
#[cfg(unix)]
fn runs_on_one_folder_take_turns_and_both_count() {
    let folder = class_with([("a.rs", ""), ("b.rs", ""), ("graded/.keep", "")]);
    let folder = folder.path();
    let turn = fs::File::open(folder.join("graded")).unwrap();
    turn.lock().unwrap();
    let start =
        |file| crate::judge_until("waiting", folder, &format!("{file} --tests t --out graded"));
    let runs = ["a.rs", "b.rs"].map(start);
    assert!(!folder.join("graded/results.csv").exists());
    turn.unlock().unwrap();
    for run in runs {
        assert_eq!(run.wait_with_output().unwrap().status.code(), Some(1));
    }
    assert_eq!(rows(&read(folder, "graded/results.csv")).len(), 2);
}

#[test]
#[cfg(unix)]
fn the_verdicts_are_saved_before_failures_are_looked_into() {
    let waits_on_other_inputs = rust(&format!(
        "if std::io::read_to_string(std::io::stdin()).unwrap() != {:?} {{ std::thread::park() }}",
        crate::TWO_DOORS
    ));
    let folder = class_with([("a.rs", waits_on_other_inputs)]);
    let folder = folder.path();
    let run = crate::judge_until("looking into failures", folder, "a.rs --tests t --out graded");
    assert_eq!(rows(&read(folder, "graded/results.csv")), ["a.rs wrong-answer 0"]);
    crate::signal(&run, "INT");
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("wrong-answer: passed 0 of 1"));
    assert!(read(folder, "graded/a.rs.txt").starts_with("wrong-answer"));
}

#[test]
fn our_output_is_never_input_and_hides_nobody() {
    let folder = class_with([("class/ann/main.rs", ""), ("class/bob/main.rs", "")]);
    let folder = folder.path();
    jailbreak(folder, "stress --out t/found --").arg(&*SOLUTION).arg("crash").assert().code(1);
    for flags in ["--out class/ann", "--by-student --out class/graded", "--by-student --out class"]
    {
        for _ in 0..2 {
            let run = judge(folder, &format!("class --tests t {flags}")).assert().code(1);
            assert_says(&run, &["Judging 2 submissions on 1 test of", "0 of 2 "]);
            assert!(!String::from_utf8_lossy(&run.get_output().stderr).contains("note:"));
        }
    }
    assert_says(&judge(folder, "class --tests t/found").assert().code(1), &["on 1 test of"]);
}
