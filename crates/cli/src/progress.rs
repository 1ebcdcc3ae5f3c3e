//! The progress bar that every long command shows.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A bar on standard error. It is hidden where that is no terminal, and with `NO_COLOR`.
pub(crate) fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        bar.set_draw_target(ProgressDrawTarget::hidden());
    }
    bar
}
