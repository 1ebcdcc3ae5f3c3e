//! Draws a map, with or without its plan, as terminal text or as SVG.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod scene;
mod svg;
mod terminal;

pub use scene::Scene;
