//! Dijkstra's algorithm a bucket at a time, and A* when there is a goal.
//!
//! A search ends when no step improves any cell that matters. So its distances are those of a
//! search with a heap, to the last bit, in whatever order the cells were worked.

use fearless_simd::dispatch;
use jailbreak_core::FindError;
use jailbreak_core::unstable::Vectors;

use crate::buckets::{Buckets, Entry};
use crate::distances::{Distances, encode};
use crate::goal::Goal;
use crate::jump::Jumps;
use crate::options::Search;
use crate::relax::{Improved, OFFERS, Offers, RUN, Rules};
use crate::sources::Sources;

/// The caller hears of a search each time that it has worked so many cells.
pub(crate) const CELLS_PER_REPORT: usize = 1 << 16;

/// An estimate may be too high by this share of a sum, through rounding alone.
const ROUNDING: f64 = 1e-10;

/// The memory of searches, which one thread uses again and again.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) distances: Distances,
    pub(crate) buckets: Buckets,
    batch: Vec<Entry>,
    offers: Box<Offers>,
    improved: Box<Improved>,
    /// A byte for each cell, with which a route is traced. All are 0 between routes.
    pub(crate) marks: Vec<u8>,
    pub(crate) jumps: Jumps,
}

/// One search under way.
struct Run<'a, 'goal, 'watch> {
    scratch: &'a mut Scratch,
    vectors: Vectors,
    rules: Rules<'a>,
    goal: Option<&'a mut Goal<'goal>>,
    search: &'a mut Search<'watch>,
    /// The least starting value, or 0.
    least_start: f64,
    since_report: usize,
}

impl Scratch {
    /// Finds the distances from `sources`: all of them, or those that a best way to `goal` needs.
    pub(crate) fn search(
        &mut self,
        vectors: Vectors,
        rules: Rules,
        sources: &Sources,
        mut goal: Option<&mut Goal>,
        search: &mut Search,
    ) -> Result<(), FindError> {
        let Rules { ground, prices, limit } = rules;
        self.distances.reset(ground.layout)?;
        sources.for_each(ground, &prices, |start| {
            if start.value <= limit && start.value < self.distances.lower(start.index, start.value)
            {
                goal.iter_mut().for_each(|goal| goal.notice(start.index, start.value));
            }
        });
        let [least_start, most_start] = sources.value_range();
        let mut run =
            Run { scratch: self, vectors, rules, goal, search, least_start, since_report: 0 };
        run.leave(sources)?;
        let has_arrived =
            run.goal.is_some_and(|goal| goal.best.is_some_and(|(cost, _)| cost.is_finite()));
        if limit == f64::INFINITY && !has_arrived && ground.may_overflow(most_start) {
            self.check_sums(rules, sources)?;
        }
        Ok(())
    }

    /// Looks for a cell that a way leads to, but whose sum was too large to keep.
    fn check_sums(&self, rules: Rules, sources: &Sources) -> Result<(), FindError> {
        let Rules { ground, prices, .. } = rules;
        let is_reached = |index| self.distances.get(index).is_finite();
        let refusal = |index| Err(FindError::SumTooLarge(ground.layout.point(index)));
        sources.try_for_each(ground, &prices, |start| {
            if is_reached(start.index) { Ok(()) } else { refusal(start.index) }
        })?;
        let mut missed =
            (0..ground.layout.size()).filter(|&at| ground.is_open(at) && !is_reached(at));
        let lost = missed.find(|&at| ground.steps_into(at).any(|(from, _)| is_reached(from)));
        lost.map_or(Ok(()), refusal)
    }
}

