//! Runs one of the three solvers on a budget, and notes what came of it.

use std::ops::ControlFlow::{self, Break, Continue};

use jailbreak_core::unstable::{Meter, Vectors};
use jailbreak_core::{Choice, Counter, Driver, Reason};

use crate::census::Census;
use crate::method::Method;

/// A question, which any of the three solvers can be asked.
pub(crate) type Job<'a, T> = &'a mut dyn FnMut(Method, &mut Driver) -> T;

pub(crate) struct Solvers {
    /// In the order of [`Method`].
    drivers: [Driver; 3],
    /// Counts the steps of all three.
    meter: Meter,
    /// The steps of the last try.
    last_steps: u64,
    /// For each solver, the steps after which it last gave up on the current question.
    gave_up: [Option<u64>; 3],
    pub(crate) choice: Option<Choice>,
    /// What the current question has cost so far, in rough nanoseconds.
    pub(crate) cost: u64,
}

impl Default for Solvers {
    fn default() -> Self {
        let meter = Meter::default();
        let driver = |method: Method| method.algorithm().metered(Vectors::detect(), meter.clone());
        Self {
            drivers: Method::ALL.map(driver),
            meter,
            last_steps: 0,
            gave_up: [None; 3],
            choice: None,
            cost: 0,
        }
    }
}

impl Solvers {
    pub(crate) fn each(&mut self) -> impl Iterator<Item = &mut Driver> {
        self.drivers.iter_mut()
    }

    /// Turns to the next question. If `steps` keeps a trace, the solvers add to it.
    pub(crate) fn begin(&mut self, steps: &impl Counter) {
        if steps.shared_trace().is_some() {
            self.meter = Meter::beside(steps);
            self.drivers.iter_mut().for_each(|driver| driver.set_meter(self.meter.clone()));
        }
        self.gave_up = [None; 3];
        self.cost = 0;
    }

    /// Breaks with the result, if `method` gets it within a `budget` of so many nanoseconds.
    pub(crate) fn attempt<T>(
        &mut self,
        method: Method,
        budget: u64,
        job: Job<T>,
    ) -> ControlFlow<T> {
        let allowed = budget / method.step_cost();
        let Some(result) = self.run(method, allowed, job) else {
            self.gave_up[method as usize] = Some(allowed);
            return Continue(());
        };
        // A route goes on past its budget once its two floods have met.
        let reason = match self.last_steps <= allowed {
            true => "it finished in {} steps, of the {} that it was allowed",
            false => "it took {} steps, and its two floods met within the {} that it was allowed",
        };
        self.choose(method, Reason::new(reason, [self.last_steps, allowed]));
        Break(result)
    }

    /// The result by `method`, which has no budget.
    pub(crate) fn finish<T>(&mut self, method: Method, reason: Reason, job: Job<T>) -> T {
        self.choose(method, reason);
        self.run(method, u64::MAX, job).expect("there is no budget")
    }

    /// What the map's counts say for `regions` or `corridors`, and how `bitset` fared before it.
    pub(crate) fn reason_for(&self, fallback: Method, census: &Census) -> Reason {
        let Census { open, stops, corners, gates, hubs, .. } = *census;
        match (fallback, self.gave_up[Method::Bitset as usize]) {
            (Method::Corridors, None) => Reason::new(
                "a way turns, forks or ends on {} of the map's {} open cells",
                [stops, open],
            ),
            (Method::Corridors, Some(steps)) => Reason::new(
                "bitset had not finished after {} steps, and a way turns, forks or ends on {} of \
                 the map's {} open cells",
                [steps, stops, open],
            ),
            (_, None) => Reason::new(
                "the map's {} open cells come down to {} doors and about {} corners",
                [open, gates + hubs, corners],
            ),
            (_, Some(steps)) => Reason::new(
                "bitset had not finished after {} steps, and the map's {} open cells come down to \
                 {} doors and about {} corners",
                [steps, open, gates + hubs, corners],
            ),
        }
    }

    /// What the last try cost, in rough nanoseconds.
    pub(crate) fn last_cost(&self, method: Method) -> u64 {
        self.last_steps * method.step_cost()
    }

    fn run<T>(&mut self, method: Method, allowed: u64, job: Job<T>) -> Option<T> {
        let before = self.meter.read();
        let driver = &mut self.drivers[method as usize];
        let result = self.meter.within(allowed, || job(method, driver));
        self.last_steps = self.meter.read() - before;
        self.cost += self.last_cost(method);
        result
    }

    fn choose(&mut self, method: Method, reason: Reason) {
        let after_failed_try = self.gave_up.iter().any(Option::is_some);
        self.choice = Some(Choice::new(method.algorithm().name(), reason, after_failed_try));
    }
}
