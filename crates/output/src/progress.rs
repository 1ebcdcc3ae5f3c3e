//! How long work tells a command what it is doing, and the bar that shows it.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

/// Hears the name of the current step, how much of it is done, and how much there is in all.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// A bar on standard error. It is hidden where that is no terminal, and with `NO_COLOR`.
pub fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        bar.set_draw_target(ProgressDrawTarget::hidden());
    }
    bar
}

/// Shows a [`bar`] while `work` runs. Where it is hidden, `announce` hears of each new step.
pub fn with_bar<T>(announce: impl Fn(&str) + Sync, work: impl FnOnce(Progress) -> T) -> T {
    let bar = bar();
    let result = work(&|doing, done, all| {
        // What follows a colon is a detail of the same step.
        let step = doing.split(':').next().unwrap_or(doing);
        if bar.is_hidden() && !bar.message().starts_with(step) {
            announce(step);
        }
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        bar.set_message(doing.to_owned());
    });
    bar.finish_and_clear();
    result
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
