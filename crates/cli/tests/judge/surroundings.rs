//! Verdicts must not hang on the teacher's shell or disk, and our failures are nobody's verdict.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use snapbox::cmd::Command;

use crate::{ANSWERS_TWO, assert_says, class_with, judge, trust_if_need_be};

/// Judges `a.rs` after a line of bash.
fn judge_after(line: &str, folder: &Path) -> Command {
    let script = format!("{line}; exec \"$0\" judge a.rs --tests t {}", trust_if_need_be());
    Command::new("bash").current_dir(folder).args(["-c", &script, env!("CARGO_BIN_EXE_jailbreak")])
}

#[test]
fn a_caller_may_ignore_its_children_and_is_told_of_a_small_stack() {
    let folder = class_with([("a.rs", ANSWERS_TWO)]);
    let run = judge_after("trap '' CHLD; ulimit -s 8192", folder.path()).assert().success();
    assert_says(&run, &["note: this shell limits the stack to 8 MiB (ulimit -s)"]);
}

#[test]
fn our_own_failures_give_status_2_and_no_grades() {
    let broken = "#!/bin/sh\necho 'the disk is on fire' >&2\nexit 1";
    let folder =
        class_with([("a.rs", ANSWERS_TWO), ("b.c", "int main;"), ("tools/bin/gcc", broken)]);
    let (folder, tools) = (folder.path(), folder.path().join("tools/bin"));
    fs::set_permissions(tools.join("gcc"), fs::Permissions::from_mode(0o755)).unwrap();
    for (file, variable, value, cause) in [
        ("a.rs", "TMPDIR", &*folder.join("absent"), "cannot write to the temporary folder"),
        ("a.rs", "PATH", &tools, "a.rs: cannot build Rust: rustc was not found"),
        ("b.c", "PATH", &tools, "not even for a program that does nothing"),
    ] {
        let command = judge(folder, &format!("{file} --tests t --out graded")).env(variable, value);
        assert_says(&command.assert().code(2).stdout_eq(""), &[cause]);
        assert!(!folder.join("graded/results.csv").exists());
    }
    // As on a full disk, the compiler cannot write its output.
    judge_after("ulimit -f 8", folder).assert().code(2).stdout_eq("");
}

#[test]
fn a_submission_cannot_pass_its_failure_off_as_ours() {
    let folder = class_with([
        ("class/library.rs", "#![crate_type = \"lib\"]"),
        ("class/panic.rs", "fn main() { panic!(\"No space left on device\") }"),
    ]);
    let run = judge(folder.path(), "class --tests t").assert().code(1);
    assert_says(&run, &["0 of 2 accepted"]);
}
