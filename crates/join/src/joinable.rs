//! Which places can be joined at all, and which are walled off from those.

use jailbreak_core::unstable::{Word, bits};
use jailbreak_core::{Grid, Mask, Place, Places, Point};

use crate::task::patches::Patches;

/// Some places, split into the most that doors can connect and those that are cut off from them.
///
/// Here cells that touch count as one place, so a whole cave is one, and so is the outside. Of two
/// sets with as many places, the larger is the one with the outside, or else with more cells.
/// `Finder::joinable` has an example.
#[derive(Clone, Debug)]
pub struct Joinable {
    largest: Places,
    cut_off: Vec<Place>,
    count: usize,
}

/// The places of one part of the map that walls enclose.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    places: usize,
    cells: usize,
}

impl Joinable {
    /// For `Finder::joinable`, which has checked that `places` are open cells of `grid`.
    #[doc(hidden)]
    pub fn new(grid: &Grid, places: &Places) -> Self {
        let mut cells = Mask::new(grid);
        for place in places.iter() {
            if let Place::At(cell) = place {
                cells.insert(cell);
            }
        }
        let has_outside = places.listed().contains(&Place::Outside);
        let firsts = Patches::new(&cells).first_of_each(&cells);
        let open = grid.words().iter().copied().map(Word::open).collect();
        let open = Mask::from_words(grid.height(), grid.width(), open);

        let mut parts = Patches::new(&open);
        let measure = |parts: &mut Patches, start: Place| {
            let outside = Size { places: 1, cells: grid.area() };
            let mut size = if start == Place::Outside { outside } else { Size::default() };
            flood(grid, parts, start, |cell| {
                size.places += usize::from(firsts.contains(cell));
                size.cells += usize::from(cells.contains(cell));
            });
            size
        };
        let mut largest =
            has_outside.then(|| (measure(&mut parts, Place::Outside), Place::Outside));
        let mut word = 0;
        while let Some(start) = parts.next_unreached(&firsts, &mut word).map(Place::At) {
            let size = measure(&mut parts, start);
            if largest.is_none_or(|(most, _)| size > most) {
                largest = Some((size, start));
            }
        }

        let start = largest.map(|(_, start)| start);
        let mut reached = Mask::new(grid);
        if let Some(start) = start {
            flood(grid, &mut Patches::new(&open), start, |cell| reached.insert(cell));
        }
        let is_reached = |place: &Place| match *place {
            Place::At(cell) => reached.contains(cell),
            _ => start == Some(Place::Outside),
        };
        let mut largest: Places = places.listed().iter().copied().filter(is_reached).collect();
        if let Some(mask) = places.mask() {
            let words = mask.words().iter().zip(reached.words()).map(|(own, other)| own & other);
            largest.push_mask(Mask::from_words(grid.height(), grid.width(), words.collect()));
        }
        let all = firsts.iter().map(Place::At).chain(has_outside.then_some(Place::Outside));
        let cut_off = all.filter(|place| !is_reached(place)).collect();
        Self { largest, cut_off, count: firsts.count() + usize::from(has_outside) }
    }

    /// The largest set of the places that doors can connect. `Finder::join` finds a tree for them.
    pub fn largest(&self) -> &Places {
        &self.largest
    }

    /// The first cell of each other place, in reading order, and last the outside if that is one.
    pub fn cut_off(&self) -> &[Place] {
        &self.cut_off
    }

    /// The number of all places, whether they are cut off or not.
    pub fn count(&self) -> usize {
        self.count
    }
}

/// Visits the cells of `parts` that can be reached from `start`, and takes them out.
fn flood(grid: &Grid, parts: &mut Patches, start: Place, mut each: impl FnMut(Point)) {
    for seed in grid.cells_of(start) {
        parts.flood(seed, |(row, first), reached| {
            bits(reached).for_each(|bit| each((row, first + bit as usize)));
        });
    }
}
