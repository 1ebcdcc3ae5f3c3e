//! The one error type of this crate.

use std::fmt;

use crate::failure::Failure;

/// Why a comparison could not be made. Printed, it names the cause.
///
/// ```
/// let error = jailbreak_compare::Comparison::new().seconds(-1.0).run("unused").unwrap_err();
/// assert!(error.to_string().contains("seconds") && !error.is_wrong_result());
/// ```
#[derive(thiserror::Error)]
#[error("{0:#}")]
pub struct Error(pub(crate) anyhow::Error);

impl Error {
    /// Whether a solver panicked, or its result differed from that of `deque`.
    pub fn is_wrong_result(&self) -> bool {
        self.0.is::<Failure>()
    }
}

/// A `main` that returns an error prints this, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
