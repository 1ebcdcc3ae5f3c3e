//! What there is to draw on a map, and what the legend calls it.

use jailbreak_core::words::counted;
use jailbreak_core::{
    Case, Cell, Field, Grid, Mask, Place, Places, Plan, Point, Problem, Route, UNREACHED,
};
use jailbreak_join::Tree;

/// A map, and the answer to a question about it.
#[derive(Debug)]
pub struct Scene<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) ways: Vec<&'a [Point]>,
    /// The border cells at which a way leaves the map.
    pub(crate) exits: Vec<Point>,
    pub(crate) opened: &'a [Point],
    /// The cells that the question names, as a [`Mark::Goal`] or a [`Mark::Start`].
    pub(crate) ends: Vec<(Mark, Mask)>,
    pub(crate) meeting: Option<Point>,
    pub(crate) heat: Option<Heat<'a>>,
    keys: Vec<Key>,
    width_first: bool,
    verdict: String,
}

/// In a picture, the number of a mark is the number of its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Floor,
    Wall,
    Door,
    Way,
    Opened,
    Start,
    Goal,
    Meeting,
    Unreached,
}

/// One entry of the legend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub(crate) mark: Mark,
    pub(crate) glyph: char,
    pub(crate) name: &'static str,
}

const fn key(mark: Mark, glyph: char, name: &'static str) -> Key {
    Key { mark, glyph, name }
}

const ROUTE: Key = key(Mark::Way, '─', "route");
const START: Key = key(Mark::Start, 'S', "start");
const WALL: Key = key(Mark::Wall, '█', "wall");
const FLOOR: Key = key(Mark::Floor, '·', "floor");
const TERRAIN: [Key; 4] =
    [key(Mark::Opened, 'O', "opened door"), key(Mark::Door, '#', "closed door"), WALL, FLOOR];

#[derive(Debug)]
pub(crate) struct Heat<'a> {
    pub(crate) field: &'a Field,
    pub(crate) farthest: u32,
    /// What the distances count.
    pub(crate) unit: &'static str,
    /// The number of cells that have a distance.
    reached: usize,
}

impl Heat<'_> {
    /// The number of shades that the distances take, if there may be at most `most`.
    pub(crate) fn shades(&self, most: u32) -> u32 {
        most.min(self.farthest + 1)
    }

    /// Which of those shades `distance` has.
    pub(crate) fn shade(&self, distance: u32, most: u32) -> u32 {
        (u64::from(distance) * u64::from(self.shades(most)) / u64::from(self.farthest + 1)) as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Up,
    Down,
    Left,
    Right,
}

impl<'a> Scene<'a> {
    /// Lays `plan` over the map of `case`.
    pub fn plan(case: &'a Case, plan: Option<&'a Plan>) -> Self {
        let opened = plan.map_or(&[][..], Plan::doors);
        let ways: Vec<_> = plan.into_iter().flat_map(Plan::routes).collect();
        let scene = if case.problem() == Problem::Algospot {
            let keys = [
                key(Mark::Start, '@', "start and goal"),
                ROUTE,
                key(Mark::Opened, 'X', "broken wall"),
                key(Mark::Door, '▒', "wall"),
                FLOOR,
            ];
            Self::bare(case.grid(), &keys, format!("break {}", counted(opened.len(), "wall")))
        } else {
            let keys =
                [key(Mark::Start, '$', "prisoner"), ROUTE, key(Mark::Meeting, 'M', "meeting cell")];
            let verdict = doors_or(plan.map(Plan::doors), "no way out");
            let exits = ways.iter().filter_map(|way| way.last().copied()).collect();
            Self { exits, ..Self::bare(case.grid(), &[&keys[..], &TERRAIN].concat(), verdict) }
        };
        Self {
            ways,
            opened,
            ends: vec![(Mark::Start, cells_of(case.grid(), &case.ends().map(Place::At).into()))],
            meeting: plan.and_then(Plan::meeting),
            width_first: case.problem().rules().width_first,
            ..scene
        }
    }

