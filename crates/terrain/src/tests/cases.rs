//! Single questions with known answers.

use std::ops::ControlFlow;

use jailbreak_core::{CostError, Costs, FindError, Mask, Place, PlaceError};

use super::{Oracle, map, terrain};
use crate::{Moves, Search, Sources, Step, Terrain};

fn even(height: usize, width: usize, cost: f64, moves: Moves) -> Terrain {
    Terrain::new(Costs::from_fn(height, width, |_| cost).unwrap(), moves).unwrap()
}

#[test]
fn a_route_on_even_ground_keeps_to_the_line() {
    let diagonal = Moves::new().diagonal(true);
    for moves in [Moves::new(), diagonal, diagonal.cut_corners(true), diagonal.cell_size(2.0, 3.0)]
    {
        for (cost, is_all_even) in [(0.0, true), (0.3, true), (0.3, false)] {
            let mut land = even(60, 150, cost, moves);
            land.set((59, 0), if is_all_even { cost } else { 0.1 }).unwrap();
            let route = land.route((5, 3), (45, 140), Search::new()).unwrap().unwrap();
            for &(row, column) in route.cells() {
                let on_line = 5.0 + (column as f64 - 3.0) * 40.0 / 137.0;
                assert!((row as f64 - on_line).abs() < 1.0, "{moves:?} {cost}: {row}, {column}");
            }
        }
    }
}

#[test]
fn a_tie_goes_to_the_earlier_source_but_each_keeps_its_own_cell() {
    let nearest = |cost, places: [Place; 2]| {
        even(1, 5, cost, Moves::new()).nearest(places, Search::new()).unwrap().1.into_vec()
    };
    let (left, right) = (Place::At((0, 0)), Place::At((0, 4)));
    assert_eq!(nearest(1.0, [left, right]), [1, 1, 1, 2, 2]);
    assert_eq!(nearest(1.0, [right, left]), [2, 2, 1, 1, 1]);
    assert_eq!(nearest(0.0, [left, right]), [1, 1, 1, 1, 2]);
}

#[test]
fn more_sources_than_the_buckets_should_hold_give_the_same_field() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (height, width) = (400, 8);
    let costs = (0..height * width).map(|_| 1.0 + rng.f64()).collect();
    let oracle = Oracle { height, width, costs, moves: Moves::new().diagonal(true) };
    let cells: Vec<_> = oracle.points().filter(|&(row, _)| row > 30 && rng.u8(..8) == 0).collect();
    let mut mask = Mask::empty(height, width);
    cells.iter().for_each(|&cell| mask.insert(cell));
    let mut sources = Sources::new();
    sources.push_labelled(mask, (100..).take(cells.len()).collect());
    let (field, nearest) = terrain(&oracle).nearest(sources, Search::new()).unwrap();
    let places: Vec<_> = cells.iter().map(|&cell| (Place::At(cell), 0.0)).collect();
    assert_eq!(field.into_vec(), oracle.field(&places, false));
    assert!(cells.iter().zip(100..).all(|(&cell, label)| nearest.get(cell) == label));
}

#[test]
fn costs_that_outgrow_their_storage_stay_as_given() {
    for first in [1.0, 0.1] {
        let mut land = even(1, 300, first, Moves::new());
        let costs: Vec<f64> = (0..300).map(|column| 0.1 + f64::from(column)).collect();
        costs.iter().enumerate().for_each(|(column, &cost)| land.set((0, column), cost).unwrap());
        let mut row = [0.0; 300];
        land.read_row(0, &mut row);
        assert_eq!(row[..], costs);
    }
}

