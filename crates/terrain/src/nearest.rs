//! Which source serves each cell.

use std::collections::VecDeque;
use std::fmt;

use jailbreak_core::unstable::zeros;
use jailbreak_core::{FindError, Point};

use crate::distances::Distances;
use crate::ground::Ground;
use crate::layout::Layout;
use crate::options::Search;
use crate::search::CELLS_PER_REPORT;
use crate::sources::Sources;

/// For each cell, the label of the source that is cheapest to come from, or 0 if none reaches it.
#[derive(Clone)]
pub struct Nearest {
    layout: Layout,
    /// By index: 0, or one more than a position in `labels`.
    owners: Vec<u32>,
    labels: Vec<i32>,
}

impl Nearest {
    /// Each source in turn claims the free cells that it reaches by steps of best ways alone.
    pub(crate) fn find(
        ground: &Ground,
        distances: &Distances,
        sources: Sources,
        search: &mut Search,
    ) -> Result<Self, FindError> {
        let (layout, prices) = (ground.layout, &ground.prices);
        let mut owners: Vec<u32> = zeros(layout.size());
        // On free ground an earlier source costs no more, but a source still serves its own cell.
        sources.for_each(ground, prices, |start| {
            let is_best = start.value == distances.get(start.index);
            if start.is_inside && is_best && owners[start.index] == 0 {
                owners[start.index] = start.label as u32 + 1;
            }
        });

        let mut queue = VecDeque::new();
        let mut done = 0;
        sources.try_for_each(ground, prices, |start| {
            let owner = start.label as u32 + 1;
            let is_best = start.value.is_finite() && start.value == distances.get(start.index);
            if is_best && [0, owner].contains(&owners[start.index]) {
                owners[start.index] = owner;
                queue.push_back(start.index as u32);
            }
            while let Some(from) = queue.pop_front() {
                let from = from as usize;
                let (here, own) = (distances.get(from), ground.storage.get(from));
                for direction in 0..ground.directions() {
                    let to = layout.neighbour(from, direction);
                    let offer = || here + prices.step(own, ground.storage.get(to), direction);
                    if owners[to] == 0
                        && distances.get(to) == offer()
                        && distances.get(to).is_finite()
                        && ground.can_step(from, direction)
                    {
                        owners[to] = owner;
                        queue.push_back(to as u32);
                    }
                }
                done += 1;
                if done % CELLS_PER_REPORT == 0 {
                    search.report(done.min(distances.reached()), distances.reached())?;
                }
            }
            Ok(())
        })?;
        Ok(Self { layout, owners, labels: sources.into_labels() })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.layout.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    /// The label at `point`. It is 0 off the map too.
    pub fn get(&self, point: Point) -> i32 {
        let index = self.layout.contains(point).then(|| self.layout.index(point));
        index.map_or(0, |index| label(&self.labels, self.owners[index]))
    }

    /// Fills `labels` with a row.
    ///
    /// # Panics
    ///
    /// If there is no such row, or `labels` is not as long as one.
    pub fn read_row(&self, row: usize, labels: &mut [i32]) {
        assert_eq!(labels.len(), self.width(), "a row needs room for each column");
        for (to, &owner) in labels.iter_mut().zip(&self.owners[self.layout.row(row)]) {
            *to = label(&self.labels, owner);
        }
    }

    /// The labels in reading order.
    pub fn into_vec(self) -> Vec<i32> {
        let label = |owner| label(&self.labels, owner).cast_unsigned();
        bytemuck::cast_vec(self.layout.unpad(self.owners, label))
    }
}

fn label(labels: &[i32], owner: u32) -> i32 {
    owner.checked_sub(1).map_or(0, |position| labels[position as usize])
}

impl PartialEq for Nearest {
    fn eq(&self, other: &Self) -> bool {
        let mut owners = self.owners.iter().zip(&other.owners);
        self.layout == other.layout
            && owners
                .all(|(&own, &others)| label(&self.labels, own) == label(&other.labels, others))
    }
}

impl fmt::Debug for Nearest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Nearest {}x{}", self.height(), self.width())
    }
}
