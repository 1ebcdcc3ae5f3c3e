//! Squeezes the answer between a tree and a bound, and branches where the two do not meet.
//!
//! ```text
//!    .--> bound --> tree --> shrink --.        A bound guides the next tree. The two together rule
//!    '--------------------------------'        out edges, and a smaller graph gives a better bound.
//!                  | stalled
//!       door open  +  door closed
//! ```
//!
//! Dual ascent gives the first bounds, since it is quick. When it stalls the relaxation takes over,
//! and when that stalls a door is picked, and each of its two cases is searched alike.
//!
//! The graphs here need to hold only trees that are better than the best one known. So a branch is
//! finished when its bound reaches that tree, or when its graph falls apart.

use fastrand::Rng;
use jailbreak_core::{Grid, Mask};

use crate::bound::ascent::ascend;
use crate::bound::detours::Detours;
use crate::bound::relaxation::{Relaxation, Round};
use crate::bound::{Proof, check};
use crate::effort::{Effort, Stopped};
use crate::graph::reduce::Reduction;
use crate::graph::window::{Window, cell_id, point};
use crate::graph::{CellId, Graph};
use crate::improve::Best;
use crate::improve::grow::{Guide, grow};

/// On a graph of more nodes the first bound takes a while, and a better tree does not wait for it.
const LARGE_GRAPH: usize = 200_000;
/// A relaxation with more heights than this could take over 1 GiB.
const MAX_HEIGHTS: usize = 2_000_000;
/// The relaxation pays off only after many rounds. With more heights than this, it waits until the
/// search has run long enough to make that likely.
const FEW_HEIGHTS: usize = 250_000;
const WORK_PER_HEIGHT: u64 = 2000;
/// There is no more branching while the waiting branches have so many arcs.
const MAX_WAITING_ARCS: usize = 10_000_000;

/// How long the search stays with each of its means.
#[derive(Clone, Copy)]
pub(crate) struct StallLimits {
    /// So many ascents in a row may gain little.
    pub(crate) ascents: u32,
    /// So many rounds of the relaxation may.
    pub(crate) rounds: u32,
    /// The steps of the first round. Later ones are longer.
    pub(crate) steps: u32,
}

impl StallLimits {
    pub(crate) const USUAL: Self = Self { ascents: 3, rounds: 4, steps: 200 };
}

/// The trees in which some doors are settled to be open, and some to be closed.
#[derive(Clone)]
struct Branch {
    graph: Graph,
    relaxation: Option<Relaxation>,
    bound: u32,
}

impl Branch {
    /// Makes a `change` to the graph, and then reduces it.
    fn reduce(
        &mut self,
        effort: &mut Effort,
        change: impl FnOnce(&mut Reduction),
    ) -> Result<(), Stopped> {
        let mut reduction = Reduction::new(&self.graph);
        change(&mut reduction);
        let (graph, numbers) = reduction.finish(effort)?;
        if let Some(relaxation) = &mut self.relaxation {
            relaxation.renumber(&graph, &numbers);
        }
        self.graph = graph;
        Ok(())
    }
}

/// Improves `doors`, which connect the `places` of `grid`, until they are proven best or `effort` ends.
pub(crate) fn search(
    grid: &Grid,
    places: &Mask,
    doors: &mut Mask,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let (builder, _) = Window::whole(grid).read(places, effort)?;
    let (graph, _) = builder.finish(effort)?;
    let mut best = Best::new(&graph, doors.iter().map(|at| cell_id(grid, at)).collect());
    let ended = prove(&graph, &mut best, StallLimits::USUAL, effort);
    *doors = Mask::new(grid);
    best.doors.iter().for_each(|&cell| doors.insert(point(grid, cell)));
    ended
}

/// Runs until `best` is proven to be a best tree of `whole`.
pub(crate) fn prove(
    whole: &Graph,
    best: &mut Best,
    limits: StallLimits,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    if whole.nodes() > LARGE_GRAPH {
        best.polish(effort.bound, effort)?;
    }
    let mut reduction = Reduction::new(whole);
    (0..whole.nodes()).rev().for_each(|node| reduction.examine(node));
    let (graph, _) = reduction.finish(effort)?;
    let mut trunk = Branch { graph, relaxation: None, bound: effort.bound };

    let mut search = Search { best, limits, effort, waiting: Vec::new(), rng: Rng::with_seed(0) };
    search.tighten_by_ascent(&mut trunk)?;
    search.waiting.push(trunk);
    while let Some(mut closed) = search.waiting.pop() {
        if let Some(door) = search.tighten_by_relaxation(&mut closed)? {
            let mut open = closed.clone();
            open.reduce(search.effort, |graph| graph.require(door))?;
            closed.reduce(search.effort, |graph| graph.remove(door))?;
            search.waiting.extend([closed, open]);
        }
    }
    effort.raise_bound(best.cost());
    Ok(())
}

struct Search<'a, 'g, 'w> {
    best: &'a mut Best<'g>,
    limits: StallLimits,
    effort: &'a mut Effort<'w>,
    waiting: Vec<Branch>,
    rng: Rng,
}

