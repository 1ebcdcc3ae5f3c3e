//! The commands that run other people's programs.

mod class;
#[path = "../common/mod.rs"]
mod common;
mod conditions;
#[cfg(target_os = "linux")]
mod confinement;
mod downloads;
mod gradebook;
mod languages;
#[cfg(target_os = "linux")]
mod processes;
mod stress;
#[cfg(target_os = "linux")]
mod surroundings;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use common::{assert_says, jailbreak};
use serde_json::Value;
use snapbox::cmd::{Command, OutputAssert};
use tempfile::TempDir;

const TWO_DOORS: &str = "1\n3 5\n*****\n#$*$#\n*****\n";
/// It passes the test of `class_with`.
const ANSWERS_TWO: &str = "fn main() { std::io::stdin().lines().count(); println!(\"2\") }";

/// If not, the tests say once what they leave out.
fn can_confine() -> bool {
    static CAN: LazyLock<bool> = LazyLock::new(|| {
        let Err(reason) = jailbreak_judge::can_confine() else { return true };
        // Unlike `eprintln!`, this is shown also when the tests pass.
        let left_out = "what confinement stops is not tested, and `judge` runs with --trust";
        std::io::stderr().write_all(format!("\nnote: {left_out}: {reason}\n").as_bytes()).unwrap();
        false
    });
    *CAN
}

fn trust_if_need_be() -> &'static str {
    if can_confine() { "" } else { "--trust" }
}

fn judge(folder: &Path, arguments: &str) -> Command {
    jailbreak(folder, &format!("judge {} {arguments}", trust_if_need_be()))
}

/// Starts `judge`, and returns once it has said `words` on standard error.
#[cfg(unix)]
fn judge_until(words: &str, folder: &Path, arguments: &str) -> std::process::Child {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_jailbreak"));
    command.args(format!("judge {} {arguments}", trust_if_need_be()).split_whitespace());
    command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(words)), "it never said {words:?}");
    child
}

#[cfg(unix)]
fn signal(child: &std::process::Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).assert().success();
}

fn rust(body: &str) -> String {
    format!("fn main() {{ {body} }}")
}

/// A temporary folder with these files in it, and one test in `t`.
fn class_with<N: AsRef<Path>, C: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, C)>) -> TempDir {
    let folder = folder_with(files);
    fs::create_dir_all(folder.path().join("t")).unwrap();
    fs::write(folder.path().join("t/1.in"), TWO_DOORS).unwrap();
    fs::write(folder.path().join("t/1.ans"), "2").unwrap();
    folder
}

/// A temporary folder with these files in it.
fn folder_with<N: AsRef<Path>, C: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, C)>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

#[track_caller]
fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn stdout(run: &OutputAssert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

fn json_lines(run: &OutputAssert) -> Vec<Value> {
    stdout(run).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn verdicts(run: &OutputAssert) -> Vec<String> {
    json_lines(run).iter().map(|line| line["verdict"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_never_says(run: &OutputAssert, part: &str) {
    assert!(!stdout(run).to_lowercase().contains(part), "{part:?} in:\n{}", stdout(run));
}
