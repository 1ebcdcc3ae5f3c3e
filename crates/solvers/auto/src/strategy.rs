//! The order in which the solvers get their tries, and the budget of each.

use std::ops::ControlFlow::{self, Break, Continue};

use jailbreak_core::unstable::Vectors;
use jailbreak_core::{Grid, Query, Reason};

use crate::census::{Census, Planes};
use crate::costs::{self, Estimate, Output, reading};
use crate::history::{Fallback, History};
use crate::method::Method;
use crate::solvers::{Job, Solvers};

/// On a few tiles there is too little to gain to pay for the census.
const SMALL: usize = 512;
/// An easy map costs `bitset` at most this many times what reading it costs.
const EASY: u64 = 8;
/// A first try may cost this part of what reading the map costs. The census costs about an eighth.
const FIRST_TRY_PARTS: u64 = 32;
/// A first try on a smaller budget would hardly get started.
const LEAST_FIRST_TRY: u64 = 20_000;
/// A pause leaves out `bitset` only if the fallback costs at most this many times what reading the
/// map costs. That bounds the loss on a map where `bitset` would have won.
const CHEAP_FALLBACK: u64 = 10;

#[derive(Default)]
pub(crate) struct Auto {
    pub(crate) vectors: Vectors,
    pub(crate) solvers: Solvers,
    pub(crate) history: History,
    /// That of the current map, once it has been needed.
    census: Option<Census>,
    /// What routes on that map have cost `bitset` beyond what they would cost `regions`.
    lost_on_routes: u64,
    planes: Planes,
}

impl Auto {
    pub(crate) fn forget_map(&mut self) {
        self.census = None;
        self.lost_on_routes = 0;
        self.solvers.each().for_each(|driver| driver.forget_map());
    }

    /// What `job` gives with the first solver that gets through it within its budget.
    pub(crate) fn answer<T>(&mut self, grid: &Grid, output: Output, job: Job<T>) -> T {
        let mut tries = || {
            self.small_map(grid, job)?;
            self.easy_like_the_last(grid, job)?;
            self.first_try(grid, output, job)?;
            let is_paused = self.history.takes_pause();
            if is_paused {
                self.hard_like_the_last(grid, output, job)?;
            }
            let estimate = self.estimate(grid, output);
            if estimate.may_slide {
                self.solvers.attempt(Method::Corridors, reading(grid) / 4, job)?;
            }
            match estimate.full_budget {
                Some(budget) => self.full_try(grid, budget, job)?,
                None => self.short_try(grid, &estimate, is_paused, job)?,
            }
            self.fallback(&estimate, job)
        };
        tries().break_value().expect("the fallback has no budget")
    }

    /// The same for a route, of which many may be asked on one map.
    pub(crate) fn answer_route<T>(&mut self, grid: &Grid, query: &Query, job: Job<T>) -> T {
        let mut tries = || {
            self.small_map(grid, job)?;
            self.near_route(grid, job)?;
            let estimate = self.estimate(grid, Output::Field);
            if estimate.fallback == Method::Regions && query.lone_ends(grid).is_some() {
                self.until_the_graph_pays(&estimate, job)?;
            } else {
                // The fallback would write a field of the whole map, so `bitset` always gets a try.
                let short_budget = estimate.short_budget.max(reading(grid) / 2);
                let budget = estimate.full_budget.unwrap_or(short_budget);
                self.solvers.attempt(Method::Bitset, budget, job)?;
            }
            self.fallback(&estimate, job)
        };
        tries().break_value().expect("the fallback has no budget")
    }

    fn small_map<T>(&mut self, grid: &Grid, job: Job<T>) -> ControlFlow<T> {
        if grid.area() > SMALL {
            return Continue(());
        }
        let reason = "the map has {} cells, and the others get a chance only above {}";
        let reason = Reason::new(reason, [grid.area() as u64, SMALL as u64]);
        Break(self.solvers.finish(Method::Bitset, reason, job))
    }

    /// After an easy map the next is likely to be easy too, and a census would be a tenth of it.
    fn easy_like_the_last<T>(&mut self, grid: &Grid, job: Job<T>) -> ControlFlow<T> {
        if self.history.last_was_easy && self.census.is_none() {
            self.solvers.attempt(Method::Bitset, EASY * reading(grid), job)?;
            self.history.last_was_easy = false;
        }
        Continue(())
    }

