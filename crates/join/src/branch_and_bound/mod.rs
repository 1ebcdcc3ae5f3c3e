//! Closes the gap between a tree and a bound, and branches where the two do not meet.
//!
//! ```text
//!    .--> bound --> tree --> shrink --.        A bound guides the next tree. The two together rule
//!    '--------------------------------'        out edges, and a smaller graph gives a better bound.
//!                  | stalled
//!        node in   +   node out
//! ```
//!
//! Dual ascent gives the first bounds, since it is quick. When it stalls the relaxation takes over,
//! and when that stalls a node is picked, and each of its two cases is searched alike. With up to
//! some dozen places, each bound also gives the exact search a try.
//!
//! The graphs here need to hold only trees that are better than the best one known. So a branch is
//! finished when its bound reaches that tree, or when its graph falls apart.

mod branch;
mod split;

use fastrand::Rng;
use jailbreak_core::{Grid, Mask};

use self::branch::Branch;
use self::split::split;
use crate::bound::ascent::on_graph::ascend;
use crate::bound::detours::Detours;
use crate::bound::relaxation::{Relaxation, Usage};
use crate::bound::{Dual, Proof, check};
use crate::effort::{Effort, Stopped};
use crate::exact::on_graph::{self, Outcome};
use crate::graph::reduce::Reduction;
use crate::graph::window::{Window, cell_id, mask};
use crate::graph::{Graph, MANY_NODES};
use crate::improve::Best;
use crate::improve::grow::{Guide, grow};

/// A relaxation with more heights than this could take over 1 GiB.
const MAX_HEIGHTS: usize = 2_000_000;
/// The relaxation pays off only after many rounds. With more heights than this, it waits until the
/// search has run long enough to make that likely.
const FEW_HEIGHTS: usize = 250_000;
const WORK_PER_HEIGHT: u64 = 2000;
/// Up to so many places, the exact search mostly closes a gap sooner than the relaxation.
const FEW_PLACES: usize = 24;
/// The work before its first try. A small graph mostly needs just another ascent or two.
const FIRST_EXACT_SEARCH: u64 = 500_000;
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
    /// Whether the exact search gets its tries.
    pub(crate) tries_exact: bool,
}

impl StallLimits {
    pub(crate) const USUAL: Self = Self { ascents: 3, rounds: 3, steps: 120, tries_exact: true };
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
    *doors = mask(grid, &best.doors);
    ended
}

