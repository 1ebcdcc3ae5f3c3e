//! Lower bounds, and their check. That works in integers, and trusts nothing about its input.
//!
//! A *potential* belongs to one place, and gives each node a height. A tree holds a way from the
//! root to that place, and the way must climb by the difference of their heights.
//!
//! ```text
//!   2           ____              root, two doors, floor, place:
//!   1        __|                  each door is climbed by 1,
//!   0   ____|                     so every tree pays for 2.
//!       root # # . (a)
//! ```
//!
//! Take any number of potentials. If the climbs on each arc add up to no more than it costs, then
//! every tree costs at least the sum of their heights. Where they add up to more, the excess is taken
//! off. This is the dual of the linear programme over directed cuts: each contour line is a cut.
//!
//! | Modules | Job |
//! |---|---|
//! | `ascent` | Quick potentials, in whole doors |
//! | `relaxation`, `flows`, `steps`, `fit` | Higher ones, in parts of a door |
//! | `detours` | The edges that a bound rules out |

pub(crate) mod ascent;
pub(crate) mod detours;
mod fit;
mod flows;
pub(crate) mod relaxation;
mod steps;

use crate::effort::{Effort, Stopped};
use crate::graph::Graph;

pub(crate) struct Potential {
    pub(crate) place: usize,
    /// Nodes with their heights. All others have the height 0.
    pub(crate) heights: Vec<(u32, u32)>,
}

/// A solution of the dual programme.
pub(crate) struct Dual {
    pub(crate) root: usize,
    /// The height that one door pays for.
    pub(crate) unit: u32,
    pub(crate) potentials: Vec<Potential>,
}

/// A tree costs at least `total`, and on top of that the `slack` of each of its arcs.
pub(crate) struct Proof {
    pub(crate) root: usize,
    pub(crate) unit: u32,
    pub(crate) total: i64,
    /// What is left of each arc's cost: its *reduced cost*.
    pub(crate) slack: Vec<u32>,
}

impl Proof {
    /// No tree has fewer doors.
    pub(crate) fn bound(&self) -> u32 {
        u64::try_from(self.total).unwrap_or(0).div_ceil(self.unit.into()) as u32
    }

    /// The bound before it is rounded up. It only steers the search.
    pub(crate) fn doors(&self) -> f64 {
        self.total as f64 / f64::from(self.unit)
    }

    /// The most slack that a tree of fewer than `doors` can pay.
    pub(crate) fn room(&self, doors: u32) -> i64 {
        (i64::from(doors) - 1) * i64::from(self.unit) - self.total
    }
}

pub(crate) fn check(graph: &Graph, dual: &Dual, effort: &mut Effort) -> Result<Proof, Stopped> {
    let &Dual { root, unit, ref potentials } = dual;
    let mut total = graph.opened.len() as i64 * i64::from(unit);
    let mut slack = graph.arc_costs(unit);
    let mut heights = vec![0; graph.nodes()];
    for potential in potentials {
        assert!(
            graph.is_place(root) && graph.is_place(potential.place),
            "a potential is between places"
        );
        potential.heights.iter().for_each(|&(node, height)| heights[node as usize] = height);
        total += i64::from(heights[potential.place]) - i64::from(heights[root]);
        for node in potential.heights.iter().map(|&(node, _)| node as usize) {
            for (arc, from) in graph.neighbours(node) {
                let climb = heights[node].saturating_sub(heights[from]);
                total -= i64::from(climb.saturating_sub(slack[arc]));
                slack[arc] = slack[arc].saturating_sub(climb);
            }
            effort.spend(2)?;
        }
        potential.heights.iter().for_each(|&(node, _)| heights[node as usize] = 0);
    }
    Ok(Proof { root, unit, total, slack })
}
