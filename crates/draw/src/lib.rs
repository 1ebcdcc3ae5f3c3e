//! Draws a map with a plan, a route, a tree or a distance field on it: as terminal text, SVG or PNG.
//!
//! A [`Scene`] says what is on the map. For a picture, `layout` turns it into plain shapes, which
//! `svg` writes out and `raster` paints, so the two formats show the same.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod backdrop;
mod cells;
mod classes;
mod colours;
mod heat;
mod layout;
mod numbers;
mod raster;
mod scene;
mod svg;
mod table;
mod terminal;

pub use scene::Scene;
pub use table::table;
