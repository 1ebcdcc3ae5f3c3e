//! What a format's reader is asked for.

use jailbreak_core::unstable::{Vectors, check_costs_size, check_size};

use super::Legend;
use super::sidecars::Sidecars;

pub(super) struct Request<'a> {
    pub(super) legend: &'a Legend,
    pub(super) goal: Goal,
    pub(super) sidecars: Sidecars<'a>,
    pub(super) vectors: Vectors,
}

/// What the values of a file become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// Floor, doors and walls.
    Cells,
    Costs,
    /// Whether each is a number other than 0.
    Mask,
    /// The numbers themselves, with 0 for no-data.
    Numbers,
}

impl Goal {
    pub(super) fn check_size(self, height: usize, width: usize) -> Result<(), String> {
        match self {
            Self::Cells => check_size(height, width).map_err(|error| error.to_string()),
            _ => check_costs_size(height, width).map_err(|error| error.to_string()),
        }
    }

    /// Whether a cell takes a number, and not two bits.
    pub(super) fn keeps_numbers(self) -> bool {
        matches!(self, Self::Costs | Self::Numbers)
    }
}
