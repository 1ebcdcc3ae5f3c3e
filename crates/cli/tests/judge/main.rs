//! The commands that run other people's programs.

mod class;
#[path = "../common/mod.rs"]
mod common;
mod languages;
#[cfg(target_os = "linux")]
mod processes;
mod stress;

use std::fs;
use std::path::Path;

use common::{assert_says, jailbreak};
use serde_json::Value;
use snapbox::cmd::OutputAssert;
use tempfile::TempDir;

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

fn stdout(run: &OutputAssert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

fn json_lines(run: &OutputAssert) -> Vec<Value> {
    stdout(run).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_never_says(run: &OutputAssert, part: &str) {
    assert!(!stdout(run).to_lowercase().contains(part), "{part:?} in:\n{}", stdout(run));
}
