//! The problems as stated, with no distances and no reduction: try sets of doors, and flood.

use jailbreak::{Case, Cell, Grid, Place, Point};

pub fn answer(case: &Case) -> Option<u32> {
    fewest_doors(case.grid(), |open| works(case, open))
}

/// The size of the smallest set of doors that `works`. Takes time exponential in the answer.
pub fn fewest_doors(grid: &Grid, works: impl Fn(&[Point]) -> bool) -> Option<u32> {
    let points =
        (0..grid.height()).flat_map(|row| (0..grid.width()).map(move |column| (row, column)));
    let doors: Vec<Point> = points.filter(|&at| grid.get(at) == Some(Cell::Door)).collect();
    works(&doors)
        .then(|| (0..).find(|&count| some_set_works(&works, &doors, &mut Vec::new(), count)))?
}

fn some_set_works(
    works: &impl Fn(&[Point]) -> bool,
    doors: &[Point],
    open: &mut Vec<Point>,
    more: u32,
) -> bool {
    if more == 0 {
        return works(open);
    }
    (0..doors.len()).any(|index| {
        open.push(doors[index]);
        let found = some_set_works(works, &doors[index + 1..], open, more - 1);
        open.pop();
        found
    })
}

/// Whether everyone gets out with just these doors open. They must be in reading order.
pub fn works(case: &Case, open: &[Point]) -> bool {
    let [a, b] = case.ends().map(Place::At);
    match case {
        Case::Jailbreak(_) => joins(case.grid(), open, &[a, b, Place::Outside]),
        _ => leads(case.grid(), open, &[a], &[b]),
    }
}

/// Whether some source leads to some target with just these doors open.
pub fn leads(grid: &Grid, open: &[Point], sources: &[Place], targets: &[Place]) -> bool {
    let seen = flood(grid, open, sources);
    stays_outside(sources, targets)
        || targets.iter().flat_map(|&target| cells(grid, target)).any(|at| seen[at.0][at.1])
}

/// Whether a way need not enter the map at all.
pub fn stays_outside(sources: &[Place], targets: &[Place]) -> bool {
    sources.contains(&Place::Outside) && targets.contains(&Place::Outside)
}

/// Whether all the places are connected with just these doors open.
pub fn joins(grid: &Grid, open: &[Point], places: &[Place]) -> bool {
    let root = places.iter().find(|&&place| place == Place::Outside).or(places.first());
    let seen = flood(grid, open, root.copied().as_slice());
    places.iter().all(|&place| match place {
        Place::At(at) => is_passable(grid, open, at) && seen[at.0][at.1],
        _ => true,
    })
}

fn is_passable(grid: &Grid, open: &[Point], at: Point) -> bool {
    grid.get(at) == Some(Cell::Floor) || open.binary_search(&at).is_ok()
}

fn cells(grid: &Grid, place: Place) -> Vec<Point> {
    let (bottom, right) = (grid.height() - 1, grid.width() - 1);
    let mut cells = match place {
        Place::At(at) => vec![at],
        _ => (0..=bottom)
            .flat_map(|row| [(row, 0), (row, right)])
            .chain((0..=right).flat_map(|column| [(0, column), (bottom, column)]))
            .collect(),
    };
    cells.retain(|&at| matches!(grid.get(at), Some(Cell::Floor | Cell::Door)));
    cells
}

/// One may stand on a closed door to begin with, but not come in through it.
fn flood(grid: &Grid, open: &[Point], sources: &[Place]) -> Vec<Vec<bool>> {
    let mut seen = vec![vec![false; grid.width()]; grid.height()];
    let mut stack = Vec::new();
    for &source in sources {
        let can_start = |&at: &Point| source != Place::Outside || is_passable(grid, open, at);
        stack.extend(cells(grid, source).into_iter().filter(can_start));
    }
    while let Some((row, column)) = stack.pop() {
        if !std::mem::replace(&mut seen[row][column], true) {
            let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
            let around = [(row + 1, column), (row, column + 1), (up, column), (row, left)];
            stack.extend(around.into_iter().filter(|&to| is_passable(grid, open, to)));
        }
    }
    seen
}
