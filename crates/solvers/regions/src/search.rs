//! Breadth-first search of the contracted graph.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and every other edge leads one level on.
//!
//! The search is one flat loop over half-edges. It has no inner loop for a node or a level, since
//! no processor can predict where those end.

use jailbreak_core::unstable::{Contact, Waves};
use jailbreak_core::{Counter, Grid, Query, UNREACHED};

use crate::edges::{Half, NONE};
use crate::graph::{BORDER, Graph, HUB, TARGET};

/// What is left to do at one node: the first half to follow, the one at which its ring is done, and
/// the level that they lead to.
///
/// The half that leads back is left out, so a dead end is never queued.
pub(crate) type Chore = [u32; 3];

/// After so many levels the queue moves back to its start, so that it touches little memory.
const LEVELS_AT_ONCE: u32 = 256;

pub(crate) struct Search<'a> {
    grid: &'a Grid,
    graph: &'a Graph,
    frontier: Frontier<'a>,
    from_outside: bool,
    /// The flags that make a node a target.
    wanted: u32,
    last_level: u32,
    met: Option<Contact<u32>>,
}

impl<'a> Search<'a> {
    /// A search that will end with the level of its first target, or with the limit.
    /// A door among the targets must be a hub.
    #[inline(always)]
    pub(crate) fn new(
        graph: &'a Graph,
        grid: &'a Grid,
        labels: &'a mut Vec<u32>,
        queue: &'a mut Vec<Chore>,
        query: &Query,
    ) -> Self {
        labels.clone_from(&graph.blank_labels);
        if queue.len() < labels.len() + 2 {
            // Fresh zeros cost nothing until they are used.
            *queue = vec![[0; 3]; 2 * labels.len() + 2];
        }
        query.targets.cells(grid).for_each(|cell| labels[graph.node_at(cell) as usize] |= TARGET);
        let wanted = if query.targets.has_outside() { TARGET | BORDER } else { TARGET };
        let frontier = Frontier {
            halves: graph.edges.halves.as_flattened(),
            labels,
            queue,
            head: 0,
            tail: 0,
            followed: 0,
        };
        let from_outside = query.sources.has_outside();
        Self { grid, graph, frontier, from_outside, wanted, last_level: query.limit, met: None }
    }

    /// Searches from `waves`, and from outside if the query says so. A door among `waves` must be a hub.
    pub(crate) fn run(mut self, waves: &Waves, steps: &impl Counter) -> Option<Contact<u32>> {
        let graph = self.graph;
        let border = if self.from_outside { &graph.border[..] } else { &[] };
        let on_border =
            |is_hub| border.iter().copied().filter(move |&node| graph.is_hub(node) == is_hub);
        for wave in waves.iter() {
            self.start(wave.cells().map(|cell| graph.node_at(cell)), wave.distance, steps);
            if wave.distance == 0 && self.from_outside {
                self.start(on_border(false), 0, steps);
                self.start(on_border(true), 1, steps);
            }
        }
        self.label_through(UNREACHED, steps);
        steps.note(|trace| {
            let is_labelled = |&at: &_| {
                self.grid.is_open(at)
                    && self.frontier.labels[graph.node_at(at) as usize] < UNREACHED
            };
            self.grid.points().filter(is_labelled).for_each(|at| trace.work_on(at));
        });
        self.met
    }

    #[inline(always)]
    fn start(&mut self, nodes: impl Iterator<Item = u32>, level: u32, steps: &impl Counter) {
        self.label_through(level, steps);
        if level <= self.last_level {
            for node in nodes {
                let anchor = self.graph.anchors[node as usize];
                let blank = self.frontier.label(node, level, [anchor; 2], anchor != NONE);
                if blank > UNREACHED {
                    self.attend_to(node, blank, level);
                }
            }
        }
    }

    /// Does the chores that lead to `level` or less.
    fn label_through(&mut self, level: u32, steps: &impl Counter) {
        while let Some(next) = self.frontier.next_level()
            && next <= level.min(self.last_level)
        {
            let last = level.min(next + LEVELS_AT_ONCE);
            while let Some((node, blank, level)) = self.frontier.advance(last.min(self.last_level))
            {
                self.attend_to(node, blank, level);
            }
            self.frontier.drop_done_chores();
        }
        steps.count(std::mem::take(&mut self.frontier.followed));
    }

    /// Deals with a node that has flags and has just been labelled.
    #[inline(always)]
    fn attend_to(&mut self, node: u32, blank: u32, level: u32) {
        self.note_if_target(node, blank, level);
        if blank & HUB != 0 {
            let graph = self.graph;
            for (half, to) in graph.ring(node) {
                if !graph.is_hub(to) {
                    let blank = self.frontier.follow(half, level);
                    self.note_if_target(to, blank, level);
                }
            }
        }
    }

    #[inline(always)]
    fn note_if_target(&mut self, node: u32, blank: u32, level: u32) {
        if blank.saturating_sub(UNREACHED) & self.wanted != 0 && self.met.is_none() {
            self.met = Some(Contact { distance: level, outside: blank & TARGET == 0, spot: node });
            self.last_level = level;
        }
    }
}

/// The part of a search that its inner loop needs, which is small enough for registers.
struct Frontier<'a> {
    halves: &'a [Half],
    /// For each node its distance, or its blank label.
    labels: &'a mut [u32],
    queue: &'a mut [Chore],
    head: usize,
    tail: usize,
    followed: usize,
}

impl Frontier<'_> {
    fn next_level(&self) -> Option<u32> {
        self.queue[self.head..self.tail].first().map(|&[_, _, level]| level)
    }

    fn drop_done_chores(&mut self) {
        self.queue.copy_within(self.head..self.tail, 0);
        (self.head, self.tail) = (0, self.tail - self.head);
    }

    /// Does chores up to `last_level`, until it labels a node that has flags. Returns that node,
    /// its blank label and its level.
    #[inline(never)]
    fn advance(&mut self, last_level: u32) -> Option<(u32, u32, u32)> {
        while self.head < self.tail {
            let [half, end, level] = self.queue[self.head];
            if level > last_level {
                break;
            }
            let Half { to, next } = self.halves[half as usize];
            self.queue[self.head][0] = next;
            self.head += usize::from(next == end);
            self.followed += 1;
            let blank = self.follow(half, level);
            if blank > UNREACHED {
                return Some((to, blank, level));
            }
        }
        None
    }

    /// Labels the far end of `half`.
    #[inline(always)]
    fn follow(&mut self, half: u32, level: u32) -> u32 {
        let (to, back) = (self.halves[half as usize].to, half ^ 1);
        let onward = self.halves[back as usize].next;
        self.label(to, level, [onward, back], onward != back)
    }

    /// Labels and queues a node if it is new, without a branch. Returns the label that it had.
    #[inline(always)]
    fn label(&mut self, node: u32, level: u32, [first, end]: [u32; 2], leads_on: bool) -> u32 {
        let before = self.labels[node as usize];
        self.labels[node as usize] = before.min(level);
        self.queue[self.tail] = [first, end, level + 1];
        self.tail += usize::from((before >= UNREACHED) & leads_on);
        before
    }
}
