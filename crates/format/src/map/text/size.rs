//! The size that a map of text states: on a judge's line of two numbers, or in Moving AI's header.

use crate::ReadError;
use crate::map::request::Goal;
use crate::text::heading::{Alphabet, skip_blanks};
use crate::text::line::Line;
use crate::text::lines::{Lines, MAX_LINE_BYTES};
use crate::text::tidy;

/// People write the sides in either order, so the rows tell which is the width.
pub(super) struct Size {
    pub(super) sides: [usize; 2],
    pub(super) line: Line,
    moving_ai_end: Option<u64>,
}

pub(super) fn starts_moving_ai(line: &str) -> bool {
    line.len() < 64 && tidy::words(line.as_bytes()).eq_ignore_ascii_case("type octile")
}

impl Size {
    pub(super) fn on(line: Line, goal: Goal) -> Result<Self, ReadError> {
        let sides = checked_sides(&line, line.numbers("expected the two sides of the map")?, goal)?;
        Ok(Self { sides, line, moving_ai_end: None })
    }

    pub(super) fn under_count(
        count: &Line,
        lines: &mut Lines,
        alphabet: &dyn Alphabet,
        goal: Goal,
    ) -> Result<Self, ReadError> {
        match count.numbers("expected the number of cases")? {
            [1] => Self::on(next_line(lines, alphabet)?, goal),
            [cases] => Err(count.error(format_args!(
                "this input has {cases} cases, but a map file holds one; `jailbreak solve` takes many"
            ))),
        }
    }

    pub(super) fn of_moving_ai(
        lines: &mut Lines,
        alphabet: &dyn Alphabet,
        goal: Goal,
    ) -> Result<Self, ReadError> {
        let mut next = || next_line(lines, alphabet);
        let header = [next()?, next()?, next()?, next()?];
        let words = header.each_ref().map(|line| tidy::words(&line.text).to_lowercase());
        let side = |name: &str| words.iter().find_map(|line| line.strip_prefix(name)?.parse().ok());
        let [first, _, line, last] = header;
        let (Some(height), Some(width), "map") = (side("height "), side("width "), &*words[3])
        else {
            return Err(first.error(
                "a Moving AI header goes on with `height N`, `width N` and `map`, a line each",
            ));
        };
        let sides = checked_sides(&line, [height, width], goal)?;
        Ok(Self { sides, line, moving_ai_end: Some(last.number) })
    }

    pub(super) fn is_moving_ai(&self) -> bool {
        self.moving_ai_end.is_some()
    }

    /// The number of the heading's last line.
    pub(super) fn last_line(&self) -> u64 {
        self.moving_ai_end.unwrap_or(self.line.number)
    }

    /// The other side, if `width` is one.
    pub(super) fn height_for(&self, width: usize) -> Option<usize> {
        let [first, second] = self.sides;
        (width == second).then_some(first).or((width == first).then_some(second))
    }
}

/// The `sides` that this `line` states, if a map may have them.
pub(super) fn checked_sides(
    line: &Line,
    sides: [u64; 2],
    goal: Goal,
) -> Result<[usize; 2], ReadError> {
    let sides = sides.map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    goal.check_size(sides[0], sides[1]).map(|()| sides).map_err(|error| line.error(error))
}

/// At the end of the input, it is empty.
fn next_line(lines: &mut Lines, alphabet: &dyn Alphabet) -> Result<Line, ReadError> {
    skip_blanks(lines, alphabet)?;
    Ok(lines.take(MAX_LINE_BYTES)?.unwrap_or_default())
}
