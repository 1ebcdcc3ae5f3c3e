//! The check of a lower bound. It works in integers, and trusts nothing about where its input is from.
//!
//! Give each node a height, and call that a *hill*, with one place as its peak. A tree holds a way
//! from the root to the peak, and that way must climb by the difference of their heights.
//!
//! ```text
//!   2           ____              root, two doors, floor, peak:
//!   1        __|                  each door is climbed by 1,
//!   0   ____|                     so every tree pays for 2.
//!       root # # . (a)
//! ```
//!
//! Take any number of hills. If the climbs on each arc add up to no more than it costs, then every
//! tree costs at least the sum of the hills. Where they add up to more, the excess is taken off.
//! This is the dual of the linear programme over directed cuts: each contour line is a cut.

pub(crate) mod ascent;
pub(crate) mod detours;
mod fit;
mod flows;
pub(crate) mod relaxation;
mod steps;

use crate::effort::{Effort, Stopped};
use crate::graph::Graph;

pub(crate) struct Hill {
    pub(crate) peak: usize,
    /// Nodes with their heights. All others have the height 0.
    pub(crate) heights: Vec<(u32, u32)>,
}

pub(crate) struct Hills {
    pub(crate) root: usize,
    /// The height that one door pays for.
    pub(crate) unit: u32,
    pub(crate) hills: Vec<Hill>,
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
}

pub(crate) fn check(graph: &Graph, hills: &Hills, effort: &mut Effort) -> Result<Proof, Stopped> {
    let &Hills { root, unit, ref hills } = hills;
    let mut total = graph.opened.len() as i64 * i64::from(unit);
    let (mut slack, mut heights) = (graph.arc_costs(unit), vec![0; graph.nodes()]);
    for hill in hills {
        assert!(graph.is_place(root) && graph.is_place(hill.peak), "a hill is between places");
        hill.heights.iter().for_each(|&(node, height)| heights[node as usize] = height);
        total += i64::from(heights[hill.peak]) - i64::from(heights[root]);
        for node in hill.heights.iter().map(|&(node, _)| node as usize) {
            for (arc, from) in graph.neighbours(node) {
                let climb = heights[node].saturating_sub(heights[from]);
                total -= i64::from(climb.saturating_sub(slack[arc]));
                slack[arc] = slack[arc].saturating_sub(climb);
            }
            effort.spend(2)?;
        }
        hill.heights.iter().for_each(|&(node, _)| heights[node as usize] = 0);
    }
    Ok(Proof { root, unit, total, slack })
}