    /// The `route` from `sources` to `targets`, or those alone if there is none.
    pub fn route(
        grid: &'a Grid,
        sources: &Places,
        targets: &Places,
        route: Option<&'a Route>,
        door_cost: Option<u32>,
    ) -> Self {
        let cells = route.map_or(&[][..], Route::cells);
        let (sources, targets) = (cells_of(grid, sources), cells_of(grid, targets));
        let exits = [(cells.first(), &sources), (cells.last(), &targets)].into_iter();
        let keys = [&[START, key(Mark::Goal, 'G', "goal"), ROUTE][..], &TERRAIN].concat();
        let mut verdict = doors_or(route.map(Route::doors), "no way");
        if let Some(route) = route.filter(|_| door_cost.is_some()) {
            let sum = route.total();
            verdict += &format!(" in {}, at a cost of {sum}", counted(route.steps(), "step"));
        }
        Self {
            ways: route.map(Route::cells).into_iter().collect(),
            exits: exits
                .filter_map(|(end, places)| end.copied().filter(|&end| !places.contains(end)))
                .collect(),
            opened: route.map_or(&[], Route::doors),
            ends: vec![(Mark::Goal, targets), (Mark::Start, sources)],
            ..Self::bare(grid, &keys, verdict)
        }
    }

    /// The `tree` that joins `places`, or those alone if there is none.
    pub fn tree(grid: &'a Grid, places: &Places, tree: Option<&'a Tree>) -> Self {
        let ways: Vec<_> = tree.into_iter().flat_map(Tree::ways).collect();
        let mut verdict = doors_or(tree.map(Tree::doors), "no way");
        match tree.filter(|tree| !tree.is_exact()).map(Tree::bound) {
            Some(0) => verdict += " (not proven best)",
            Some(bound) => verdict += &format!(" (the fewest is at least {bound})"),
            None => {}
        }
        let mut marked = cells_of(grid, places);
        if places.mask().is_some_and(|mask| is_all_the_caves(grid, mask)) {
            marked = marked.among(grid, |word| word.door);
        }
        let has_outside = places.listed().contains(&Place::Outside);
        let keys =
            [&[key(Mark::Start, '$', "place"), key(Mark::Way, '─', "way")][..], &TERRAIN].concat();
        Self {
            exits: if has_outside { exits(grid, &ways) } else { Vec::new() },
            ways,
            opened: tree.map_or(&[], Tree::doors),
            ends: vec![(Mark::Start, marked)],
            ..Self::bare(grid, &keys, verdict)
        }
    }

    /// A heat map of `field`, the distances from `sources`.
    pub fn field(
        grid: &'a Grid,
        sources: &Places,
        field: &'a Field,
        door_cost: Option<u32>,
    ) -> Self {
        let labels = (0..field.height()).flat_map(|row| field.row(row));
        let distances = labels.copied().filter(|&label| label < UNREACHED);
        let (reached, farthest) =
            distances.fold((0, 0), |(count, most), distance| (count + 1, distance.max(most)));
        let keys = [
            START,
            key(Mark::Door, '#', "door (darker)"),
            WALL,
            key(Mark::Unreached, '-', "unreached"),
        ];
        let (unit, verdict) = match door_cost {
            None => ("doors", format!("up to {} from the start", counted(farthest, "door"))),
            Some(0) => ("steps", format!("up to {} from the start", counted(farthest, "step"))),
            Some(cost) => ("steps", format!("up to {farthest} steps, with {cost} more a door")),
        };
        Self {
            ends: vec![(Mark::Start, cells_of(grid, sources))],
            heat: Some(Heat { field, farthest, unit, reached }),
            ..Self::bare(grid, &keys, verdict)
        }
    }

    fn bare(grid: &'a Grid, keys: &[Key], verdict: String) -> Self {
        Self {
            grid,
            ways: Vec::new(),
            exits: Vec::new(),
            opened: &[],
            ends: Vec::new(),
            meeting: None,
            heat: None,
            keys: keys.to_vec(),
            width_first: false,
            verdict,
        }
    }

    /// The answer in words.
    pub fn verdict(&self) -> String {
        self.verdict.clone()
    }

