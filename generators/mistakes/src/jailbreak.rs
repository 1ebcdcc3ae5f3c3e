//! Wrong solutions to Jailbreak. Most are the three-search solution with one thing changed.

use std::collections::{BTreeSet, VecDeque};

use crate::Model::{Marked, Ordered, Plain, Several, SeveralOrdered, Stateful};
use crate::map::{EIGHT, FOUR, Map, Moves, Queue, Tree};
use crate::{Mistake, Printed, STACK_ORDER, SWAPPED_ENDS, SWAPPED_SIDES};

pub(crate) const MISTAKES: &[Mistake] = &[
    Mistake::new(
        "sealed-floor",
        "It adds up the -1 of cells that nobody reaches, so sealed floor gives a negative answer.",
        Plain(|map| best_cell(map, |sum, door| Some(sum.unwrap_or(-3) - 2 * door))),
    ),
    Mistake::new(
        "sealed-door",
        "It skips floor that nobody reaches, but still adds up the -1 of a sealed door.",
        Plain(|map| {
            best_cell(map, |sum, door| Some(sum.or((door == 1).then_some(-3))? - 2 * door))
        }),
    ),
    Mistake::new(
        "first-visit-wins",
        "It is a plain BFS where the first visit wins, but a longer way can pass fewer doors.",
        Ordered(|map, moves| {
            three_searches(&map.ringed(), moves, Queue::FirstVisit, once_per_door)
        }),
    ),
    Mistake::new(
        "one-path-per-exit",
        "It merges one best path per prisoner and exit, but a tie or a detour can share more doors.",
        Ordered(one_path_per_exit),
    ),
    Mistake::new(
        "one-then-the-other",
        "It frees one prisoner cheaply and then the other, but the best shared way may be neither one's best.",
        Ordered(one_then_the_other),
    ),
    Mistake::new(
        "doors-opened-in-place",
        "It opens doors in the map while searching, so later searches pass them for free.",
        Ordered(doors_opened_in_place),
    ),
    Mistake::new(
        "meet-on-door",
        "It forgets to subtract 2 when the three ways meet on a door, which all three paid for.",
        Plain(|map| best_cell(map, |sum, _| sum)),
    ),
    Mistake::new(
        "separate-escapes",
        "It adds two separate escapes, so a shared door is counted twice.",
        Plain(|map| pairwise(map).map(|[_, a, b]| a + b)),
    ),
    Mistake::new(
        "stale-state",
        "It keeps state from the previous case, such as the cells round the map or the best answer so far.",
        Stateful(&[|maps| stale_map(maps, false), |maps| stale_map(maps, true), stale_best]),
    ),
    Mistake::new(
        "subtracts-one",
        "It subtracts 1 and not 2 when the three ways meet on a door.",
        Plain(|map| best_cell(map, |sum, door| Some(sum? - door))),
    ),
    Mistake::new(
        "floor-only",
        "It lets the ways meet only on floor, but the best meeting can be on a door.",
        Plain(|map| best_cell(map, |sum, door| sum.filter(|_| door == 0))),
    ),
    Mistake::new(
        "never-apart",
        "It makes the prisoners meet inside the map, but they may leave by different exits.",
        Plain(never_apart),
    ),
    Mistake::new(
        "no-fork",
        "It joins the two cheapest pairs of prisoners and outside, but the ways can fork in between.",
        Plain(|map| pairwise(map).map(|[ab, a, b]| ab + a + b - ab.max(a).max(b))),
    ),
    Mistake::new(
        "half-the-triangle",
        "It halves the sum of the three pairwise distances, which is right only if the map has no loops.",
        Plain(|map| pairwise(map).map(|[ab, a, b]| (ab + a + b) / 2)),
    ),
    Mistake::new(
        "prisoner-blocks",
        "It walks only on . and #, so one prisoner blocks the other's way.",
        Plain(prisoner_blocks),
    ),
    Mistake::new(
        "one-per-row",
        "It looks for one prisoner in each row, but both can be in the same row.",
        Plain(|map| {
            let [a, b] = map.prisoners();
            right(map).filter(|_| a / map.width != b / map.width)
        }),
    ),
    Mistake::new(
        "diagonal-moves",
        "It also moves diagonally, but a move goes to one of four neighbours.",
        Plain(|map| three_searches(&map.ringed(), EIGHT, Queue::Deque, once_per_door)),
    ),
    Mistake::new(
        "no-room-for-ring",
        "Its arrays have no room for the last row or column of the outside when a side is 100.",
        Plain(no_room_for_ring),
    ),
    Mistake::new(
        "small-infinity",
        "Its value for unvisited is too small, such as 1000 or 5000, but an answer can be over 6000.",
        Several(&[
            |map| right(map).filter(|&answer| answer < 1000),
            |map| right(map).filter(|&answer| answer < 5000),
        ]),
    ),
    Mistake::new(
        "swapped-ends",
        SWAPPED_ENDS,
        Marked(|map, moves, marking| {
            three_searches(&map.ringed(), moves, Queue::DoorsFirst(marking), once_per_door)
        }),
    ),
    Mistake::new(
        "stack-order",
        STACK_ORDER,
        Marked(|map, moves, marking| {
            three_searches(&map.ringed(), moves, Queue::Stack(marking), once_per_door)
        }),
    ),
    Mistake::new(
        "unreached-is-zero",
        "It leaves a distance of 0 on cells that nobody reaches, so sealed floor gives 0 and a sealed door gives -2.",
        Plain(|map| best_cell(map, |sum, door| Some(sum.unwrap_or(0) - 2 * door))),
    )
    .without_own_test(),
    Mistake::new(
        "dfs-skips-ties",
        "It opens one prisoner's way depth first and then frees the other, but it skips ways that are no cheaper, and those can share more doors.",
        SeveralOrdered(&[
            |map, moves| dfs_skips_ties(map, moves, usize::MAX),
            |map, moves| dfs_skips_ties(map, moves, 1),
        ]),
    )
    .without_own_test(),
    Mistake::new(
        SWAPPED_SIDES,
        "It swaps height and width: the first line of a case gives the height first.",
        Plain(|map| right(&map.with_sides_swapped())),
    )
    .without_own_test(),
];

