//! How long work tells a command what it is doing, and the bar that shows it.

use std::fmt::Display;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

/// Hears the name of the current step, how much of it is done, and how much there is in all.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// A bar on standard error, which is cleared when it is dropped.
///
/// It is hidden where that is no terminal, and with `NO_COLOR`.
#[derive(Debug)]
pub struct Bar {
    bar: ProgressBar,
    delay: Duration,
}

impl Bar {
    /// For work that is known to be long.
    pub fn at_once() -> Self {
        Self::after(Duration::ZERO)
    }

    /// For work that is mostly over before a bar could be read.
    pub fn if_slow() -> Self {
        Self::after(Duration::from_millis(300))
    }

    fn after(delay: Duration) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        Self { bar, delay }
    }

    /// Whether nobody can see it.
    pub fn is_hidden(&self) -> bool {
        self.bar.is_hidden()
    }

    /// Shows `done` out of `all`, and then what they count.
    pub fn show(&self, done: usize, all: usize, what: impl Display) {
        if !self.is_hidden() && self.bar.elapsed() >= self.delay {
            self.bar.update(|state| {
                state.set_len(all as u64);
                state.set_pos(done as u64);
            });
            self.bar.set_message(what.to_string());
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Shows a [`Bar`] while `work` runs. Where it is hidden, `announce` hears of each new step.
pub fn with_bar<T>(announce: impl Fn(&str) + Sync, work: impl FnOnce(Progress) -> T) -> T {
    let (bar, announced) = (Bar::at_once(), Mutex::new(String::new()));
    work(&|doing, done, all| {
        // What follows a colon is a detail of the same step.
        let step = doing.split(':').next().unwrap_or(doing);
        if bar.is_hidden()
            && let Ok(mut announced) = announced.lock()
            && *announced != step
        {
            step.clone_into(&mut announced);
            announce(step);
        }
        bar.show(done, all, doing);
    })
}

/// Does `work` on each item, on every core. Items start in order, and results come back in order.
pub fn in_parallel<'a, T: Sync, R: Send>(
    items: &'a [T],
    step: &str,
    progress: Progress,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let done = Mutex::new(0);
    progress(step, 0, items.len());
    let results = items.iter().enumerate().par_bridge().map(|(index, item)| {
        let result = work(item);
        if let Ok(mut done) = done.lock() {
            *done += 1;
            progress(step, *done, items.len());
        }
        (index, result)
    });
    let mut results: Vec<_> = results.collect();
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
