//! A map that is too large for one graph is worked on a tile at a time.
//!
//! ```text
//! +-------+-------+      The bound: each place of a tile must at least get to the tile's rim.
//! | a--b--|-c     |      No door lies in two tiles, so their bounds add up.
//! |    |  | |     |
//! +-------+-------+      The tree: what it connects within a tile stays connected there, and where
//! |    d  | e---f |      it crosses the rim it stays put. So the whole stays in one piece.
//! +-------+-------+
//! ```

use fastrand::Rng;
use jailbreak_core::{Grid, Mask};

use crate::bound::ascent::ascend;
use crate::bound::check;
use crate::effort::{Effort, Stopped};
use crate::graph::window::{Window, point};
use crate::graph::{CellId, Kind};
use crate::improve::local_search::LocalSearch;
use crate::improve::rooted_tree::RootedTree;

/// Small tiles are quick, since they fit the processor's cache. Large ones lose less at their rims.
pub(crate) const SIDES: [usize; 4] = [256, 512, 1024, 2048];

/// For tiles of each of the `sides`, finds a bound and improves `doors`. Then it only improves.
pub(crate) fn search(
    grid: &Grid,
    places: &Mask,
    doors: &mut Mask,
    sides: [usize; 4],
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let (mut rng, mut local_search) = (Rng::with_seed(0), LocalSearch::default());
    let first_place = places.iter().next();
    for (pass, side) in sides.into_iter().cycle().enumerate() {
        let mut bound = 0;
        for tile in tiles(grid, side, 0).filter(|_| pass < sides.len()) {
            if tile.holds_any(places, effort)? {
                let is_first = first_place.is_some_and(|first| tile.contains(first));
                bound += bound_within(&tile, places, is_first, &mut rng, effort)?;
                effort.raise_bound(bound);
            }
        }
        if effort.bound == effort.doors {
            break;
        }
        // What lay on a rim in one pass can move in the next.
        for tile in tiles(grid, side, rng.u32(..) as usize) {
            if tile.holds_any(doors, effort)? {
                improve_within(&tile, places, doors, &mut local_search, &mut rng, effort)?;
            }
        }
    }
    Ok(())
}

/// Tiles that cover the map. Their lines are moved up and to the left by `shift`.
fn tiles(grid: &Grid, side: usize, shift: usize) -> impl Iterator<Item = Window<'_>> {
    let spans = move |length: usize, across: usize| {
        let step = side * side / across.min(side);
        let shift = shift % step;
        let span =
            move |first: usize| first.saturating_sub(shift)..length.min(first + step - shift);
        (0..length + shift).step_by(step).map(span)
    };
    spans(grid.height(), grid.width()).flat_map(move |rows| {
        let tile = move |columns| Window { grid, rows: rows.clone(), columns };
        spans(grid.width(), grid.height()).map(tile)
    })
}

/// Every tree has at least so many doors in `tile`.
fn bound_within(
    tile: &Window,
    places: &Mask,
    has_first_place: bool,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<u32, Stopped> {
    let (mut builder, mut exits) = tile.read(places, effort)?;
    // The way from a place to the first of all either leaves the tile, or ends at that first place.
    if has_first_place {
        exits
            .extend(builder.kinds.iter().position(|&kind| kind == Kind::Place).map(|at| at as u32));
    }
    let beyond = builder.add(Kind::Place, CellId::MAX);
    builder.edges.extend(exits.into_iter().map(|exit| [exit, beyond]));
    let (graph, numbers) = builder.finish(effort)?;
    match ascend(&graph, numbers[beyond as usize] as usize, rng, effort)? {
        Some(hills) => Ok(check(&graph, &hills, effort)?.bound()),
        None => Ok(0),
    }
}

fn improve_within(
    tile: &Window,
    places: &Mask,
    doors: &mut Mask,
    local_search: &mut LocalSearch,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let (mut builder, rim) = tile.read(places, effort)?;
    for node in rim.into_iter().map(|node| node as usize) {
        let is_open = doors.contains(point(tile.grid, builder.cells[node]));
        if is_open || builder.kinds[node] == Kind::Floor {
            builder.kinds[node] = Kind::Place;
        }
    }
    let (graph, _) = builder.finish(effort)?;
    let mut before = graph.doors_of(0..graph.nodes());
    before.retain(|&door| doors.contains(point(tile.grid, door)));
    effort.spend(graph.nodes())?;

    let mut tree = RootedTree::spanning(&graph, &before, rng, effort)?;
    let swept = local_search.sweep(&mut tree, rng, effort);
    before.iter().for_each(|&door| doors.remove(point(tile.grid, door)));
    tree.doors().iter().for_each(|&door| doors.insert(point(tile.grid, door)));
    effort.doors -= before.len() as u32 - tree.cost;
    swept
}
