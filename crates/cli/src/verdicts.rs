//! Runs `check` or `validate` on many files, with a line for each.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use jailbreak_core::words::printable;
use jailbreak_judge::files;

use crate::complaint::complain;
use crate::paths::{ensure_stdout_is_not, name};
use crate::{Status, print};

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Input files; a folder means every input under it, such as a.in or input1.txt
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// What came of one file, in words.
pub(crate) enum Outcome {
    Fine(String),
    Finding(String),
}

impl Paths {
    /// Prints a verdict on every file, going on past bad ones, and returns the worst status.
    pub(crate) fn for_each(&self, examine: fn(&Path) -> Result<Outcome>) -> Result<Status> {
        let files: Vec<_> = self.paths.iter().flat_map(|path| inputs_under(path)).collect();
        files.iter().flatten().try_for_each(|file| ensure_stdout_is_not(file))?;
        let mut statuses = Vec::new();
        for file in files {
            statuses.push(match file.and_then(|file| Ok((examine(&file)?, name(&file)))) {
                Ok((Outcome::Fine(summary), name)) => {
                    print(format_args!("ok    {name}: {summary}")).map(|()| Status::Fine)?
                }
                Ok((Outcome::Finding(finding), _)) => {
                    print(format_args!("FAIL  {finding}")).map(|()| Status::Finding)?
                }
                Err(error) => {
                    complain(&error);
                    Status::Unusable
                }
            });
        }
        let count = |status: Status| statuses.iter().filter(|&&each| each == status).count();
        if statuses.len() > 1 {
            let [fine, failed, unreadable] =
                [Status::Fine, Status::Finding, Status::Unusable].map(count);
            print(format_args!(
                "{} files: {fine} ok, {failed} failed, {unreadable} unreadable",
                statuses.len()
            ))?;
        }
        Ok(statuses.into_iter().max().unwrap_or(Status::Fine))
    }
}

fn inputs_under(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let found = files::under(path).map(|file| file.map_err(|error| anyhow!(printable(error))));
    let mut inputs: Vec<_> =
        found.filter(|file| file.as_ref().map_or(true, |file| files::is_input(file))).collect();
    if inputs.is_empty() {
        inputs.push(Err(anyhow!(
            "there is no .in file, nor one named like input1.txt, under {}",
            name(path)
        )));
    }
    inputs
}