/// Runs until `best` is proven to be a best tree of `whole`.
pub(crate) fn prove(
    whole: &Graph,
    best: &mut Best,
    limits: StallLimits,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    // A better tree does not wait for the first bound of a large graph.
    if whole.nodes() > MANY_NODES {
        best.polish(effort.bound, effort)?;
    }
    let mut reduction = Reduction::new(whole);
    (0..whole.nodes()).rev().for_each(|node| reduction.examine(node));
    let (graph, _) = reduction.finish(effort)?;
    let mut trunk = Branch { graph, relaxation: None, bound: effort.bound };

    let mut search = Search {
        best,
        limits,
        effort,
        waiting: Vec::new(),
        rng: Rng::with_seed(0),
        failed_trees: 0,
        next_tree: 0,
        next_exact_search: FIRST_EXACT_SEARCH,
    };
    search.tighten_by_ascent(&mut trunk)?;
    // Flows along the tree suit the potentials only where these have all but proven it.
    if !search.is_finished(&trunk)
        && 100 * u64::from(trunk.bound) >= 99 * u64::from(search.best.cost())
    {
        search.start_flows(&mut trunk)?;
    }
    search.waiting.push(trunk);
    while let Some(branch) = search.waiting.pop() {
        let cases = search.tighten_by_relaxation(branch)?;
        search.waiting.extend(cases.into_iter().flatten());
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
    /// The tries in a row that have found no better tree.
    failed_trees: u64,
    /// The counts of work at which the next tries are due.
    next_tree: u64,
    next_exact_search: u64,
}

impl Search<'_, '_, '_> {
    fn is_finished(&self, branch: &Branch) -> bool {
        branch.bound >= self.best.cost()
    }

    /// Whether `branch` is finished, or can be at once since its places have all merged.
    fn settles(&mut self, branch: &mut Branch) -> bool {
        if branch.graph.places.len() == 1 {
            self.best.offer(branch.graph.opened.clone(), self.effort);
            branch.bound = self.best.cost();
        }
        self.is_finished(branch)
    }

    /// Leaves the branch finished, or with a relaxation that starts from its best ascent.
    fn tighten_by_ascent(&mut self, branch: &mut Branch) -> Result<(), Stopped> {
        let mut idle = 0;
        while !self.settles(branch) && (idle < self.limits.ascents || !self.can_relax(branch)) {
            let graph = &branch.graph;
            let arcs = graph.arcs();
            let doors = self.best.cost();
            let root = graph.places[self.rng.u32(..graph.places.len() as u32) as usize];
            let Some(dual) = ascend(graph, root, &mut self.rng, self.effort)? else {
                branch.bound = self.best.cost();
                break;
            };
            let proof = check(graph, &dual, self.effort)?;
            let heights: usize =
                dual.potentials.iter().map(|potential| potential.heights.len()).sum();
            let is_best_start = proof.bound() >= branch.bound || branch.relaxation.is_none();
            if is_best_start && heights <= MAX_HEIGHTS {
                branch.relaxation = Some(Relaxation::new(&dual));
            }
            self.use_bound(branch, &dual, &proof, None)?;
            let has_shrunk = branch.graph.arcs() < arcs - arcs / 10;
            idle = if has_shrunk || self.best.cost() < doors { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Lets the flows of the relaxation start along the best tree, as far as the graph still has it.
    fn start_flows(&mut self, branch: &mut Branch) -> Result<(), Stopped> {
        let Branch { graph, relaxation: Some(relaxation), .. } = branch else { return Ok(()) };
        let mut usage = vec![Usage::default(); graph.nodes()];
        graph.nodes_of(&self.best.doors).for_each(|door| usage[door].inflow = 1.0);
        let guide = Guide::Flows { usage: &usage, dislike: 8.0 };
        if let Some(tree) = grow(graph, relaxation.root, &guide, &mut self.rng, self.effort)? {
            relaxation.flow_along(graph, &tree);
        }
        Ok(())
    }

    fn can_relax(&self, branch: &Branch) -> bool {
        let affordable = FEW_HEIGHTS.max((self.effort.work / WORK_PER_HEIGHT) as usize);
        branch.relaxation.as_ref().is_some_and(|relaxation| relaxation.size() <= affordable)
    }

    /// Finishes the branch, or splits it in two.
    fn tighten_by_relaxation(
        &mut self,
        mut branch: Branch,
    ) -> Result<Option<[Branch; 2]>, Stopped> {
        let mut steps = self.limits.steps;
        let mut highest = f64::MIN;
        let mut idle = 0;
        while !self.settles(&mut branch)
            && let Some(round) = branch.relax(steps, self.effort)?
        {
            let bound = round.proof.doors();
            let gap = f64::from(self.best.cost() - 1) - bound;
            idle = if bound - highest > (gap / 20.0).max(0.08) { 0 } else { idle + 1 };
            highest = highest.max(bound);
            steps = (steps + steps / 7).min(5 * self.limits.steps);

            // The relaxation can reach no more than its flows cost, and that may be too little.
            let flows = round.doors_used(&branch.graph);
            let falls_short = (flows - bound).abs() < 0.25 && flows < bound + gap + 0.05;
            let is_stalled = falls_short && idle > 0 || idle >= self.limits.rounds;
            let waiting_arcs: usize = self.waiting.iter().map(|other| other.graph.arcs()).sum();
            if is_stalled && waiting_arcs < MAX_WAITING_ARCS && !self.is_finished(&branch) {
                let doors = self.best.cost();
                let steps = 2 * self.limits.steps;
                return split(&branch, &round, steps, doors, &mut self.rng, self.effort).map(Some);
            }
            self.use_bound(&mut branch, &round.dual, &round.proof, Some(&round.usage))?;
        }
        Ok(None)
    }

    /// Makes the most of a new bound. The relaxation's comes with its `usage` of each node.
    fn use_bound(
        &mut self,
        branch: &mut Branch,
        dual: &Dual,
        proof: &Proof,
        usage: Option<&[Usage]>,
    ) -> Result<(), Stopped> {
        branch.bound = branch.bound.max(proof.bound());
        let least = self.waiting.iter().map(|other| other.bound).fold(branch.bound, u32::min);
        self.effort.raise_bound(least);
        if self.is_finished(branch) {
            return Ok(());
        }
        let graph = &branch.graph;
        let detours = Detours::new(graph, proof, self.best.cost(), self.effort)?;
        if self.effort.work >= self.next_tree {
            let guide = match usage {
                Some(usage) => Guide::Flows { usage, dislike: self.rng.u32(4..32) as f32 },
                None => Guide::PaidArcs { slack: &proof.slack, detours: &detours },
            };
            self.try_a_tree(branch, proof.root, &guide)?;
        }
        if self.is_finished(branch) || self.try_exact_search(graph, dual, &detours)? {
            branch.bound = self.best.cost();
            return Ok(());
        }
        let edges = detours.useless_edges(self.best.cost(), self.effort)?;
        // A few edges are not worth a new graph.
        if edges.len() > graph.arcs() / 100 {
            branch.reduce(self.effort, |graph| edges.iter().for_each(|&arc| graph.cut(arc)))?;
        }
        Ok(())
    }

    /// Returns whether it has settled the best tree of `graph`.
    fn try_exact_search(
        &mut self,
        graph: &Graph,
        dual: &Dual,
        detours: &Detours,
    ) -> Result<bool, Stopped> {
        let is_due = self.limits.tries_exact && self.effort.work >= self.next_exact_search;
        if !is_due || !on_graph::takes(graph) {
            return Ok(false);
        }
        // With few places a try may take as long as all before it. With more it seldom pays.
        let so_far = self.effort.work;
        let work = if graph.places.len() <= FEW_PLACES { so_far } else { so_far / 8 };
        let outcome =
            on_graph::best_tree(graph, dual, detours, self.best.cost(), work, self.effort)?;
        self.next_exact_search = self.effort.work + so_far;
        match outcome {
            Outcome::Better(nodes) => self.best.offer(graph.doors_of(nodes), self.effort),
            Outcome::NoneBetter => {}
            Outcome::TooHard => return Ok(false),
        }
        Ok(true)
    }

    /// Grows a tree as the `guide` suggests, and crosses it with the best one.
    fn try_a_tree(&mut self, branch: &Branch, root: usize, guide: &Guide) -> Result<(), Stopped> {
        let graph = &branch.graph;
        let doors_before = self.best.cost();
        let work_before = self.effort.work;
        if let Some(nodes) = grow(graph, root, guide, &mut self.rng, self.effort)? {
            let favoured = graph.doors_of((0..graph.nodes()).filter(|&node| guide.favours(node)));
            let doors = graph.doors_of(nodes.into_iter().map(|(node, _)| node));
            self.best.cross(doors, favoured, branch.bound, self.effort)?;
        } else {
            // The ascent ran out of memory before it had paid for a way to each place.
            self.best.polish(branch.bound, self.effort)?;
        }
        // The more tries in a row have failed, the likelier it is that the tree is a best one.
        self.failed_trees = if self.best.cost() < doors_before { 0 } else { self.failed_trees + 1 };
        let pause = (self.effort.work - work_before) * self.failed_trees.min(4);
        self.next_tree = self.effort.work + pause;
        Ok(())
    }
}
