//! Prisons that mislead a choice of solver: how they look says little about where the work is.
//!
//! They break no student's solution, so they are in the benchmark and in no corpus.

use jailbreak_core::Cell::{self, Door, Floor, Wall};

use crate::Family;
use crate::adversarial::prison;
use crate::canvas::Canvas;

pub(crate) const FAMILIES: &[Family] = &[
    prison("wide-snake", "a winding way of doors, two cells wide", wide_snake).needs(7, 8),
    prison("stairs", "diagonal ways of doors that turn at every cell", stairs).needs(5, 5),
    prison("hall", "a hall of doors beside a long corridor that nobody enters", hall).needs(8, 8),
    prison("near-exit", "narrow ways everywhere, and prisoners beside an exit", near_exit)
        .needs(5, 5),
];

/// A way of doors, `lanes` cells wide, that winds down from row 1 and ends above row `end`.
/// Returns its last row.
fn snake(canvas: &mut Canvas, lanes: usize, end: usize) -> usize {
    let (right, mut last) = (canvas.width - 2, 1);
    for (nth, top) in (1..=end - lanes).step_by(lanes + 1).enumerate() {
        last = top + lanes - 1;
        canvas.block((top, 1), (last, right), Door);
        if nth > 0 {
            let left = if nth % 2 == 0 { 1 } else { right + 1 - lanes };
            canvas.block((top - 1, left), (top - 1, left + lanes - 1), Door);
        }
    }
    last
}

fn wide_snake(canvas: &mut Canvas) {
    let last = snake(canvas, 2, canvas.height - 1);
    canvas[(last / 6 * 3 + 1, 0)] = Door;
    let columns = [(); 2].map(|()| canvas.inner_point().1);
    canvas.prisoners = Some([(1, columns[0]), (last, columns[1])]);
}

/// ```text
/// *##*##
/// ##*##*
/// #*##*#
/// ```
fn diagonals(canvas: &mut Canvas, cell: Cell) {
    canvas.fill(|_, (row, column)| if (row + column) % 3 == 0 { Wall } else { cell });
}

fn stairs(canvas: &mut Canvas) {
    diagonals(canvas, Door);
    let (row, third) = (canvas.inner_point().0 / 2 + canvas.height / 4, canvas.width / 3);
    canvas.prisoners = Some([(row, third), (row, 2 * third)]);
}

fn hall(canvas: &mut Canvas) {
    let (bottom, right) = (canvas.height - 1, canvas.width - 1);
    let top = (canvas.height * 7 / 8).min(bottom - 1);
    snake(canvas, 1, top - 1);
    canvas.block((top, 1), (bottom - 1, right - 1), Door);
    let exit = canvas.inner_point().1;
    canvas[(bottom, exit)] = Door;
    canvas.prisoners = Some([(top, 1), (top, right - 1)]);
}

fn near_exit(canvas: &mut Canvas) {
    diagonals(canvas, Floor);
    let column = canvas.inner_point().1.min(canvas.width - 3);
    canvas.prisoners = Some([(1, column), (1, column + 2)]);
}
