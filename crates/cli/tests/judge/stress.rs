use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jailbreak::Case;
use snapbox::cmd::OutputAssert;

use crate::{assert_says, jailbreak};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/solution.rs");

static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| {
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
fn failing(options: &str, fault: &[&str]) -> (OutputAssert, Vec<Case>) {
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

fn assert_never_says(run: &OutputAssert, part: &str) {
    assert!(!String::from_utf8_lossy(&run.get_output().stdout).to_lowercase().contains(part));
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
fn an_unknown_mistake_gets_no_name() {
    let (run, _) = failing("", &["odd"]);
    assert_says(&run, &["Wrong answer"]);
    assert_never_says(&run, "behaves like");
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
    assert_says(&failing("", &["chatty"]).0, &["Stray output", "Answer: 0"]);
    assert_says(&failing("", &["flood"]).0, &["Stray output (stopped"]);
    assert_says(&failing("--time-limit 0.2", &["hang"]).0, &["Time-out"]);
}

#[test]
fn slow_at_full_load_is_not_called_wrong() {
    let (run, cases) = failing("--time-limit 2", &["slow"]);
    assert_says(&run, &["Too slow at full load", "$ prisoner"]);
    assert_never_says(&run, "wrong");
    assert_eq!(cases.len(), 100);

    let (run, cases) = failing("--time-limit 1", &["sluggish"]);
    assert_says(&run, &["Too slow at full load", "It took"]);
    assert_eq!(cases.len(), 1);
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

#[test]
#[ignore = "needs gcc, g++, python3 and a JDK"]
fn other_languages_are_built_with_online_judge_defined() {
    let c = "#include <stdio.h>\nint main() { printf(\"%d\", 9375 + ONLINE_JUDGE); }";
    let python = "import os\nprint(9375 + int(os.environ['ONLINE_JUDGE']))";
    let java = "public class Main { public static void main(String[] a) { System.out.print(9375 + Integer.getInteger(\"ONLINE_JUDGE\")); } }";
    for (name, source) in [("a.c", c), ("a b.cpp", c), ("a.py", python), ("a.java", java)] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), source).unwrap();
        let run = jailbreak(folder.path(), "stress --problem algospot --out .")
            .arg(name)
            .assert()
            .code(1);
        assert_says(&run, &["Wrong answer on 1 case of 1 cell", "Actual:\n9376"]);
    }
}

#[cfg(target_os = "linux")]
mod leftovers {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    /// How many children of the solution are running with this mark.
    fn running(mark: &str) -> usize {
        let lines = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
        lines.filter(|line| line.ends_with(format!("\0hang\0{mark}\0").as_bytes())).count()
    }

    #[test]
    fn children_do_not_outlive_the_test() {
        let mark = format!("exit-{}", std::process::id());
        assert_says(&failing("", &["children", &mark]).0, &["fewer answers"]);
        assert_eq!(running(&mark), 0);
    }

    #[test]
    fn nor_an_interrupt() {
        let mark = format!("interrupt-{}", std::process::id());
        let mut command = Command::new(env!("CARGO_BIN_EXE_jailbreak"));
        command
            .args(["stress", "--time-limit", "100", "--"])
            .arg(&*SOLUTION)
            .args(["children-and-hang", &mark]);
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while running(&mark) < 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!((child.wait().unwrap().code(), running(&mark)), (Some(130), 0));
    }
}
