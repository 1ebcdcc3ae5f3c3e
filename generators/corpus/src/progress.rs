//! How long work tells a command what it is doing.

use std::sync::Mutex;

use rayon::prelude::*;

/// Hears the name of the current step, how much of it is done, and how much there is in all.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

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
