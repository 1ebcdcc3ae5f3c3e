use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use jailbreak::Problem;
use snapbox::cmd::OutputAssert;

use crate::{assert_says, jailbreak};

const TWO: &str = "2\n3 7\n***#***\n*$#.#$*\n*******\n3 4\n****\n*$$*\n****\n";

fn piped(arguments: &str, input: &str) -> OutputAssert {
    jailbreak(Path::new("."), arguments).stdin(input).assert()
}

#[test]
fn solve_prints_answers_and_nothing_else() {
    for algorithm in jailbreak::ALGORITHMS {
        piped(&format!("solve --solver {}", algorithm.name()), TWO)
            .success()
            .stdout_eq("3\n-1\n")
            .stderr_eq("");
    }
    piped("solve", "Sample\n3 1\n010\n")
        .success()
        .stdout_eq("1\n")
        .stderr_eq("note: <stdin>: skipped 1 line as a title\n");
}

#[test]
fn json_lists_the_doors() {
    let expected = "{\"case\":1,\"answer\":3,\"open\":[[0,3],[1,2],[1,4]]}\n{\"case\":2,\"answer\":null,\"open\":[]}\n";
    piped("solve --json", TWO).success().stdout_eq(expected);
}

#[test]
fn a_fault_is_shown_after_the_answers_before_it() {
    let run = piped("solve", &TWO.replace("*$$*", "*$\x07*")).code(2).stdout_eq("3\n");
    assert_says(&run, &["<stdin>: line 8: unknown cell '\\u{7}'", "8 | *$\\u{7}*"]);
}

#[test]
fn bad_usage_is_status_2() {
    for arguments in [
        "solve --solver fastest",
        "solve --threads 0",
        "solve --problem algospot",
        "solve absent.in",
        "solve .",
        "check src",
        "show --case 3",
        "stress",
    ] {
        piped(arguments, TWO).code(2).stdout_eq("");
    }
    let run = jailbreak(Path::new("."), "solve")
        .env("JAILBREAK_SIMD", "sse9")
        .stdin(TWO)
        .assert()
        .code(2);
    assert_says(&run, &["baseline, avx2 or avx512"]);
}

#[test]
fn a_closed_pipe_is_quiet_and_hides_no_finding() {
    for (arguments, status) in [(&["solve"][..], 0), (&["validate", "-"], 1)] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_jailbreak"));
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(TWO.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]));
    }
}

#[test]
fn check_and_validate_tell_findings_from_unreadable_input() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, write) = (folder.path(), |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap()
    });
    fs::create_dir(folder.join("deep")).unwrap();
    write("deep/a.in", TWO);
    write("deep/a.out", "\u{feff}3\r\n-1\r\n");
    jailbreak(folder, "check .").assert().success();
    assert_says(
        &jailbreak(folder, "validate .").assert().code(1),
        &["line 8: this prisoner has no way out"],
    );

    write("deep/a.out", "3\n4\n");
    assert_says(
        &jailbreak(folder, "check .").assert().code(1),
        &["case 2: every solver gives -1", "has 4"],
    );
    write("deep/a.out", "3\n");
    assert_says(
        &jailbreak(folder, "check .").assert().code(1),
        &["it has 2 cases", "has 1 answer"],
    );
    write("b.in", "1\n");
    assert_says(
        &jailbreak(folder, "check .").assert().code(2),
        &["2 files: 0 ok, 1 failed, 1 unreadable"],
    );
    jailbreak(folder, "validate absent.in").assert().code(2);
}

#[test]
fn show_is_legible_without_colour() {
    let run = piped("show", "3 7\n***#***\n*$.#.$*\n*******\n").success();
    assert_says(
        &run,
        &["open 2 doors\n\n██████O ██████\n██$───O───$ ██\n██████████████\n", "O opened door"],
    );
    assert_says(&piped("show", "3 2\n011\n110\n").success(), &["break 2 walls", "X broken wall"]);
    assert_says(&piped("show --case 2", TWO).success(), &["no way out"]);
}

#[test]
fn a_large_map_is_pointed_to_svg_which_stays_small() {
    let folder = tempfile::tempdir().unwrap();
    for family in ["noise", "door-corridor"] {
        let case = jailbreak_families::family(family).unwrap().generate(
            Problem::Jailbreak,
            (1024, 1024),
            1,
            0,
        );
        jailbreak::write(fs::File::create(folder.path().join("map.in")).unwrap(), &[case.unwrap()])
            .unwrap();
        assert_says(&jailbreak(folder.path(), "show map.in").assert().success(), &["--svg"]);
        jailbreak(folder.path(), "show map.in --svg map.in").assert().code(2);
        jailbreak(folder.path(), "show map.in --svg map.svg").assert().success();
        let svg = fs::read_to_string(folder.path().join("map.svg")).unwrap();
        assert!(svg.len() < 1 << 20 && svg.contains(">opened door<"));
    }
}