impl Search<'_, '_, '_> {
    fn is_finished(&self, branch: &Branch) -> bool {
        branch.bound >= self.best.cost()
    }

    /// Leaves the branch finished, or with a relaxation that starts from its best ascent.
    fn tighten_by_ascent(&mut self, branch: &mut Branch) -> Result<(), Stopped> {
        let mut idle = 0;
        while !self.is_finished(branch) && (idle < self.limits.ascents || !self.can_relax(branch)) {
            let (graph, arcs, doors) = (&branch.graph, branch.graph.arcs(), self.best.cost());
            let root = graph.places[self.rng.u32(..graph.places.len() as u32) as usize];
            let Some(hills) = ascend(graph, root, &mut self.rng, self.effort)? else {
                branch.bound = self.best.cost();
                break;
            };
            let proof = check(graph, &hills, self.effort)?;
            let heights: usize = hills.hills.iter().map(|hill| hill.heights.len()).sum();
            let is_best_start = proof.bound() >= branch.bound || branch.relaxation.is_none();
            if is_best_start && heights <= MAX_HEIGHTS {
                branch.relaxation = Some(Relaxation::new(&hills));
            }
            drop(hills);
            self.use_bound(branch, &proof, None)?;
            let has_shrunk = branch.graph.arcs() < arcs - arcs / 10;
            idle = if has_shrunk || self.best.cost() < doors { 0 } else { idle + 1 };
        }
        Ok(())
    }

    fn can_relax(&self, branch: &Branch) -> bool {
        let affordable = FEW_HEIGHTS.max((self.effort.work / WORK_PER_HEIGHT) as usize);
        branch.relaxation.as_ref().is_some_and(|relaxation| relaxation.size() <= affordable)
    }

    /// Finishes the branch, or returns a door to branch on.
    fn tighten_by_relaxation(&mut self, branch: &mut Branch) -> Result<Option<usize>, Stopped> {
        let (mut steps, mut highest, mut idle) = (self.limits.steps, f64::MIN, 0);
        while !self.is_finished(branch) {
            let Branch { graph, relaxation, .. } = branch;
            let relaxation = relaxation.as_mut().expect("an open branch has a relaxation");
            let Some(Round { hills, usage }) = relaxation.round(graph, steps, self.effort)? else {
                break;
            };
            let proof = check(graph, &hills, self.effort)?;
            let total = proof.total as f64 / f64::from(proof.unit);
            let gap = f64::from(self.best.cost() - 1) - total;
            idle = if total - highest > gap / 50.0 { 0 } else { idle + 1 };
            highest = highest.max(total);
            steps = (steps + steps / 10).min(4 * self.limits.steps);

            let doubtful = most_doubtful_door(graph, &usage);
            self.use_bound(branch, &proof, Some(&usage))?;
            let waiting_arcs: usize = self.waiting.iter().map(|other| other.graph.arcs()).sum();
            if idle >= self.limits.rounds
                && waiting_arcs < MAX_WAITING_ARCS
                && !self.is_finished(branch)
                && let Some(door) = branch.graph.nodes_of(doubtful.as_slice()).next()
            {
                return Ok(Some(door));
            }
        }
        Ok(None)
    }

    /// Makes the most of a new bound. The relaxation's comes with its `usage` of each node.
    fn use_bound(
        &mut self,
        branch: &mut Branch,
        proof: &Proof,
        usage: Option<&[f32]>,
    ) -> Result<(), Stopped> {
        branch.bound = branch.bound.max(proof.bound());
        let least = self.waiting.iter().map(|other| other.bound).fold(branch.bound, u32::min);
        self.effort.raise_bound(least);
        if self.is_finished(branch) {
            return Ok(());
        }
        let graph = &branch.graph;
        let detours = Detours::new(graph, proof, self.best.cost(), self.effort)?;
        let guide = match usage {
            Some(usage) => Guide::Flows { usage, dislike: self.rng.u32(4..32) as f32 },
            None => Guide::PaidArcs { slack: &proof.slack, detours: &detours },
        };
        if let Some(nodes) = grow(graph, proof.root, &guide, &mut self.rng, self.effort)? {
            let favoured = graph.doors_of((0..graph.nodes()).filter(|&node| guide.favours(node)));
            self.best.cross(graph.doors_of(nodes), favoured, branch.bound, self.effort)?;
        } else {
            // The ascent ran out of memory before it had paid for a way to each place.
            self.best.polish(branch.bound, self.effort)?;
        }
        if self.is_finished(branch) {
            return Ok(());
        }
        let edges = detours.useless_edges(self.best.cost(), self.effort)?;
        // A few edges are not worth a new graph.
        if edges.len() > graph.arcs() / 100 {
            let cut = |graph: &mut Reduction| edges.iter().for_each(|&arc| graph.cut(arc as usize));
            branch.reduce(self.effort, cut)?;
        }
        Ok(())
    }
}

/// The door that the flows use about half, so that both of its cases must change them.
fn most_doubtful_door(graph: &Graph, usage: &[f32]) -> Option<CellId> {
    let certainty = |door: usize| (usage[door] - 0.5).abs();
    let doors = (0..graph.nodes()).filter(|&node| graph.is_door(node));
    doors
        .min_by(|&one, &other| certainty(one).total_cmp(&certainty(other)))
        .map(|door| graph.cell(door))
}
