//! Keeps track of a file's values, and refuses the file if they leave its meaning open.

use jailbreak_core::words::counted;
use jailbreak_core::{Cell, Mask, Point};

use super::label::Label;
use super::legend::Role;
use super::meanings::{Kind, Meaning, Meanings, Objection, Reason, flag_for};
use super::request::Goal;
use super::shades::Shades;
use super::value::Value;
use crate::ReadError;

/// A picture with more colours than this may be a scan or a smoothed drawing.
const FEW: usize = 16;

const VALUE_FLAGS: &str = "--floor-values, --door-values or --wall-values";

/// Where a cell is in the map, and on which line of a text. Other files have line 0.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) cell: Point,
    pub(super) line: u64,
}

#[derive(Default)]
pub(super) struct Census {
    /// The first of them, up to one more than [`FEW`].
    unnamed: Vec<Unnamed>,
    /// The first value with each of the meanings that occur.
    examples: Vec<Example>,
    /// The first few values that are floor because they are places.
    places: Vec<Value>,
    /// Of the unnamed pixels.
    shades: Shades,
}

struct Unnamed {
    value: Value,
    first: Position,
    cells: u64,
}

struct Example {
    value: Value,
    cell: Cell,
    is_named: bool,
    usual: Option<Cell>,
}

impl Census {
    /// Hears of each value at least once. It refuses one that no later cell can settle.
    pub(super) fn meet(
        &mut self,
        meanings: &Meanings,
        value: Value,
        Meaning { cell, reason, .. }: Meaning,
        (row, column): Point,
    ) -> Result<(), String> {
        let named = || format!("{} at row {row}, column {column}", meanings.shortest(value));
        match (reason, value) {
            (Reason::Refused(objection), _) => return Err(explain(objection, &named(), value)),
            (Reason::Unnamed, _) if matches!(meanings.goal, Goal::Mask | Goal::Numbers) => {
                return Err(format!(
                    "a file of places holds only numbers or greys, not {}",
                    named()
                ));
            }
            (Reason::Unnamed, Value::Character(character))
                if meanings.goal == Goal::Cells || !character.is_ascii_digit() =>
            {
                let advice = advice_on(character, meanings.goal);
                return Err(format!("unknown cell {}: {advice}", named()));
            }
            _ if meanings.goal != Goal::Cells => {}
            (Reason::Place, _) => {
                if self.places.len() < FEW && !self.places.contains(&value) {
                    self.places.push(value);
                }
            }
            _ => {
                let (is_named, usual) = (reason == Reason::Named, meanings.usual(value));
                let is_alike =
                    |it: &Example| (it.cell, it.is_named, it.usual) == (cell, is_named, usual);
                if !self.examples.iter().any(is_alike) {
                    self.examples.push(Example { value, cell, is_named, usual });
                }
            }
        }
        Ok(())
    }

    /// Counts cells of an unnamed value. So many values of a table or a raster end the reading.
    pub(super) fn count(
        &mut self,
        meanings: &Meanings,
        value: Value,
        first: Position,
        cells: u32,
    ) -> Result<(), String> {
        if self.unnamed.len() <= FEW {
            match self.unnamed.iter_mut().find(|known| known.value == value) {
                Some(known) => known.cells += u64::from(cells),
                None => self.unnamed.push(Unnamed { value, first, cells: cells.into() }),
            }
        }
        if let Value::Pixel { colour, .. } = value {
            self.shades.count(colour, cells);
        }
        if self.unnamed.len() > FEW && !goes_by_shade(meanings) {
            return Err(self.complaint(meanings));
        }
        Ok(())
    }

    /// Refuses a table or a raster of which so many `rows` were read, if a value has no meaning.
    pub(super) fn early_verdict(&self, meanings: &Meanings, rows: usize) -> Result<(), String> {
        if self.unnamed.is_empty() {
            return Ok(());
        }
        Err(format!("{}; only the first {rows} rows were counted", self.complaint(meanings)))
    }

    /// Refuses a whole file whose values could be meant in another way.
    pub(super) fn verdict(&self, meanings: &Meanings) -> Result<(), ReadError> {
        let is_settled = match &self.unnamed[..] {
            [] => true,
            _ if !goes_by_shade(meanings) => false,
            [_] => true,
            [first, second] => first.value.is_dark() != second.value.is_dark(),
            many => many.len() > FEW && self.shades.are_a_scan(),
        };
        if !is_settled {
            return Err(ReadError::new(self.unnamed[0].first.line, b"", self.complaint(meanings)));
        }
        self.refuse_half_a_swap(meanings, Cell::Floor, Cell::Door)?;
        self.refuse_half_a_swap(meanings, Cell::Door, Cell::Floor)
    }

    /// Whether the picture is black and white, and a place names the black, which is a door already.
    pub(super) fn is_only_door_a_place(&self) -> bool {
        let is_dark_grey = |value: Value| value.is_dark() && value.is_grey();
        matches!(self.places[..], [place] if is_dark_grey(place))
            && matches!(&self.unnamed[..], [other] if !other.value.is_dark())
            && !self.examples.iter().any(|example| example.is_named)
    }

