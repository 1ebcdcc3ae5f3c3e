//! The map that a command is about, and the flags that say what its characters are.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use jailbreak::{Grid, Legend, Map};
use jailbreak_format::Format;
use jailbreak_words::printable;

use super::place::Named;
use crate::{input, note};

#[derive(clap::Args)]
pub(super) struct MapFile {
    /// Rows of text, a CSV, a Moving AI map, a PNG or a NumPy array; - is standard input
    #[arg(value_name = "MAP")]
    pub(super) path: PathBuf,
    #[command(flatten)]
    characters: Characters,
}

#[derive(clap::Args)]
pub(crate) struct Characters {
    /// Characters that are floor, which is free [usually: . 0 $]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = HEADING)]
    floor: Vec<String>,
    /// Characters that are doors, which cost 1 [usually: # 1]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = HEADING)]
    door: Vec<String>,
    /// Characters that are walls, which nobody passes [usually: *]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = HEADING)]
    wall: Vec<String>,
}

const HEADING: &str = "The map's characters";

impl Characters {
    pub(crate) fn legend(&self) -> Result<Legend> {
        let [floor, door, wall] = self.all();
        for (first, second) in [(&floor, &door), (&floor, &wall), (&door, &wall)] {
            if let Some(both) = first.chars().find(|&character| second.contains(character)) {
                bail!("'{}' is given to two of --floor, --door and --wall", printable(both));
            }
        }
        ensure!(
            ![&floor, &door, &wall].iter().any(|characters| *characters == "-1"),
            "-1 would name the two characters - and 1; the value -1 is named by - alone, as in --wall=-"
        );
        Ok(Legend::new().floor(&floor).door(&door).wall(&wall))
    }

    pub(crate) fn are_given(&self) -> bool {
        self.all().iter().any(|characters| !characters.is_empty())
    }

    fn all(&self) -> [String; 3] {
        [&self.floor, &self.door, &self.wall].map(|values| values.concat())
    }
}

impl MapFile {
    /// Reads the map, with the characters among `places` as floor.
    pub(super) fn read<'a>(&self, places: impl IntoIterator<Item = &'a Named>) -> Result<Map> {
        let places: String = places.into_iter().filter_map(Named::character).collect();
        let map = self.characters.legend()?.places(&places).read(input::open(&self.path)?);
        let map = map.map_err(|error| input::located(&self.path, &error))?;
        ensure!(
            map.format() != Format::Png || !self.characters.are_given(),
            "--floor, --door and --wall name characters, and {} is a picture, which has none",
            input::name(&self.path)
        );
        note_oddities(&self.path, &map);

        let flagged = self.characters.all().concat();
        let obstacles = if map.format() == Format::MovingAi { "@OTW" } else { "#1*" };
        for character in
            obstacles.chars().filter(|&each| places.contains(each) && !flagged.contains(each))
        {
            note_many_became_floor(&self.path, &map, character);
        }
        Ok(map)
    }
}

/// Says what the reader skipped, or may have taken otherwise than it was meant.
pub(crate) fn note_oddities(path: &Path, map: &Map) {
    input::note_title(path, map.title_lines());
    if map.format() == Format::Png {
        note_one_kind_of_pixel(path, map.grid());
    }
}

/// A mask that was saved with the values 0 and 1 is black all over, and pale walls are all floor.
fn note_one_kind_of_pixel(path: &Path, grid: &Grid) {
    let is_dark = grid.is_door((0, 0));
    if grid.points().all(|point| grid.is_door(point) == is_dark) {
        let (shade, cell) = if is_dark { ("darker", "a door") } else { ("lighter", "floor") };
        note(format_args!(
            "note: {}: every pixel is {shade} than half, so every cell is {cell}",
            input::name(path)
        ));
    }
}

/// One `1` among `2` and `3` is a marker. Many are more likely the doors of the map.
fn note_many_became_floor(path: &Path, map: &Map, character: char) {
    if map.find(character).nth(1).is_some() {
        note(format_args!(
            "note: {}: every '{character}' is a place, and so floor; --door '{character}' makes them doors",
            input::name(path)
        ));
    }
}
