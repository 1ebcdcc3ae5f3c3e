//! Reads the cases of a judge's input.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use jailbreak::{Case, Problem, Reader};

use crate::input::{located, note_title, open};

/// The cases of a file, with a note if a title was skipped.
pub(crate) fn cases(
    path: &Path,
    problem: Option<Problem>,
) -> Result<impl Iterator<Item = Result<Case>> + Send> {
    Ok(cases_in(open(path)?, path, problem))
}

/// The same for a file that is open already.
pub(crate) fn cases_in<'a>(
    source: impl Read + Send + 'a,
    path: &'a Path,
    problem: Option<Problem>,
) -> impl Iterator<Item = Result<Case>> + Send {
    let mut reader = Reader::new(source);
    if let Some(problem) = problem {
        reader = reader.expecting(problem);
    }
    let first = reader.next();
    note_title(path, reader.title_lines());
    first.into_iter().chain(reader).map(|case| case.map_err(|error| located(path, &error)))
}
