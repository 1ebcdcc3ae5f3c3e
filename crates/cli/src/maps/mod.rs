//! The commands that ask a question about somebody's own map.

mod costs;
mod dug;
pub(crate) mod field;
pub(crate) mod file;
pub(crate) mod join;
mod pairs;
mod place;
pub(crate) mod route;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use jailbreak_draw::Scene;

use crate::picture::Picture;
use crate::print;

const PLACES_HELP: &str = "A PLACE is ROW,COLUMN counted from 0, outside, floor (every floor cell), \
one character, a number or #rrggbb (every cell that holds it), or @FILE (every cell that is not 0 \
in another table or raster).";

/// How `route` and `join` give their answer.
#[derive(clap::Args)]
struct Printing {
    /// Print a line of JSON, with the doors to open
    #[arg(long)]
    json: bool,
    /// Also draw the answer into a .svg or .png file; - draws it in the terminal instead
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
}

impl Printing {
    fn picture(&self, map: &file::MapFile) -> Result<Option<Picture>> {
        let picture =
            self.draw.as_deref().map(|path| Picture::prepare(path, &map.path)).transpose()?;
        let is_clash = self.json && picture.as_ref().is_some_and(Picture::is_terminal);
        anyhow::ensure!(
            !is_clash,
            "--json and --draw - both want standard output; draw into a file"
        );
        Ok(picture)
    }

    /// The scene and the JSON need the cells of the way, so they are made only if wanted.
    fn answer<'a, J: serde::Serialize>(
        &self,
        picture: Option<Picture>,
        scene: impl FnOnce() -> Scene<'a>,
        number: impl Display,
        json: impl FnOnce() -> J,
    ) -> Result<()> {
        if let Some(picture) = picture {
            let is_terminal = picture.is_terminal();
            picture.draw(&scene(), "Map")?;
            if is_terminal {
                return Ok(());
            }
        }
        if self.json {
            let mut out = BufWriter::new(io::stdout().lock());
            serde_json::to_writer(&mut out, &json()).map_err(io::Error::from)?;
            writeln!(out).and_then(|()| out.flush())?;
        } else {
            print(number)?;
        }
        Ok(())
    }
}
