//! On a map that is too large for one graph, a tree is improved among the cells near it. If even
//! those are too many, it is improved a tile at a time.
//!
//! ```text
//! +-------+-------+
//! | a--b--|-c     |      What the tree connects within a tile stays connected there, and where
//! |    |  | |     |      it crosses the rim it stays put. So the whole stays in one piece.
//! +-------+-------+
//! ```

use fastrand::Rng;
use jailbreak_core::unstable::Word;
use jailbreak_core::{Cell, Grid, Mask};

use crate::effort::{Effort, Stopped};
use crate::graph::window::{Window, count_nodes, point};
use crate::graph::{Kind, MAX_NODES};
use crate::improve::local_search::LocalSearch;
use crate::improve::rooted_tree::RootedTree;
use crate::task::patches::Patches;

/// Small tiles are quick, since they fit the processor's cache. Large ones let longer ways move.
pub(crate) const SIDES: [usize; 4] = [256, 512, 1024, 2048];
/// The cells near a tree are those within so many steps.
const NEAR: usize = 24;
/// Where one graph holds all that is near, making it takes as long as several sweeps.
const SWEEPS_OF_ONE_GRAPH: usize = 8;

/// Improves `doors` once in each tile of about this `side`.
pub(crate) fn improve(
    grid: &Grid,
    places: &Mask,
    doors: &mut Mask,
    side: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let grid = &near_tree(grid, places, doors, effort)?;
    // Larger tiles come later, and by then a larger graph is worth its time too.
    if count_nodes(grid) <= MAX_NODES.min(16 * side * side) {
        let whole = Window::whole(grid);
        return improve_within(&whole, places, doors, SWEEPS_OF_ONE_GRAPH, rng, effort);
    }
    // What lay on a rim in one pass can move in the next.
    for tile in tiles(grid, side, rng.u32(..) as usize) {
        if tile.holds_any(doors, effort)? {
            improve_within(&tile, places, doors, 1, rng, effort)?;
        }
    }
    Ok(())
}

/// The map with walls in place of all that is not near the tree.
fn near_tree(
    grid: &Grid,
    places: &Mask,
    doors: &Mask,
    effort: &mut Effort,
) -> Result<Grid, Stopped> {
    let mut open = Mask::of(grid, Cell::Floor);
    open.insert_all(doors);
    let per_row = grid.words_per_row();
    let mut near = vec![0; grid.words().len()];
    if let Some(place) = places.iter().next() {
        Patches::new(&open)
            .flood(place, |(row, first), cells| near[row * per_row + first / 64] |= cells);
    }
    for _ in 0..NEAR {
        let before = near.clone();
        let at = |word: usize| before.get(word).copied().unwrap_or(0);
        // This spills from the end of a row into the next, which only adds a few cells.
        for (word, near) in near.iter_mut().enumerate() {
            let sideways =
                at(word) << 1 | at(word) >> 1 | at(word.wrapping_sub(1)) >> 63 | at(word + 1) << 63;
            *near |= sideways | at(word.wrapping_sub(per_row)) | at(word + per_row);
        }
        effort.spend(near.len() / 2)?;
    }
    let keep =
        |(word, near): (&Word, u64)| Word { floor: word.floor & near, door: word.door & near };
    let words = grid.words().iter().zip(near).map(keep).collect();
    Ok(Grid::from_words(grid.height(), grid.width(), words))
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

fn improve_within(
    tile: &Window,
    places: &Mask,
    doors: &mut Mask,
    sweeps: usize,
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
    let mut local_search = LocalSearch::default();
    let swept = (0..sweeps).try_for_each(|_| local_search.sweep(&mut tree, rng, effort));
    before.iter().for_each(|&door| doors.remove(point(tile.grid, door)));
    tree.doors().iter().for_each(|&door| doors.insert(point(tile.grid, door)));
    effort.doors -= before.len() as u32 - tree.cost;
    swept
}
