//! Wrong solutions to Algospot.

use crate::Model::{Marked, Ordered, Plain, Several};
use crate::map::{DOWN, EIGHT, FOUR, LEFT, Map, Moves, Queue, RIGHT, UP};
use crate::{Mistake, Printed, STACK_ORDER, SWAPPED_ENDS, SWAPPED_SIDES};

pub(crate) const MISTAKES: &[Mistake] = &[
    Mistake::new(
        "first-visit-wins",
        "As in a plain BFS, or with pop() for popleft(), the first visit wins, but a longer way can break fewer walls.",
        Ordered(|map, moves| to_goal(map, moves, Queue::FirstVisit)),
    ),
    // Both causes give the very same answers, so the sentence must be true of either.
    Mistake::new(
        "right-and-down",
        "It finds only ways that go right and down, as when a table is filled from above and from the left, or a cell whose distance falls is not visited again.",
        Plain(|map| to_goal(map, &[DOWN, RIGHT], Queue::Deque)),
    ),
    Mistake::new(
        SWAPPED_SIDES,
        "It swaps width and height: the first line gives the width first.",
        Several(&[
            |map| right(&map.with_sides_swapped()),
            |map| swapped_rows(map, b'.'),
            |map| swapped_rows(map, b'#'),
        ]),
    ),
    Mistake::new(
        "start-unset",
        "It never sets the start's distance, which is the answer when the maze is one cell.",
        Plain(|map| right(map).filter(|_| map.cells.len() > 1)),
    ),
    Mistake::new(
        "never-up",
        "It never moves up, but the cheapest way may have to.",
        Plain(|map| to_goal(map, &[DOWN, LEFT, RIGHT], Queue::Deque)),
    ),
    Mistake::new(
        "never-left",
        "It never moves left, but the cheapest way may have to.",
        Plain(|map| to_goal(map, &[UP, DOWN, RIGHT], Queue::Deque)),
    ),
    Mistake::new(
        "diagonal-moves",
        "It also moves diagonally, but a move goes to one of four neighbours.",
        Plain(|map| to_goal(map, EIGHT, Queue::Deque)),
    ),
    Mistake::new(
        "few-sweeps",
        "It relaxes the whole table a few times over, but a winding way needs a sweep for each turn.",
        Plain(few_sweeps),
    ),
    Mistake::new(
        "past-the-edge",
        "Its bounds check is off by one, so it walks on free cells below and right of the maze.",
        Plain(past_the_edge),
    ),
    Mistake::new(
        "small-infinity",
        "Its value for unvisited is 100, but an answer can be as high as 197.",
        Plain(|map| right(map).map(|answer| answer.min(100))),
    ),
    Mistake::new(
        "signed-byte",
        "It keeps distances in a signed byte, but an answer can be as high as 197.",
        Plain(|map| right(map).filter(|&answer| answer < 128)),
    ),
    Mistake::new(
        "swapped-ends",
        SWAPPED_ENDS,
        Marked(|map, moves, marking| to_goal(map, moves, Queue::DoorsFirst(marking))),
    ),
    // In some orders it runs along the edge to the goal, just as a plain BFS does.
    Mistake::new(
        "stack-order",
        STACK_ORDER,
        Marked(|map, moves, marking| to_goal(map, moves, Queue::Stack(marking))),
    )
    .kind_of("first-visit-wins"),
];

fn to_goal(map: &Map, moves: Moves, rule: Queue) -> Printed {
    map.search(&[0], moves, rule).distances.pop().flatten()
}

fn right(map: &Map) -> Printed {
    to_goal(map, FOUR, Queue::Deque)
}

/// Read row by row, the cells stay in place, and those never read count as `unread`.
fn swapped_rows(map: &Map, unread: u8) -> Printed {
    let height = map.width;
    let width = map.height;
    let cell = |at: usize| match (at / width, at % width) {
        (row, column) if row < map.height && column < map.width => {
            map.cells[row * map.width + column]
        }
        _ => unread,
    };
    right(&Map { height, width, cells: (0..height * width).map(cell).collect() })
}

fn few_sweeps(map: &Map) -> Printed {
    let count = map.cells.len();
    let mut distances = vec![i64::MAX / 2; count];
    distances[0] = 0;
    for _ in 0..3 {
        for at in (0..count).chain((0..count).rev()) {
            for to in map.neighbours(at, FOUR) {
                distances[to] = distances[to].min(distances[at] + map.cost(to));
            }
        }
    }
    distances.pop()
}

fn past_the_edge(map: &Map) -> Printed {
    let mut padded = map.ringed();
    let width = padded.width;
    padded.cells[..width].fill(b'*');
    padded.cells.iter_mut().step_by(width).for_each(|cell| *cell = b'*');
    padded.distances(width + 1)[map.height * width + map.width]
}
