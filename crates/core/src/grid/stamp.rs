//! Tells a solver whether a grid is still the one that it has loaded.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

/// One state of one grid. Equal stamps mean equal cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    grid: u64,
    edits: u64,
}

/// Keeps a grid's stamp. It is no part of the grid's value, so all stampers are equal.
pub(super) struct Stamper(Stamp);

impl Stamper {
    pub(super) fn new() -> Self {
        static GRIDS: AtomicU64 = AtomicU64::new(0);
        Self(Stamp { grid: GRIDS.fetch_add(1, Ordering::Relaxed), edits: 0 })
    }

    #[inline]
    pub(super) fn stamp(&self) -> Stamp {
        self.0
    }

    #[inline]
    pub(super) fn note_edit(&mut self) {
        self.0.edits += 1;
    }
}

/// A copy may be edited in other ways than the original, so it counts as another grid.
impl Clone for Stamper {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl PartialEq for Stamper {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Stamper {}

impl Hash for Stamper {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
