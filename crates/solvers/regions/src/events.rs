//! Finds the few cells at which the sweep has work to do, by bit formulas.
//!
//! A *run* is a stretch of floor within a row of a strip. A hub is a run of one cell. So is a gate with
//! floor above it, which carries that floor's label one row down.
//!
//! Floor or a gate has a *contact* where floor lies above it. A run that starts with a contact, right
//! below the start of other floor, is *stacked*: it belongs to the same region, and needs no work.
//! The sweep stops only at the *events*:
//!
//! ```text
//! the map              the events
//! * * * * * * * *      * * * * * * * *
//! * . . . * . . *      * . . f * . f *      f  fresh: a run with no contact takes a new label
//! * . . . * . . *      * . . . * . . *
//! * . . . . . . *      * . . . . m . *      m  merge: at a further contact, two regions are one
//! * * * . . . . *      * * * c . . . *      c  copy: a run takes the label of its first contact
//! * * * * # * * *      * * * * c * * *
//! * . . . . * * *      * . . . f * * *         a cell below a door is always an event
//! * . . . . # . *      * . . . p # f *      p  probe: the label of a stacked run is needed
//! * * * * * * * *      * * * * * * * *
//! ```

use fearless_simd::prelude::*;
use jailbreak_core::unstable::strips::{Block, Cells};

use crate::formulas::{chains_from, first_from, stretch_heads};
use crate::map::Map;

const FIRST_COLUMN: u64 = 1;
const LAST_COLUMN: u64 = 1 << 63;

/// The parts that cells play in the sweep, with a set of cells for each.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Roles<Set> {
    /// The first cell of each run, and every door.
    pub(crate) starts: Set,
    /// The same for the row above.
    pub(crate) starts_above: Set,
    pub(crate) events: Set,
    pub(crate) fresh: Set,
    pub(crate) copies: Set,
    /// Events whose run is one region with the run above.
    pub(crate) merges_up: Set,
    /// Starts whose run is one region with the run before: at a cut, or where floor crosses a seam.
    /// A *seam* is where two strips meet. Both runs have an event.
    pub(crate) merges_left: Set,
    /// Events that have an edge to the run above.
    pub(crate) edges_up: Set,
    /// Starts that have an edge to the run before. Both runs have an event.
    pub(crate) edges_left: Set,
    /// The same, where the run before lies across a seam.
    pub(crate) edges_across: Set,
    pub(crate) hubs: Set,
    /// Enough cells of the border to name each node there. Their runs have an event.
    pub(crate) exits: Set,
}

/// The roles in `block`. Only the cells in `may_stack` can start a stacked run.
#[inline(always)]
pub(crate) fn roles<S: Simd>(map: &Map, block: Block<S>, may_stack: Cells<S>) -> Roles<Cells<S>> {
    let floor = map.floor.around(block);
    let doors = map.doors.around(block);
    let hubs = map.hubs.around(block);
    let gates = doors.here & !hubs.here;

    let cuts = cuts_over(hubs.below, floor.here);
    let floor_starts = stretch_heads(floor.here) | cuts;
    let continued = floor.here & !floor_starts;
    let ends = !(continued >> 1);
    let contacts = (floor.here | gates) & floor.above;
    let edges_up = floor.here & doors.above | hubs.here & (floor.above | doors.above);
    let edges_left = floor.here & doors.left | hubs.here & (floor.left | doors.left);

    let run_starts = floor_starts | hubs.here | gates & contacts;
    let stacked = run_starts & contacts & stretch_heads(floor.above) & may_stack;
    // Any other run gets its label at its first contact or edge up, or else at its last cell.
    let labelling = first_from(run_starts & !stacked, contacts | edges_up | ends);
    let merges_up = stretch_heads(contacts) & continued & !labelling;

    // Floor that crosses a seam needs no merge where the row above crosses it too.
    let crosses_left = floor.here & floor.left & !(floor.above & floor.above_left) & FIRST_COLUMN;
    let crosses_right = floor.right & !(floor.above & floor.above_right) & LAST_COLUMN;
    let merges_left = cuts | crosses_left;
    let exits = run_starts & block.outer_rows()
        | (hubs.here | floor.here & !floor.above) & block.outer_columns();

    // A door, a merge or the outside will need the labels of these cells. So each must lie in a run
    // that has an event, which a stacked run would not have.
    let needed = doors.left | doors.right | merges_left | cuts >> 1 | crosses_right | exits;
    let probes = needed & (stacked | chains_from(stacked << 1, continued));

    // A gate in a row is no run, so the cell behind it may be the first after a seam.
    let after_seam = (gates & FIRST_COLUMN) << 1 | FIRST_COLUMN;
    Roles {
        starts: floor_starts | doors.here,
        starts_above: stretch_heads(floor.above) | cuts_over(hubs.here, floor.above) | doors.above,
        events: labelling | merges_up | edges_up | probes,
        fresh: labelling & !contacts,
        copies: labelling & contacts,
        merges_up,
        merges_left,
        edges_up,
        edges_left: edges_left & !after_seam,
        edges_across: edges_left & after_seam,
        hubs: hubs.here,
        exits,
    }
}

/// Where stretches of `floor` are *cut* into several runs, because of the `hubs` below them.
///
/// A hub takes the slot of its column. A run that starts right above it would lose its label, which
/// the rest of the hub's row may still need. So the rest of that run gets a slot of its own.
///
/// ```text
/// floor    . x x x x x x .
/// hubs     . x x . . x . .
/// result   . . x x . . . .
/// ```
#[inline(always)]
fn cuts_over<S: Simd>(hubs: Cells<S>, floor: Cells<S>) -> Cells<S> {
    chains_from(stretch_heads(floor), floor & hubs) << 1 & floor
}
