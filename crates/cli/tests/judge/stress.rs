//! `jailbreak stress`, on a solution with one fault after another.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jailbreak::Case;
use snapbox::cmd::OutputAssert;

use crate::{assert_never_says, assert_says, jailbreak, stdout};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/solution.rs");

pub static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| {
    // Each test may be a process of its own, so none shares another's build.
    let binary =
        tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep().join("solution.exe");
    snapbox::cmd::Command::new("rustc")
        .args(["-O", "--edition=2021", SOURCE, "-o"])
        .arg(&binary)
        .assert()
        .success();
    binary
});

/// Stresses the solution with a fault, and returns the report and the saved counterexample.
pub fn failing(options: &str, fault: &[&str]) -> (OutputAssert, Vec<Case>) {
    let folder = tempfile::tempdir().unwrap();
    let run = jailbreak(folder.path(), &format!("stress {options} --"))
        .arg(&*SOLUTION)
        .args(fault)
        .assert()
        .code(1);
    jailbreak(folder.path(), "validate counterexample-1").assert().success();
    assert_says(
        &jailbreak(folder.path(), "check counterexample-1").assert().success(),
        &["agree with the answer file"],
    );
    (
        run,
        jailbreak::parse(
            fs::read(folder.path().join("counterexample-1/counterexample.in")).unwrap(),
        )
        .unwrap(),
    )
}

#[test]
fn a_right_solution_is_built_from_source_and_passes() {
    let run = jailbreak(Path::new("."), "stress --time-limit 60").arg(SOURCE).assert().success();
    assert_says(&run, &["Testing Rust", "time limit 60 s", "Passed:"]);
}

#[test]
fn a_known_mistake_is_shrunk_and_named() {
    let (run, cases) = failing("--seed 4", &["sealed-floor"]);
    assert_says(
        &run,
        &[
            "Wrong answer",
            "Expected:",
            "Actual:\n-",
            "$ prisoner",
            "behaves like: It adds up the -1",
            "--seed 4 --",
        ],
    );
    assert!(cases.len() == 1 && cases[0].grid().area() <= 12);
}

#[test]
fn one_of_two_mistakes_is_named() {
    let (run, _) = failing("", &["odd-and-sealed-floor"]);
    assert_says(&run, &["one of its mistakes: It adds up the -1", "Actual:\n-"]);
}

#[test]
fn an_unknown_mistake_gets_no_name() {
    let (run, _) = failing("", &["odd"]);
    assert_says(&run, &["Wrong answer"]);
    assert_never_says(&run, "behaves like");
    assert_never_says(&run, "one of its mistakes");
}

#[test]
fn a_fault_keeps_the_cases_and_the_size_that_it_needs() {
    assert_eq!(failing("", &["remembers"]).1.len(), 2);
    let (_, cases) = failing("", &["wide"]);
    assert_eq!((cases.len(), cases[0].grid().height(), cases[0].grid().width()), (1, 2, 91));
}

#[test]
fn kinds_of_failure_are_told_apart() {
    assert_says(&failing("", &["crash"]).0, &["Crash", "two is too many"]);
    assert_says(&failing("", &["flood"]).0, &["Stray output (stopped"]);
    assert_says(&failing("--time-limit 0.2", &["spin"]).0, &["Time-out", "limit is 0.2 s"]);
    let (run, _) = failing("--memory-limit 32", &["holds-40-mib"]);
    assert_says(&run, &["Over the memory limit", "the memory limit is 32 MiB"]);
}

#[test]
#[cfg(unix)]
fn a_program_may_wait_and_may_fill_its_memory_with_stack() {
    let command = jailbreak(Path::new("."), "stress --time-limit 1 --");
    command.arg(&*SOLUTION).arg("demanding").assert().success();
}

#[test]
fn extra_text_is_shown_as_text_with_a_word_on_the_answers_among_it() {
    let right = "Without the extra text, its answers would be right";
    assert_says(&failing("", &["chatty"]).0, &["Stray output", "Answer: 0", right]);
    let (run, _) = failing("", &["debug-and-sealed-floor"]);
    assert_says(&run, &["\\u{1b}[31mrows"]);
    assert_never_says(&run, "\x1b");
    assert_says(
        &run,
        &["Stray output", "answers would be wrong", "Wrong answer on", "(sealed-floor)"],
    );
}

#[test]
fn a_program_that_never_reads_its_input_is_told_so_and_gets_no_drawing() {
    let (run, _) = failing("", &["reads-a-file"]);
    assert_says(&run, &["Crash", "It never read its input"]);
    assert_never_says(&run, "prisoner");
}

#[test]
fn too_slow_comes_first_with_the_time_and_the_family_and_is_not_called_wrong() {
    for (fault, count, family) in
        [("slow", 100, "100 × 100 cells each"), ("sluggish", 1, "one winding corridor of doors")]
    {
        let (run, cases) = failing("--time-limit 0.25", &[fault]);
        assert!(
            stdout(&run).starts_with("Too slow at full load") && stdout(&run).lines().count() < 9
        );
        assert_says(&run, &["It took 0.", "the time limit is 0.25 s", family, "docs/tutorial.md"]);
        assert_never_says(&run, "wrong");
        assert_eq!(cases.len(), count);
    }
}

#[test]
fn the_command_to_replay_is_one_line_of_text() {
    let (run, _) = failing("--memory-limit 99", &["crash", "a b", "it's\n\x1b[2J"]);
    assert_says(&run, &["--memory-limit 99 --", r"crash 'a b' $'it\'s\n\x1b[2J'"]);
}

#[test]
fn a_program_that_cannot_be_built_or_started_is_status_2() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["broken.rs", "solution.kt", "solution.hs"] {
        fs::write(folder.join(name), "fn main() {").unwrap();
    }
    assert_says(
        &jailbreak(folder, "stress broken.rs").assert().code(2),
        &["the Rust build failed", "unclosed delimiter"],
    );
    assert_says(
        &jailbreak(folder, "stress solution.kt").env("PATH", folder).assert().code(2),
        &["kotlinc was not found"],
    );
    assert_says(&jailbreak(folder, "stress solution.hs").assert().code(2), &["-- COMMAND"]);
    assert_says(&jailbreak(folder, "stress -- ./absent").assert().code(2), &["was not found"]);
}
