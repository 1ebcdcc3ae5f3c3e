//! `--out` and `--mask`: the map with its doors opened, and the cells that the ways pass.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jailbreak::{Cell, Map, Mask, Point};
use jailbreak_core::words::shown;
use jailbreak_format::MapFormat;

use super::file::MapFile;
use crate::output::Output;
use crate::paths::{extension, name};

#[derive(clap::Args)]
pub(super) struct DugFiles {
    /// Write the map with the doors opened: .txt, .csv, .npy, .tif or, if it has no walls, .png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write 1 on the cells that are passed and 0 elsewhere, in any of those formats
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
}

/// The same files, known to be writable.
pub(super) struct Prepared {
    out: Option<(MapFormat, Output)>,
    mask: Option<(MapFormat, Output)>,
}

impl DugFiles {
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.out.iter().chain(&self.mask).map(PathBuf::as_path)
    }

    pub(super) fn prepare(&self, map: &MapFile, drawing: Option<&Path>) -> Result<Prepared> {
        let mut targets = Vec::new();
        for path in self.paths().chain(drawing) {
            ensure!(!targets.contains(&target(path)), "two flags would write {}", name(path));
            targets.push(target(path));
        }
        let prepare = |flag: &str, path: &PathBuf| {
            let format = MapFormat::of_extension(&extension(path)).with_context(|| {
                format!("{flag} takes a .txt, .csv, .npy, .tif or .png file, not {}", shown(path))
            })?;
            anyhow::Ok((format, Output::prepare(path, &map.path)?))
        };
        Ok(Prepared {
            out: self.out.as_ref().map(|path| prepare("--out", path)).transpose()?,
            mask: self.mask.as_ref().map(|path| prepare("--mask", path)).transpose()?,
        })
    }
}

/// The same for every spelling of a path, also of a file that is yet to be made.
fn target(path: &Path) -> PathBuf {
    let in_folder = || {
        let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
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
        map: &Map,
        mut opened: impl Iterator<Item = Point>,
        passed: impl Iterator<Item = Point>,
    ) -> Result<()> {
        if let Some((format, file)) = self.out {
            let mut dug = map.grid().clone();
            opened.try_for_each(|door| dug.set(door, Cell::Floor))?;
            file.write(|out| format.write_map(out, &dug, map))?;
        }
        if let Some((format, file)) = self.mask {
            let mut mask = Mask::new(map.grid());
            passed.for_each(|cell| mask.insert(cell));
            file.write(|out| format.write_mask(out, &mask, map))?;
        }
        Ok(())
    }
}
