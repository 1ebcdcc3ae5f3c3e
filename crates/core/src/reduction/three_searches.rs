//! The three-search reduction for solvers that need no fields, with sharper pruning.
//!
//! Two paths through a terminal give a first answer. Three legs beat it only if each leg, without the
//! meeting cell, is *strictly* shorter than the way from its terminal to the nearest other one. So a
//! search may stop the moment it touches a terminal, need not go to a distance that another search
//! has measured from the far end, and the third is often not needed at all.
//!
//! ```text
//!  ( A )   ( B )     Both searches touch the outside and do not overlap:
//! ---------------    no cell is near enough to both to be the meeting cell.
//! ```

use crate::field::UNREACHED;
use crate::mask::Mask;
use crate::{Place, Plan, Prison};

/// Where a search touched another terminal.
#[derive(Clone, Copy, Debug)]
pub struct Contact<Spot> {
    /// The doors on the way there.
    pub distance: u32,
    /// Whether that terminal is the outside.
    pub outside: bool,
    /// Where it is.
    pub spot: Spot,
}

/// Up to three searches of one map that remember where they have been.
pub trait ThreeSearches {
    /// What the solver searches over: a cell, or a node that stands for many.
    type Spot: Copy;

    /// Searches from `source` for the nearest of `targets`, which may be missed from `limit` on.
    ///
    /// Let m be the lesser of those two distances. The search must reach every cell nearer than m,
    /// and every door next to such a cell.
    fn grow(
        &mut self,
        source: Place,
        targets: [Place; 2],
        limit: u32,
    ) -> Option<Contact<Self::Spot>>;

    /// Whether every search so far has reached some one cell.
    fn overlap(&self) -> bool;

    /// The cheapest meeting that all three searches reached, and its cost, if that is below `bound`.
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, Self::Spot)>;

    /// Marks the doors of a cheapest way from `spot` back to the source of the `nth` search.
    /// It may mark floor too.
    fn mark_way_back(&self, nth: usize, spot: Self::Spot, marks: &mut Mask);

    /// Solves `prison`, whose map must be the one that is loaded.
    #[inline(always)]
    fn answer(&mut self, prison: &Prison) -> Option<u32> {
        Some(best_legs(self, prison)?.cost)
    }

    /// Plans the escape from `prison`, whose map must be the one that is loaded.
    #[inline(always)]
    fn plan(&mut self, prison: &Prison) -> Option<Plan> {
        let (Legs { ends, .. }, mut marks) = (best_legs(self, prison)?, Mask::new(prison.grid()));
        for (nth, end) in ends.into_iter().enumerate() {
            if let Some(spot) = end {
                self.mark_way_back(nth, spot, &mut marks);
            }
        }
        Some(Plan::of_prison(prison, marks))
    }
}

/// A tree that joins the terminals: its cost, and where each search's leg ends, if it has one.
struct Legs<Spot> {
    cost: u32,
    ends: [Option<Spot>; 3],
}

#[inline(always)]
fn best_legs<B: ThreeSearches + ?Sized>(
    searches: &mut B,
    prison: &Prison,
) -> Option<Legs<B::Spot>> {
    let [a, b] = prison.prisoners().map(Place::At);
    let first = searches.grow(a, [b, Place::Outside], UNREACHED)?;
    let second = if first.outside {
        Some(searches.grow(b, [a, Place::Outside], UNREACHED)?)
    } else {
        // A is known to be this far away, so only a nearer way out is news.
        searches.grow(b, [a, Place::Outside], first.distance).filter(|second| second.outside)
    };

    let paths = |other: Contact<B::Spot>, nth: usize| {
        let mut ends = [Some(first.spot), None, None];
        ends[nth] = Some(other.spot);
        Legs { cost: first.distance + other.distance, ends }
    };
    let two_paths = match second {
        Some(second) if !searches.overlap() => return Some(paths(second, 1)),
        Some(second) => {
            let exits = [first, second].into_iter().filter(|contact| contact.outside);
            searches.grow(Place::Outside, [a, b], exits.map(|exit| exit.distance).min()?);
            paths(second, 1)
        }
        None => paths(searches.grow(Place::Outside, [a, b], UNREACHED)?, 2),
    };
    let fork = searches.meeting_below(two_paths.cost);
    Some(fork.map_or(two_paths, |(cost, spot)| Legs { cost, ends: [Some(spot); 3] }))
}
