//! Makes sure that a corpus from `gen` is whole, so that nobody passes on a part of it.

use std::fs;
use std::path::{Path, PathBuf};

use jailbreak_core::words::{printable, shown};
use jailbreak_corpus::{Entry, answers_text, listed_tests};
use jailbreak_output::Written;

use super::Suite;
use crate::{Error, files};

const MANIFEST: &str = "manifest.json";
const ADVICE: &str =
    "Write it again with gen, or pass --partial to judge on the tests that are there";

/// Fails if a manifest lists a test under `folder`, of the suite's problem, that the suite lacks.
pub(super) fn ensure_whole(folder: &Path, suite: &Suite) -> Result<(), Error> {
    let real = folder.canonicalize()?;
    // The manifest lies beside the folders of the two problems.
    let above = real.with_file_name(MANIFEST);
    let below = files::under(&real).flatten().filter(|file| file.ends_with(MANIFEST));
    for manifest in below.chain([above]) {
        let mut listed = read(&manifest)?;
        let place = |entry: &Entry| manifest.with_file_name(&entry.input.path);
        let problem = PathBuf::from(suite.problem.to_string());
        listed.retain(|entry| place(entry).starts_with(&real));
        listed.retain(|entry| Path::new(&entry.name).starts_with(&problem));
        let lacking = lacking(&listed, suite);
        if let Some(first) = lacking.first() {
            return Err(Error::Setup(format!(
                "the corpus in {} is not whole: of the {} tests that {} lists, {} missing or \
                 changed, such as {}. {ADVICE}",
                shown(folder),
                listed.len(),
                shown(&manifest),
                if lacking.len() == 1 { "1 is".into() } else { format!("{} are", lacking.len()) },
                printable(&first.name)
            )));
        }
    }
    Ok(())
}

/// Nothing, if the file is not there or is another program's.
fn read(manifest: &Path) -> Result<Vec<Entry>, Error> {
    let bytes = fs::read(manifest).unwrap_or_default();
    if !String::from_utf8_lossy(&bytes).contains("jailbreak-corpus") {
        return Ok(Vec::new());
    }
    listed_tests(&bytes).map_err(|error| Error::unreadable(manifest, format!("{error}. {ADVICE}")))
}

/// Tests are compared as a program gets them, so other line ends do not count as a change.
fn lacking<'a>(listed: &'a [Entry], suite: &Suite) -> Vec<&'a Entry> {
    let stem = |name: &str| Path::new(name).file_name().map(ToOwned::to_owned);
    let is_there = |entry: &Entry| {
        suite.tests.iter().filter(|test| stem(&test.name) == stem(&entry.name)).any(|test| {
            let answers = answers_text(&test.expected);
            Written::new(&entry.input.path, &test.text) == entry.input
                && Written::new(&entry.answers.path, answers.as_bytes()) == entry.answers
        })
    };
    listed.iter().filter(|entry| !is_there(entry)).collect()
}
