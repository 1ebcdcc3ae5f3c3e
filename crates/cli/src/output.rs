//! The one guard of a command's outputs: none replaces an input or another output, and all change
//! together.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use jailbreak_output::{NewFile, finish_together};
use same_file::Handle;

use crate::paths::{STDOUT, name, regular_file};

/// Everything that one command writes. Add each output before the work, so that a bad path wastes none.
pub(crate) struct Outputs {
    inputs: Vec<Handle>,
    /// Each is taken out when it is filled.
    empty: Vec<Option<NewFile>>,
    filled: Vec<NewFile>,
    /// The flag that has taken standard output, as it was given.
    stdout: Option<String>,
}

/// One of the [`Outputs`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Stdout,
    File(usize),
}

impl Outputs {
    pub(crate) fn guarding<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        let inputs = inputs.into_iter().filter_map(regular_file).collect();
        Self { inputs, empty: Vec::new(), filled: Vec::new(), stdout: None }
    }

    /// Guards one more input, before any output is added.
    pub(crate) fn guard(&mut self, input: Option<&Path>) {
        self.inputs.extend(input.and_then(regular_file));
    }

    /// The output that `flag` names.
    pub(crate) fn add(&mut self, flag: &str, path: &Path) -> Result<Output> {
        if path == STDOUT {
            return self.take_stdout(&format!("{flag} -"));
        }
        if let Some(old) = regular_file(path) {
            ensure!(
                !self.inputs.contains(&old),
                "{flag} names the input file {}, which would be lost",
                name(path)
            );
            if Handle::stdout().is_ok_and(|stdout| stdout == old) {
                return self.take_stdout(&format!("{flag} {}", name(path)));
            }
        }
        let file = NewFile::create(path)?;
        let is_taken = self.empty.iter().flatten().any(|other| other.is_same_as(&file));
        ensure!(!is_taken, "two flags would write {}", name(path));
        self.empty.push(Some(file));
        Ok(Output::File(self.empty.len() - 1))
    }

    /// Keeps standard output for `flag` alone.
    pub(crate) fn take_stdout(&mut self, flag: &str) -> Result<Output> {
        if let Some(other) = self.stdout.replace(flag.to_owned()) {
            bail!("{other} and {flag} both want standard output; send one of them to a file");
        }
        Ok(Output::Stdout)
    }

    /// Fills `output`, once. Standard output must come last, since a closed pipe ends the command.
    pub(crate) fn write(
        &mut self,
        output: Output,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let Output::File(index) = output else {
            self.finish()?;
            let mut out = io::stdout().lock();
            return Ok(fill(&mut out).and_then(|()| out.flush())?);
        };
        let mut file = self.empty[index].take().expect("each output is written once");
        file.fill(fill)?;
        self.filled.push(file);
        Ok(())
    }

    /// Puts the files that were filled in the place of the old ones.
    pub(crate) fn finish(&mut self) -> Result<()> {
        finish_together(std::mem::take(&mut self.filled))
    }
}
