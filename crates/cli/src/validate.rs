//! `jailbreak validate`.

use std::path::Path;

use anyhow::Result;

use crate::input::{self, Verdict, located};

pub(crate) fn file(path: &Path) -> Result<Verdict> {
    match jailbreak::validate(input::open(path)?) {
        Ok(problem) => Ok(Ok(format!("a valid {problem} input"))),
        Err(error) if error.io_error().is_some() => Err(located(path, &error)),
        Err(error) => Ok(Err(located(path, &error).to_string())),
    }
}
