//! Finds the few cells at which the sweep has work to do, by bit formulas.
//!
//! A *run* is a stretch of floor within a row of a strip. A hub is a run by itself. So is a gate in a
//! column, which belongs to the region above it. Where a run continues the floor above, it has a
//! *contact*. A run that starts with a contact, right below the start of other floor, is *stacked*:
//! it belongs to the same region, and needs no work. Only these cells are *events*:
//!
//! ```text
//! the map              the events
//! * . . . * . . *      * . . f * . f *      f  fresh: a run with no contact takes a new label
//! * . . . * . . *      * . . . * . . *
//! * . . . . . . *      * . . . . m . *      m  merge: at a further contact, two regions are one
//! * * * . . . . *      * * * c . . . *      c  copy: a run takes the label of its first contact
//! * * * * # * * *      * * * * c * * *
//! * . . . . . * *      * . . . f . * *      this cell also has an edge to the gate above it
//! * . . . . # . *      * . . . p # f *      p  probe: the gate needs the label of a stacked run
//! ```

use fearless_simd::prelude::*;
use jailbreak_core::unstable::strips::{Block, Cells};

use crate::formulas::{chains_from, next_stops, stretch_heads};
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
    pub(crate) merges: Set,
    /// Events that have an edge to the run above.
    pub(crate) edges_up: Set,
    /// Starts that have an edge to the run before. Both runs have an event.
    pub(crate) edges_left: Set,
    /// The same, where the run before is in another strip.
    pub(crate) edges_across: Set,
    /// Starts in the middle of the floor, whose run is one region with the run before.
    pub(crate) joins: Set,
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
    let firsts = next_stops(run_starts & !stacked, contacts | edges_up | ends);
    let merges = stretch_heads(contacts) & continued & !firsts;

    // Floor that goes on into the next strip needs no join where the row above does too.
    let joins_left = floor.here & floor.left & !(floor.above & floor.above_left) & FIRST_COLUMN;
    let joins_right = floor.right & !(floor.above & floor.above_right) & LAST_COLUMN;
    let joins = cuts | joins_left;
    let exits = run_starts & block.outer_rows()
        | (hubs.here | floor.here & !floor.above) & block.outer_columns();
    let asked = doors.left | doors.right | joins | cuts >> 1 | joins_right | exits;
    let probes = asked & (stacked | chains_from(stacked << 1, continued));

    let after_seam = (gates & FIRST_COLUMN) << 1 | FIRST_COLUMN;
    Roles {
        starts: floor_starts | doors.here,
        starts_above: stretch_heads(floor.above) | cuts_over(hubs.here, floor.above) | doors.above,
        events: firsts | merges | edges_up | probes,
        fresh: firsts & !contacts,
        copies: firsts & contacts,
        merges,
        edges_up,
        edges_left: edges_left & !after_seam,
        edges_across: edges_left & after_seam,
        joins,
        hubs: hubs.here,
        exits,
    }
}

/// Where runs of `floor` are cut, so that a run which starts above one of `hubs` has only one cell.
///
/// The hub will overwrite that run's label, which the rest of the row may still need.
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
