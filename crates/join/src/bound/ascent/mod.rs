//! A quick lower bound: Wong's dual ascent.
//!
//! Draw a line round a place, with the root outside it. Every tree crosses that *cut* on some arc.
//! If all of its arcs lead into doors that no other cut has paid for, the bound goes up by 1.
//!
//! ```text
//!         2                 Place a pays for the ways into the doors marked 1, and then for
//!       2 1 2               those marked 2. It stops when a paid way leads to it from the
//!     2 1 a 1 2 root        root, or from a place that is still at work.
//!       2 1 2
//!         2
//! ```
//!
//! A short cut uses up few arcs, and so leaves room for more cuts. So the places take turns, under
//! a limit on the length of a cut that rises with each pass.

pub(crate) mod on_graph;
pub(crate) mod on_map;

use std::ops::Range;

use fastrand::Rng;

use crate::effort::{Effort, Stopped};
use crate::graph::find_leader;

/// An ascent ends early if its moats would take more than 256 MiB.
const MAX_BYTES: usize = 256 << 20;

/// A shorter list is not worth tidying to save memory.
const LONG_LIST: usize = 1 << 16;

/// What an ascent runs on. Its places are numbered from 0.
trait Network {
    /// Whether the moats are wanted with all their nodes. If not, each cut raises the bound at once.
    const KEEPS_NODES: bool;

    fn arcs_into(&self, node: usize) -> Range<usize>;
    /// Where `arc` comes from, unless that is a wall.
    fn tail(&self, arc: usize) -> Option<usize>;
    /// An arc into floor is paid from the start.
    fn is_paid(&self, arc: usize) -> bool;
    fn pay(&mut self, arc: usize);
    fn place_at(&self, node: usize) -> Option<usize>;
    /// Returns whether `node` had no mark.
    fn mark(&mut self, node: usize) -> bool;
    fn is_marked(&self, node: usize) -> bool;
    /// Clears the marks, for the moat of `place`.
    fn begin_turn(&mut self, place: usize);
}

/// An arc that leads into a moat.
#[derive(Clone, Copy)]
struct Crossing {
    arc: u32,
    from: u32,
    to: u32,
}

/// The nodes from which a paid way leads to one place.
struct Moat {
    place: usize,
    /// The node of the place.
    centre: usize,
    /// Each node, with the number of cuts that were paid before it came in.
    inside: Vec<(u32, u32)>,
    cut: Vec<Crossing>,
    paid_cuts: u32,
}

impl Moat {
    fn new(place: usize, centre: usize) -> Self {
        Self { place, centre, inside: Vec::new(), cut: Vec::new(), paid_cuts: 0 }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.inside[..]) + size_of_val(&self.cut[..])
    }
}

struct Ascent<N> {
    network: N,
    /// A finished place follows the place from which a paid way leads to it.
    leaders: Vec<u32>,
    /// The cuts that all moats have paid for. They share no arc, so this is a bound.
    paid_cuts: u32,
}

impl<N: Network> Ascent<N> {
    fn new(network: N, places: usize) -> Self {
        Self { network, leaders: (0..places as u32).collect(), paid_cuts: 0 }
    }

    /// Returns the `moats` in the order in which they were finished, or none if one is cut off.
    fn run(
        &mut self,
        mut moats: Vec<Moat>,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Moat>>, Stopped> {
        let mut longest_cut = 1;
        // Chance in how the limit rises makes each ascent another one.
        let percent_a_pass = rng.u32(..30);
        let mut finished = Vec::new();
        let mut bytes = 0;
        while !moats.is_empty() {
            for mut moat in std::mem::take(&mut moats) {
                let longest_cut = longest_cut + rng.u32(..=longest_cut / 5);
                bytes -= moat.bytes();
                if bytes > MAX_BYTES || self.pay(&mut moat, longest_cut, effort)? {
                    moat.cut = Vec::new();
                    bytes += moat.bytes();
                    finished.push(moat);
                    effort.spend(150)?;
                } else if moat.cut.is_empty() {
                    return Ok(None);
                } else {
                    moat.cut.shrink_to(moat.cut.len() + moat.cut.len() / 4);
                    bytes += moat.bytes();
                    moats.push(moat);
                }
            }
            longest_cut += 1 + longest_cut * percent_a_pass / 100;
        }
        Ok(Some(finished))
    }

    /// Pays for cuts as long as they are short enough. Returns whether the place is finished.
    fn pay(&mut self, moat: &mut Moat, longest: u32, effort: &mut Effort) -> Result<bool, Stopped> {
        while moat.cut.len() <= longest as usize {
            let is_finished = self.widen(moat, effort)?;
            if !N::KEEPS_NODES {
                moat.inside = Vec::new();
            }
            if is_finished {
                return Ok(true);
            }
            if moat.cut.is_empty() || moat.cut.len() > longest as usize {
                break;
            }
            moat.cut.iter().for_each(|crossing| self.network.pay(crossing.arc as usize));
            moat.paid_cuts += 1;
            self.paid_cuts += 1;
            if !N::KEEPS_NODES {
                effort.raise_bound(self.paid_cuts);
            }
        }
        Ok(false)
    }

    /// Takes in all that paid arcs now lead in from. Returns whether that finishes the place.
    fn widen(&mut self, moat: &mut Moat, effort: &mut Effort) -> Result<bool, Stopped> {
        let Self { network, leaders, .. } = self;
        let &mut Moat { place, centre, ref mut inside, ref mut cut, paid_cuts } = moat;
        network.begin_turn(place);
        // What is new can touch the old moat only at its shore, so the rest needs no marks.
        for crossing in &*cut {
            network.mark(crossing.to as usize);
        }
        let mut next = inside.len();
        if cut.is_empty() && network.mark(centre) {
            inside.push((centre as u32, paid_cuts));
        }
        for crossing in &*cut {
            if network.is_paid(crossing.arc as usize) && network.mark(crossing.from as usize) {
                inside.push((crossing.from, paid_cuts));
            }
        }
        let mut tidy_at = 2 * cut.len() + LONG_LIST;
        while let Some(node) = inside.get(next).map(|&(node, _)| node as usize) {
            next += 1;
            // In a large flood, most arcs that seem to cross turn out to lie inside.
            if cut.len() > tidy_at {
                cut.retain(|crossing| !network.is_marked(crossing.from as usize));
                tidy_at = 2 * cut.len() + LONG_LIST;
            }
            if !N::KEEPS_NODES && next > LONG_LIST && 2 * next > inside.len() {
                inside.drain(..std::mem::take(&mut next));
            }
            if let Some(other) = network.place_at(node)
                && find_leader(leaders, other) != place
            {
                leaders[place] = other as u32;
                return Ok(true);
            }
            for arc in network.arcs_into(node) {
                let Some(from) = network.tail(arc) else { continue };
                if network.is_marked(from) {
                    continue;
                }
                if network.is_paid(arc) {
                    network.mark(from);
                    inside.push((from as u32, paid_cuts));
                } else {
                    cut.push(Crossing { arc: arc as u32, from: from as u32, to: node as u32 });
                }
            }
            effort.spend(2 * network.arcs_into(node).len())?;
        }
        effort.spend(20 + cut.len())?;
        cut.retain(|crossing| !network.is_marked(crossing.from as usize));
        Ok(false)
    }
}
