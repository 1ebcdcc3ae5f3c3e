//! Randomness that is the same everywhere, and random picks of families and sizes.

use std::ops::RangeInclusive;

use jailbreak_core::{Case, Problem};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{Family, Size, families_for};

#[derive(Debug)]
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// Every item has a key of its own, so items can be made in any order and on any thread.
    pub(crate) fn new(seed: u64, index: u64, name: &str) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&index.to_le_bytes());
        for (at, byte) in name.bytes().enumerate() {
            key[16 + at % 16] = key[16 + at % 16].wrapping_mul(31).wrapping_add(byte);
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Draws 32 bits whatever the width of `usize`.
    pub(crate) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.random_range(*range.start() as u32..=*range.end() as u32) as usize
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.within(0..=bound - 1)
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.within(0..=last)));
    }
}

/// An endless, repeatable supply of cases that are valid for the judge.
#[derive(Debug)]
pub struct Sampler {
    problem: Problem,
    dice: Dice,
}

impl Sampler {
    /// Samplers of different `purpose` are independent of each other.
    pub fn new(problem: Problem, seed: u64, purpose: &str) -> Self {
        Self { problem, dice: Dice::new(seed, u64::MAX, purpose) }
    }

    /// A case of `family`, at the nearest size to `size` that it and the judge allow.
    ///
    /// # Panics
    ///
    /// If the family belongs to the other problem.
    pub fn sized(&mut self, family: &Family, size: Size) -> Case {
        let sides = &self.problem.rules().sides;
        let fit = |side: usize, least: usize| side.max(least).clamp(*sides.start(), *sides.end());
        let size = (fit(size.0, family.least.0), fit(size.1, family.least.1));
        let case = family.generate(self.problem, size, self.dice.0.random(), 0);
        case.expect("the family fits the problem and the size")
    }

    /// A case of `family` with sides drawn from `sides`.
    pub fn of(&mut self, family: &Family, sides: RangeInclusive<usize>) -> Case {
        let size = (self.dice.within(sides.clone()), self.dice.within(sides));
        self.sized(family, size)
    }

    /// A case with sides drawn from `sides`, of any family that fits them.
    pub fn any(&mut self, sides: RangeInclusive<usize>) -> Case {
        let size = (self.dice.within(sides.clone()), self.dice.within(sides));
        let fits = |family: &&Family| family.least.0 <= size.0 && family.least.1 <= size.1;
        let fitting: Vec<&Family> = families_for(self.problem).filter(fits).collect();
        let family = self.dice.pick(&fitting);
        self.sized(family, size)
    }
}
