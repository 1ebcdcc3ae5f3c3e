//! A plain 0-1 BFS, for solvers that have no search from many cells of their own.

use std::collections::VecDeque;

use crate::query::Query;
use crate::waves::Waves;
use crate::{Field, Grid, Point};

pub(crate) fn plain_search(grid: &Grid, query: &Query, field: &mut Field) {
    let mut goals: Vec<Point> = query.targets.cells_and_border(grid).collect();
    goals.sort_unstable();
    field.reset(grid);
    let (mut queue, mut limit) = (VecDeque::new(), query.limit);
    for wave in Waves::new(grid, query).iter() {
        wave.cells().for_each(|cell| queue.push_front((cell, wave.distance)));
        while let Some((at, distance)) = queue.pop_front_if(|next| next.1 < wave.until) {
            if distance > limit {
                return;
            }
            if field.get(at).is_some() {
                continue;
            }
            field.set(at, distance);
            if goals.binary_search(&at).is_ok() {
                limit = distance;
            }
            for to in grid.neighbours(at).filter(|&to| field.get(to).is_none()) {
                match grid.is_door(to) {
                    true => queue.push_back((to, distance + 1)),
                    false => queue.push_front((to, distance)),
                }
            }
        }
    }
}
