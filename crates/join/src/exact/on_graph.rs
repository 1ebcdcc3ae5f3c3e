//! The same algorithm on a graph, where a lower bound prunes it further.
//!
//! A *label* is the cheapest branch that joins a set of places to a node. The rest of the tree must
//! still reach that node and all other places, and the potentials of a bound tell what that costs
//! at least. A label goes if the two together are no better than the best tree known.
//!
//! ```text
//! root ~~~~~~~~~+~~~~~ node ==+== a        == the branch of {a, b}
//!               c             b            ~~ the rest, of which only a bound is known
//! ```
//!
//! So the tighter the bound, the fewer labels there are. Only sets that have a label are ever
//! looked at, which lets this search take more places than the one on the map.

use std::collections::BTreeMap;

use crate::bound::Dual;
use crate::bound::detours::Detours;
use crate::effort::{Effort, Stopped};
use crate::exact::links::Links;
use crate::graph::buckets::Buckets;
use crate::graph::chains::{Chains, is_end};
use crate::graph::{Graph, NONE};

/// A bit for each place but the root, in the order of their potentials.
pub(super) type Set = u64;

const MAX_PLACES: usize = Set::BITS as usize;
/// With these limits the search takes up to about 500 MiB.
const MAX_HEIGHTS: usize = 32 << 20;
const MAX_LABELS: usize = 8 << 20;

pub(crate) enum Outcome {
    /// The nodes of a best tree.
    Better(Vec<usize>),
    NoneBetter,
    TooHard,
}

/// Whether the search takes a graph of this size.
pub(crate) fn takes(graph: &Graph) -> bool {
    (2..=MAX_PLACES).contains(&graph.places.len())
        && graph.nodes() * graph.places.len() <= MAX_HEIGHTS
}

/// Looks for a tree of fewer than `doors`, with at most so much `work`.
pub(crate) fn best_tree(
    graph: &Graph,
    dual: &Dual,
    detours: &Detours,
    doors: u32,
    work: u64,
    effort: &mut Effort,
) -> Result<Outcome, Stopped> {
    let last_step = effort.work + work;
    let mut places: Vec<usize> = dual.potentials.iter().map(|potential| potential.place).collect();
    let all = (1 << places.len()) - 1;
    places.push(dual.root);
    let mut search = Search {
        graph,
        chains: Chains::new(graph),
        pruner: Pruner::new(graph, dual, detours, doors),
        links: Links::new(graph, &places, effort)?,
        places,
        numbers: BTreeMap::new(),
        sets: Vec::new(),
        labels: Vec::new(),
        waiting_labels: 0,
        at_node: vec![Vec::new(); graph.nodes()],
        offers: vec![Label::NONE; graph.nodes()],
        queue: Buckets::default(),
    };
    effort.spend(graph.nodes() * (4 + dual.potentials.len() / 2))?;
    for (place, potential) in dual.potentials.iter().enumerate() {
        let number = search.number(1 << place);
        search.sets[number].starts.push(Label {
            node: potential.place as u32,
            cost: 0,
            ..Label::NONE
        });
        search.waiting_labels += 1;
    }
    // Every part of a set is a smaller number than the set.
    while let Some((set, number)) = search.numbers.pop_first() {
        let first = search.labels.len();
        search.spread(number, effort)?;
        if set == all {
            return Ok(search.tree(first, doors));
        }
        for label in first..search.labels.len() {
            search.merge(number, label as u32, effort)?;
            if effort.work > last_step || search.is_full() {
                return Ok(Outcome::TooHard);
            }
        }
    }
    Ok(Outcome::NoneBetter)
}

#[derive(Clone, Copy)]
struct Label {
    node: u32,
    /// Without the node's own, so that branches add up at a fork.
    cost: u32,
    origin: Origin,
}

/// What a label is made of.
#[derive(Clone, Copy)]
enum Origin {
    Place,
    Step { label: u32, chain: u32 },
    Fork([u32; 2]),
}

impl Label {
    const NONE: Self = Self { node: NONE, cost: u32::MAX, origin: Origin::Place };
}

