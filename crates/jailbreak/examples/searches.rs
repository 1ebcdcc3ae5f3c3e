//! The four searches of docs/tutorial.md, written to be read. The solvers' crates have fast ones.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use jailbreak::{Grid, Point};

const MAP: &str = "\
****#****
*$#.#.#$*
*...*#***
*****.***
*********
";

type Distances = HashMap<Point, u32>;
/// Returns the distances, and how many cells were taken from the queue.
type Search = fn(&Grid, Point) -> (Distances, usize);

fn cost(grid: &Grid, cell: Point) -> u32 {
    u32::from(grid.is_door(cell))
}

/// This one is wrong.
fn plain_bfs(grid: &Grid, start: Point) -> (Distances, usize) {
    let (mut distance, mut taken) = (Distances::from([(start, 0)]), 0);
    let mut queue = VecDeque::from([start]);
    while let Some(cell) = queue.pop_front() {
        taken += 1;
        for next in grid.neighbours(cell) {
            let offer = distance[&cell] + cost(grid, next);
            if distance.get(&next).copied().is_none() {
                distance.insert(next, offer);
                queue.push_back(next);
            }
        }
    }
    (distance, taken)
}

fn relaxation(grid: &Grid, start: Point) -> (Distances, usize) {
    let (mut distance, mut taken) = (Distances::from([(start, 0)]), 0);
    let mut queue = VecDeque::from([start]);
    while let Some(cell) = queue.pop_front() {
        taken += 1;
        for next in grid.neighbours(cell) {
            let offer = distance[&cell] + cost(grid, next);
            if distance.get(&next).is_none_or(|&known| offer < known) {
                distance.insert(next, offer);
                queue.push_back(next);
            }
        }
    }
    (distance, taken)
}

fn zero_one_bfs(grid: &Grid, start: Point) -> (Distances, usize) {
    let (mut distance, mut taken) = (Distances::from([(start, 0)]), 0);
    let mut queue = VecDeque::from([start]);
    while let Some(cell) = queue.pop_front() {
        taken += 1;
        for next in grid.neighbours(cell) {
            let offer = distance[&cell] + cost(grid, next);
            if distance.get(&next).is_none_or(|&known| offer < known) {
                distance.insert(next, offer);
                if grid.is_door(next) { queue.push_back(next) } else { queue.push_front(next) }
            }
        }
    }
    (distance, taken)
}

fn dijkstra(grid: &Grid, start: Point) -> (Distances, usize) {
    let (mut distance, mut taken) = (Distances::from([(start, 0)]), 0);
    let mut heap = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((_, cell))) = heap.pop() {
        taken += 1;
        for next in grid.neighbours(cell) {
            let offer = distance[&cell] + cost(grid, next);
            if distance.get(&next).is_none_or(|&known| offer < known) {
                distance.insert(next, offer);
                heap.push(Reverse((offer, next)));
            }
        }
    }
    (distance, taken)
}

/// For each search, its distances from the left prisoner.
fn reports() -> Result<[String; 4], jailbreak::ReadError> {
    let cases = jailbreak::parse(MAP)?;
    let grid = cases[0].grid();
    let searches: [(&str, Search); 4] = [
        ("Plain BFS", plain_bfs),
        ("Relaxation", relaxation),
        ("0-1 BFS", zero_one_bfs),
        ("Dijkstra", dijkstra),
    ];
    Ok(searches.map(|(name, search)| {
        let (distance, taken) = search(grid, (1, 1));
        let mut text = format!("{name} took {taken} cells from its queue:\n");
        for cell in grid.points() {
            text += &distance.get(&cell).map_or("*".to_owned(), u32::to_string);
            text.push(if cell.1 + 1 == grid.width() { '\n' } else { ' ' });
        }
        text
    }))
}

fn main() -> Result<(), jailbreak::ReadError> {
    print!("{}", reports()?.join("\n"));
    Ok(())
}

#[test]
fn the_tutorial_quotes_this_code_and_its_output() {
    let (page, code) = (include_str!("../../../docs/tutorial.md"), include_str!("searches.rs"));
    assert!(page.contains(MAP));
    for report in reports().unwrap() {
        assert!(page.contains(&report), "the tutorial lacks:\n{report}");
    }
    for block in page.split("```rust\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            assert!(code.contains(line.trim()), "the tutorial made up: {line}");
        }
    }
}
