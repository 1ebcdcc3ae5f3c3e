//! `jailbreak validate`.

use std::path::Path;

use anyhow::Result;

use crate::input::{self, located};
use crate::verdicts::Outcome;

pub(crate) fn file(path: &Path) -> Result<Outcome> {
    match jailbreak::validate(input::open(path)?) {
        Ok(problem) => Ok(Outcome::Fine(format!("a valid {problem} input"))),
        Err(error) if error.io_error().is_some() => Err(located(path, &error)),
        Err(error) => Ok(Outcome::Finding(located(path, &error).to_string())),
    }
}
