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
//! A short cut uses up few arcs, and so leaves room for more cuts. So the places take turns,
//! under a limit on the length of a cut that rises with each pass. The cuts round one place are the
//! contour lines of its hill.

use fastrand::Rng;

use crate::bound::{Hill, Hills};
use crate::effort::{Effort, Stopped};
use crate::graph::{Graph, NONE, find_leader};

/// The ascent ends early if the hills and their cuts would take more than 256 MiB.
const MAX_BYTES: usize = 256 << 20;

/// An arc that leads into a moat.
#[derive(Clone, Copy)]
struct Crossing {
    arc: u32,
    from: u32,
    to: u32,
}

/// The nodes from which a paid way leads to one place.
#[derive(Default)]
struct Moat {
    peak: usize,
    /// Each node, with the number of cuts that were paid before it came in.
    inside: Vec<(u32, u32)>,
    cut: Vec<Crossing>,
    paid_cuts: u32,
}

impl Moat {
    fn bytes(&self) -> usize {
        size_of_val(&self.inside[..]) + size_of_val(&self.cut[..])
    }

    fn into_hill(mut self) -> Hill {
        self.inside.truncate(self.inside.partition_point(|&(_, before)| before < self.paid_cuts));
        self.inside.iter_mut().for_each(|(_, height)| *height = self.paid_cuts - *height);
        self.inside.shrink_to_fit();
        Hill { peak: self.peak, heights: self.inside }
    }
}

/// A hill for each place but `root`, in the order in which they were finished. There are none if
/// a place is cut off from the root.
pub(crate) fn ascend(
    graph: &Graph,
    root: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<Option<Hills>, Stopped> {
    let mut ascent = Ascent {
        graph,
        is_paid: graph.arc_costs(1).into_iter().map(|cost| cost == 0).collect(),
        marks: vec![NONE; graph.nodes()],
        turn: 0,
        leaders: (0..graph.nodes() as u32).collect(),
    };
    let peaks = graph.places.iter().filter(|&&place| place != root);
    let mut moats: Vec<Moat> = peaks.map(|&peak| Moat { peak, ..Moat::default() }).collect();
    // Chance in how the limit rises makes each ascent another one.
    let (mut longest_cut, percent_a_pass) = (1, rng.u32(..30));
    let (mut hills, mut bytes) = (Vec::new(), 0);
    while !moats.is_empty() {
        for mut moat in std::mem::take(&mut moats) {
            let longest_cut = longest_cut + rng.u32(..=longest_cut / 5);
            bytes -= moat.bytes();
            let is_finished = bytes > MAX_BYTES || ascent.pay(&mut moat, longest_cut, effort)?;
            if is_finished {
                let hill = moat.into_hill();
                bytes += size_of_val(&hill.heights[..]);
                hills.push(hill);
                effort.spend(150)?;
            } else if moat.cut.is_empty() {
                return Ok(None);
            } else {
                bytes += moat.bytes();
                moats.push(moat);
            }
        }
        longest_cut += 1 + longest_cut * percent_a_pass / 100;
    }
    Ok(Some(Hills { root, unit: 1, hills }))
}

struct Ascent<'a> {
    graph: &'a Graph,
    is_paid: Vec<bool>,
    /// A node is known to be in the moat at hand if its mark is `turn`.
    marks: Vec<u32>,
    turn: u32,
    /// A finished place follows the place from which a paid way leads to it.
    leaders: Vec<u32>,
}

impl Ascent<'_> {
    /// Pays for cuts as long as they are short enough. Returns whether the place is finished.
    fn pay(&mut self, moat: &mut Moat, longest: u32, effort: &mut Effort) -> Result<bool, Stopped> {
        while moat.cut.len() <= longest as usize {
            if self.widen(moat, effort)? {
                return Ok(true);
            }
            if moat.cut.is_empty() || moat.cut.len() > longest as usize {
                break;
            }
            moat.cut.iter().for_each(|crossing| self.is_paid[crossing.arc as usize] = true);
            moat.paid_cuts += 1;
        }
        Ok(false)
    }

    /// Takes in all that paid arcs now lead in from. Returns whether that finishes the place.
    fn widen(&mut self, moat: &mut Moat, effort: &mut Effort) -> Result<bool, Stopped> {
        let Self { graph, is_paid, marks, turn, leaders } = self;
        let &mut Moat { peak, ref mut inside, ref mut cut, paid_cuts } = moat;
        *turn += 1;
        // What is new can touch the old moat only at its shore, so the rest needs no marks.
        cut.iter().for_each(|crossing| marks[crossing.to as usize] = *turn);
        let mut next = inside.len();
        let mut take = |node: usize, inside: &mut Vec<_>| {
            if std::mem::replace(&mut marks[node], *turn) != *turn {
                inside.push((node as u32, paid_cuts));
            }
        };
        if inside.is_empty() {
            take(peak, inside);
        }
        for crossing in cut.iter().filter(|crossing| is_paid[crossing.arc as usize]) {
            take(crossing.from as usize, inside);
        }
        while let Some(node) = inside.get(next).map(|&(node, _)| node as usize) {
            next += 1;
            if graph.is_place(node) && find_leader(leaders, node) != peak {
                leaders[peak] = node as u32;
                return Ok(true);
            }
            for (arc, from) in graph.neighbours(node) {
                if is_paid[arc] {
                    take(from, inside);
                } else {
                    cut.push(Crossing { arc: arc as u32, from: from as u32, to: node as u32 });
                }
            }
            effort.spend(2 * graph.arcs_into(node).len())?;
        }
        effort.spend(20 + cut.len())?;
        cut.retain(|crossing| marks[crossing.from as usize] != *turn);
        Ok(false)
    }
}
