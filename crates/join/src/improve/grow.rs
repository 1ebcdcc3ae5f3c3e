//! A fresh tree by the shortest-path heuristic: link the nearest place, again and again.
//!
//! ```text
//! root ======== a          a was nearest to the root,
//!         |                and then b was nearest to their way.
//!         b
//! ```
//!
//! By true costs that is a few percent off. It does much better by lengths that a lower bound
//! suggests, since the arcs that the bound has paid for in full are those that a best tree uses.

use fastrand::Rng;

use crate::bound::detours::Detours;
use crate::bound::relaxation::Usage;
use crate::effort::{Effort, Stopped};
use crate::graph::buckets::Buckets;
use crate::graph::{Graph, NONE};

/// What a lower bound suggests.
pub(crate) enum Guide<'a> {
    /// After an ascent: keep to the arcs that it has paid for.
    PaidArcs { slack: &'a [u32], detours: &'a Detours<'a> },
    /// After a round of the relaxation: a door that its flows do not use is `dislike` longer.
    Flows { usage: &'a [Usage], dislike: f32 },
}

impl Guide<'_> {
    /// Whether `node` is likely to be in a best tree.
    pub(crate) fn favours(&self, node: usize) -> bool {
        match self {
            Self::PaidArcs { detours, .. } => detours.is_free(node),
            Self::Flows { usage, .. } => usage[node].inflow > 0.03,
        }
    }

    /// How many times its cost an arc into `head` counts, if it may be used at all.
    #[inline]
    fn factor(&self, arc: usize, head: usize) -> Option<u32> {
        match self {
            Self::PaidArcs { slack, .. } => (slack[arc] == 0).then_some(1),
            Self::Flows { usage, dislike } => {
                let unused = 1.0 - usage[head].inflow;
                Some(1 + (dislike * unused * unused) as u32)
            }
        }
    }
}

/// Each node of a tree with its parent, if the tree can reach every place. The root is its own.
pub(crate) fn grow(
    graph: &Graph,
    root: usize,
    guide: &Guide,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<Option<Vec<(usize, usize)>>, Stopped> {
    let mut tree = vec![(root, root)];
    let mut apart = graph.places.len() - 1;
    let mut distances = vec![u32::MAX; graph.nodes()];
    // The next node on the way to the tree. One that is in the tree has none.
    let mut towards = vec![NONE; graph.nodes()];
    let mut queue = Buckets::default();
    distances[root] = 0;
    queue.push(0, root);
    while apart > 0 {
        let Some((distance, mut node)) = queue.pop_any(rng) else { return Ok(None) };
        if distance > distances[node] {
            continue;
        }
        if graph.is_place(node) && towards[node] != NONE {
            // The search goes on from the new way, over just the nodes that have come nearer.
            while towards[node] != NONE {
                tree.push((node, towards[node] as usize));
                apart -= usize::from(graph.is_place(node));
                distances[node] = 0;
                queue.push(0, node);
                node = std::mem::replace(&mut towards[node], NONE) as usize;
            }
            continue;
        }
        for (arc, next) in graph.neighbours(node) {
            if let Some(factor) = guide.factor(graph.reverse(arc), next)
                && let length = factor * graph.cost(next)
                && distance + length < distances[next]
            {
                (distances[next], towards[next]) = (distance + length, node as u32);
                queue.push(distances[next], next);
            }
        }
        effort.spend(3 * graph.arcs_into(node).len())?;
    }
    Ok(Some(tree))
}
