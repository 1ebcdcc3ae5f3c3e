//! Shares of walls and doors that the user orders, in place of a family's own.

use jailbreak_core::Problem;

/// Percentages of the cells. One that is missing is left to the family.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mix {
    /// The chance that a cell is a wall.
    pub walls: Option<f64>,
    /// The chance that a cell is a door.
    pub doors: Option<f64>,
}

impl Mix {
    /// Whether anything is ordered.
    pub fn is_given(self) -> bool {
        self != Self::default()
    }

    pub(crate) fn total(self) -> f64 {
        self.walls.unwrap_or(0.0) + self.doors.unwrap_or(0.0)
    }

    /// The percentages of walls and doors. The family's own give way to what is ordered.
    pub(crate) fn or(self, own: [usize; 2], problem: Problem) -> [f64; 2] {
        // In a maze both become the same, so the family's own would add to the order.
        let room = if problem == Problem::Algospot { 0.0 } else { 100.0 - self.total() };
        let [walls, doors] = own.map(|percent| room.min(percent as f64));
        [self.walls.unwrap_or(walls), self.doors.unwrap_or(doors)]
    }
}
