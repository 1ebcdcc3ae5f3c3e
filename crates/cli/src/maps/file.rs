//! The map that a command is about, and the flags that say what its cells are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jailbreak::{Flags, Legend, Map, ReadError};

use super::place::Named;
use crate::input::{self, Source};
use crate::note;
use crate::paths;

#[derive(clap::Args)]
pub(super) struct MapFile {
    /// Rows of text, CSV, JSON, Moving AI, NumPy, TIFF, Esri ASCII, PNG or PNM; - is standard input
    #[arg(value_name = "MAP")]
    pub(super) path: PathBuf,
    #[command(flatten)]
    legend: LegendFlags,
}

#[derive(clap::Args)]
pub(crate) struct LegendFlags {
    /// Characters that are floor, which is free [usually: . 0 $]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = HEADING)]
    floor: Vec<String>,
    /// Characters that are doors, which cost 1 [usually: # 1]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = HEADING)]
    door: Vec<String>,
    /// Characters that are walls, which nobody passes [usually: *]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = HEADING)]
    wall: Vec<String>,
    /// Values of a table, raster or picture that are floor, such as 12,21 or ..0.5 [usually: 0, or light]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, help_heading = HEADING)]
    floor_values: Vec<String>,
    /// Values that are doors, such as 2.. or 200..210 or '#ff0000' [usually: 1, or dark]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, help_heading = HEADING)]
    door_values: Vec<String>,
    /// Values that are walls, such as nodata or nan,inf [usually: -1]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, help_heading = HEADING)]
    wall_values: Vec<String>,
}

const HEADING: &str = "The map's cells";

impl LegendFlags {
    pub(crate) fn flags(&self) -> Flags {
        Flags {
            characters: [&self.floor, &self.door, &self.wall].map(Vec::clone),
            values: [&self.floor_values, &self.door_values, &self.wall_values].map(Vec::clone),
        }
    }
}

impl MapFile {
    /// Reads the map, which remembers where its `places` are.
    pub(super) fn read<'a>(&self, places: impl IntoIterator<Item = &'a Named>) -> Result<Map> {
        self.read_by(self.legend(places)?, |legend, path| legend.open(path), Legend::read)
    }

    pub(super) fn legend<'a>(&self, places: impl IntoIterator<Item = &'a Named>) -> Result<Legend> {
        let labels = places.into_iter().filter_map(Named::label);
        Ok(labels.fold(self.legend.flags().legend()?, Legend::place))
    }

    /// A file is opened by its path, so that the files beside it count. A pipe is only read.
    pub(super) fn read_by<Cells>(
        &self,
        legend: Legend,
        open: fn(&Legend, &Path) -> Result<Map<Cells>, ReadError>,
        read: fn(&Legend, Source) -> Result<Map<Cells>, ReadError>,
    ) -> Result<Map<Cells>> {
        let map = match input::open(&self.path)? {
            Source::File(_) if self.path.is_file() => open(&legend, &self.path),
            stream => read(&legend, stream),
        };
        // It may hold a progress bar, which must be gone before a note is printed.
        drop(legend);
        let map = map.map_err(|error| input::located(&self.path, &error))?;
        self.legend.flags().check_use_on(&map).with_context(|| paths::name(&self.path))?;
        print_notes(&self.path, &map);
        Ok(map)
    }
}

/// Says what the reader skipped, or may have taken otherwise than it was meant.
pub(crate) fn print_notes<Cells>(path: &Path, map: &Map<Cells>) {
    map.notes().iter().for_each(|text| note(format_args!("note: {}: {text}", paths::name(path))));
}
