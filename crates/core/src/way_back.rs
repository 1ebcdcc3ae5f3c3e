//! Reads a cheapest way backwards off a field.
//!
//! The cell before a door has a distance one less, and the cell before floor has the same. On level
//! floor such steps could go round in circles. So each level is explored breadth first, until it
//! leads to a start or to the level below.

use std::collections::VecDeque;

use crate::field::UNREACHED;
use crate::{Field, Grid, Point};

/// The flag of a start whose own distance is its label.
const START: u32 = 2 * UNREACHED;
/// An explored cell's label gives way to this flag and the index of the cell that led to it.
const EXPLORED: u32 = 4 * UNREACHED;

/// The cells of a cheapest way from one of `starts` to `end`. This uses up the labels of `field`.
pub fn way_back(
    grid: &Grid,
    field: &mut Field,
    starts: impl Iterator<Item = (Point, u32)>,
    end: Point,
) -> Option<Vec<Point>> {
    let mut level = field.get(end)?;
    for (point, distance) in starts {
        if field.get(point) == Some(distance) {
            field.set(point, distance | START);
        }
    }
    let (stride, end) = (field.stride(), field.index(end));
    // Marks a cell as explored, and tells whether it is a start.
    let explore = |field: &mut Field, cell: usize, from: usize| {
        std::mem::replace(&mut field.labels_mut()[cell], EXPLORED | from as u32) & START != 0
    };
    let (mut at, mut queue, mut arrived) = (end, VecDeque::new(), explore(field, end, end));
    while !arrived {
        if grid.is_door(field.point(at)) {
            // A door that is no start was entered from the level below.
            level = level.checked_sub(1)?;
            queue.clear();
        }
        for to in [at - stride, at - 1, at + 1, at + stride] {
            if field.labels()[to] & !START == level {
                arrived = explore(field, to, at);
                if arrived {
                    queue.push_front(to);
                    break;
                }
                queue.push_back(to);
            }
        }
        at = queue.pop_front()?;
    }
    let next = |&at: &usize| (at != end).then(|| (field.labels()[at] & !EXPLORED) as usize);
    Some(std::iter::successors(Some(at), next).map(|at| field.point(at)).collect())
}
