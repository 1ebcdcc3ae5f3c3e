//! An output that takes a number for each cell.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jailbreak::{CostField, Field, Georeferencing, Nearest};
use jailbreak_format::RasterFormat;
use jailbreak_output::Bar;

use crate::output::{Output, Outputs};
use crate::paths::{self, STDOUT, extension};

#[derive(Clone, Copy)]
pub(super) struct RasterFile {
    format: RasterFormat,
    output: Output,
}

impl RasterFile {
    /// The file that `flag` names, if it is given.
    pub(super) fn prepare(
        outputs: &mut Outputs,
        flag: &str,
        path: Option<&Path>,
    ) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let format = if path == STDOUT {
            Some(RasterFormat::Csv)
        } else {
            RasterFormat::of_extension(&extension(path))
        };
        let format = format.with_context(|| {
            format!("{flag} takes a .csv, .npy or .tif file, not {}", paths::name(path))
        })?;
        Ok(Some(Self { format, output: outputs.add(flag, path)? }))
    }

    /// The same for a second file, which leaves standard output to the answer.
    pub(super) fn beside_answer(
        outputs: &mut Outputs,
        flag: &str,
        path: Option<&Path>,
    ) -> Result<Option<Self>> {
        let file = Self::prepare(outputs, flag, path)?;
        let is_stdout = file.is_some_and(|file| file.output == Output::Stdout);
        ensure!(
            !is_stdout,
            "{flag} needs a file of its own, since the answer goes to standard output"
        );
        Ok(file)
    }

    pub(super) fn write_doors(
        self,
        outputs: &mut Outputs,
        field: &Field,
        georeferencing: &Georeferencing,
    ) -> Result<()> {
        outputs.write(self.output, |out| self.format.write_field(out, field, georeferencing))
    }

    pub(super) fn write_costs(
        self,
        outputs: &mut Outputs,
        field: &CostField,
        georeferencing: &Georeferencing,
    ) -> Result<()> {
        let shape = (field.height(), field.width());
        let rows = self.with_bar(shape.0, |row, costs| field.read_row(row, costs));
        outputs.write(self.output, |out| self.format.write_costs(out, shape, &rows, georeferencing))
    }

    pub(super) fn write_labels(
        self,
        outputs: &mut Outputs,
        nearest: &Nearest,
        georeferencing: &Georeferencing,
    ) -> Result<()> {
        let shape = (nearest.height(), nearest.width());
        let rows = self.with_bar(shape.0, |row, labels| nearest.read_row(row, labels));
        outputs
            .write(self.output, |out| self.format.write_labels(out, shape, &rows, georeferencing))
    }

    fn with_bar<T>(
        self,
        height: usize,
        rows: impl Fn(usize, &mut [T]),
    ) -> impl Fn(usize, &mut [T]) {
        // On a terminal, the rows themselves show the progress.
        let bar = (self.output != Output::Stdout || !io::stdout().is_terminal()).then(Bar::if_slow);
        move |row, numbers| {
            bar.iter().for_each(|bar| bar.show(row, height, "rows written"));
            rows(row, numbers);
        }
    }
}
