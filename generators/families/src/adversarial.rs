//! Maps that are built to break some kind of solution, and named for it.

use jailbreak_core::Cell::{self, Door, Floor, Wall};
use jailbreak_core::Point;
use jailbreak_core::Problem::{Algospot, Jailbreak};

use crate::Family;
use crate::canvas::Canvas;
use crate::realistic::cellblock;

pub(crate) const FAMILIES: &[Family] = &[
    prison("shared-door", "two ways that meet on a door and leave together", shared_door)
        .needs(3, 5),
    prison("detour", "a shared way out that is neither prisoner's best", detour).needs(4, 11),
    Family::new("ties", "a lattice of equally cheap ways", ties).needs(3, 3),
    prison("apart", "prisoners who can meet only outside", apart).needs(3, 5),
    prison("sealed-floor", "floor that nobody can reach", |canvas| sealed(canvas, Floor))
        .needs(5, 4),
    prison("sealed-door", "doors that nobody can reach", |canvas| sealed(canvas, Door)).needs(5, 4),
    prison(
        "door-corridor",
        "one winding corridor of doors: an answer in the thousands",
        door_corridor,
    )
    .needs(3, 5),
    Family::new("all-walls", "a door or breakable wall on nearly every cell", all_walls),
    maze("needs-up", "the cheap way must go up", |canvas| canvas.transposed(switchback))
        .needs(2, 5),
    maze("needs-left", "the cheap way must go left", switchback).needs(5, 2),
    prison("on-border", "one prisoner or both on the border", on_border),
    prison("adjacent", "prisoners side by side", adjacent).needs(2, 2),
    prison("same-row", "both prisoners in one row", same_row).needs(1, 4),
    Family {
        default_size: (2, 2),
        ..Family::new("smallest", "any cells at all, for the least sizes", smallest)
    },
    Family {
        default_size: (2, 100),
        ..Family::new("thinnest", "a strip with bars across it", thinnest)
    },
    Family::new("largest", "the answer hangs on the outermost rows and columns", largest)
        .needs(4, 4),
    prison(
        "relax-trap",
        "doors with longer free ways round, then a hall: FIFO relaxation crawls",
        relax_trap,
    )
    .needs(8, 7),
];

pub(crate) const fn prison(
    name: &'static str,
    summary: &'static str,
    draw: fn(&mut Canvas),
) -> Family {
    Family::new(name, summary, draw).only_for(Jailbreak)
}

const fn maze(name: &'static str, summary: &'static str, draw: fn(&mut Canvas)) -> Family {
    Family::new(name, summary, draw).only_for(Algospot)
}

fn along(row: usize, columns: std::ops::Range<usize>) -> impl Iterator<Item = Point> {
    columns.map(move |column| (row, column))
}

/// Two legs of `leg` doors each meet on a door, the first of `trunk` doors on the way up and out.
///
/// ```text
/// *****#*****
/// *****#*****
/// ***$###$***
/// ```
fn fork(
    canvas: &mut Canvas,
    row: usize,
    [left, middle, right]: [usize; 3],
    leg: usize,
    trunk: usize,
) {
    canvas.corridor(along(row, left + 1..middle), leg);
    canvas.corridor(along(row, middle + 1..right), leg);
    canvas.corridor((0..row).map(|row| (row, middle)), trunk - 1);
    canvas[(row, middle)] = Door;
    canvas.prisoners = Some([(row, left), (row, right)]);
}

fn shared_door(canvas: &mut Canvas) {
    let (row, dice) = (canvas.inner_point().0, &mut canvas.dice);
    let middle = dice.within(2..=canvas.width - 3);
    let (left, right) = (dice.within(1..=middle - 1), dice.within(middle + 1..=canvas.width - 2));
    let (leg, trunk) = (dice.below(middle - left), dice.within(1..=row + 1));
    fork(canvas, row, [left, middle, right], leg, trunk);
}

