//! What each value means in one file: what the legend says, or else what is usual for its kind.

use jailbreak_core::{Cell, Problem};

use super::label::{Label, Pattern};
use super::legend::Role;
use super::request::{Goal, Request};
use super::value::Value;
use crate::text::heading::Alphabet;

/// The families of formats, by what their cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Characters.
    Rows,
    /// Characters with meanings of their own.
    MovingAi,
    /// Numbers and characters.
    Table,
    /// Numbers.
    Raster,
    /// Pixels.
    Picture,
}

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    /// In a mask, its cells are the doors.
    pub(super) cell: Cell,
    /// What is stored where the goal [keeps numbers](Goal::keeps_numbers).
    pub(super) number: f64,
    pub(super) reason: Reason,
    pub(super) is_place: bool,
}

/// Why a value means what it does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Named,
    Usual,
    /// A place is floor.
    Place,
    /// Nothing names it. Only a pixel may yet go by its shade.
    Unnamed,
    Refused(Objection),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Objection {
    /// The legend gives it both these roles.
    Disputed(Role, Role),
    /// It is a door as a number, and floor as a pixel.
    White,
    NegativeCost,
    DoorWithoutCost,
}

pub(super) struct Meanings {
    pub(super) kind: Kind,
    pub(super) goal: Goal,
    named: Vec<(Pattern, Role)>,
    pub(super) places: Vec<(Label, Pattern)>,
    /// To the nearest number that the file can hold, so that 0.1 names a `float32` too.
    round: fn(f64) -> f64,
    are_numbers_costs: bool,
    door_cost: Option<f64>,
    /// The file is a raster that shows the number 1 as white.
    pub(super) is_one_white: bool,
    /// The shade of a pixel is its index in a palette.
    pub(super) has_indices: bool,
}

impl Meanings {
    pub(super) fn new(request: &Request, kind: Kind, round: fn(f64) -> f64) -> Self {
        let &Request { legend, goal, .. } = request;
        // Rows of digits hold numbers too, unless they are to be floor and doors.
        let has_numbers = goal != Goal::Cells || !matches!(kind, Kind::Rows | Kind::MovingAi);
        let fitted = |it: Pattern| if has_numbers { it.for_numbers(round) } else { it };
        let applies = |&&(pattern, role): &&(Pattern, Role)| match role {
            Role::Cost(_) => goal == Goal::Costs,
            Role::Cell(_) if pattern.is_character() => kind != Kind::Picture,
            Role::Cell(_) => has_numbers,
        };
        let named = legend.named.iter().filter(applies);
        let prisoners = if matches!(kind, Kind::Rows | Kind::Table) { "$" } else { "" };
        let places = legend.clone().places(prisoners).places.into_iter();
        Self {
            kind,
            goal,
            named: named.map(|&(pattern, role)| (fitted(pattern), role)).collect(),
            places: places.map(|label| (label, fitted(label.into()))).collect(),
            round,
            are_numbers_costs: goal == Goal::Costs && legend.takes_numbers_as_costs(),
            door_cost: legend.door_cost,
            is_one_white: false,
            has_indices: false,
        }
    }

    pub(super) fn are_numbers_costs(&self) -> bool {
        self.are_numbers_costs
    }

    /// Whether they are, and the legend makes an exception of none.
    pub(super) fn are_all_numbers_costs(&self) -> bool {
        self.are_numbers_costs && self.patterns().all(Pattern::is_character)
    }

    /// Whether a number stands for itself, and is not only a label.
    pub(super) fn are_numbers_wanted(&self) -> bool {
        self.are_numbers_costs || matches!(self.goal, Goal::Mask | Goal::Numbers)
    }

    /// All that the legend names, places included.
    pub(super) fn patterns(&self) -> impl Iterator<Item = Pattern> {
        let places = self.places.iter().map(|&(_, pattern)| pattern);
        self.named.iter().map(|&(pattern, _)| pattern).chain(places)
    }

    /// The value as the patterns know it.
    pub(super) fn comparable(&self, value: Value) -> Value {
        match value {
            Value::Character(character) if self.goal != Goal::Cells => Value::in_table(character),
            _ => value,
        }
    }

    pub(super) fn of(&self, given: Value) -> Meaning {
        let value = self.comparable(given);
        let is_place = self.places.iter().any(|(_, pattern)| pattern.matches(value));
        let (role, reason) = match (self.named(value), self.goal) {
            (Some(named), _) => named,
            (None, Goal::Cells) => self.as_cell(value, is_place),
            (None, Goal::Costs) => self.as_cost(given, is_place),
            (None, Goal::Mask | Goal::Numbers) => return self.as_number(value),
        };
        let (cell, number, reason) = match (role, self.door_cost) {
            (Role::Cost(cost), _) => (Cell::Floor, cost, reason),
            (Role::Cell(Cell::Floor), _) => (Cell::Floor, 1.0, reason),
            (Role::Cell(Cell::Door), None) if self.goal == Goal::Costs => {
                (Cell::Door, f64::INFINITY, Reason::Refused(Objection::DoorWithoutCost))
            }
            (Role::Cell(Cell::Door), cost) => (Cell::Door, 1.0 + cost.unwrap_or(0.0), reason),
            (Role::Cell(wall), _) => (wall, f64::INFINITY, reason),
        };
        Meaning { cell, number, reason, is_place }
    }

