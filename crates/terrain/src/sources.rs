//! Where a search starts.

use jailbreak_core::{FindError, Mask, Place, Places, Point};

use crate::ground::Ground;
use crate::moves::Prices;

/// Places to start from, in order, each with a label and a starting value.
///
/// Whatever converts to [`Places`] converts to this too. Those places start at 0, and are labelled
/// 1, 2, 3 and so on, with one label for a whole mask.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    groups: Vec<Group>,
    labels: Vec<i32>,
}

#[derive(Clone, Debug)]
struct Group {
    cells: Cells,
    value: f64,
    /// Where its label, or its first label, is among the `labels`.
    label: usize,
}

#[derive(Clone, Debug)]
enum Cells {
    Outside,
    One(Point),
    Mask { mask: Box<Mask>, has_label_each: bool },
}

/// A cell on which a search starts.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) index: usize,
    pub(crate) value: f64,
    /// Where its label is among [`Sources::labels`].
    pub(crate) label: usize,
    /// Whether the source is the cell itself, and not the outside next to it.
    pub(crate) is_inside: bool,
}

impl Sources {
    /// No source.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `places`. A way from one of them begins with the cost `start`, which may be negative.
    ///
    /// [`Terrain::nearest`](crate::Terrain::nearest) gives `label` to the cells that they serve.
    pub fn push(&mut self, places: impl Into<Places>, label: i32, start: f64) {
        let places = places.into();
        let first = self.labels.len();
        self.groups.extend(cells_of(&places).map(|cells| Group {
            cells,
            value: start,
            label: first,
        }));
        self.labels.push(label);
    }

    /// Adds the cells of `mask`, which start at 0. They take the `labels` in reading order.
    ///
    /// # Panics
    ///
    /// If there is not one label for each cell of the mask.
    pub fn push_labelled(&mut self, mask: Mask, mut labels: Vec<i32>) {
        assert_eq!(mask.count(), labels.len(), "each cell of the mask needs one label");
        let cells = Cells::Mask { mask: Box::new(mask), has_label_each: true };
        self.groups.push(Group { cells, value: 0.0, label: self.labels.len() });
        self.labels.append(&mut labels);
    }

    pub(crate) fn into_labels(self) -> Vec<i32> {
        self.labels
    }

    pub(crate) fn check(&self, ground: &Ground) -> Result<(), FindError> {
        self.groups.iter().try_for_each(|group| match &group.cells {
            _ if !group.value.is_finite() => Err(FindError::StartNotFinite),
            Cells::Outside => Ok(()),
            Cells::One(point) => ground.check_cell(*point),
            Cells::Mask { mask, .. } => ground.check_mask(mask),
        })
    }

    /// The least and the greatest starting value, with 0 among them.
    pub(crate) fn value_range(&self) -> [f64; 2] {
        let values = self.groups.iter().map(|group| group.value);
        values.fold([0.0; 2], |[least, most], value| [least.min(value), most.max(value)])
    }

    /// The least starting value of the outside, if that is a source.
    pub(crate) fn outside_value(&self) -> Option<f64> {
        let outside = self.groups.iter().filter(|group| matches!(group.cells, Cells::Outside));
        outside.map(|group| group.value).reduce(f64::min)
    }

    /// The cell and its starting value, if there is just one, however it was named.
    pub(crate) fn lone_cell(&self) -> Option<(Point, f64)> {
        let [Group { cells, value, .. }] = &self.groups[..] else { return None };
        match cells {
            Cells::Outside => None,
            Cells::One(point) => Some((*point, *value)),
            Cells::Mask { mask, .. } => {
                let mut points = mask.iter();
                points.next().filter(|_| points.next().is_none()).map(|point| (point, *value))
            }
        }
    }

    /// Visits the cells in order. The outside starts on the border, one step in.
    pub(crate) fn try_for_each<E>(
        &self,
        ground: &Ground,
        prices: &Prices,
        mut visit: impl FnMut(Start) -> Result<(), E>,
    ) -> Result<(), E> {
        for &Group { ref cells, value, label } in &self.groups {
            let at =
                |point| Start { index: ground.layout.index(point), value, label, is_inside: true };
            match cells {
                Cells::One(point) => visit(at(*point))?,
                Cells::Mask { mask, has_label_each } => {
                    mask.iter().enumerate().try_for_each(|(number, point)| {
                        let label = if *has_label_each { label + number } else { label };
                        visit(Start { label, ..at(point) })
                    })?;
                }
                Cells::Outside => {
                    for point in ground.layout.border() {
                        if let Some(step) = ground.step_from_outside(prices, point) {
                            visit(Start { value: value + step, is_inside: false, ..at(point) })?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    pub(crate) fn for_each(&self, ground: &Ground, prices: &Prices, mut visit: impl FnMut(Start)) {
        let Ok(()) = self.try_for_each::<std::convert::Infallible>(ground, prices, |start| {
            visit(start);
            Ok(())
        });
    }
}

fn cells_of(places: &Places) -> impl Iterator<Item = Cells> {
    let listed = places.listed().iter().map(|place| match *place {
        Place::At(point) => Cells::One(point),
        _ => Cells::Outside,
    });
    let masked = places.mask().cloned().map(Box::new);
    listed.chain(masked.map(|mask| Cells::Mask { mask, has_label_each: false }))
}

impl<T: Into<Places>> From<T> for Sources {
    fn from(places: T) -> Self {
        let places = places.into();
        let numbered = cells_of(&places).enumerate();
        let groups: Vec<_> =
            numbered.map(|(label, cells)| Group { cells, value: 0.0, label }).collect();
        Self { labels: (1..).take(groups.len()).collect(), groups }
    }
}