/// Each prisoner also has an exit of their own, as dear as the trunk alone. Both are tempted,
/// yet with legs under half the trunk, sharing is cheaper.
fn detour(canvas: &mut Canvas) {
    let (height, width, dice) = (canvas.height, canvas.width, &mut canvas.dice);
    let trunk = dice.within(3..=(height - 1).min((width - 5) / 2));
    let leg = dice.within(1..=((trunk - 1) / 2).min((width - 3) / 2 - trunk));
    let middle = dice.within(trunk + leg + 1..=width - trunk - leg - 2);
    let left = dice.within(trunk..=middle - leg - 1);
    let right = dice.within(middle + leg + 1..=width - trunk - 1);
    let row = dice.within(trunk - 1..=height - 2);
    fork(canvas, row, [left, middle, right], leg, trunk);
    canvas.corridor(along(row, 0..left), trunk);
    canvas.corridor(along(row, right + 1..width), trunk);
}

fn ties(canvas: &mut Canvas) {
    canvas.fill(|dice, (row, column)| match row % 2 + column % 2 {
        0 => Wall,
        1 if dice.percent(92) => Door,
        _ => Floor,
    });
    let exits = canvas.dice.within(2..=6);
    canvas.enclose(exits);
}

fn apart(canvas: &mut Canvas) {
    cellblock(canvas);
    let (bottom, right) = (canvas.height - 1, canvas.width - 1);
    let divide = canvas.dice.within(2..=right - 2);
    canvas.block((0, divide), (bottom, divide), Wall);
    let first = (canvas.inner_point().0, canvas.dice.within(1..=divide - 1));
    let second = (canvas.inner_point().0, canvas.dice.within(divide + 1..=right - 1));
    for (row, column) in [first, second] {
        canvas.corridor((0..row).map(|row| (row, column)), row.div_ceil(2));
    }
    canvas.prisoners = Some([first, second]);
}

/// The second row holds pockets of `pocket`, with solid wall all round.
fn sealed(canvas: &mut Canvas, pocket: Cell) {
    cellblock(canvas);
    let (height, width) = (canvas.height, canvas.width);
    canvas.block((0, 0), (2, width - 1), Wall);
    for _ in 0..width.div_ceil(4) {
        let column = canvas.inner_point().1;
        canvas[(1, column)] = pocket;
    }
    let (left, dice) = (canvas.dice.within(1..=width - 3), &mut canvas.dice);
    let columns = [left, dice.within(left + 1..=width - 2)];
    canvas.prisoners = Some(columns.map(|column| (dice.within(3..=height - 2), column)));
}

/// The cells of a way that winds along every other row, from the top left inner corner down.
fn winding(height: usize, width: usize) -> Vec<Point> {
    let mut way = Vec::new();
    for row in (1..height - 1).step_by(2) {
        let turn = |column: usize| if row % 4 == 1 { column } else { width - 1 - column };
        way.extend((row > 1).then_some((row - 1, turn(1))));
        way.extend((1..width - 1).map(|column| (row, turn(column))));
    }
    way
}

fn door_corridor(canvas: &mut Canvas) {
    let mut way = winding(canvas.height, canvas.width);
    way.iter().for_each(|&point| canvas[point] = Door);
    canvas[(1, 0)] = Door;
    let deepest = way.pop().expect("the map has an inside");
    canvas.prisoners = Some([canvas.dice.pick(&way), deepest]);
}

fn all_walls(canvas: &mut Canvas) {
    canvas.cells.fill(Door);
    for _ in 0..canvas.dice.below(6) {
        let hole = canvas.inner_point();
        canvas[hole] = Floor;
    }
}

/// An odd number of free lanes from side to side, so that the last one ends at the goal.
fn switchback(canvas: &mut Canvas) {
    let (bottom, right) = (canvas.height - 1, canvas.width - 1);
    let turns = 2 * canvas.dice.within((bottom / 12).max(1)..=bottom / 4);
    let lane = |nth: usize| nth * bottom / turns;
    for nth in 0..=turns {
        let end = if nth % 2 == 0 { right } else { 0 };
        canvas.block((lane(nth), end), (lane((nth + 1).min(turns)), end), Floor);
        let doors = usize::from(canvas.dice.percent(25));
        canvas.corridor(along(lane(nth), 0..right + 1), doors);
    }
}