    fn as_cell(&self, value: Value, is_place: bool) -> (Role, Reason) {
        let is_zero_floor =
            || matches!(self.named(Value::Number(0.0)), Some((Role::Cell(Cell::Floor), _)));
        let (cell, reason) = match (value, self.usual(value)) {
            (Value::Number(1.0), _) if self.is_one_white && !is_zero_floor() => {
                (Cell::Door, Reason::Refused(Objection::White))
            }
            (Value::Number(_) | Value::NoData(_), Some(cell)) => (cell, Reason::Usual),
            _ if is_place => (Cell::Floor, Reason::Place),
            (Value::Character(_), Some(cell)) => (cell, Reason::Usual),
            (_, usual) => (usual.unwrap_or(Cell::Wall), Reason::Unnamed),
        };
        (Role::Cell(cell), reason)
    }

    /// The numbers 0 and 1 have no usual cost, since a table of classes may have left them out.
    fn as_cost(&self, given: Value, is_place: bool) -> (Role, Reason) {
        let wall = Role::Cell(Cell::Wall);
        let value = self.comparable(given);
        match (self.number_in(value), value, self.usual(value)) {
            (Some(number), ..) if is_wall(number) => (wall, Reason::Usual),
            (Some(..0.0), ..) if self.are_numbers_costs => {
                (wall, Reason::Refused(Objection::NegativeCost))
            }
            (Some(cost), ..) if self.are_numbers_costs => (Role::Cost(cost), Reason::Usual),
            _ if is_place && !matches!(given, Value::Number(_)) => {
                (Role::Cell(Cell::Floor), Reason::Place)
            }
            (_, Value::Character(_), Some(cell)) => (Role::Cell(cell), Reason::Usual),
            _ => (wall, Reason::Unnamed),
        }
    }

    fn as_number(&self, value: Value) -> Meaning {
        let found = self.number_in(value);
        let number = found.filter(|number| !number.is_nan()).unwrap_or(0.0);
        Meaning {
            cell: if number == 0.0 { Cell::Floor } else { Cell::Door },
            number,
            reason: if found.is_some() { Reason::Usual } else { Reason::Unnamed },
            is_place: false,
        }
    }

    /// It is NaN for no-data. A character or a colour has none.
    fn number_in(&self, value: Value) -> Option<f64> {
        match value {
            Value::Number(number) => Some(number),
            Value::NoData(_) => Some(f64::NAN),
            Value::Pixel { shade, .. } if self.has_indices || value.is_grey() => Some(shade.into()),
            _ => None,
        }
    }

    /// What `value` is to a legend that names nothing.
    pub(super) fn usual(&self, value: Value) -> Option<Cell> {
        match value {
            Value::Character(character) if self.kind == Kind::MovingAi => match character {
                '.' | 'G' | 'S' => Some(Cell::Floor),
                '@' | 'O' | 'T' | 'W' => Some(Cell::Door),
                _ => None,
            },
            Value::Character(character) => {
                let byte = u8::try_from(character).ok()?;
                Problem::ALL.iter().find_map(|problem| problem.rules().cell(byte))
            }
            Value::Number(0.0) => Some(Cell::Floor),
            Value::Number(1.0) => Some(Cell::Door),
            Value::Number(-1.0) | Value::NoData(-1.0) => Some(Cell::Wall),
            Value::Number(_) | Value::NoData(_) => None,
            Value::Pixel { .. } => Some(if value.is_dark() { Cell::Door } else { Cell::Floor }),
        }
    }

    /// Whether the legend makes this kind of cell of anything.
    pub(super) fn names(&self, cell: Cell) -> bool {
        self.named.iter().any(|&(_, role)| role == Role::Cell(cell))
    }

    /// With no more digits than the file's numbers have.
    pub(super) fn shortest(&self, value: Value) -> Value {
        let Value::Number(number) = value else { return value };
        let mut spellings = (0..17).filter_map(|digits| format!("{number:.digits$e}").parse().ok());
        let is_alike = |&short: &f64| (self.round)(short) == number && number.fract() != 0.0;
        spellings.find(is_alike).map_or(value, Value::Number)
    }

    /// A single value is an exception to the ranges round it.
    fn named(&self, value: Value) -> Option<(Role, Reason)> {
        [false, true].into_iter().find_map(|wants_range| {
            let mut roles = self.named.iter().filter_map(|&(pattern, role)| {
                let is_range = matches!(pattern, Pattern::Range(..));
                (is_range == wants_range && pattern.matches(value)).then_some(role)
            });
            let role = roles.next()?;
            let dispute = |other| Reason::Refused(Objection::Disputed(role, other));
            Some((
                role,
                roles.find(|other| !other.agrees_with(role)).map_or(Reason::Named, dispute),
            ))
        })
    }
}

impl Alphabet for Meanings {
    fn has(&self, character: char) -> bool {
        self.of(Value::in_table(character)).reason != Reason::Unnamed
    }

    fn has_number(&self, number: f64) -> bool {
        self.of(Value::Number(number)).reason != Reason::Unnamed
    }

    fn is_open(&self) -> bool {
        true
    }
}

/// Whether this cost stands for a wall.
pub(super) fn is_wall(cost: f64) -> bool {
    cost == -1.0 || cost == f64::INFINITY || cost.is_nan()
}

/// The flag for characters. That for values adds `-values`.
pub(super) fn flag_for(cell: Cell) -> &'static str {
    match cell {
        Cell::Floor => "--floor",
        Cell::Door => "--door",
        _ => "--wall",
    }
}
