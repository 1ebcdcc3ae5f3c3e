//! The least of steps + cost × doors, for every cell.
//!
//! This is Dijkstra's algorithm with a queue for floor, a queue for doors and a sorted list of
//! starts. Every way into a cell pays the same for it, so its first label is its best, and each
//! queue stays in order by itself.

use std::cmp::Reverse;
use std::collections::VecDeque;

use jailbreak_core::unstable::Stamp;
use jailbreak_core::{Board, Field, FindError, Grid, Places, Point, Query, UNREACHED};

/// What the moves of a search cost, and how far it goes.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    /// Of every move.
    pub step: u32,
    /// What a door adds to that. Without a price, the doors stay shut.
    pub door: Option<u32>,
    /// The greatest sum of interest.
    pub within: u64,
}

/// The memory of these searches.
#[derive(Debug, Default)]
pub struct PricedSearch {
    board: Board,
    /// The map that the board holds.
    loaded: Option<Stamp>,
    /// The labels of [`reachable`](Self::reachable), which it takes away again.
    blank: Field,
}

impl PricedSearch {
    /// The sum of each cell that the sources and starts of `query` reach.
    pub fn field(
        &mut self,
        grid: &Grid,
        query: &Query,
        prices: Prices,
    ) -> Result<Field, FindError> {
        if self.loaded.replace(grid.stamp()) != Some(grid.stamp()) {
            self.board.load(grid);
        }
        let mut field = Field::default();
        field.reset(grid);
        spread(grid, query, prices, &mut field, |at| self.board.cost(at), |_, _| {})?;
        Ok(field)
    }

    /// The same as a list, the nearest first. It reads the grid itself, so an edit costs it nothing.
    pub fn reachable(
        &mut self,
        grid: &Grid,
        sources: &Places,
        prices: Prices,
    ) -> Result<Vec<(Point, u32)>, FindError> {
        let mut field = std::mem::take(&mut self.blank);
        if (field.height(), field.width()) != (grid.height(), grid.width()) {
            field.reset(grid);
        }
        let stride = field.stride() as u32;
        let point = |at: usize| {
            let row = (at as u32 / stride).wrapping_sub(1);
            (row as usize, (at as u32 % stride) as usize)
        };
        let doors = |at| grid.is_open(point(at)).then(|| grid.is_door(point(at)).into());
        let mut cells = Vec::new();
        let settle = |at, sum| cells.push((point(at), sum));
        spread(grid, &Query::from(sources), prices, &mut field, doors, settle)?;
        cells.iter().for_each(|&(cell, _)| field.set(cell, UNREACHED));
        self.blank = field;
        Ok(cells)
    }
}

/// Labels `field`, and calls `settle` with each index and its sum, in order.
///
/// `doors` tells whether an index is floor (0), a door (1) or neither. A start that undercuts a
/// waiting cell has it settled twice, which changes no label.
#[inline(always)]
fn spread(
    grid: &Grid,
    query: &Query,
    prices: Prices,
    field: &mut Field,
    doors: impl Fn(usize) -> Option<u32>,
    mut settle: impl FnMut(usize, u32),
) -> Result<(), FindError> {
    // No way keeps within the price of a door that is shut.
    let within = prices.within.min(u64::from(u32::MAX) << 1);
    let door_price = prices.door.map_or(within + 1, u64::from);
    let label_for = |sum: u64| match sum {
        _ if sum > within => Ok(None),
        _ if sum >= UNREACHED.into() => Err(FindError::Overflow),
        _ => Ok(Some(sum as u32)),
    };

    let mut queues = [VecDeque::new(), VecDeque::new()];
    for (cell, doors) in query.sources.starts(grid) {
        if field.get(cell).is_none()
            && let Some(label) = label_for(u64::from(doors) * door_price)?
        {
            field.set(cell, label);
            queues[doors as usize].push_back(field.index(cell) as u32);
        }
    }
    let mut starts = Vec::new();
    for &(cell, sum) in query.starts {
        starts.extend(label_for(sum.into())?.map(|label| (label, field.index(cell))));
    }
    starts.sort_unstable_by_key(|&start| Reverse(start));

    let stride = field.stride();
    let labels = field.labels_mut();
    loop {
        let front = |kind: usize| queues[kind].front().map_or(UNREACHED, |&at| labels[at as usize]);
        let floor = front(0);
        let door = front(1);
        let least = floor.min(door);
        let (sum, at) = match starts.pop_if(|(sum, _)| *sum < least) {
            Some((sum, at)) if labels[at] <= sum => continue,
            Some((sum, at)) => {
                labels[at] = sum;
                (sum, at)
            }
            None => match queues[usize::from(door < floor)].pop_front() {
                Some(at) => (least, at as usize),
                None => return Ok(()),
            },
        };
        settle(at, sum);
        let stepped = u64::from(sum + prices.step);
        for to in [at - 1, at + 1, at - stride, at + stride] {
            if let Some(doors) = doors(to)
                && labels[to] == UNREACHED
                && let Some(label) = label_for(stepped + u64::from(doors) * door_price)?
            {
                labels[to] = label;
                queues[doors as usize].push_back(to as u32);
            }
        }
    }
}
