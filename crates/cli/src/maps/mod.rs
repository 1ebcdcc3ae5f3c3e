//! The commands that ask a question about somebody's own map.

mod cost_file;
mod costs;
mod dug;
pub(crate) mod field;
pub(crate) mod file;
pub(crate) mod join;
mod pairs;
mod place;
mod raster;
pub(crate) mod route;
pub(crate) mod terrain;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use jailbreak_draw::Scene;

use self::file::MapFile;
use self::place::Named;
use crate::output::Outputs;
use crate::picture::Picture;
use crate::print;

const PLACES_HELP: &str = "A PLACE is ROW,COLUMN counted from 0, or x=X,y=Y in a raster's own \
coordinates. It may also be outside, floor (every floor cell), one character, a number, a range such \
as 1.. or #rrggbb (every cell that holds it), or @FILE (every cell that is not 0 in another file).";

/// The outputs of a command that reads `map`, and the files among its `places`.
fn outputs<'a>(map: &'a MapFile, places: impl IntoIterator<Item = &'a Named>) -> Outputs {
    let files = places.into_iter().filter_map(|place| match place {
        Named::File(path) => Some(path.as_path()),
        _ => None,
    });
    Outputs::guarding(files.chain([map.path.as_path()]))
}

// How `route` and `join` give their answer.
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
    fn picture(&self, outputs: &mut Outputs) -> Result<Option<Picture>> {
        if self.json {
            outputs.take_stdout("--json")?;
        }
        self.draw.as_deref().map(|path| Picture::prepare(outputs, path)).transpose()
    }

    /// Finishes the `outputs`, and prints.
    ///
    /// The scene and the JSON need the cells of the way, so they are made only if wanted.
    fn answer<'a, J: serde::Serialize>(
        &self,
        mut outputs: Outputs,
        picture: Option<Picture>,
        scene: impl FnOnce() -> Scene<'a>,
        number: impl Display,
        json: impl FnOnce() -> J,
    ) -> Result<()> {
        if let Some(picture) = picture {
            let is_terminal = picture.is_terminal();
            picture.draw(&mut outputs, &scene(), "Map")?;
            if is_terminal {
                return Ok(());
            }
        }
        outputs.finish()?;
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
