//! The map with its rules: what every search reads, and none writes.

use std::sync::OnceLock;

use jailbreak_core::{CostError, Costs, FindError, Place, PlaceError, Places, Point};

use crate::jump::OpenBits;
use crate::layout::{DIRECTIONS, Layout};
use crate::moves::{Moves, Prices};
use crate::storage::{Census, Storage};

#[derive(Clone)]
pub(crate) struct Ground {
    pub(crate) layout: Layout,
    pub(crate) moves: Moves,
    pub(crate) prices: Prices,
    pub(crate) storage: Storage,
    /// No open cell costs more.
    ceiling: f64,
    census: OnceLock<Census>,
    open_bits: OnceLock<OpenBits>,
}

impl Ground {
    pub(crate) fn new(costs: Costs, moves: Moves) -> Result<Self, CostError> {
        let prices = moves.prices();
        if !prices.lengths.iter().all(|&length| length > 0.0 && length.is_finite()) {
            return Err(CostError::CellSize);
        }
        let layout = Layout::new(costs.height(), costs.width());
        let storage = Storage::new(layout, costs.into_values());
        let ceiling = storage.ceiling();
        let census = storage.census().into();
        Ok(Self { layout, moves, prices, storage, ceiling, census, open_bits: OnceLock::new() })
    }

    /// Takes a cell of the map, and a cost from 0 to infinity.
    pub(crate) fn set(&mut self, point: Point, cost: f64) {
        let index = self.layout.index(point);
        let old = self.storage.get(index);
        self.storage.set(index, cost);
        if cost.is_finite() {
            self.ceiling = self.ceiling.max(cost);
        }
        let census = self.census.get().and_then(|census| census.after_edit(old, cost));
        self.census = census.map(OnceLock::from).unwrap_or_default();
        if let Some(bits) = self.open_bits.get_mut() {
            bits.set(point, cost.is_finite());
        }
    }

    pub(crate) fn census(&self) -> Census {
        *self.census.get_or_init(|| self.storage.census())
    }

    pub(crate) fn open_bits(&self) -> &OpenBits {
        self.open_bits.get_or_init(|| OpenBits::new(self.layout, &self.storage))
    }

    /// Whether a way that starts with `start` could cost more than an `f64` holds.
    pub(crate) fn may_overflow(&self, start: f64) -> bool {
        let dearest_way = self.ceiling * self.prices.lengths[4] * self.layout.size() as f64;
        !(2.0 * (start.abs() + dearest_way)).is_finite()
    }

    #[inline]
    pub(crate) fn is_open(&self, index: usize) -> bool {
        self.storage.get(index).is_finite()
    }

    pub(crate) fn check(&self, point: Point) -> Result<(), PlaceError> {
        let Layout { height, width, .. } = self.layout;
        if !self.layout.contains(point) {
            Err(PlaceError::OffMap { height, width })
        } else if self.is_open(self.layout.index(point)) {
            Ok(())
        } else {
            Err(PlaceError::OnWall)
        }
    }

    pub(crate) fn check_cell(&self, point: Point) -> Result<(), FindError> {
        self.check(point).map_err(|error| FindError::Place(point, error))
    }

    pub(crate) fn check_mask(&self, mask: &jailbreak_core::Mask) -> Result<(), FindError> {
        let (height, width) = mask.shape();
        if (height, width) != (self.layout.height, self.layout.width) {
            return Err(FindError::MaskShape(height, width));
        }
        mask.iter().try_for_each(|point| self.check_cell(point))
    }

    pub(crate) fn check_places(&self, places: &Places) -> Result<(), FindError> {
        for place in places.listed() {
            if let Place::At(point) = *place {
                self.check_cell(point)?;
            }
        }
        places.mask().map_or(Ok(()), |mask| self.check_mask(mask))
    }

    /// How many of the [`DIRECTIONS`] a walker has.
    #[inline]
    pub(crate) fn directions(&self) -> usize {
        if self.moves.diagonal { 8 } else { 4 }
    }

    /// Whether a walker on the open cell `index` may step in `direction`, and so also back.
    #[inline]
    pub(crate) fn can_step(&self, index: usize, direction: usize) -> bool {
        let to = self.layout.neighbour(index, direction);
        let right = DIRECTIONS[direction].1;
        let passes_corners = || {
            self.is_open(index.wrapping_add_signed(right))
                && self.is_open(to.wrapping_add_signed(-right))
        };
        self.is_open(to) && (direction < 4 || self.moves.cut_corners || passes_corners())
    }

    /// The cells from which a walker can step onto the open cell `index`, each with that step's cost.
    #[inline]
    pub(crate) fn steps_into(&self, index: usize) -> impl Iterator<Item = (usize, f64)> {
        let own = self.storage.get(index);
        let allowed = (0..self.directions()).filter(move |&way| self.can_step(index, way));
        allowed.map(move |direction| {
            let from = self.layout.neighbour(index, direction);
            (from, self.prices.step(self.storage.get(from), own, direction))
        })
    }

    /// The cost of the cheapest step from the free ring round the map onto `point`, if there is one.
    pub(crate) fn step_from_outside(&self, prices: &Prices, point: Point) -> Option<f64> {
        let own = self.storage.get(self.layout.index(point));
        let leads_out = |&direction: &usize| {
            let (down, right) = DIRECTIONS[direction];
            let to = (point.0.wrapping_add_signed(down), point.1.wrapping_add_signed(right));
            own.is_finite() && !self.layout.contains(to)
        };
        (0..4).filter(leads_out).map(|direction| prices.step(0.0, own, direction)).reduce(f64::min)
    }
}