/// A label, as its node lists it.
#[derive(Clone, Copy)]
struct Listed {
    set: Set,
    set_number: u32,
    label: u32,
    cost: u32,
}

/// What is known of one set.
struct Branches {
    set: Set,
    /// No branch of a best tree costs more.
    limit: u32,
    /// For each potential, its greatest height at a place outside the set.
    reached: Vec<u32>,
    /// The forks at which its parts meet.
    starts: Vec<Label>,
    /// The numbers of the set that it was last merged with, and of their union.
    last_union: [u32; 2],
}

struct Search<'a> {
    graph: &'a Graph,
    /// Labels lie only at their ends.
    chains: Chains,
    pruner: Pruner<'a>,
    links: Links,
    /// The root is last.
    places: Vec<usize>,
    /// The sets that are still to be searched, each with its position in `sets`.
    numbers: BTreeMap<Set, usize>,
    sets: Vec<Branches>,
    labels: Vec<Label>,
    waiting_labels: usize,
    at_node: Vec<Vec<Listed>>,
    /// For the set at hand, the best label so far at each node.
    offers: Vec<Label>,
    queue: Buckets,
}

impl Search<'_> {
    fn number(&mut self, set: Set) -> usize {
        *self.numbers.entry(set).or_insert_with(|| {
            let outside = self.places.iter().enumerate().filter(|(place, _)| set >> place & 1 == 0);
            self.sets.push(Branches {
                set,
                limit: self.links.cost_to_outside(set),
                reached: self.pruner.greatest_heights(outside.map(|(_, &node)| node)),
                starts: Vec::new(),
                last_union: [NONE; 2],
            });
            self.sets.len() - 1
        })
    }

    /// Dijkstra's algorithm from the starts of a set, up to the first place outside it.
    fn spread(&mut self, number: usize, effort: &mut Effort) -> Result<(), Stopped> {
        let Self { graph, chains, pruner, places, labels, offers, queue, .. } = self;
        let Branches { set, mut limit, ref mut reached, ref mut starts, .. } = self.sets[number];
        let reached = std::mem::take(reached);
        let mut offered = Vec::new();
        let mut offer = |offers: &mut [Label], queue: &mut Buckets, label: Label, limit: u32| {
            let node = label.node as usize;
            if label.cost < offers[node].cost
                && label.cost <= limit
                && pruner.keeps(&reached, node, label.cost)
            {
                offers[node] = label;
                offered.push(node);
                queue.push(label.cost, node);
            }
        };
        self.waiting_labels -= starts.len();
        effort.spend(starts.len())?;
        std::mem::take(starts).into_iter().for_each(|start| offer(offers, queue, start, limit));
        while let Some((cost, node)) = queue.pop().filter(|&(cost, _)| cost <= limit) {
            if cost > offers[node].cost {
                continue;
            }
            let label = labels.len() as u32;
            labels.push(offers[node]);
            let is_outside = |place: usize| set >> place & 1 == 0;
            if graph.is_place(node)
                && places.iter().position(|&it| it == node).is_some_and(is_outside)
            {
                limit = cost;
            }
            for (number, end) in graph.arcs_into(node).map(|arc| chains.of_arc(arc)) {
                // The tree runs the other way, from the far end to this node.
                let chain = &chains.chains[number];
                let origin = Origin::Step { label, chain: number as u32 };
                let next =
                    Label { node: chain.ends[1 - end], cost: cost + chain.costs[end], origin };
                offer(offers, queue, next, limit);
            }
            effort.spend(4 * graph.arcs_into(node).len())?;
        }
        queue.clear();
        offered.into_iter().for_each(|node| offers[node] = Label::NONE);
        Ok(())
    }

    /// Lets a `label` of a set meet those of earlier sets at its node.
    fn merge(&mut self, number: usize, label: u32, effort: &mut Effort) -> Result<(), Stopped> {
        let set = self.sets[number].set;
        let set_number = number as u32;
        let Label { node, cost, .. } = self.labels[label as usize];
        let at = node as usize;
        let mut listed = std::mem::take(&mut self.at_node[at]);
        let mut work = 12 + listed.len() / 4;
        for other in listed.iter().filter(|other| other.set & set == 0) {
            if self.sets[other.set_number as usize].last_union[0] != set_number {
                let union = self.number(set | other.set) as u32;
                self.sets[other.set_number as usize].last_union = [set_number, union];
                work += 4 * self.places.len();
            }
            let union = self.sets[other.set_number as usize].last_union[1];
            let union = &mut self.sets[union as usize];
            let cost = cost + other.cost;
            if cost <= union.limit && self.pruner.keeps(&union.reached, at, cost) {
                union.starts.push(Label { node, cost, origin: Origin::Fork([label, other.label]) });
                self.waiting_labels += 1;
            }
            work += 3;
        }
        listed.push(Listed { set, set_number, label, cost });
        self.at_node[at] = listed;
        effort.spend(work)
    }

    fn is_full(&self) -> bool {
        // A set takes the memory of up to 16 labels.
        self.labels.len() + self.waiting_labels + 16 * self.sets.len() > MAX_LABELS
    }

    /// The tree of the root's label, among those from `first` on.
    fn tree(&self, first: usize, doors: u32) -> Outcome {
        let root = self.places[self.places.len() - 1] as u32;
        let opened = self.graph.opened.len() as u32;
        let is_better = |label: &&Label| label.node == root && label.cost + opened < doors;
        let Some(&whole) = self.labels[first..].iter().find(is_better) else {
            return Outcome::NoneBetter;
        };
        let mut nodes = Vec::new();
        let mut stack = vec![whole];
        while let Some(Label { node, origin, .. }) = stack.pop() {
            nodes.push(node as usize);
            match origin {
                Origin::Place => {}
                Origin::Step { label, chain } => {
                    let inner = self.chains.inner(&self.chains.chains[chain as usize]);
                    nodes.extend(inner.iter().map(|&node| node as usize));
                    stack.push(self.labels[label as usize]);
                }
                Origin::Fork(parts) => stack.extend(parts.map(|part| self.labels[part as usize])),
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        Outcome::Better(nodes)
    }
}

/// Tells which labels can be part of a better tree.
struct Pruner<'a> {
    detours: &'a Detours<'a>,
    /// By node, and then by potential.
    heights: Vec<u32>,
    potentials: usize,
    unit: u64,
    /// The most that a branch, the climbs of the rest and its slack may cost together.
    room: i64,
}

