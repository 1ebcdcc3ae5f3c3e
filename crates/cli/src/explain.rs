//! `jailbreak show --explain`: the distances behind an answer, and how it follows from them.

use std::io::{self, IsTerminal};

use jailbreak::{Case, Cell, Grid, Maze, Place, Plan, Point, Prison};

use crate::counted;
use crate::picture::columns;

/// In a file, the tables of the judge's largest maps have room.
const FILE_COLUMNS: usize = 1000;

pub(crate) fn explanation(case: &Case, plan: Option<&Plan>) -> String {
    match case {
        Case::Jailbreak(prison) => escape(prison, plan.and_then(Plan::meeting)),
        Case::Algospot(maze) => crossing(maze),
        other => format!("There is no explanation for {} yet.", other.problem()),
    }
}

fn crossing(maze: &Maze) -> String {
    let (grid, [start, goal]) = (maze.grid(), maze.corners());
    let field = jailbreak::field(grid, &[Place::At(start)]);
    let heading = "The fewest walls to break from the start to each cell:";
    let table = table(heading, grid, |point| field.get(point), &[goal]);
    format!(
        "{}\n\
         A step onto floor keeps the number, and a step onto a wall adds 1.\n\
         Each cell has the least number that a neighbour can give it.\n\
         The goal, at the bottom right, has {answer}. So the answer is {answer}.",
        table.unwrap_or_else(too_large),
        answer = field.get(goal).map_or(-1, i64::from)
    )
}

fn escape(prison: &Prison, meeting: Option<Point>) -> String {
    let (grid, [a, b]) = (prison.grid(), prison.prisoners());
    // As in the tutorial, a way may leave the map and come back, over a ring of floor.
    let inner = |(row, column): Point| grid.get((row.checked_sub(1)?, column.checked_sub(1)?));
    let ring =
        Grid::from_fn(grid.height() + 2, grid.width() + 2, |at| inner(at).unwrap_or(Cell::Floor));
    let Ok(ring) = ring else { return too_large() };
    let on_ring = |(row, column): Point| (row + 1, column + 1);
    let fields = [on_ring(a), on_ring(b), (0, 0)].map(|start| {
        let field = jailbreak::field(&ring, &[Place::At(start)]);
        move |point: Point| field.get(on_ring(point))
    });
    let sum = |point| {
        let sum = fields.iter().map(|field| field(point)).sum::<Option<u32>>()?;
        Some(sum - 2 * u32::from(grid.is_door(point)))
    };
    let marked = meeting.as_slice();
    let origins = [
        format!("the prisoner at {}", spelled(a)),
        format!("the prisoner at {}", spelled(b)),
        "outside".to_owned(),
    ];
    let tables = origins.iter().zip(&fields).map(|(origin, field)| {
        table(&format!("The fewest doors from {origin} to each cell:"), grid, field, marked)
    });
    let sums = table(
        "Their sum, less 2 on a door, since all three count it but it is opened once:",
        grid,
        sum,
        marked,
    );
    let mut tables = tables.chain([sums]).collect::<Option<String>>();
    if grid.points().any(|point| grid.is_open(point) && sum(point).is_none()) {
        tables = tables.map(|tables| tables + "\nA - marks a cell that cannot be reached.\n");
    }
    let tables = tables.unwrap_or_else(too_large);

    let (Some(a_alone), Some(b_alone)) = (fields[2](a), fields[2](b)) else {
        let prisoner = spelled(if fields[2](a).is_none() { a } else { b });
        return format!(
            "{tables}\nNo way leads from outside to the prisoner at {prisoner}. So the answer is -1."
        );
    };
    let apart = a_alone + b_alone;
    let least = grid.points().filter_map(|point| Some((sum(point)?, point))).min();
    let leaving = format!("which takes {a_alone} + {b_alone} = {}", counted(apart, "door"));
    let (total, best) = least.expect("both prisoners reach the outside, and so each other");
    let point = meeting.unwrap_or(best);
    let [a, b, outside] = fields.each_ref().map(|field| field(point).unwrap_or(0));
    let door = if grid.is_door(point) { " - 2" } else { "" };
    let cell = if meeting.is_some() { "the meeting cell, " } else { "" };
    format!(
        "{tables}\n\
         In these tables a way may also leave the map and come back, since the outside is free.\n\
         The prisoners can meet on a cell, and share one way out from there.\n\
         That costs the cell's sum: a way from each prisoner, and one from outside.\n\
         The least sum is at {cell}{}: {a} + {b} + {outside}{door} = {total}.\n\
         They can also leave apart, {leaving}.\n\
         The better plan gives the answer, {}.",
        spelled(point),
        total.min(apart)
    )
}

fn table(
    heading: &str,
    grid: &Grid,
    value: impl Fn(Point) -> Option<u32>,
    marked: &[Point],
) -> Option<String> {
    let columns = if io::stdout().is_terminal() { columns() } else { FILE_COLUMNS };
    Some(format!("\n{heading}\n{}", jailbreak_draw::table(grid, value, marked, columns)?))
}

fn too_large() -> String {
    "\nThe distances do not fit here. `jailbreak field` writes or draws them.\n".to_owned()
}

fn spelled((row, column): Point) -> String {
    format!("row {row}, column {column}")
}
