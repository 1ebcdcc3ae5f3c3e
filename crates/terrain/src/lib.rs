//! Cheapest paths on grids with any costs, and with diagonal moves.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items.
//!
//! `search` is Dijkstra's algorithm, or A* for a route. It takes a whole bucket of cells from
//! `buckets` at a time, and `relax` works them in vectors. Routes on even ground go to `jump`.

mod arrival;
mod buckets;
mod direct;
mod distances;
mod doors;
mod field;
mod goal;
mod ground;
mod jump;
mod layout;
mod moves;
mod nearest;
mod options;
mod relax;
mod route;
mod search;
mod sources;
mod storage;
mod terrain;
#[cfg(test)]
mod tests;

pub use self::field::CostField;
pub use self::moves::{Moves, Step};
pub use self::nearest::Nearest;
pub use self::options::{Search, SearchProgress};
pub use self::route::CostRoute;
pub use self::sources::Sources;
pub use self::terrain::Terrain;

/// The searches with a door cost, which `Finder` asks. They may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::doors::{PricedRouter, PricedSearch, Prices};
}
