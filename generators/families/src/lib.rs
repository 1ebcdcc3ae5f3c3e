//! Seeded families of maps for both problems, each solvable by construction or by one repair.
//!
//! The same family, size and seed give the same map on every platform.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod adversarial;
mod canvas;
mod cliffs;
mod mix;
mod realistic;
mod sampler;

use jailbreak_core::unstable::check_size;
use jailbreak_core::{Case, MapError, Problem};

use crate::canvas::Canvas;
pub use crate::mix::Mix;
pub use crate::sampler::Sampler;

/// Height and width.
pub type Size = (usize, usize);

/// One kind of map.
#[derive(Debug)]
pub struct Family {
    /// The name that `gen family` takes.
    pub name: &'static str,
    /// What it looks like, or what it breaks.
    pub summary: &'static str,
    /// Whether it stands for maps that people meet, as opposed to an attack on some solution.
    pub realistic: bool,
    /// The one problem that it makes sense for, if not both.
    pub only: Option<Problem>,
    /// The size that it has unless another is asked for.
    pub default_size: Size,
    least: Size,
    takes_mix: bool,
    draw: fn(&mut Canvas),
}

/// Why a family cannot make the map that was asked for.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    /// The family belongs to the other problem.
    #[error("{0} makes only {1} maps")]
    Problem(&'static str, Problem),
    /// The family needs more room.
    #[error("{0} needs a size of at least {height}x{width}", height = .1.0, width = .1.1)]
    Size(&'static str, Size),
    /// The family draws its walls and doors by a plan.
    #[error("{0} takes no --doors or --walls; only {names} are random cells", names = mixable())]
    Planned(&'static str),
    /// No cells are left for one of them.
    #[error("--doors and --walls add up to more than 100")]
    Overfull,
    /// No map has that size.
    #[error(transparent)]
    Map(#[from] MapError),
}

/// Every family that tests are made from, the realistic ones first.
pub fn families() -> impl Iterator<Item = &'static Family> + Clone {
    realistic::FAMILIES.iter().chain(adversarial::FAMILIES)
}

/// The families that only mislead a choice of solver.
pub fn cliffs() -> impl Iterator<Item = &'static Family> + Clone {
    cliffs::FAMILIES.iter()
}

/// The families that make maps for `problem`.
pub fn families_for(problem: Problem) -> impl Iterator<Item = &'static Family> + Clone {
    families().filter(move |family| family.only.is_none_or(|only| only == problem))
}

/// The family of that name.
pub fn family(name: &str) -> Option<&'static Family> {
    families().chain(cliffs()).find(|family| family.name == name)
}

fn mixable() -> String {
    let names = families().filter(|family| family.takes_mix).map(|family| family.name);
    names.collect::<Vec<_>>().join(", ")
}

impl Family {
    const fn new(name: &'static str, summary: &'static str, draw: fn(&mut Canvas)) -> Self {
        let (default_size, least) = ((100, 100), (1, 1));
        Self {
            name,
            summary,
            realistic: false,
            only: None,
            default_size,
            least,
            takes_mix: false,
            draw,
        }
    }

    const fn needs(self, height: usize, width: usize) -> Self {
        Self { least: (height, width), ..self }
    }

    const fn only_for(self, problem: Problem) -> Self {
        Self { only: Some(problem), ..self }
    }

    const fn of_random_cells(self) -> Self {
        Self { takes_mix: true, ..self }
    }

    /// Whether its shares of walls and doors can be ordered.
    pub fn takes_mix(&self) -> bool {
        self.takes_mix
    }

    /// The least height and width that it can fill.
    pub fn least(&self) -> Size {
        self.least
    }

    /// Makes map number `index` of the series that `seed` names.
    pub fn generate(
        &self,
        problem: Problem,
        size: Size,
        seed: u64,
        index: u64,
    ) -> Result<Case, Unfit> {
        self.mixed(Mix::default(), problem, size, seed, index)
    }

    /// Like [`generate`](Self::generate), with other shares of walls and doors.
    pub fn mixed(
        &self,
        mix: Mix,
        problem: Problem,
        size: Size,
        seed: u64,
        index: u64,
    ) -> Result<Case, Unfit> {
        if mix.is_given() && !self.takes_mix {
            return Err(Unfit::Planned(self.name));
        }
        if mix.total() > 100.0 {
            return Err(Unfit::Overfull);
        }
        if let Some(only) = self.only.filter(|&only| only != problem) {
            return Err(Unfit::Problem(self.name, only));
        }
        check_size(size.0, size.1)?;
        if size.0 < self.least.0 || size.1 < self.least.1 {
            return Err(Unfit::Size(self.name, self.least));
        }
        if problem == Problem::Jailbreak && size == (1, 1) {
            return Err(Unfit::Size("a prison", (1, 2)));
        }
        let mut canvas =
            Canvas::new(problem, size, mix, sampler::Dice::new(seed, index, self.name));
        (self.draw)(&mut canvas);
        Ok(canvas.finish()?)
    }
}