#[test]
fn what_makes_no_sense_is_refused_with_its_position() {
    let negative = |cell| CostError::Negative { cell, cost: -2.0 };
    assert_eq!(Costs::new(2, 2, vec![1.0, f64::NAN, -2.0, -1.0]), Err(negative((1, 0))));
    assert_eq!(Costs::new(2, 2, vec![1.0f32]), Err(CostError::CellCount(1)));
    assert_eq!(Costs::from_fn(1 << 15, 1 << 16, |_| 1.0), Err(CostError::TooLarge));
    for size in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let costs = Costs::from_fn(1, 1, |_| 1.0).unwrap();
        let refusal = Terrain::new(costs, Moves::new().cell_size(1.0, size)).unwrap_err();
        assert_eq!(refusal, CostError::CellSize);
    }

    let mut land = even(2, 3, 1.0, Moves::new());
    assert_eq!(land.set((0, 1), -2.0), Err(negative((0, 1))));
    assert_eq!(land.set((2, 0), 1.0), Err(CostError::OffMap((2, 0))));
    land.set((1, 1), f64::NAN).unwrap();
    assert_eq!(land.route((0, 0), (1, 1), Search::new()), Err(PlaceError::OnWall.at((1, 1))));
    let off_map = PlaceError::OffMap { height: 2, width: 3 }.at((2, 1));
    assert_eq!(land.routes(&[[(0, 0), (2, 1)]], Search::new()), Err(off_map));
    assert_eq!(land.field((0, 0), Search::new().within(f64::NAN)), Err(FindError::BadWithin));
    let mut sources = Sources::new();
    sources.push((0, 0), 1, f64::NAN);
    assert_eq!(land.field(sources, Search::new()), Err(FindError::StartNotFinite));
}

#[test]
fn a_sum_past_what_can_be_held_is_refused_with_its_position() {
    for step in [Step::Entered, Step::Mean] {
        let mut land = even(1, 4, 1e308, Moves::new().diagonal(true).step(step));
        let refusal = FindError::SumTooLarge((0, 2));
        assert_eq!(land.field((0, 0), Search::new()), Err(refusal.clone()));
        assert_eq!(land.route((0, 0), (0, 3), Search::new()), Err(refusal));
        assert_eq!(land.measure((0, 0), (0, 1), Search::new()), Ok(Some(1e308)));
        assert_eq!(land.measure((0, 0), (0, 3), Search::new().within(1e308)), Ok(None));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_map_past_the_memory_is_refused() {
    assert_eq!(Terrain::check_memory(100, 100), Ok(()));
    let refusal = Terrain::check_memory(1 << 25, 1 << 25);
    assert!(matches!(refusal, Err(FindError::Memory { needed, available }) if needed > available));
}

#[test]
fn a_watcher_hears_of_progress_and_can_cancel() {
    let mut land = even(500, 500, 1.0, Moves::new());
    let mut heard = Vec::new();
    let search = Search::new().watch(|progress| {
        heard.push(progress);
        if heard.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(land.field((0, 0), search), Err(FindError::Cancelled));
    assert!(heard[0].done < heard[1].done && heard[1].all == 250_000);
    assert_eq!(land.measure((499, 499), (0, 0), Search::new()), Ok(Some(998.0)));
}

#[test]
fn a_near_question_reaches_no_more_cells_on_a_large_map() {
    let reached = [60, 600].map(|side| {
        let cost = |(row, column): (usize, usize)| (1 + (row * 7 + column * 3) % 5) as f64;
        let costs = Costs::from_fn(side, side, cost).unwrap();
        let mut land = Terrain::new(costs, Moves::new().diagonal(true)).unwrap();
        land.route((30, 30), (33, 35), Search::new()).unwrap();
        let by_route = land.reached();
        land.field((30, 30), Search::new().within(6.0)).unwrap();
        [by_route, land.reached()]
    });
    assert_eq!(reached[0], reached[1]);
}

#[test]
fn steps_into_a_cell_are_those_of_the_rules() {
    for seed in (0..96).step_by(7) {
        let (oracle, _) = map(seed, 6);
        let land = terrain(&oracle);
        for to in oracle.points() {
            let mut steps: Vec<_> = land.steps_into(to).collect();
            steps.sort_by_key(|&(from, _)| from);
            let allowed = oracle.points().filter_map(|from| Some((from, oracle.step(from, to)?)));
            assert_eq!(steps, allowed.collect::<Vec<_>>());
        }
    }
}
