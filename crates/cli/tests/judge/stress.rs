//! `jailbreak stress`, on a solution with one fault after another.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use jailbreak::Case;
use snapbox::cmd::OutputAssert;

use crate::{assert_says, jailbreak};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/solution.rs");

pub static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| {
    // Each test may be a process of its own, so none shares another's build.
    let binary =
        tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep().join("solution.exe");
    snapbox::cmd::Command::new("rustc")
        .args(["--edition=2021", SOURCE, "-o"])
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
#[cfg(unix)]
#[ignore = "runs every input"]
fn a_right_solution_passes_and_may_wait_and_may_fill_its_memory_with_stack() {
    let source = fs::read_to_string(SOURCE).unwrap().replace(r#"= "";"#, r#"= "demanding";"#);
    let folder = crate::folder_with([("right.rs", source)]);
    let run = jailbreak(folder.path(), "stress right.rs --time-limit 1.25").assert().success();
    assert_says(&run, &["Testing Rust", "time limit 1.25 s", "Passed:"]);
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
fn kinds_of_failure_are_told_apart() {
    assert_says(&failing("", &["crash"]).0, &["Crash", "two is too many"]);
    assert_says(&failing("", &["flood"]).0, &["Stray output (stopped"]);
    assert_says(&failing("--time-limit 0.05", &["spin"]).0, &["Time-out", "limit is 0.05 s"]);
    let (run, _) = failing("--memory-limit 32", &["holds-40-mib"]);
    assert_says(&run, &["Over the memory limit", "the memory limit is 32 MiB"]);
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
