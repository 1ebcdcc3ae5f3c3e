//! Maps like those that people draw, play on and measure with.

use jailbreak_core::Cell::{Door, Floor, Wall};
use jailbreak_core::{Point, Problem};

use crate::Family;
use crate::canvas::Canvas;

pub(crate) const FAMILIES: &[Family] = &[
    realistic("noise-sparse", "random cells: 15% walls, 30% doors", |canvas| {
        canvas.scatter(15, 30)
    })
    .of_random_cells(),
    realistic("noise", "random cells: 25% walls, 35% doors", |canvas| canvas.scatter(25, 35))
        .of_random_cells(),
    realistic("noise-dense", "random cells: 10% walls, 75% doors", |canvas| canvas.scatter(10, 75))
        .of_random_cells(),
    realistic("cellblock", "random cells inside a wall with one to three exits", cellblock)
        .of_random_cells(),
    realistic("yard", "open floor with a little clutter, inside a wall", yard).of_random_cells(),
    realistic("rooms", "rooms with doors, joined by corridors", rooms).needs(5, 5),
    realistic("maze", "a perfect maze: one way between any two cells", |canvas| {
        maze(canvas, 12, 0)
    })
    .needs(3, 5),
    realistic("braid", "a maze with loops and many doors", |canvas| maze(canvas, 25, 15))
        .needs(3, 5),
    realistic("rings", "concentric walls, each with a few doors", rings).needs(5, 5),
    realistic("caves", "rounded caverns in rock that is partly soft", caves).needs(3, 3),
];

const fn realistic(name: &'static str, summary: &'static str, draw: fn(&mut Canvas)) -> Family {
    Family { realistic: true, ..Family::new(name, summary, draw) }
}

pub(crate) fn cellblock(canvas: &mut Canvas) {
    let (walls, doors) = (canvas.dice.within(5..=25), canvas.dice.within(30..=65));
    canvas.scatter(walls, doors);
    let exits = canvas.dice.within(1..=3);
    canvas.enclose(exits);
}

fn yard(canvas: &mut Canvas) {
    canvas.scatter(8, 6);
    canvas.enclose(2);
}

/// Splits the floor again and again. Walls lie on even lines and doors on odd ones, so no wall
/// blocks a door. The longest walls are doubled, with a corridor between.
fn rooms(canvas: &mut Canvas) {
    canvas.cells.fill(Floor);
    let mut open: Vec<[[usize; 2]; 2]> = vec![[[1, canvas.height - 2], [1, canvas.width - 2]]];
    while let Some(room) = open.pop() {
        let axis = usize::from(room[1][1] - room[1][0] > room[0][1] - room[0][0]);
        let ([low, high], [first, last]) = (room[axis], room[1 - axis]);
        let whole_map = high + 2 == canvas.height.max(canvas.width) && low == 1;
        if high - low < if whole_map { 2 } else { canvas.dice.within(4..=12) } {
            continue;
        }
        let point = |across: usize, along: usize| -> Point {
            if axis == 0 { (across, along) } else { (along, across) }
        };
        let gap = if high - low > 24 { 2 } else { 0 };
        let margin = (high - low) / 8;
        let near = low + 1 + 2 * canvas.dice.within(margin..=(high - low - gap - 2) / 2 - margin);
        for line in (near..=near + gap).step_by(2) {
            canvas.block(point(line, first - 1), point(line, last + 1), Wall);
            for _ in 0..=canvas.dice.below(2 + (last - first) / 12) {
                let along = first + 2 * canvas.dice.within(0..=(last - first) / 2);
                canvas[point(line, along)] = Door;
            }
        }
        for part in [[low, near - 1], [near + gap + 1, high]] {
            let mut smaller = room;
            smaller[axis] = part;
            open.push(smaller);
        }
    }
    canvas.enclose(3);
}

/// Carves depth first through the odd points. `loops` percent of them get one more door.
fn maze(canvas: &mut Canvas, doors: usize, loops: usize) {
    let (height, width) = (canvas.height, canvas.width);
    let around = |(row, column): Point| {
        let (up, left) = (row.wrapping_sub(2), column.wrapping_sub(2));
        [(up, column), (row, left), (row + 2, column), (row, column + 2)]
            .into_iter()
            .filter(move |&(row, column)| row < height - 1 && column < width - 1)
    };
    let between = |a: Point, b: Point| ((a.0 + b.0) / 2, (a.1 + b.1) / 2);
    let (mut trail, mut choices) = (vec![(1, 1)], Vec::new());
    canvas[(1, 1)] = Floor;
    while let Some(&here) = trail.last() {
        choices.clear();
        choices.extend(around(here).filter(|&next| canvas[next] == Wall));
        if choices.is_empty() {
            trail.pop();
            choices.extend(around(here).filter(|&next| canvas[between(here, next)] == Wall));
            if !choices.is_empty() && canvas.dice.percent(loops) {
                let next = canvas.dice.pick(&choices);
                canvas[between(here, next)] = Door;
            }
            continue;
        }
        let next = canvas.dice.pick(&choices);
        canvas[between(here, next)] = canvas.door_or(Floor, doors);
        canvas[next] = Floor;
        trail.push(next);
    }
    let exit = (0, 1 + 2 * canvas.dice.below((width - 1) / 2));
    canvas[exit] = Door;
}

fn rings(canvas: &mut Canvas) {
    let (height, width) = (canvas.height, canvas.width);
    let pitch = canvas.dice.within(2..=3);
    // In a maze, a door would be just more wall.
    let gap = if canvas.problem == Problem::Algospot { Floor } else { Door };
    canvas.fill(|dice, (row, column)| {
        let depth = row.min(column).min(height - 1 - row).min(width - 1 - column);
        match depth % pitch {
            0 if dice.percent(3) => gap,
            0 => Wall,
            _ => Floor,
        }
    });
    for depth in (0..height.min(width).div_ceil(2) - 1).step_by(pitch) {
        let column = canvas.dice.within(depth + 1..=width - depth - 2);
        let row = canvas.dice.pick(&[depth, height - 1 - depth]);
        canvas[(row, column)] = Door;
    }
}

/// Smooths noise by majority vote. Most of the rock can be dug through.
fn caves(canvas: &mut Canvas) {
    let (height, width) = (canvas.height, canvas.width);
    canvas.scatter(53, 0);
    for _ in 0..3 {
        let rock: Vec<u8> = canvas.cells.iter().map(|&cell| u8::from(cell == Wall)).collect();
        canvas.fill(|_, (row, column)| {
            if row == 0 || column == 0 || row == height - 1 || column == width - 1 {
                return Wall;
            }
            let three = |row: usize| rock[row * width + column - 1..][..3].iter().sum::<u8>();
            if three(row - 1) + three(row) + three(row + 1) >= 5 { Wall } else { Floor }
        });
    }
    for index in 0..canvas.cells.len() {
        if canvas.cells[index] == Wall {
            canvas.cells[index] = canvas.door_or(Wall, 65);
        }
    }
}