fn on_border(canvas: &mut Canvas) {
    cellblock(canvas);
    let (height, width) = (canvas.height, canvas.width);
    let mut border_point = || {
        let (row, column) = (canvas.dice.below(height), canvas.dice.below(width));
        canvas.dice.pick(&[(0, column), (height - 1, column), (row, 0), (row, width - 1)])
    };
    let (first, other) = (border_point(), border_point());
    let second = if canvas.dice.percent(15) { other } else { canvas.inner_point() };
    canvas.prisoners = Some([first, if second == first { canvas.next_to(first) } else { second }]);
}

fn adjacent(canvas: &mut Canvas) {
    cellblock(canvas);
    let (row, column) = canvas.inner_point();
    let beside = |at: usize| if at > 1 { at - 1 } else { at ^ 1 };
    let other = canvas.dice.pick(&[(beside(row), column), (row, beside(column))]);
    canvas.prisoners = Some([(row, column), other]);
}

fn same_row(canvas: &mut Canvas) {
    cellblock(canvas);
    let (row, left) = (canvas.inner_point().0, canvas.dice.within(1..=canvas.width - 3));
    let right = canvas.dice.within(left + 1..=canvas.width - 2);
    canvas.prisoners = Some([(row, left), (row, right)]);
}

fn smallest(canvas: &mut Canvas) {
    canvas.scatter(30, 35);
}

fn thinnest(canvas: &mut Canvas) {
    if canvas.height > canvas.width {
        return canvas.transposed(thinnest);
    }
    canvas.scatter(15, 15);
    for column in 0..canvas.width {
        if canvas.dice.percent(30) {
            canvas.block((0, column), (canvas.height - 1, column), Door);
        }
    }
}

/// The cheap way hugs two sides, and the prisoners sit in opposite corners.
fn largest(canvas: &mut Canvas) {
    let (bottom, right) = (canvas.height - 1, canvas.width - 1);
    canvas.scatter(5, 80);
    let inset = usize::from(canvas.problem == Jailbreak);
    canvas.enclose(0);
    let (row, column) = (canvas.dice.pick(&[inset, bottom - inset]), |row| {
        if row == inset { right - inset } else { inset }
    });
    canvas.corridor(along(row, inset..right + 1 - inset), right / 5);
    canvas.corridor((inset..bottom + 1 - inset).map(|each| (each, column(row))), bottom / 5);
    let exit = canvas.dice.pick(&[(bottom, right - 1), (bottom - 1, right)]);
    canvas[exit] = Door;
    canvas.prisoners = Some([(1, 1), (bottom - 1, right - 1)]);
}

/// Each door has a free way round that is two steps longer. So the hall is labelled once through
/// every door, then again through all but one, and so on down to none.
///
/// ```text
/// $.#...#...#..
/// *...*...*...*
/// ```
fn relax_trap(canvas: &mut Canvas) {
    let (height, width) = (canvas.height, canvas.width);
    let bands = (height / 6).max(1);
    for band in 0..bands {
        let row = 1 + 3 * band;
        let turn = |column: usize| if band % 2 == 0 { column } else { width - 1 - column };
        canvas.block((row, 1), (row, width - 2), Floor);
        for door in (2..width - 4).step_by(4) {
            canvas.block((row + 1, turn(door - 1)), (row + 1, turn(door + 1)), Floor);
            canvas[(row, turn(door))] = Door;
        }
        canvas.block((row, turn(width - 2)), (row + 2, turn(width - 2)), Floor);
    }
    canvas.block((1 + 3 * bands, 1), (height - 2, width - 2), Floor);
    // The exit and both prisoners come before the chain, so that all three searches run down it.
    canvas[(0, 1)] = Door;
    canvas.prisoners = Some([(1, 1), (2, canvas.dice.within(1..=3))]);
    let pillar = (height - 2, canvas.inner_point().1);
    canvas[pillar] = Wall;
}
