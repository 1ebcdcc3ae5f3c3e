//! `jailbreak join`.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jailbreak::{DEFAULT, Grid, Place, Point, Tree};
use jailbreak_draw::Scene;

use super::dug::DugFiles;
use super::file::MapFile;
use super::place::{self, Named};
use super::{PLACES_HELP, Printing};
use crate::{Status, note, progress};

/// A join that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// Find the fewest doors that connect several places, on your own map
///
/// Prints their number, or -1 if there is no way. A door under a place counts too. Ways leave the
/// map only if outside is one of the places.
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Options {
    /// A place to connect; repeat it for more
    #[arg(long, value_name = "PLACE", required = true, allow_negative_numbers = true)]
    at: Vec<Named>,
    /// Take any number of places, and give a good answer that is not proven best
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    files: DugFiles,
    #[command(flatten)]
    map: MapFile,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak join prison.txt --at '$' --at outside --draw -
  jailbreak join plan.png --at 5,8 --at 60,90 --at 70,12 --json";

#[derive(serde::Serialize)]
struct Json<'a> {
    answer: Option<u32>,
    open: &'a [Point],
    exact: bool,
}

pub(crate) fn run(options: &Options) -> Result<Status> {
    let picture = options.printing.picture(&options.map)?;
    let files = options.files.prepare(&options.map, options.printing.draw.as_deref())?;
    place::protect(&options.at, options.files.paths().chain(options.printing.draw.as_deref()))?;
    let map = options.map.read(&options.at)?;
    files.check(&map)?;
    let grid = map.grid();
    let places: Vec<Place> = place::find(&map, "--at", &options.at)?.iter().collect();
    let tree =
        if options.quick { jailbreak::join_quick(grid, &places) } else { exact(grid, &places)? };

    let tree = tree.as_ref();
    let ways = tree.into_iter().flat_map(Tree::ways).flatten().copied();
    files.write(&map, tree.into_iter().flat_map(Tree::doors).copied(), ways)?;
    let (answer, exact) = (tree.map(Tree::cost), tree.is_none_or(Tree::is_exact));
    if !exact {
        note("note: this answer is not proven best; fewer doors may do");
    }
    let json = || Json { answer, open: tree.map_or(&[], Tree::doors), exact };
    options.printing.answer(
        picture,
        || Scene::tree(grid, &places, tree),
        answer.map(u64::from),
        json,
    )?;
    Ok(Status::Fine)
}

fn exact(grid: &Grid, places: &[Place]) -> Result<Option<Tree>> {
    let (start, mut bar) = (Instant::now(), None);
    let tree = DEFAULT.solver().join_with_progress(grid, places, &mut |done, all| {
        if start.elapsed() > PATIENCE {
            let bar =
                bar.get_or_insert_with(|| progress::bar().with_message("groups of places joined"));
            bar.update(|state| {
                state.set_len(all as u64);
                state.set_pos(done as u64);
            });
        }
    });
    bar.inspect(|bar| bar.finish_and_clear());
    tree.map_err(|error| anyhow!("{error}; add --quick for an answer that is not proven best"))
}
