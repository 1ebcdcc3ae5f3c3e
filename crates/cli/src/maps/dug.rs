//! `--out`, `--mask` and `--opened`: the map with its doors opened, the ways, and those doors.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jailbreak::{Cell, Georeferencing, Map, Mask, Point};
use jailbreak_core::words::shown;
use jailbreak_format::MapFormat;

use crate::output::{Output, Outputs};
use crate::paths::extension;

#[derive(clap::Args)]
pub(super) struct DugFiles {
    /// Write the map with the doors opened: .txt, .csv, .npy, .tif or, if it has no walls, .png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write 1 on the cells that are passed and 0 elsewhere, in any of those formats
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// Write 1 on only the doors to open, in any of those formats
    #[arg(long, value_name = "FILE")]
    opened: Option<PathBuf>,
}

/// The same files, known to be writable.
pub(super) struct Prepared {
    out: Option<(MapFormat, Output)>,
    mask: Option<(MapFormat, Output)>,
    opened: Option<(MapFormat, Output)>,
}

impl DugFiles {
    /// The first of the flags that write doors, if one is given.
    pub(super) fn door_flag(&self) -> Option<&'static str> {
        self.out.as_ref().map(|_| "--out").or(self.opened.as_ref().map(|_| "--opened"))
    }

    pub(super) fn prepare(&self, outputs: &mut Outputs) -> Result<Prepared> {
        let mut prepare = |flag: &str, path: &PathBuf| {
            let format = MapFormat::of_extension(&extension(path)).with_context(|| {
                format!("{flag} takes a .txt, .csv, .npy, .tif or .png file, not {}", shown(path))
            })?;
            anyhow::Ok((format, outputs.add(flag, path)?))
        };
        Ok(Prepared {
            out: self.out.as_ref().map(|path| prepare("--out", path)).transpose()?,
            mask: self.mask.as_ref().map(|path| prepare("--mask", path)).transpose()?,
            opened: self.opened.as_ref().map(|path| prepare("--opened", path)).transpose()?,
        })
    }
}

impl Prepared {
    /// Refuses a format that cannot hold the `map`, before a search is wasted.
    pub(super) fn check(&self, map: &Map) -> Result<()> {
        ensure!(
            self.out.as_ref().is_none_or(|(format, _)| format.can_hold(map.grid())),
            "--out cannot write a .png, since the map has walls; use .txt, .csv, .npy or .tif"
        );
        Ok(())
    }

    /// Each iterator runs only if its file is wanted.
    pub(super) fn write(
        self,
        outputs: &mut Outputs,
        map: &Map,
        opened: impl Iterator<Item = Point> + Clone,
        passed: impl Iterator<Item = Point>,
    ) -> Result<()> {
        if let Some((format, file)) = self.out {
            let mut dug = map.grid().clone();
            opened.clone().try_for_each(|door| dug.set(door, Cell::Floor))?;
            outputs.write(file, |out| format.write_map(out, &dug, map.georeferencing()))?;
        }
        let empty = || Mask::new(map.grid());
        self.write_passed(outputs, empty, passed, map.georeferencing())?;
        write_mask(outputs, self.opened, empty, opened, map.georeferencing())
    }

    /// Writes only `--mask`, on a map of any kind.
    pub(super) fn write_passed(
        &self,
        outputs: &mut Outputs,
        empty: impl FnOnce() -> Mask,
        passed: impl Iterator<Item = Point>,
        georeferencing: &Georeferencing,
    ) -> Result<()> {
        write_mask(outputs, self.mask, empty, passed, georeferencing)
    }
}

fn write_mask(
    outputs: &mut Outputs,
    file: Option<(MapFormat, Output)>,
    empty: impl FnOnce() -> Mask,
    cells: impl Iterator<Item = Point>,
    georeferencing: &Georeferencing,
) -> Result<()> {
    let Some((format, file)) = file else { return Ok(()) };
    let mut mask = empty();
    cells.for_each(|cell| mask.insert(cell));
    outputs.write(file, |out| format.write_mask(out, &mask, georeferencing))
}
