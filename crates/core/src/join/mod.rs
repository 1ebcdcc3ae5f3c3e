//! The fewest doors that connect any number of places: a node-weighted Steiner tree.
//!
//! Jailbreak is the case of three places, one of which is the outside. [`exact`] finds a best tree
//! in time exponential in the places, and [`quick`] finds a good one for any number of them. The
//! crate `jailbreak-join` goes on from there.

mod exact;
mod given;
mod growth;
mod patches;
mod quick;
mod table;
mod task;
mod tree;
mod ways;

pub use self::task::{Draft, Task};
pub use self::tree::Tree;
use crate::{Driver, Grid, Place};

/// The most separate places that an exact join takes.
const MAX_PLACES: usize = 16;
/// The most memory that an exact join may use.
const BUDGET_GIB: u64 = 2;

/// A search has ended early, because its caller said so or because its memory ran out.
#[derive(Debug, PartialEq, Eq)]
pub struct GaveUp;

/// A long search calls this now and then, and ends if it fails.
type GoOn<'a> = &'a mut dyn FnMut() -> Result<(), GaveUp>;

/// Why the exact search cannot take these places. `Finder::join` takes any.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// There are more than 16 separate places. Those that floor alone connects count once.
    #[error(
        "there are more than {MAX_PLACES} separate places, which is too many for an exact join"
    )]
    TooManyPlaces,
    /// The search would need more than 2 GiB.
    #[error("an exact join of these places needs more than {BUDGET_GIB} GiB of memory")]
    TooMuchMemory,
}

/// A best tree by the exact search alone.
pub fn exact_join(
    solver: &mut Driver,
    grid: &Grid,
    places: &[Place],
) -> Result<Option<Tree>, JoinError> {
    let Some(task) = Task::new(grid, &places.into()) else { return Ok(None) };
    if !task.has_few_places() {
        return Err(JoinError::TooManyPlaces);
    }
    let mut never_stop = |_, _| Ok(());
    let draft = task.exact(solver, &mut never_stop).map_err(|GaveUp| JoinError::TooMuchMemory)?;
    Ok(draft.map(|draft| task.tree(&draft.doors, Some(draft.bound))))
}
