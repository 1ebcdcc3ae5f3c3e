//! The part of a [`Legend`] that gives costs.

use std::io::Read;
use std::sync::Arc;

use jailbreak_core::words::printable;

use super::label::{Label, LegendError, Pattern};
use super::legend::{Legend, Role};
use super::meanings::is_wall;
use crate::ReadError;
use crate::text::fields::{self, Separator};
use crate::text::lines::{Lines, MAX_LINE_BYTES};
use crate::text::tidy;

/// How the numbers of a file that no entry names come by their costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pricing {
    /// Each is its own cost.
    Numbers,
    /// They are refused.
    Labels,
    /// The map is read as floor, doors and walls.
    Cells,
}

type SizeCheck = fn(usize, usize) -> Result<(), String>;

/// What a command wants to hear while a large map is read.
#[derive(Clone, Default)]
pub(super) struct Hooks {
    pub(super) check_size: Option<SizeCheck>,
    pub(super) watch: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
}

impl std::fmt::Debug for Hooks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hooks").finish_non_exhaustive()
    }
}

impl Legend {
    /// Gives a cost to a character, a value, a range or a colour, as in `~=5`, `41..42=8` or
    /// `#0000ff=wall`. It counts for [`open_costs`](Self::open_costs) and
    /// [`read_costs`](Self::read_costs).
    ///
    /// Floor costs 1, and so does a character or a colour that is a place. The numbers that get no
    /// cost are then refused, unless [`numbers_are_costs`](Self::numbers_are_costs).
    ///
    /// ```
    /// # use jailbreak_format as jailbreak;
    /// let map = jailbreak::Legend::new().cost("~=5")?.read_costs(".~*\n".as_bytes())?;
    /// let costs = [0, 1, 2].map(|column| map.costs().get((0, column)));
    /// assert_eq!(costs, [1.0, 5.0, f64::INFINITY].map(Some));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cost(mut self, entry: &str) -> Result<Self, LegendError> {
        let Some((label, cost)) = entry.rsplit_once('=') else {
            let entry = printable(entry);
            return Err(LegendError(format!(
                "'{entry}' is not LABEL=COST, as in '~=5' or 41=wall"
            )));
        };
        self.add_cost(patterns(label)?, parse_cost(cost)?);
        Ok(self)
    }

    /// Takes a [`cost`](Self::cost) from each row `LABEL,COST` of a table, which may have a heading.
    pub fn cost_table(mut self, table: impl Read + Send) -> Result<Self, ReadError> {
        let mut lines = Lines::new(table);
        let mut has_rows = false;
        while let Some(line) = lines.take(MAX_LINE_BYTES)? {
            let text = tidy::text(&line.text, |_| false);
            // A mark that starts the row, and is not its separator too, is its label.
            let is_label = |mark| text.starts_with(mark) && text.matches(mark).count() == 1;
            let separator = Separator::of(&text, is_label);
            let mut row: Vec<&str> = separator.split(&text).collect();
            while row.pop_if(|field| fields::is_empty(field)).is_some() {}
            let is_heading = !has_rows && row.iter().all(|field| is_name(field));
            match row[..] {
                _ if tidy::is_blank(&line.text) || is_heading || text.starts_with("sep=") => {
                    continue;
                }
                [label, cost, ref remarks @ ..] if remarks.iter().all(|it| is_name(it)) => {
                    // Beside another separator, a comma in a number is a decimal comma.
                    let number =
                        fields::number(label).filter(|_| separator != Separator::Mark(','));
                    let number = number.map(|it| vec![Label::Number(it).into()]);
                    let patterns =
                        number.map_or_else(|| patterns(&label.replace("\"\"", "\"")), Ok);
                    let patterns = patterns.map_err(|error| line.error(error))?;
                    self.add_cost(patterns, parse_cost(cost).map_err(|error| line.error(error))?);
                }
                _ => return Err(line.error("expected LABEL,COST")),
            }
            has_rows = true;
        }
        if !has_rows {
            return Err(ReadError::new(lines.number.max(1), b"", "expected rows of LABEL,COST"));
        }
        Ok(self)
    }

    /// Says whether a number that nothing names is its own cost. Without this call, it is unless
    /// the legend has a [`cost`](Self::cost).
    pub fn numbers_are_costs(mut self, are_costs: bool) -> Self {
        self.pricing = Some(if are_costs { Pricing::Numbers } else { Pricing::Labels });
        self
    }

    /// Reads a map of costs as one of floor, doors and walls, in which floor costs 1.
    pub fn plain_costs(mut self) -> Self {
        self.pricing = Some(Pricing::Cells);
        self
    }

    /// Makes a door cost `extra` more than floor. Without it, a map of costs may have no door.
    ///
    /// # Panics
    ///
    /// If `extra` is negative or not finite.
    pub fn door_cost(mut self, extra: f64) -> Self {
        assert!((0.0..f64::INFINITY).contains(&extra), "a door's cost is a number from 0 up");
        self.door_cost = Some(extra);
        self
    }

    /// Lets `check` refuse the height and width in a file's header, before any cell is read.
    #[doc(hidden)]
    pub fn check_size(mut self, check: SizeCheck) -> Self {
        self.hooks.check_size = Some(check);
        self
    }

    /// Tells `watch` how many rows are read, and how many the file's header announces.
    #[doc(hidden)]
    pub fn watch(mut self, watch: Arc<dyn Fn(usize, usize) + Send + Sync>) -> Self {
        self.hooks.watch = Some(watch);
        self
    }

    pub(super) fn takes_numbers_as_costs(&self) -> bool {
        let has_costs = || self.named.iter().any(|(_, role)| matches!(role, Role::Cost(_)));
        self.pricing.map_or_else(|| !has_costs(), |pricing| pricing == Pricing::Numbers)
    }

    fn add_cost(&mut self, patterns: Vec<Pattern>, cost: f64) {
        self.named.extend(patterns.into_iter().map(|pattern| (pattern, Role::Cost(cost))));
    }
}

fn patterns(label: &str) -> Result<Vec<Pattern>, LegendError> {
    match label.parse() {
        Ok(character @ Label::Character(_)) => Ok(vec![character.into()]),
        _ => Pattern::list(label).map_err(|_| {
            LegendError(format!(
                "'{}' is no label; write one character, or values like 12,21 or 41..42, nodata or \
                 #ff0000",
                printable(label)
            ))
        }),
    }
}

/// A wall costs infinity.
fn parse_cost(text: &str) -> Result<f64, LegendError> {
    let text = text.trim();
    match fields::number(text) {
        _ if text.eq_ignore_ascii_case("wall") => Ok(f64::INFINITY),
        Some(cost) if is_wall(cost) => Ok(f64::INFINITY),
        Some(cost) if cost >= 0.0 => Ok(cost.abs()),
        _ => Err(LegendError(format!(
            "'{}' is no cost; write a number from 0 up, or wall",
            printable(text)
        ))),
    }
}

/// Whether a field is neither a label nor a cost, and so names a column or is a remark.
fn is_name(field: &str) -> bool {
    fields::is_empty(field)
        || field.contains(tidy::is_letter) && patterns(field).is_err() && parse_cost(field).is_err()
}
