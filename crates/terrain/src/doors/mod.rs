//! Searches in which every step costs 1, and a door so much more.
//!
//! These are no 0-1 searches, so no solver has a part in them. But they have only a few different
//! costs, and so one plain queue for each cost does the job of a heap.

mod field;
mod route;

pub use self::field::{PricedSearch, Prices};
pub use self::route::PricedRouter;