/// What a cell scores, from the sum of its three distances (if it has them) and its own cost.
type Score = fn(Option<i64>, i64) -> Option<i64>;

fn once_per_door(sum: Option<i64>, door: i64) -> Option<i64> {
    Some(sum? - 2 * door)
}

fn least_score(map: &Map, fields: &[Vec<Option<i64>>; 3], score: Score) -> Printed {
    let open = (0..map.cells.len()).filter(|&at| map.cells[at] != b'*');
    open.filter_map(|at| score(fields.iter().map(|field| field[at]).sum(), map.cost(at))).min()
}

fn three_searches(ringed: &Map, moves: Moves, rule: Queue, score: Score) -> Printed {
    let [a, b] = ringed.prisoners();
    let fields = [a, b, 0].map(|source| ringed.search(&[source], moves, rule).distances);
    least_score(ringed, &fields, score)
}

fn best_cell(map: &Map, score: Score) -> Printed {
    three_searches(&map.ringed(), FOUR, Queue::Deque, score)
}

fn right(map: &Map) -> Printed {
    best_cell(map, once_per_door)
}

/// The distances between the prisoners, and from each to the outside.
fn pairwise(map: &Map) -> Option<[i64; 3]> {
    let map = map.ringed();
    let [a, b] = map.prisoners();
    let from_a = map.distances(a);
    let from_b = map.distances(b);
    Some([from_a[b]?, from_a[0]?, from_b[0]?])
}

fn never_apart(map: &Map) -> Printed {
    let [a, b] = map.prisoners();
    let outside = map.search(&map.exits(), FOUR, Queue::Deque).distances;
    least_score(map, &[map.distances(a), map.distances(b), outside], once_per_door)
}

fn one_path_per_exit(map: &Map, moves: Moves) -> Printed {
    let trees = map.prisoners().map(|prisoner| map.search(&[prisoner], moves, Queue::Deque));
    let exits = map.exits();
    let cheapest = |tree: &Tree| exits.iter().filter_map(|&exit| tree.distances[exit]).min();
    let apart = cheapest(&trees[0])? + cheapest(&trees[1])?;
    let shared = exits.iter().filter(|&&exit| {
        trees.iter().all(|tree| tree.distances[exit].is_some_and(|doors| doors < apart))
    });
    let together = shared.map(|&exit| {
        let cells: BTreeSet<usize> = trees.iter().flat_map(|tree| tree.way(exit)).collect();
        cells.into_iter().map(|at| map.cost(at)).sum()
    });
    together.chain([apart]).min()
}

