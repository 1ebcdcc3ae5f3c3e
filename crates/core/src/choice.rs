//! What a solver that hands its questions to others says about that.

use std::fmt;

/// Which solver was given a question, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The name of the solver that answered.
    pub solver: &'static str,
    /// What was measured on this map.
    pub reason: Reason,
    /// Whether another solver was tried first, and ran out of its budget.
    pub after_failed_try: bool,
}

impl Choice {
    #[doc(hidden)]
    pub fn new(solver: &'static str, reason: Reason, after_failed_try: bool) -> Self {
        Self { solver, reason, after_failed_try }
    }
}

/// Displays as words for people, which follow "because". They may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason {
    // Most reasons are never read, so the words are put together only when they are displayed.
    template: &'static str,
    figures: [u64; 4],
}

impl Reason {
    /// Each `{}` in `template` stands for the next of up to four `figures`.
    #[doc(hidden)]
    pub fn new<const N: usize>(template: &'static str, figures: [u64; N]) -> Self {
        Self { template, figures: std::array::from_fn(|nth| *figures.get(nth).unwrap_or(&0)) }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces = self.template.split("{}");
        f.write_str(pieces.next().unwrap_or_default())?;
        pieces.zip(self.figures).try_for_each(|(piece, figure)| write!(f, "{figure}{piece}"))
    }
}
