//! The commands that read maps and print answers.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod costs;
mod maps;
mod rasters;
mod routes;
mod show;

use std::path::Path;

use common::{assert_says, jailbreak};
use snapbox::cmd::OutputAssert;
use tempfile::TempDir;

const TWO: &str = "2\n3 7\n***#***\n*$#.#$*\n*******\n3 4\n****\n*$$*\n****\n";

fn piped(arguments: &str, input: &str) -> OutputAssert {
    jailbreak(Path::new("."), arguments).stdin(input).assert()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}
