//! The costs of the cells, in the fewest bytes that lose nothing.

use jailbreak_core::Values;

use crate::layout::{Layout, around};

/// Reads costs by index. A wall costs infinity.
pub(crate) trait ReadCosts: Copy {
    fn get(self, index: usize) -> f64;

    /// The costs of the eight neighbours.
    fn around(self, index: usize, stride: usize) -> [f64; 8];
}

impl ReadCosts for &[f32] {
    #[inline(always)]
    fn get(self, index: usize) -> f64 {
        self[index].into()
    }

    #[inline(always)]
    fn around(self, index: usize, stride: usize) -> [f64; 8] {
        around(self, index, stride).map(f64::from)
    }
}

impl ReadCosts for &[f64] {
    #[inline(always)]
    fn get(self, index: usize) -> f64 {
        self[index]
    }

    #[inline(always)]
    fn around(self, index: usize, stride: usize) -> [f64; 8] {
        around(self, index, stride)
    }
}

impl ReadCosts for (&[u8], &[f64; 256]) {
    #[inline(always)]
    fn get(self, index: usize) -> f64 {
        self.1[usize::from(self.0[index])]
    }

    #[inline(always)]
    fn around(self, index: usize, stride: usize) -> [f64; 8] {
        around(self.0, index, stride).map(|class| self.1[usize::from(class)])
    }
}

/// Runs `$body` with `$costs` bound to a [`ReadCosts`], compiled once for each kind of storage.
macro_rules! with_costs {
    ($storage:expr, $costs:ident => $body:expr) => {
        match $storage {
            $crate::storage::Storage::Single(cells) => {
                let $costs = &cells[..];
                $body
            }
            $crate::storage::Storage::Double(cells) => {
                let $costs = &cells[..];
                $body
            }
            $crate::storage::Storage::Classes(cells, palette) => {
                let $costs = (&cells[..], &palette.costs);
                $body
            }
        }
    };
}
pub(crate) use with_costs;

#[derive(Clone)]
pub(crate) enum Storage {
    Single(Vec<f32>),
    Double(Vec<f64>),
    /// A few costs that `f32` cannot hold, such as the 0.1 of a table of land covers.
    Classes(Vec<u8>, Box<Palette>),
}

#[derive(Clone)]
pub(crate) struct Palette {
    pub(crate) costs: [f64; 256],
    used: usize,
    /// By a hash of a cost, the class that was last found for it.
    recent: [u8; 1024],
}

impl Palette {
    const WALL: u8 = 0;

    fn new() -> Self {
        Self { costs: [f64::INFINITY; 256], used: 1, recent: [Self::WALL; 1024] }
    }

    /// The class of `cost`, which may be a new one. It is `None` if the palette is full.
    #[inline]
    fn class_of(&mut self, cost: f64) -> Option<u8> {
        let hash = cost.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54;
        let recent = &mut self.recent[hash as usize];
        if self.costs[usize::from(*recent)] != cost {
            let class = self.costs[..self.used].iter().take_while(|&&own| own != cost).count();
            *self.costs.get_mut(class)? = cost;
            self.used = self.used.max(class + 1);
            *recent = class as u8;
        }
        Some(*recent)
    }
}

impl Storage {
    pub(crate) fn new(layout: Layout, values: Values) -> Self {
        let cells = match values {
            Values::F32(cells) => return Self::Single(layout.pad(cells, f32::INFINITY)),
            Values::F64(cells) => cells,
        };
        let mut palette = Box::new(Palette::new());
        let mut classes = Vec::with_capacity(layout.size());
        classes.extend(cells.iter().map_while(|&cost| palette.class_of(cost)));
        if classes.len() == cells.len() {
            Self::Classes(layout.pad(classes, Palette::WALL), palette)
        } else {
            Self::Double(layout.pad(cells, f64::INFINITY))
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> f64 {
        with_costs!(self, costs => ReadCosts::get(costs, index))
    }

    /// Widens the whole map if `cost` does not fit.
    pub(crate) fn set(&mut self, index: usize, cost: f64) {
        match self {
            Self::Double(cells) => cells[index] = cost,
            Self::Single(cells) if f64::from(cost as f32) == cost => cells[index] = cost as f32,
            Self::Single(cells) => {
                *self = Self::Double(cells.iter().map(|&cost| cost.into()).collect());
                self.set(index, cost);
            }
            Self::Classes(cells, palette) => match palette.class_of(cost) {
                Some(class) => cells[index] = class,
                None => {
                    let costs = cells.iter().map(|&class| palette.costs[usize::from(class)]);
                    *self = Self::Double(costs.collect());
                    self.set(index, cost);
                }
            },
        }
    }

    /// No open cell costs more than this.
    pub(crate) fn ceiling(&self) -> f64 {
        let dearest = |costs: &[f64]| {
            costs.iter().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max)
        };
        match self {
            Self::Single(_) => f32::MAX.into(),
            Self::Double(cells) => dearest(cells),
            Self::Classes(_, palette) => dearest(&palette.costs),
        }
    }

    pub(crate) fn census(&self) -> Census {
        match self {
            // Floats from 0 up are in the order of their bits, and integers compare in vectors.
            Self::Single(cells) => {
                let wall = f32::INFINITY.to_bits() as i32;
                Census::of(
                    bytemuck::cast_slice(cells),
                    wall,
                    |bits| bits,
                    |bits| f32::from_bits(bits as u32).into(),
                )
            }
            Self::Double(cells) => {
                Census::of(cells, f64::INFINITY.to_bits(), f64::to_bits, f64::from_bits)
            }
            Self::Classes(cells, palette) => {
                let bits = |class| palette.costs[usize::from(class)].to_bits();
                Census::of(cells, f64::INFINITY.to_bits(), bits, f64::from_bits)
            }
        }
    }
}

/// What a route's search needs to know of the map as a whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Census {
    pub(crate) cheapest: f64,
    pub(crate) cheapest_cells: usize,
    pub(crate) open_cells: usize,
}

impl Census {
    fn of<T: Copy, R: Copy + Ord>(
        cells: &[T],
        wall: R,
        rank: impl Fn(T) -> R,
        cost: impl Fn(R) -> f64,
    ) -> Self {
        let mut least = wall;
        let mut cheapest_cells = 0;
        let mut walls = 0;
        for part in cells.chunks(4096) {
            let ranks = || part.iter().map(|&cell| rank(cell));
            let count = |wanted| ranks().map(|own| u32::from(own == wanted)).sum::<u32>() as usize;
            let own_least = ranks().fold(wall, R::min);
            if own_least < least {
                least = own_least;
                cheapest_cells = 0;
            }
            if own_least == least && least < wall {
                cheapest_cells += count(least);
            }
            walls += count(wall);
        }
        Self { cheapest: cost(least), cheapest_cells, open_cells: cells.len() - walls }
    }

    /// The census once a cell has changed its cost. It is `None` if the map must be counted again.
    pub(crate) fn after_edit(mut self, old: f64, new: f64) -> Option<Self> {
        self.open_cells += usize::from(new.is_finite());
        self.open_cells -= usize::from(old.is_finite());
        if new < self.cheapest {
            return Some(Self { cheapest: new, cheapest_cells: 1, ..self });
        }
        self.cheapest_cells += usize::from(new.is_finite() && new == self.cheapest);
        self.cheapest_cells -= usize::from(old.is_finite() && old == self.cheapest);
        (self.cheapest_cells > 0).then_some(self)
    }

    /// Whether all open cells cost the same.
    pub(crate) fn is_even(self) -> bool {
        self.cheapest_cells == self.open_cells
    }
}