    /// The same holds after several maps that went to the fallback.
    fn hard_like_the_last<T>(
        &mut self,
        grid: &Grid,
        output: Output,
        job: Job<T>,
    ) -> ControlFlow<T> {
        let last = self.history.last_fallback.filter(|last| last.output == output);
        if let Some(Fallback { method, word_cost, .. }) = last
            && self.census.is_none()
        {
            self.solvers.attempt(method, 2 * word_cost * grid.words().len() as u64, job)?;
            self.history = History::default();
        }
        Continue(())
    }

    /// On a large map, a search that is soon over must not pay for a census of all of it.
    fn first_try<T>(&mut self, grid: &Grid, output: Output, job: Job<T>) -> ControlFlow<T> {
        let budget = reading(grid) / FIRST_TRY_PARTS;
        if output != Output::Doors || budget < LEAST_FIRST_TRY {
            return Continue(());
        }
        // In long corridors even a few steps of `bitset` would touch memory all over the map.
        let sample = Census::of_sample(self.vectors, grid, &mut self.planes);
        if costs::is_all_corridors(&sample) {
            return Continue(());
        }
        self.solvers.attempt(Method::Bitset, budget, job)
    }

    /// Nor must a near route, of which one may follow each edit.
    fn near_route<T>(&mut self, grid: &Grid, job: Job<T>) -> ControlFlow<T> {
        if self.census.is_some() {
            return Continue(());
        }
        let budget = (reading(grid) / FIRST_TRY_PARTS).max(reading(grid).min(LEAST_FIRST_TRY));
        self.solvers.attempt(Method::Bitset, budget, job)
    }

    /// `regions` pays once for its graph, and then little for each route. So `bitset` goes on until
    /// it has lost as much as that graph costs, which at most doubles the price of the graph.
    fn until_the_graph_pays<T>(&mut self, estimate: &Estimate, job: Job<T>) -> ControlFlow<T> {
        let left_to_lose = estimate.by_fallback.saturating_sub(self.lost_on_routes);
        if left_to_lose == 0 && self.history.takes_pause() {
            return Continue(());
        }
        let result = self.solvers.attempt(Method::Bitset, estimate.next_route + left_to_lose, job);
        let cost = self.solvers.last_cost(Method::Bitset);
        self.lost_on_routes += cost.saturating_sub(estimate.next_route);
        self.history.note(result.is_break());
        result
    }

    fn estimate(&mut self, grid: &Grid, output: Output) -> Estimate {
        let census =
            self.census.get_or_insert_with(|| Census::of(self.vectors, grid, &mut self.planes));
        self.history.last_fallback = None;
        Estimate::new(grid, *census, output)
    }

    /// `bitset` is likely to win.
    fn full_try<T>(&mut self, grid: &Grid, budget: u64, job: Job<T>) -> ControlFlow<T> {
        let result = self.solvers.attempt(Method::Bitset, budget, job);
        let easy = EASY * reading(grid);
        self.history.last_was_easy =
            self.solvers.last_cost(Method::Bitset) <= easy / 2 && budget >= easy;
        result
    }

    /// The fallback is likely to win, but a search that ends early is still cheaper than its graph.
    fn short_try<T>(
        &mut self,
        grid: &Grid,
        estimate: &Estimate,
        is_paused: bool,
        job: Job<T>,
    ) -> ControlFlow<T> {
        let Estimate { fallback, by_fallback, short_budget, output, .. } = *estimate;
        let is_cheap = by_fallback <= CHEAP_FALLBACK * reading(grid);
        if !(is_paused && is_cheap) {
            let result = match short_budget {
                0 => Continue(()),
                _ => self.solvers.attempt(Method::Bitset, short_budget, job),
            };
            self.history.note(result.is_break());
            result?;
        }
        let word_cost = by_fallback.div_ceil(grid.words().len() as u64);
        self.history.last_fallback =
            is_cheap.then_some(Fallback { method: fallback, output, word_cost });
        Continue(())
    }

    fn fallback<T>(&mut self, estimate: &Estimate, job: Job<T>) -> ControlFlow<T> {
        let reason = self.solvers.reason_for(estimate.fallback, &estimate.census);
        Break(self.solvers.finish(estimate.fallback, reason, job))
    }
}
