//! Lays out the hills and flows for a round of [`steps`], and reads them back after it.
//!
//! ```text
//!     . o o .
//!     o H H o        H  where the hill has a height or a flow
//!     o H o .        o  the ring into which it may spread in this round
//!     . o . .        .  the ground, from which it may draw for free
//! ```

use std::array::from_fn;

use crate::bound::steps::{self, Bundle, GROUND, LANES, Row};
use crate::effort::{Effort, Stopped};
use crate::graph::Graph;

/// Less than this counts as nothing between two rounds.
const TRACE: f32 = 1e-4;
/// An empty pipe that runs downhill by more than this is unlikely to fill, and is left out.
const STEEP: f32 = 0.3;

#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub(crate) from: u32,
    pub(crate) to: u32,
    amount: f32,
}

/// The hill of one place, and the flow that runs up it.
#[derive(Clone, Default)]
pub(crate) struct Supply {
    pub(crate) place: usize,
    pub(crate) heights: Vec<(u32, f32)>,
    pub(crate) flows: Vec<Flow>,
}

#[derive(Clone, Copy, Default)]
struct Spot {
    node: u32,
    supply: u32,
}

/// One hill's copy of an arc, between two of its spots.
#[derive(Clone, Copy, Default)]
struct Pipe {
    arc: u32,
    from: u32,
    to: u32,
    amount: f32,
}

/// Takes so many `steps` on the `supplies`, and returns how much of each node their flows use.
pub(crate) fn advance(
    graph: &Graph,
    supplies: &mut [Supply],
    ranks: &[u32],
    steps: u32,
    effort: &mut Effort,
) -> Result<Vec<f32>, Stopped> {
    let mut layout = Layout {
        graph,
        spots: vec![Spot::default()],
        heights: vec![0.0],
        peaks: Vec::new(),
        pipes: Vec::new(),
        spot_of: vec![GROUND; graph.nodes()],
        amount_on: vec![0.0; graph.arcs()],
    };
    for (supply, rank) in supplies.iter_mut().zip(0..) {
        let first = layout.add_spots(supply, rank, ranks);
        layout.add_pipes(supply, first);
        *supply = Supply { place: supply.place, ..Supply::default() };
        effort.spend(20 * (layout.spots.len() - first))?;
    }
    let Layout { spots, mut heights, peaks, pipes, .. } = layout;
    let (mut rows, bundles) = bundle(graph, pipes, effort)?;
    steps::run(&mut heights, &peaks, &mut rows, &bundles, steps, effort)?;

    for (spot, &height) in spots.iter().zip(&heights).filter(|&(_, &height)| height > TRACE) {
        supplies[spot.supply as usize].heights.push((spot.node, height));
    }
    let mut largest = vec![0.0_f32; graph.arcs()];
    for bundle in &bundles {
        for row in &rows[bundle.rows.clone()] {
            for lane in (0..LANES).filter(|&lane| row.flows[lane] > TRACE) {
                let (arc, amount) = (bundle.arcs[lane] as usize, row.flows[lane]);
                let spot = spots[row.to[lane] as usize];
                let flow = Flow { from: graph.tail(arc) as u32, to: spot.node, amount };
                supplies[spot.supply as usize].flows.push(flow);
                largest[arc] = largest[arc].max(amount);
            }
        }
        effort.spend(LANES * bundle.rows.len())?;
    }
    let usage = |node| largest[graph.arcs_into(node)].iter().sum::<f32>().min(1.0);
    Ok((0..graph.nodes()).map(usage).collect())
}

struct Layout<'a> {
    graph: &'a Graph,
    spots: Vec<Spot>,
    heights: Vec<f32>,
    peaks: Vec<usize>,
    pipes: Vec<Pipe>,
    /// For the supply at hand, by node and by arc.
    spot_of: Vec<u32>,
    amount_on: Vec<f32>,
}

