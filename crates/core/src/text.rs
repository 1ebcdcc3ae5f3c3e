//! A grid as text.

use std::fmt::{self, Write};

use crate::{Grid, Problem};

/// A line for each row, with `.` for floor, `#` for a door and `*` for a wall.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = Problem::Jailbreak.rules();
        (0..self.height()).try_for_each(|row| {
            let cells = (0..self.width()).filter_map(|column| self.get((row, column)));
            f.write_str(&cells.map(|cell| char::from(rules.character(cell))).collect::<String>())?;
            f.write_char('\n')
        })
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid {}x{}\n{self}", self.height(), self.width())
    }
}
