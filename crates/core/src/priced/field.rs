//! The least of steps + cost × doors, for every cell.

use std::collections::VecDeque;

use crate::board::Board;
use crate::field::UNREACHED;
use crate::query::Ends;
use crate::{Field, FindError, Grid};

/// Dijkstra's algorithm with a queue for floor and a queue for doors. `board` must hold `grid`.
///
/// Every way into a cell pays the same for it, so its first label is final, and each queue stays
/// in order by itself.
pub fn priced_field(
    grid: &Grid,
    board: &Board,
    sources: Ends,
    door_cost: u32,
) -> Result<Field, FindError> {
    let (mut field, mut queues) = (Field::default(), [VecDeque::new(), VecDeque::new()]);
    field.reset(grid);
    let door_cost = door_cost.min(UNREACHED);
    for (cell, doors) in sources.starts(grid) {
        if field.get(cell).is_none() {
            field.set(cell, checked(doors * door_cost)?);
            queues[doors as usize].push_back(field.index(cell) as u32);
        }
    }

    let labels = &mut field.labels_mut()[..board.size()];
    loop {
        let [floor, door] =
            [0, 1].map(|kind| queues[kind].front().map_or(UNREACHED, |&at| labels[at as usize]));
        let Some(at) = queues[usize::from(door < floor)].pop_front() else { break };
        for to in board.around(at as usize) {
            if let Some(doors) = board.cost(to)
                && labels[to] == UNREACHED
            {
                labels[to] = checked(floor.min(door) + 1 + doors * door_cost)?;
                queues[doors as usize].push_back(to as u32);
            }
        }
    }
    Ok(field)
}

#[inline(always)]
fn checked(label: u32) -> Result<u32, FindError> {
    if label < UNREACHED { Ok(label) } else { Err(FindError::Overflow) }
}