impl Layout<'_> {
    /// Returns the number of the first, which is the peak. Places of higher rank are ground.
    fn add_spots(&mut self, supply: &Supply, rank: u32, ranks: &[u32]) -> usize {
        let (graph, first) = (self.graph, self.spots.len());
        let add = |layout: &mut Self, node: usize, height: f32| {
            if layout.spot_of[node] == GROUND && ranks[node] <= rank {
                layout.spot_of[node] = layout.spots.len() as u32;
                layout.spots.push(Spot { node: node as u32, supply: rank });
                layout.heights.push(height);
            }
        };
        supply.heights.iter().for_each(|&(node, height)| add(self, node as usize, height));
        add(self, supply.place, 0.0);
        for flow in &supply.flows {
            add(self, flow.from as usize, 0.0);
            add(self, flow.to as usize, 0.0);
        }
        for spot in first..self.spots.len() {
            let ring = graph.neighbours(self.spots[spot].node as usize);
            ring.for_each(|(_, next)| add(self, next, 0.0));
        }
        self.peaks.push(self.spot_of[supply.place] as usize);
        first
    }

    fn add_pipes(&mut self, supply: &Supply, first_spot: usize) {
        let Self { graph, spots, pipes, spot_of, amount_on, heights, .. } = self;
        for flow in supply.flows.iter().filter(|flow| spot_of[flow.to as usize] != GROUND) {
            if let Some(arc) = graph.arc(flow.from as usize, flow.to as usize) {
                amount_on[arc] = flow.amount;
            }
        }
        for (to, spot) in (first_spot as u32..).zip(&spots[first_spot..]) {
            for (arc, from) in graph.neighbours(spot.node as usize) {
                let amount = std::mem::take(&mut amount_on[arc]);
                let fall = heights[spot_of[from] as usize] - heights[to as usize];
                if amount > 0.0 || fall < STEEP {
                    pipes.push(Pipe { arc: arc as u32, from: spot_of[from], to, amount });
                }
            }
        }
        spots[first_spot..].iter().for_each(|spot| spot_of[spot.node as usize] = GROUND);
    }
}

/// Sorts the pipes into lanes, and lanes of about one length into bundles.
fn bundle(
    graph: &Graph,
    pipes: Vec<Pipe>,
    effort: &mut Effort,
) -> Result<(Vec<Row>, Vec<Bundle>), Stopped> {
    let pipes = sorted_by_arc(pipes, graph.arcs(), effort)?;
    let costs = graph.arc_costs(1);
    // An arc that is free has nothing to share.
    let share = |one: &Pipe, other: &Pipe| one.arc == other.arc && costs[one.arc as usize] > 0;
    let mut by_length: Vec<Vec<&[Pipe]>> = Vec::new();
    for lane in pipes.chunk_by(share) {
        by_length.resize(by_length.len().max(lane.len()), Vec::new());
        by_length[lane.len() - 1].push(lane);
        effort.spend(lane.len())?;
    }
    let (mut rows, mut bundles) = (Vec::new(), Vec::new());
    for lanes in by_length.concat().chunks(LANES) {
        let pipe = |lane: usize, row: usize| {
            lanes.get(lane).and_then(|lane| lane.get(row)).copied().unwrap_or_default()
        };
        let first = rows.len();
        for row in 0..lanes[lanes.len() - 1].len() {
            let pipes: [Pipe; LANES] = from_fn(|lane| pipe(lane, row));
            let (from, to) = (pipes.map(|pipe| pipe.from), pipes.map(|pipe| pipe.to));
            rows.push(Row::new(from, to, pipes.map(|pipe| pipe.amount)));
        }
        let arcs = from_fn(|lane| pipe(lane, 0).arc);
        let costs = arcs.map(|arc| costs[arc as usize] as f32);
        bundles.push(Bundle { rows: first..rows.len(), arcs, costs });
        effort.spend(LANES * (rows.len() - first))?;
    }
    Ok((rows, bundles))
}

/// A counting sort.
fn sorted_by_arc(pipes: Vec<Pipe>, arcs: usize, effort: &mut Effort) -> Result<Vec<Pipe>, Stopped> {
    let mut ends = vec![0_u32; arcs];
    pipes.iter().for_each(|pipe| ends[pipe.arc as usize] += 1);
    (1..arcs).for_each(|arc| ends[arc] += ends[arc - 1]);
    let mut sorted = vec![Pipe::default(); pipes.len()];
    for pipe in pipes {
        ends[pipe.arc as usize] -= 1;
        sorted[ends[pipe.arc as usize] as usize] = pipe;
        effort.spend(1)?;
    }
    Ok(sorted)
}