impl<'a> Pruner<'a> {
    fn new(graph: &Graph, dual: &Dual, detours: &'a Detours, doors: u32) -> Self {
        let potentials = dual.potentials.len();
        let mut heights = vec![0; graph.nodes() * potentials];
        let mut room = detours.proof.room(doors);
        for (nth, potential) in dual.potentials.iter().enumerate() {
            for &(node, height) in
                potential.heights.iter().filter(|it| is_end(graph, it.0 as usize))
            {
                heights[node as usize * potentials + nth] = height;
            }
            room += i64::from(heights[potential.place * potentials + nth]);
        }
        Self { detours, heights, potentials, unit: dual.unit.into(), room }
    }

    #[inline]
    fn heights_at(&self, node: usize) -> &[u32] {
        &self.heights[node * self.potentials..][..self.potentials]
    }

    fn greatest_heights(&self, nodes: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut greatest = vec![0; self.potentials];
        for node in nodes {
            let pairs = greatest.iter_mut().zip(self.heights_at(node));
            pairs.for_each(|(greatest, &height)| *greatest = height.max(*greatest));
        }
        greatest
    }

    /// The rest of the tree climbs each potential up to `node`, and up to what it has `reached`.
    #[inline]
    fn keeps(&self, reached: &[u32], node: usize, cost: u32) -> bool {
        let heights = self.heights_at(node).iter().zip(reached);
        let climbs: u64 = heights.map(|(&here, &there)| u64::from(here.max(there))).sum();
        let least = u64::from(cost) * self.unit + climbs + self.detours.slack_from_root(node);
        least as i64 <= self.room
    }
}
