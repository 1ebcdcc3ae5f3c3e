//! The questions about connecting places, which the `jailbreak-join` crate answers.

use crate::{FindError, Finder, JoinOptions, Joinable, Places, Tree};

impl Finder {
    /// Few doors that connect all of `places`, with a proven bound, or `None` if no doors do.
    ///
    /// A door under a place is charged. Ways leave the map only if the outside is one of the places.
    /// With up to some hundred places the tree is mostly proven best. Otherwise [`Tree::bound`] tells
    /// how far off it can be. If there is none, [`joinable`](Self::joinable) tells why.
    ///
    /// ```
    /// use jailbreak::{Cell, Finder, JoinOptions, Mask};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid(&".#".repeat(50))?);
    /// let caves = Mask::of(finder.grid(), Cell::Floor);
    /// let tree = finder.join(caves, JoinOptions::new())?.expect("there is no wall");
    /// assert_eq!((tree.bound(), tree.cost(), tree.is_exact()), (49, 49, true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// This search ends as soon as its tree is within a tenth of the best, or after a minute:
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    /// use std::time::Duration;
    ///
    /// use jailbreak::{Cell, Finder, Grid, JoinOptions, Place, Places};
    ///
    /// let mut finder = Finder::new(Grid::from_fn(100, 100, |_| Cell::Door)?);
    /// let places: Places = (0..300).map(|nth| Place::At((nth * nth % 97, nth * 7 % 100))).collect();
    /// let options = JoinOptions::new().time_limit(Duration::from_secs(60)).watch(|so_far| {
    ///     let is_close = so_far.cost.is_some_and(|cost| 10 * cost <= 11 * so_far.bound);
    ///     if is_close { Break(()) } else { Continue(()) }
    /// });
    /// let tree = finder.join(places, options)?.expect("there is no wall");
    /// assert!(10 * tree.cost() <= 11 * tree.bound());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn join(
        &mut self,
        places: impl Into<Places>,
        options: JoinOptions,
    ) -> Result<Option<Tree>, FindError> {
        let places = places.into();
        places.check(&self.grid)?;
        jailbreak_join::join(&mut self.searchers[0].solver, &self.grid, &places, options)
    }

    /// The most of `places` that doors can connect, and those that walls cut off from them.
    ///
    /// ```
    /// use jailbreak::{Cell, Finder, JoinOptions, Mask, Place};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid("..*.#.\n")?);
    /// let caves = Mask::of(finder.grid(), Cell::Floor);
    /// assert_eq!(finder.join(caves.clone(), JoinOptions::new())?, None);
    ///
    /// let joinable = finder.joinable(caves)?;
    /// assert_eq!((joinable.cut_off(), joinable.count()), (&[Place::At((0, 0))][..], 3));
    /// let tree = finder.join(joinable.largest().clone(), JoinOptions::new())?;
    /// assert_eq!(tree.expect("these can be joined").doors(), [(0, 4)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn joinable(&self, places: impl Into<Places>) -> Result<Joinable, FindError> {
        let places = places.into();
        places.check(&self.grid)?;
        Ok(Joinable::new(&self.grid, &places))
    }
}
