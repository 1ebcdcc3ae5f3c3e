//! What each value means in one file: what the legend says, or else what is usual for its kind.

use jailbreak_core::{Cell, Problem};

use super::label::{Label, Pattern};
use super::legend::Legend;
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
    pub(super) cell: Cell,
    pub(super) reason: Reason,
    pub(super) is_place: bool,
}

/// Why a value is the cell that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Named,
    Usual,
    /// A place is floor.
    Place,
    /// Nothing names it. Only a pixel may yet go by its shade.
    Unnamed,
    /// The legend also names it as this cell.
    Disputed(Cell),
}

pub(super) struct Meanings {
    pub(super) kind: Kind,
    named: Vec<(Pattern, Cell)>,
    pub(super) places: Vec<(Label, Pattern)>,
    /// To the nearest number that the file can hold, so that 0.1 names a `float32` too.
    round: fn(f64) -> f64,
}

impl Meanings {
    pub(super) fn new(legend: &Legend, kind: Kind, round: fn(f64) -> f64) -> Self {
        let has_numbers = !matches!(kind, Kind::Rows | Kind::MovingAi);
        let fitted = |it: Pattern| if has_numbers { it.for_numbers(round) } else { it };
        let applies =
            |it: Pattern| if it.is_character() { kind != Kind::Picture } else { has_numbers };
        let named = legend.named.iter().filter(|&&(pattern, _)| applies(pattern));
        let prisoners = if matches!(kind, Kind::Rows | Kind::Table) { "$" } else { "" };
        let places = legend.clone().places(prisoners).places.into_iter();
        Self {
            kind,
            named: named.map(|&(pattern, cell)| (fitted(pattern), cell)).collect(),
            places: places.map(|label| (label, fitted(Pattern::One(label)))).collect(),
            round,
        }
    }

    pub(super) fn of(&self, value: Value) -> Meaning {
        let is_place = self.places.iter().any(|(_, pattern)| pattern.matches(value));
        let usual = self.usual(value);
        let (cell, reason) = match (self.named(value), value, usual) {
            (Some(named), ..) => named,
            (None, Value::Number(_), Some(cell)) => (cell, Reason::Usual),
            _ if is_place => (Cell::Floor, Reason::Place),
            (None, Value::Character(_), Some(cell)) => (cell, Reason::Usual),
            _ => (usual.unwrap_or(Cell::Wall), Reason::Unnamed),
        };
        Meaning { cell, reason, is_place }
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
            Value::Number(-1.0) => Some(Cell::Wall),
            Value::Number(_) | Value::NoData(_) => None,
            Value::Pixel { .. } => Some(if value.is_dark() { Cell::Door } else { Cell::Floor }),
        }
    }

    /// Whether the legend makes this kind of cell of anything.
    pub(super) fn names(&self, cell: Cell) -> bool {
        self.named.iter().any(|&(_, named)| named == cell)
    }

    /// With no more digits than the file's numbers have.
    pub(super) fn shortest(&self, value: Value) -> Value {
        let Value::Number(number) = value else { return value };
        let mut spellings = (0..17).filter_map(|digits| format!("{number:.digits$e}").parse().ok());
        let is_alike = |&short: &f64| (self.round)(short) == number && number.fract() != 0.0;
        spellings.find(is_alike).map_or(value, Value::Number)
    }

    /// A single value is an exception to the ranges round it.
    fn named(&self, value: Value) -> Option<(Cell, Reason)> {
        [false, true].into_iter().find_map(|wants_range| {
            let mut cells = self.named.iter().filter_map(|&(pattern, cell)| {
                let is_range = matches!(pattern, Pattern::Range(..));
                (is_range == wants_range && pattern.matches(value)).then_some(cell)
            });
            let cell = cells.next()?;
            Some((cell, cells.find(|&other| other != cell).map_or(Reason::Named, Reason::Disputed)))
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

/// The flag for characters. That for values adds `-values`.
pub(super) fn flag_for(cell: Cell) -> &'static str {
    match cell {
        Cell::Floor => "--floor",
        Cell::Door => "--door",
        _ => "--wall",
    }
}
