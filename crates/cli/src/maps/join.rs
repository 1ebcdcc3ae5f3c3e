//! `jailbreak join`.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use jailbreak::{Finder, JoinOptions, JoinProgress, Joinable, Place, Places, Point, Tree};
use jailbreak_draw::Scene;
use jailbreak_output::Bar;
use serde::{Serialize, Serializer};

use super::dug::DugFiles;
use super::file::MapFile;
use super::place::{self, Named};
use super::terrain::RefusedFlags;
use super::{PLACES_HELP, Printing};
use crate::{Status, note};

#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Options {
    /// A place to connect; repeat it for more
    #[arg(long, value_name = "PLACE", required = true, allow_negative_numbers = true)]
    at: Vec<Named>,
    /// Search until the answer is proven, or for this long [default: a few seconds' work, which always gives the same doors]
    #[arg(long, value_name = "N", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Print the first good answer, and prove nothing
    #[arg(long, conflicts_with = "seconds")]
    quick: bool,
    /// If walls cut some places off, join the largest set of places that can be joined
    #[arg(long)]
    largest: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    files: DugFiles,
    #[command(flatten)]
    map: MapFile,
    #[command(flatten)]
    refused: RefusedFlags,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak join prison.txt --at '$' --at outside --draw -
  jailbreak join caves.png --at floor --out dug.png
  jailbreak join plan.png --at 5,8 --at 60,90 --at 70,12 --json";

#[derive(Serialize)]
struct Json<'a> {
    answer: Option<u32>,
    open: &'a [Point],
    exact: bool,
    bound: Option<u32>,
    #[serde(serialize_with = "cells_of_ways")]
    ways: Option<&'a Tree>,
    cut_off: Vec<JsonPlace>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum JsonPlace {
    Outside,
    #[serde(untagged)]
    At(Point),
}

impl From<&Place> for JsonPlace {
    fn from(place: &Place) -> Self {
        if let Place::At(cell) = *place { Self::At(cell) } else { Self::Outside }
    }
}

fn cells_of_ways<S: Serializer>(tree: &Option<&Tree>, out: S) -> Result<S::Ok, S::Error> {
    let cells = tree.map(Tree::cells);
    out.collect_seq(cells.iter().flat_map(|cells| cells.iter()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    seconds.ok_or("give a number of seconds, from 0")
}

pub(crate) fn run(options: &Options) -> Result<Status> {
    options.refused.refuse("join", "it counts the doors to open, with four neighbours")?;
    let mut outputs = super::outputs(&options.map, &options.at);
    let picture = options.printing.picture(&mut outputs)?;
    let files = options.files.prepare(&mut outputs)?;
    let map = options.map.read(&options.at)?;
    files.check(&map)?;
    let places = place::find(&map, "--at", &options.at)?;
    let (tree, cut_off) = join(&mut Finder::new(map.grid().clone()), &places, options)?;

    let tree = tree.as_ref();
    let ways = tree.into_iter().flat_map(Tree::ways).flatten().copied();
    files.write(&mut outputs, &map, tree.into_iter().flat_map(Tree::doors).copied(), ways)?;
    let answer = match tree {
        None => "-1".to_owned(),
        Some(tree) if tree.is_exact() => tree.cost().to_string(),
        Some(tree) if options.quick => {
            note("note: this answer is not proven best; fewer doors may do");
            tree.cost().to_string()
        }
        Some(tree) => {
            note("note: the fewest doors lie in this range; more --seconds may narrow it");
            format!("{}..{}", tree.bound(), tree.cost())
        }
    };
    let json = || Json {
        answer: tree.map(Tree::cost),
        open: tree.map_or(&[], Tree::doors),
        exact: tree.is_none_or(Tree::is_exact),
        bound: tree.map(Tree::bound),
        ways: tree,
        cut_off: cut_off.iter().map(JsonPlace::from).collect(),
    };
    options.printing.answer(
        outputs,
        picture,
        || Scene::tree(map.grid(), &places, tree),
        answer,
        json,
    )?;
    Ok(Status::Fine)
}

/// The tree, and the places that are cut off. Those are also named on standard error.
fn join(
    finder: &mut Finder,
    places: &Places,
    options: &Options,
) -> Result<(Option<Tree>, Vec<Place>)> {
    if !options.largest
        && let Some(tree) = search(finder, places.clone(), options)?
    {
        return Ok((Some(tree), Vec::new()));
    }
    let joinable = finder.joinable(places.clone())?;
    if !joinable.cut_off().is_empty() {
        note_cut_off(&joinable, options.largest);
    }
    let tree =
        if options.largest { search(finder, joinable.largest().clone(), options)? } else { None };
    Ok((tree, joinable.cut_off().to_vec()))
}

fn note_cut_off(joinable: &Joinable, is_rest_joined: bool) {
    const MOST_NAMED: usize = 20;
    let cut_off = joinable.cut_off();
    let name = |place: &Place| match place {
        Place::At((row, column)) => format!("{row},{column}"),
        _ => "outside".to_owned(),
    };
    let mut names = cut_off.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(" ");
    if cut_off.len() > MOST_NAMED {
        names += &format!(" and {} more, which --json lists", cut_off.len() - MOST_NAMED);
    }
    note(format_args!(
        "note: walls cut off {} of {} places: {names}",
        cut_off.len(),
        joinable.count()
    ));
    let rest = joinable.count() - cut_off.len();
    if is_rest_joined {
        note(format_args!("note: this answer is for the other {rest}"));
    } else if rest > 1 {
        note(format_args!("note: --largest joins the other {rest}"));
    }
}

fn search(finder: &mut Finder, places: Places, options: &Options) -> Result<Option<Tree>> {
    let bar = Bar::if_slow();
    let show = |JoinProgress { cost, bound, groups, .. }| {
        if let Some((done, all)) = groups {
            bar.show(done, all, "groups of places joined");
        } else if let Some(cost) = cost {
            bar.show(bound as usize, cost as usize, "doors: the bound, and the best tree so far");
        } else {
            bar.show(0, 1, "a first tree");
        }
        ControlFlow::Continue(())
    };
    let how = JoinOptions::new().time_limit(options.seconds).quick(options.quick).watch(show);
    Ok(finder.join(places, how)?)
}
