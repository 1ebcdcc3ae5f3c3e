//! What `join` asks of a solver.

use crate::query::Query;
use crate::{Field, Grid};

/// A solver's search as a trait object, so that the code on top is compiled only once.
///
/// `dyn Solver` cannot serve: a provided method cannot turn its `self` into one.
pub(crate) trait Searcher: FnMut(&Grid, &Query, &mut Field) {}

impl<F: FnMut(&Grid, &Query, &mut Field)> Searcher for F {}
