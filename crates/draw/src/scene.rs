//! What there is to draw on a map, and what the legend calls it.

use jailbreak_core::words::counted;
use jailbreak_core::{Case, Cell, Field, Grid, Mask, Place, Places, Plan, Point, Problem, Route};
use jailbreak_join::Tree;
use jailbreak_terrain::{CostField, CostRoute, Terrain};

use crate::backdrop::Backdrop;
use crate::classes::Classes;
use crate::heat::Heat;
use crate::numbers::rounded;

/// A map, and the answer to a question about it.
#[derive(Debug)]
pub struct Scene<'a> {
    pub(crate) map: Backdrop<'a>,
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
const GOAL: Key = key(Mark::Goal, 'G', "goal");
const UNREACHED: Key = key(Mark::Unreached, '-', "unreached");
const WALL: Key = key(Mark::Wall, '█', "wall");
const FLOOR: Key = key(Mark::Floor, '·', "floor");
const GROUND: [Key; 4] =
    [key(Mark::Opened, 'O', "opened door"), key(Mark::Door, '#', "closed door"), WALL, FLOOR];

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
        let map = Backdrop::Grid(case.grid());
        let scene = if case.problem() == Problem::Algospot {
            let keys = [
                key(Mark::Start, '@', "start and goal"),
                ROUTE,
                key(Mark::Opened, 'X', "broken wall"),
                key(Mark::Door, '▒', "wall"),
                FLOOR,
            ];
            Self::bare(map, &keys, format!("break {}", counted(opened.len(), "wall")))
        } else {
            let keys =
                [key(Mark::Start, '$', "prisoner"), ROUTE, key(Mark::Meeting, 'M', "meeting cell")];
            let verdict = doors_or(plan.map(Plan::doors), "no way out");
            let exits = ways.iter().filter_map(|way| way.last().copied()).collect();
            Self { exits, ..Self::bare(map, &[&keys[..], &GROUND].concat(), verdict) }
        };
        Self {
            ways,
            opened,
            ends: vec![(Mark::Start, map.cells_of(&case.ends().map(Place::At).into()))],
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
        let keys = [&[START, GOAL, ROUTE][..], &GROUND].concat();
        let mut verdict = doors_or(route.map(Route::doors), "no way");
        if let Some(route) = route.filter(|_| door_cost.is_some()) {
            let sum = route.total();
            verdict += &format!(" in {}, at a cost of {sum}", counted(route.steps(), "step"));
        }
        let opened = route.map_or(&[][..], Route::doors);
        let scene = Self { opened, ..Self::bare(Backdrop::Grid(grid), &keys, verdict) };
        scene.with_way(sources, targets, route.map(Route::cells))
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
        let mut marked = Backdrop::Grid(grid).cells_of(places);
        if places.mask().is_some_and(|mask| is_all_the_caves(grid, mask)) {
            marked = marked.among(grid, |word| word.door);
        }
        let has_outside = places.listed().contains(&Place::Outside);
        let keys =
            [&[key(Mark::Start, '$', "place"), key(Mark::Way, '─', "way")][..], &GROUND].concat();
        Self {
            exits: if has_outside { exits(grid, &ways) } else { Vec::new() },
            ways,
            opened: tree.map_or(&[], Tree::doors),
            ends: vec![(Mark::Start, marked)],
            ..Self::bare(Backdrop::Grid(grid), &keys, verdict)
        }
    }

    /// A heat map of `field`, the distances from `sources`.
    pub fn field(
        grid: &'a Grid,
        sources: &Places,
        field: &'a Field,
        door_cost: Option<u32>,
    ) -> Self {
        let keys = [START, key(Mark::Door, '#', "door (darker)"), WALL, UNREACHED];
        let heat = Heat::of_field(field, if door_cost.is_some() { "steps" } else { "doors" });
        let verdict = match door_cost {
            None => format!("up to {} from the start", counted(heat.farthest, "door")),
            Some(0) => format!("up to {} from the start", counted(heat.farthest, "step")),
            Some(cost) => format!("up to {} steps, with {cost} more a door", heat.farthest),
        };
        Self::bare(Backdrop::Grid(grid), &keys, verdict).with_heat(sources, heat)
    }

    /// The `route` from `sources` to `targets` over the shaded costs, or those alone if there is none.
    pub fn cost_route(
        terrain: &'a Terrain,
        sources: &Places,
        targets: &Places,
        route: Option<&'a CostRoute>,
    ) -> Self {
        let verdict = route.map_or("no way".to_owned(), |route| {
            format!("a cost of {} in {}", rounded(route.cost(), 7), counted(route.steps(), "step"))
        });
        let scene = Self::bare(Backdrop::Terrain(terrain), &[START, GOAL, ROUTE, WALL], verdict);
        scene.with_way(sources, targets, route.map(CostRoute::cells))
    }

    /// A heat map of `field`, the costs from `sources`.
    pub fn cost_field(terrain: &'a Terrain, sources: &Places, field: &'a CostField) -> Self {
        let (heat, dearest) = Heat::of_costs(field);
        let verdict = format!("a cost of up to {} from the start", rounded(dearest, 7));
        let scene = Self::bare(Backdrop::Terrain(terrain), &[START, WALL, UNREACHED], verdict);
        scene.with_heat(sources, heat)
    }

    fn bare(map: Backdrop<'a>, keys: &[Key], verdict: String) -> Self {
        Self {
            map,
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

    fn with_way(self, sources: &Places, targets: &Places, way: Option<&'a [Point]>) -> Self {
        let cells = way.unwrap_or_default();
        let (sources, targets) = (self.map.cells_of(sources), self.map.cells_of(targets));
        let ends = [(cells.first(), &sources), (cells.last(), &targets)].into_iter();
        let exits =
            ends.filter_map(|(end, places)| end.copied().filter(|&end| !places.contains(end)));
        Self {
            ways: way.into_iter().collect(),
            exits: exits.collect(),
            ends: vec![(Mark::Goal, targets), (Mark::Start, sources)],
            ..self
        }
    }

    fn with_heat(self, sources: &Places, heat: Heat<'a>) -> Self {
        Self { ends: vec![(Mark::Start, self.map.cells_of(sources))], heat: Some(heat), ..self }
    }

    /// The classes of cost by which the ground is shaded, if it is.
    pub(crate) fn classes(&self, most: usize) -> Option<Classes<'a>> {
        match self.map {
            Backdrop::Terrain(terrain) if self.heat.is_none() => Some(Classes::of(terrain, most)),
            _ => None,
        }
    }

    /// The answer in words.
    pub fn verdict(&self) -> String {
        self.verdict.clone()
    }

    /// The sides by name, in the order of the problem's size line, and the answer.
    pub fn title(&self) -> String {
        let mut sides =
            [format!("height {}", self.map.height()), format!("width {}", self.map.width())];
        sides.rotate_left(self.width_first.into());
        format!("{}: {}", sides.join(", "), self.verdict)
    }

    /// The legend, without the places and walls that this map lacks.
    pub(crate) fn legend(&self) -> impl Iterator<Item = &Key> {
        let open = self.map.open_cells();
        self.keys.iter().filter(move |key| match key.mark {
            Mark::Start | Mark::Goal => self.end_marks().any(|(_, mark)| mark == key.mark),
            Mark::Meeting => self.meeting.is_some(),
            Mark::Wall => open < self.map.height() * self.map.width(),
            Mark::Unreached => self.heat.as_ref().is_some_and(|heat| heat.reached < open),
            _ => true,
        })
    }

    pub(crate) fn glyph(&self, mark: Mark) -> char {
        self.keys.iter().find(|key| key.mark == mark).map_or(' ', |key| key.glyph)
    }

    /// What is at `point` before anything is drawn on it.
    pub(crate) fn ground(&self, point: Point) -> Mark {
        match self.map.cell(point) {
            Cell::Wall => Mark::Wall,
            _ if self.heat.as_ref().is_some_and(|heat| heat.get(point).is_none()) => {
                Mark::Unreached
            }
            Cell::Door => Mark::Door,
            _ => Mark::Floor,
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
            _ if column == self.map.width() - 1 => Side::Right,
            _ => Side::Down,
        }
    }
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