    /// What is read as it must be, but may not have been meant.
    pub(super) fn notes(&self, meanings: &Meanings, places: &[(Label, Mask)]) -> Vec<String> {
        let mut notes = Vec::new();
        if let ([only], [_], []) = (&self.unnamed[..], &self.examples[..], &self.places[..]) {
            let (shade, cell) =
                if only.value.is_dark() { ("darker", "a door") } else { ("lighter", "floor") };
            notes.push(format!("every pixel is {shade} than half, so every cell is {cell}"));
        }
        // One `1` among `2` and `3` is a marker. Many are more likely the doors of the map.
        for &(label, ref mask) in places {
            if let Label::Character(character) = label
                && let value = Value::Character(character)
                && self.places.contains(&value)
                && meanings.usual(value).is_some_and(|cell| cell != Cell::Floor)
                && mask.count() > 1
            {
                notes.push(format!(
                    "every {label} is a place, and so floor; --door {label} makes them doors"
                ));
            }
        }
        notes
    }

    /// `--floor 1` on a map of 0 and 1 is most likely meant to make doors of the 0s.
    fn refuse_half_a_swap(
        &self,
        meanings: &Meanings,
        kept: Cell,
        lost: Cell,
    ) -> Result<(), ReadError> {
        // The labels 0 and 1 of a picture are both dark, so naming either one is half a swap. So is
        // naming the 255 of a mask floor, where that leaves nothing else.
        let is_all_floor = self.examples.iter().all(|example| example.cell == Cell::Floor);
        let has_numbers = self.examples.iter().all(|it| matches!(it.value, Value::Number(_)));
        let has_labels = (meanings.kind == Kind::Picture || (has_numbers && is_all_floor))
            && !meanings.names(Cell::Wall);
        let mut alike = self.examples.iter().filter(|example| example.cell == kept);
        let swapped =
            alike.clone().find(|it| it.is_named && (has_labels || it.usual == Some(lost)));
        let is_gone = !meanings.names(lost) && self.examples.iter().all(|it| it.cell != lost);
        let (Some(swapped), Some(other), true) = (swapped, alike.find(|it| !it.is_named), is_gone)
        else {
            return Ok(());
        };
        let [swapped, other] = [swapped.value, other.value];
        let end = if matches!(other, Value::Character(_)) { "" } else { "-values" };
        let (all, none) = if kept == Cell::Floor { ("floor", "door") } else { ("doors", "floor") };
        Err(ReadError::binary(format_args!(
            "both {swapped} and {other} would be {all}, which leaves no {none}; add {}{end} {other} \
             to swap them, or {}{end} {other} if that is meant",
            flag_for(lost),
            flag_for(kept)
        )))
    }

    fn complaint(&self, meanings: &Meanings) -> String {
        let is_whole = self.unnamed.len() <= FEW;
        let entries = self.unnamed.iter().take(FEW).map(|Unnamed { value, cells, .. }| {
            let value = meanings.shortest(*value);
            if is_whole {
                format!("{value} ({})", counted(cells, "cell"))
            } else {
                value.to_string()
            }
        });
        let list = entries.collect::<Vec<_>>().join(", ");
        let rest = if is_whole { "" } else { " and more, by ranges such as ..0.5 or 2.." };
        let Unnamed { value, first: Position { cell: (row, column), .. }, .. } = self.unnamed[0];
        let first = format!("the value {} at row {row}, column {column}", meanings.shortest(value));
        if meanings.goal == Goal::Costs {
            format!("{first} has no cost; use --cost or --cost-table to give one to {list}{rest}")
        } else if meanings.kind == Kind::Picture {
            format!(
                "the picture's colours are not one dark and one light, so they may be labels or \
                 markers: {list}{}; say what they are with {VALUE_FLAGS}, or name one as a place",
                if is_whole { "" } else { " and more" }
            ) + if is_whole { "" } else { CUT_AT_HALF }
        } else {
            format!(
                "{first} is not 0 (floor), 1 (door) or -1 (wall); use {VALUE_FLAGS} to name \
                 {list}{rest}"
            )
        }
    }
}

const CUT_AT_HALF: &str = "; --door-values ..127 --floor-values 128.. cuts it at half";

/// Whether an unnamed value may be floor if it is light, and a door if it is dark.
fn goes_by_shade(meanings: &Meanings) -> bool {
    meanings.kind == Kind::Picture && meanings.goal == Goal::Cells
}

/// `named` is the `value` with its position.
fn explain(objection: Objection, named: &str, value: Value) -> String {
    let end = if matches!(value, Value::Character(_)) { "" } else { "-values" };
    let flag = |role| match role {
        Role::Cell(cell) => format!("{}{end}", flag_for(cell)),
        Role::Cost(f64::INFINITY) => "--cost as a wall".to_owned(),
        Role::Cost(cost) => format!("--cost as {cost}"),
    };
    match objection {
        Objection::Disputed(first, second) => {
            format!("the value {named} is named by both {} and {}", flag(first), flag(second))
        }
        Objection::White => format!(
            "the value {named} is a door as a number, but is shown as white, which is floor; say \
             which with --door-values 1, or with --floor-values 1 --door-values 0"
        ),
        Objection::NegativeCost => format!(
            "the cost {named} is negative; only -1 is a wall, unless --wall-values names others"
        ),
        Objection::DoorWithoutCost => format!(
            "the door {named} has no cost; give it one with --cost, or make it a wall with --wall{end}"
        ),
    }
}

fn advice_on(character: char, goal: Goal) -> String {
    let cell = Value::Character(character);
    match character {
        ' ' => "if a space is floor, add --floor ' '".to_owned(),
        char::REPLACEMENT_CHARACTER => "save the text as UTF-8".to_owned(),
        _ if goal == Goal::Costs => {
            format!("it has no cost; give it one with --cost {cell}=COST, or use --wall {cell}")
        }
        _ => format!("say what it is with --floor {cell}, --door {cell} or --wall {cell}"),
    }
}
