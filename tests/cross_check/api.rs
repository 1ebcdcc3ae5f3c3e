use jailbreak::{Case, Cell, DEFAULT, Grid, MapError, Maze, Prison, Problem};
use jailbreak_families::Sampler;

#[test]
fn bad_maps_are_errors() {
    let grid = |height, width| {
        Grid::from_fn(height, width, |at| if at == (0, 1) { Cell::Wall } else { Cell::Floor })
    };
    assert_eq!(grid(0, 3), Err(MapError::Empty));
    for (height, width) in [(8193, 8192), (1, (1 << 20) + 1), (usize::MAX, usize::MAX)] {
        assert_eq!(grid(height, width), Err(MapError::TooLarge));
    }
    assert_eq!(Grid::from_cells(2, 2, &[Cell::Door; 3]), Err(MapError::CellCount(3)));
    let grid = grid(2, 2).unwrap();
    assert_eq!(grid.clone().set((2, 0), Cell::Door), Err(MapError::OffMap((2, 0))));
    assert_eq!(Prison::new(grid.clone(), [(0, 0), (0, 2)]), Err(MapError::OffMap((0, 2))));
    assert_eq!(Prison::new(grid.clone(), [(0, 0), (0, 1)]), Err(MapError::NotOnFloor((0, 1))));
    assert_eq!(Prison::new(grid.clone(), [(1, 1), (1, 1)]), Err(MapError::SameCell((1, 1))));
    assert_eq!(Maze::new(grid), Err(MapError::SolidWall((0, 1))));
}

#[test]
fn batches_keep_their_order() {
    let mut sampler = Sampler::new(Problem::Jailbreak, 1, "stream");
    let cases: Vec<Case> = (0..1500).map(|_| sampler.any(2..=100)).collect();
    let expected: Vec<_> = cases.iter().map(jailbreak::solve).collect();
    assert_eq!(jailbreak::solve_batch(&cases, DEFAULT), expected);
}
