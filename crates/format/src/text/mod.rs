//! What the judges' text and the maps of text have in common.

pub(crate) mod fields;
pub(crate) mod heading;
pub(crate) mod line;
pub(crate) mod lines;
pub(crate) mod squeeze;
pub(crate) mod tidy;
