//! Runs the `jailbreak` command as a child process.

use std::path::Path;

use snapbox::cmd::{Command, OutputAssert};

pub fn jailbreak(folder: &Path, arguments: &str) -> Command {
    Command::new(env!("CARGO_BIN_EXE_jailbreak"))
        .current_dir(folder)
        .args(arguments.split_whitespace())
}

#[track_caller]
pub fn assert_says(run: &OutputAssert, parts: &[&str]) {
    let output = run.get_output();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