/// Tries both orders of the prisoners, which makes it the hardest form to catch.
fn one_then_the_other(map: &Map, moves: Moves) -> Printed {
    let map = map.ringed();
    let [a, b] = map.prisoners();
    let escape = |first: usize, second: usize| {
        let tree = map.search(&[first], moves, Queue::Deque);
        let mut opened = map.clone();
        let doors = tree.distances[0]?;
        tree.way(0).for_each(|at| opened.cells[at] = b'.');
        Some(doors + opened.distances(second)[0]?)
    };
    escape(a, b).min(escape(b, a))
}

/// Opens the first prisoner's way to each of the `tried` cheapest exits, and then frees the other.
fn dfs_skips_ties(map: &Map, moves: Moves, tried: usize) -> Printed {
    let [first, second] = map.prisoners();
    let (tree, mut exits) = map.depth_first(first, moves);
    exits.retain(|&at| map.on_border(at));
    exits.sort_by_key(|&at| tree.distances[at]);
    let border = map.exits();
    let mut last_doors = BTreeSet::new();
    let mut best = None;
    for exit in exits.into_iter().take(tried) {
        let doors = tree.distances[exit]?;
        if best.is_some_and(|best| best <= doors) {
            break;
        }
        // Ways with the same last door open the same doors.
        if !last_doors.insert(tree.way(exit).find(|&at| map.cost(at) > 0)) {
            continue;
        }
        let mut opened = map.clone();
        tree.way(exit).for_each(|at| opened.cells[at] = b'.');
        let distances = opened.distances(second);
        let total = doors + border.iter().filter_map(|&at| distances[at]).min()?;
        best = Some(total.min(best.unwrap_or(total)));
    }
    best
}

fn doors_opened_in_place(map: &Map, moves: Moves) -> Printed {
    let mut map = map.ringed();
    let escapes = map.prisoners().map(|prisoner| {
        let mut seen = vec![false; map.cells.len()];
        let mut queue = VecDeque::from([(prisoner, 0)]);
        while let Some((at, doors)) = queue.pop_front() {
            if map.on_border(at) {
                return Some(doors);
            }
            let unseen: Vec<usize> = map.neighbours(at, moves).filter(|&to| !seen[to]).collect();
            for to in unseen {
                seen[to] = true;
                match std::mem::replace(&mut map.cells[to], b'.') {
                    b'#' => queue.push_back((to, doors + 1)),
                    _ => queue.push_front((to, doors)),
                }
            }
        }
        None
    });
    escapes.into_iter().sum()
}

/// Reads each map into one global array, whose ring is floor only until a larger map covers it.
/// Read as a C string, each row is followed by a NUL, which passes for floor.
fn stale_map(maps: &[Map], as_c_strings: bool) -> Vec<Printed> {
    let mut global = [[b'.'; 102]; 102];
    let solve = |map: &Map| {
        for (row, line) in map.cells.chunks(map.width).enumerate() {
            global[row + 1][1..=map.width].copy_from_slice(line);
            if as_c_strings {
                global[row + 1][map.width + 1] = 0;
            }
        }
        let height = map.height + 2;
        let width = map.width + 2;
        let cells = global[..height].iter().flat_map(|line| &line[..width]).copied().collect();
        let seen = Map { height, width, cells };
        let [a, b] = map.ringed().prisoners();
        least_score(&seen, &[a, b, 0].map(|source| seen.distances(source)), once_per_door)
    };
    maps.iter().map(solve).collect()
}

fn stale_best(maps: &[Map]) -> Vec<Printed> {
    let mut best = i64::MAX;
    let solve = |map: &Map| {
        best = best.min(right(map)?);
        Some(best)
    };
    maps.iter().map(solve).collect()
}

fn prisoner_blocks(map: &Map) -> Printed {
    let mut map = map.ringed();
    let [a, b] = map.prisoners();
    (map.cells[a], map.cells[b]) = (b'*', b'*');
    least_score(&map, &[a, b, 0].map(|source| map.distances(source)), once_per_door)
}

fn no_room_for_ring(map: &Map) -> Printed {
    let mut map = map.ringed();
    for (at, cell) in map.cells.iter_mut().enumerate() {
        if at / map.width > 100 || at % map.width > 100 {
            *cell = b'*';
        }
    }
    three_searches(&map, FOUR, Queue::Deque, once_per_door)
}
