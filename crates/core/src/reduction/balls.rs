//! The three-search reduction for solvers that need no fields, with sharper pruning.
//!
//! Two paths through a terminal give a first answer. Three legs beat it only if each leg, without
//! the meeting cell, is *strictly* shorter than the way from its terminal to the nearest other one.
//! So a ball may stop the moment it touches a terminal, need not grow to a distance that another
//! ball has measured from the far end, and the third is often not needed at all.
//!
//! ```text
//!  ( A )   ( B )     Both balls touch the outside and do not overlap:
//! ---------------    no cell is near enough to both to be the meeting cell.
//! ```

use crate::field::UNREACHED;
use crate::{Place, Prison};

/// The terminal that stopped a ball.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// The doors on the way to it.
    pub distance: u32,
    /// Whether it is the outside.
    pub outside: bool,
}

/// Up to three searches of one map that remember where they have been.
pub trait Balls {
    /// Searches from `source` for the nearest of `targets`, which may be missed from `limit` on.
    ///
    /// The ball must hold each cell that fewer doors lead up to than the lesser of those two
    /// distances. A door does not count as leading up to itself.
    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Stop>;

    /// Whether some cell lies in every ball so far.
    fn overlap(&self) -> bool;

    /// The cost of the best meeting in all three balls, or `bound` if that is less.
    fn best_meeting(&mut self, bound: u32) -> u32;
}

/// Solves `prison`, whose map `balls` has loaded.
#[inline(always)]
pub fn fused_jailbreak(balls: &mut impl Balls, prison: &Prison) -> Option<u32> {
    let [a, b] = prison.prisoners().map(Place::At);
    let first = balls.grow(a, [b, Place::Outside], UNREACHED)?;
    let second = if first.outside {
        balls.grow(b, [a, Place::Outside], UNREACHED)?
    } else {
        balls.grow(b, [a, Place::Outside], first.distance).unwrap_or(first)
    };

    let exit = [first, second].iter().filter(|stop| stop.outside).map(|stop| stop.distance).min();
    let two_paths = match exit {
        Some(_) if !balls.overlap() => return Some(first.distance + second.distance),
        Some(exit) => {
            balls.grow(Place::Outside, [a, b], exit);
            first.distance + second.distance
        }
        None => first.distance + balls.grow(Place::Outside, [a, b], UNREACHED)?.distance,
    };
    Some(balls.best_meeting(two_paths))
}
