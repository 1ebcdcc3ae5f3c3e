//! Reductions: rules that make the graph smaller, and always leave one of its best trees in it.
//!
//! ```text
//! dead end     ..--x            x leads nowhere, so it goes.
//!
//! only way     (a)--x--..       Every tree holds x. It is opened, and becomes part of place a.
//!
//! stand-in     p--x--q          y reaches all that x does and costs no more, so x goes.
//!               \-y-/--r
//!
//! shortcut     x-----y          Two doors of one floor need no edge between them.
//!               \(f)/
//! ```
//!
//! Each change may let a rule apply next door, so the neighbours are looked at again.

use crate::effort::{Effort, Stopped};
use crate::graph::{Graph, GraphBuilder, Kind};

/// A stand-in is looked for among so many arcs to either side, since floor may have millions.
const NEARBY_ARCS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    DeadEnd,
    OnlyWay,
    StandIn,
    Shortcut,
}

pub(crate) const RULES: [Rule; 4] = [Rule::DeadEnd, Rule::OnlyWay, Rule::StandIn, Rule::Shortcut];

/// A graph from which edges are being cut.
pub(crate) struct Reduction<'a> {
    graph: &'a Graph,
    /// Holds the kinds as they are now.
    builder: GraphBuilder,
    is_cut: Vec<bool>,
    degrees: Vec<u32>,
    places: usize,
    to_examine: Vec<usize>,
    is_listed: Vec<bool>,
}

impl<'a> Reduction<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            builder: graph.without_edges(),
            is_cut: vec![false; graph.arcs()],
            degrees: (0..graph.nodes()).map(|node| graph.arcs_into(node).len() as u32).collect(),
            places: graph.places.len(),
            to_examine: Vec::new(),
            is_listed: vec![false; graph.nodes()],
        }
    }

    /// Has the rules look at `node`. By itself they look only at what has lost an edge.
    #[inline]
    pub(crate) fn examine(&mut self, node: usize) {
        if !std::mem::replace(&mut self.is_listed[node], true) {
            self.to_examine.push(node);
        }
    }

    /// Takes out the edge of `arc`.
    #[inline]
    pub(crate) fn cut(&mut self, arc: usize) {
        if self.is_cut[arc] {
            return;
        }
        for arc in [arc, self.graph.reverse(arc)] {
            self.is_cut[arc] = true;
            self.degrees[self.graph.tail(arc)] -= 1;
            self.examine(self.graph.tail(arc));
        }
    }

    pub(crate) fn remove(&mut self, node: usize) {
        self.graph.arcs_into(node).for_each(|arc| self.cut(arc));
    }

    /// Settles that the tree holds `node`.
    pub(crate) fn require(&mut self, node: usize) {
        let kind = std::mem::replace(&mut self.builder.kinds[node], Kind::Place);
        if kind == Kind::Door {
            self.builder.opened.push(self.graph.cell(node));
            self.graph.neighbours(node).for_each(|(_, next)| self.examine(next));
        }
        self.places += usize::from(kind != Kind::Place);
    }

    /// Applies the rules for as long as they change anything, and makes the smaller graph.
    pub(crate) fn finish(mut self, effort: &mut Effort) -> Result<(Graph, Vec<u32>), Stopped> {
        while let Some(node) = self.to_examine.pop() {
            self.is_listed[node] = false;
            effort.spend(if self.degrees[node] > 1 { 24 } else { 2 })?;
            RULES.into_iter().for_each(|rule| self.apply(rule, node));
        }
        self.into_graph(effort)
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, rule: Rule, node: usize) {
        match (rule, self.builder.kinds[node], self.degrees[node]) {
            (Rule::DeadEnd, Kind::Door | Kind::Floor, 1) => self.remove(node),
            (Rule::OnlyWay, Kind::Place, 1) if self.places > 1 => self.take_only_way(node),
            (Rule::StandIn, Kind::Door, 2..) if self.has_stand_in(node) => self.remove(node),
            (Rule::Shortcut, Kind::Door, 2..) => self.cut_shortcuts(node),
            _ => {}
        }
    }

    /// What is left of the graph, and for each node its number there.
    pub(crate) fn into_graph(mut self, effort: &mut Effort) -> Result<(Graph, Vec<u32>), Stopped> {
        for node in (0..self.graph.nodes()).filter(|&node| self.degrees[node] > 0) {
            for (arc, next) in self.graph.neighbours(node) {
                if next < node && !self.is_cut[arc] {
                    self.builder.edges.push([next as u32, node as u32]);
                }
            }
        }
        effort.spend(self.graph.arcs())?;
        self.builder.finish(effort)
    }

    fn take_only_way(&mut self, place: usize) {
        let Some((arc, next)) = self.neighbours(place).next() else { return };
        self.require(next);
        self.cut(arc);
        // The rules no longer see this edge, but it merges the two in the end.
        self.builder.edges.push([place as u32, next as u32]);
        self.places -= 1;
    }

    fn has_stand_in(&self, door: usize) -> bool {
        // A stand-in is that neighbour itself, or next to it.
        let narrowest = self.neighbours(door).min_by_key(|&(_, next)| self.degrees[next]);
        let Some((arc, next)) = narrowest else { return false };
        let back = self.graph.reverse(arc);
        let all = self.graph.arcs_into(next);
        let nearby =
            all.start.max(back.saturating_sub(NEARBY_ARCS))..all.end.min(back + NEARBY_ARCS);
        let beyond = nearby.filter(|&arc| arc != back && !self.is_cut[arc]);
        beyond
            .map(|arc| self.graph.tail(arc))
            .chain([next])
            .any(|other| self.neighbours(door).all(|(_, to)| to == next || self.reaches(other, to)))
    }

    fn cut_shortcuts(&mut self, door: usize) {
        for (arc, next) in self.graph.neighbours(door) {
            if !self.is_cut[arc] && self.is_door(next) && self.share_floor(door, next) {
                self.cut(arc);
            }
        }
    }

    /// Whether a tree that holds `from` gets next to `to` for nothing.
    #[inline]
    fn reaches(&self, from: usize, to: usize) -> bool {
        from == to || self.touch(from, to) || self.is_door(to) && self.share_floor(to, from)
    }

    #[inline]
    fn share_floor(&self, door: usize, other: usize) -> bool {
        self.neighbours(door).any(|(_, floor)| !self.is_door(floor) && self.touch(floor, other))
    }

    #[inline]
    fn touch(&self, one: usize, other: usize) -> bool {
        let (door, other) = if self.graph.is_door(one) { (one, other) } else { (other, one) };
        self.graph.is_door(door) && self.neighbours(door).any(|(_, next)| next == other)
    }

    #[inline]
    fn is_door(&self, node: usize) -> bool {
        self.builder.kinds[node] == Kind::Door
    }

    #[inline]
    fn neighbours(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.graph.neighbours(node).filter(|&(arc, _)| !self.is_cut[arc])
    }
}