    /// The sides by name, in the order of the problem's size line, and the answer.
    pub fn title(&self) -> String {
        let mut sides =
            [format!("height {}", self.grid.height()), format!("width {}", self.grid.width())];
        sides.rotate_left(self.width_first.into());
        format!("{}: {}", sides.join(", "), self.verdict)
    }

    /// The legend, without the places and walls that this map lacks.
    pub(crate) fn legend(&self) -> impl Iterator<Item = &Key> {
        let open: usize =
            self.grid.words().iter().map(|word| word.open().count_ones() as usize).sum();
        self.keys.iter().filter(move |key| match key.mark {
            Mark::Start | Mark::Goal => self.end_marks().any(|(_, mark)| mark == key.mark),
            Mark::Meeting => self.meeting.is_some(),
            Mark::Wall => open < self.grid.area(),
            Mark::Unreached => self.heat.as_ref().is_some_and(|heat| heat.reached < open),
            _ => true,
        })
    }

    pub(crate) fn glyph(&self, mark: Mark) -> char {
        self.keys.iter().find(|key| key.mark == mark).map_or(' ', |key| key.glyph)
    }

    /// What is at `point` before anything is drawn on it.
    pub(crate) fn ground(&self, point: Point) -> Mark {
        match self.grid.get(point) {
            Some(Cell::Wall) | None => Mark::Wall,
            _ if self.heat.as_ref().is_some_and(|heat| heat.field.get(point).is_none()) => {
                Mark::Unreached
            }
            Some(Cell::Door) => Mark::Door,
            Some(_) => Mark::Floor,
        }
    }

    /// The marked cells. Where one comes twice, the later mark is the one to show.
    pub(crate) fn marks(&self) -> impl Iterator<Item = (Point, Mark)> {
        let ways = self.ways.iter().flat_map(|way| way.iter().map(|&point| (point, Mark::Way)));
        let opened = self.opened.iter().map(|&point| (point, Mark::Opened));
        ways.chain(self.end_marks()).chain(opened)
    }

    pub(crate) fn end_marks(&self) -> impl Iterator<Item = (Point, Mark)> {
        self.ends.iter().flat_map(|(mark, cells)| cells.iter().map(|cell| (cell, *mark)))
    }

    pub(crate) fn is_end(&self, point: Point) -> bool {
        self.ends.iter().any(|(_, cells)| cells.contains(point))
    }

    /// The side through which a way leaves the map at `exit`.
    pub(crate) fn way_out(&self, (row, column): Point) -> Side {
        match (row, column) {
            (0, _) => Side::Up,
            (_, 0) => Side::Left,
            _ if column == self.grid.width() - 1 => Side::Right,
            _ => Side::Down,
        }
    }
}

fn cells_of(grid: &Grid, places: &Places) -> Mask {
    let mut cells = places.mask().cloned().unwrap_or_else(|| Mask::new(grid));
    for &place in places.listed().iter().filter(|&&place| place != Place::Outside) {
        grid.cells_of(place).for_each(|cell| cells.insert(cell));
    }
    cells
}

/// Whether `places` are all the floor, so that marks on them would only hide the map. Lone cells in
/// solid rock may be all the floor too, but those are hard to see without marks.
fn is_all_the_caves(grid: &Grid, places: &Mask) -> bool {
    let floor = Mask::of(grid, Cell::Floor);
    let side_by_side = floor.clone().among(grid, |word| word.floor >> 1).count();
    places.clone().among(grid, |word| word.floor) == floor && 4 * side_by_side > floor.count()
}

/// Each of a tree's `ways` ends on an earlier one, or else leaves the map.
fn exits(grid: &Grid, ways: &[&[Point]]) -> Vec<Point> {
    let (mut exits, mut walked) = (Vec::new(), Mask::new(grid));
    for way in ways {
        exits.extend(way.last().filter(|&&end| grid.on_border(end) && !walked.contains(end)));
        way.iter().for_each(|&point| walked.insert(point));
    }
    exits
}

fn doors_or(doors: Option<&[Point]>, no_way: &str) -> String {
    doors.map_or(no_way.to_owned(), |doors| format!("open {}", counted(doors.len(), "door")))
}
