//! A map that Python's threads share. A search sees it as it was when that search began.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A `Finder` or a `Terrain`. A clone of either shares the cells, and has loaded nothing.
pub(crate) struct Shared<T> {
    state: Mutex<State<T>>,
}

struct State<T> {
    map: T,
    edits: u64,
}

impl<T: Clone> Shared<T> {
    pub(crate) fn new(map: T) -> Self {
        Self { state: Mutex::new(State { map, edits: 0 }) }
    }

    /// Neither this nor [`edit`](Self::edit) may run Python code, which could wait for the lock.
    pub(crate) fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.lock().map)
    }

    pub(crate) fn edit<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut state = self.lock();
        state.edits += 1;
        change(&mut state.map)
    }

    /// Lends out the map with all that it has loaded. Meanwhile other threads use a clone.
    pub(crate) fn lend<R>(&self, search: impl FnOnce(&mut T) -> R) -> R {
        let mut state = self.lock();
        let edits = state.edits;
        let clone = state.map.clone();
        let mut lent = mem::replace(&mut state.map, clone);
        drop(state);
        let answer = search(&mut lent);
        let mut state = self.lock();
        if state.edits == edits {
            state.map = lent;
        }
        answer
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