impl Run<'_, '_, '_> {
    /// Works the sources, which have their distances already, and then all that follows.
    ///
    /// Millions of sources would fill the buckets with most of the map. So whenever those are full,
    /// the search settles the part of the map before the latest source, and puts off the rest.
    fn leave(&mut self, sources: &Sources) -> Result<(), FindError> {
        let Rules { ground, prices, .. } = self.rules;
        let step = ground.census().cheapest * prices.lengths[0];
        self.scratch.buckets.reset(step);
        let mut most_waiting = (ground.layout.size() / 128).max(16 * ground.layout.stride);
        let mut run = [0; RUN];
        let mut count = 0;
        sources.try_for_each(ground, &prices, |start| {
            run[count] = start.index as u32;
            count += usize::from(
                self.scratch.distances.get(start.index) == start.value && start.value.is_finite(),
            );
            if count == RUN {
                count = 0;
                self.work(&run)?;
                if self.scratch.buckets.len() > most_waiting {
                    let later = self.settle(start.index)?;
                    most_waiting = most_waiting.max(2 * later.len());
                    // Lists that are kept would each grow to the size of the longest.
                    self.scratch.buckets = Buckets::default();
                    self.scratch.buckets.reset(step);
                    self.scratch.buckets.extend(later.into_iter());
                }
            }
            Ok(())
        })?;
        self.work(&run[..count])?;
        self.settle(usize::MAX).map(drop)
    }

    /// Empties the buckets. It returns the entries of the cells from `horizon` on, unworked.
    fn settle(&mut self, horizon: usize) -> Result<Vec<Entry>, FindError> {
        let mut later = Vec::new();
        let mut batch = std::mem::take(&mut self.scratch.batch);
        let mut run = [0; RUN];
        while self.scratch.buckets.pop(&mut batch) {
            if horizon < usize::MAX {
                later.extend(batch.extract_if(.., |entry| entry.item as usize >= horizon));
            }
            let bound = self.bound();
            let mut worked = 0;
            let mut redone = 0;
            for entries in batch.chunks(RUN) {
                let distances = &self.scratch.distances.bits[..];
                let mut is_due = [false; RUN];
                for (is_due, entry) in is_due.iter_mut().zip(entries) {
                    let is_fresh = entry.tag == tag(distances[entry.item as usize]);
                    *is_due = is_fresh & (entry.key <= bound);
                }
                let mut count = 0;
                for (&is_due, entry) in is_due.iter().zip(entries) {
                    run[count % RUN] = entry.item;
                    count += usize::from(is_due);
                }
                worked += count;
                redone += self.work(&run[..count])?;
            }
            self.scratch.buckets.note_pass(worked, redone);
        }
        self.scratch.batch = batch;
        Ok(later)
    }

    /// The greatest key that can still lead to a best way.
    fn bound(&self) -> f64 {
        let best = self.goal.as_ref().and_then(|goal| goal.best);
        let bound = best.map_or(self.rules.limit, |(cost, _)| cost.min(self.rules.limit));
        bound + ROUNDING * (bound.abs() - self.least_start)
    }

    /// Offers a way to each neighbour of `run`, and files those that improve. It returns how many
    /// of them belonged to the current bucket or an earlier one before.
    fn work(&mut self, run: &[u32]) -> Result<usize, FindError> {
        if run.is_empty() {
            return Ok(0);
        }
        let level = self.vectors.level();
        self.scratch.offers.make(level, &self.rules, &self.scratch.distances.bits, run);
        let redone = dispatch!(level, _ => self.scratch.accept_offers(self.goal.as_deref_mut()));
        self.since_report += run.len();
        if self.since_report >= CELLS_PER_REPORT {
            self.since_report = 0;
            let all = self.rules.ground.census().open_cells;
            self.search.report(self.scratch.distances.reached(), all)?;
        }
        Ok(redone)
    }
}

impl Scratch {
    #[inline(always)]
    fn accept_offers(&mut self, goal: Option<&mut Goal>) -> usize {
        self.offers.accept(&mut self.distances.bits, &mut self.improved);
        let Improved { cells, distances, old_distances, estimates, count } = &mut *self.improved;
        let count = *count;
        let (distances, old_distances) = (&distances[..count], &old_distances[..count]);
        let estimates = &mut estimates[..count];
        match goal {
            None => estimates.fill(0.0),
            Some(goal) => {
                let estimate = goal.estimate;
                let mut may_arrive = false;
                for (left, &cell) in estimates.iter_mut().zip(&*cells) {
                    *left = estimate.at(cell);
                    may_arrive |= *left == 0.0;
                }
                for at in (0..count).filter(|&at| may_arrive && estimates[at] == 0.0) {
                    goal.notice(cells[at] as usize, distances[at]);
                }
            }
        }

        let end = self.buckets.current_end();
        let old_keys = old_distances.iter().zip(&*estimates).map(|(old, left)| old + left);
        let redone = old_keys.filter(|&key| key < end).count();
        let ways = cells[..count].iter().zip(distances).zip(&*estimates);
        self.buckets.extend(ways.map(|((&item, &distance), left)| Entry {
            key: distance + left,
            item,
            tag: tag(encode(distance)),
        }));

        let mut new = 0;
        for (at, &old) in old_distances.iter().enumerate() {
            cells[new % OFFERS] = cells[at % OFFERS];
            new += usize::from(old == f64::INFINITY);
        }
        self.distances.note_reached(&cells[..new]);
        redone
    }
}

/// Tells the distances of one cell apart. If two of them share a tag, the cell is only worked twice.
#[inline(always)]
fn tag(distance: u64) -> u32 {
    (distance ^ distance >> 32) as u32
}
