//! The three solvers that `auto` chooses from.

use jailbreak_core::Algorithm;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Bitset,
    Regions,
    Corridors,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Bitset, Self::Regions, Self::Corridors];

    pub(crate) fn algorithm(self) -> Algorithm {
        match self {
            Self::Bitset => jailbreak_bitset::ALGORITHM,
            Self::Regions => jailbreak_regions::ALGORITHM,
            Self::Corridors => jailbreak_corridors::ALGORITHM,
        }
    }

    /// What one of the steps that it counts takes, in rough nanoseconds.
    pub(crate) fn step_cost(self) -> u64 {
        match self {
            Self::Bitset => 18,
            Self::Regions => 6,
            Self::Corridors => 36,
        }
    }
}
