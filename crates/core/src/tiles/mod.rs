//! The map cut into tiles of 16 × 16 cells, on which a search moves many cells at once.
//!
//! `bitset` counts doors on them, and a route counts steps.

pub mod square;
mod tiling;
mod work_list;

pub use self::tiling::Tiling;
pub use self::work_list::TileSet;
