//! What a route or a field makes least, and how far it may go.

use jailbreak_terrain::unstable::Prices;

use crate::FindError;

/// What a door costs, and how far a search may go. The default asks for the fewest doors.
///
/// See [`Finder::route`](crate::Finder::route) and [`Finder::field`](crate::Finder::field) for
/// examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) door_cost: Option<u32>,
    pub(crate) limit: Option<u32>,
    pub(crate) within: Option<u64>,
}

impl Options {
    /// The fewest doors, with no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for the least of steps + `cost` × doors, and on a tie for the fewest doors.
    pub fn door_cost(self, cost: impl Into<Option<u32>>) -> Self {
        Self { door_cost: cost.into(), ..self }
    }

    /// Allows only ways through at most so many doors.
    pub fn limit(self, doors: impl Into<Option<u32>>) -> Self {
        Self { limit: doors.into(), ..self }
    }

    /// Neither reaches nor searches what costs more than `total`, such as a unit's range.
    ///
    /// With a door cost that is steps + cost × doors, and without one it is the doors.
    pub fn within(self, total: impl Into<Option<u64>>) -> Self {
        Self { within: total.into(), ..self }
    }

    /// The most doors that a way may open.
    pub(crate) fn most_doors(self) -> u32 {
        let within = self.within.filter(|_| self.door_cost.is_none());
        let within = within.and_then(|doors| doors.try_into().ok());
        self.limit.unwrap_or(u32::MAX).min(within.unwrap_or(u32::MAX))
    }

    /// What the moves of a field cost.
    pub(crate) fn prices(self) -> Result<Prices, FindError> {
        let within = self.within.unwrap_or(u64::MAX);
        match (self.door_cost, self.limit) {
            (None, _) => Ok(Prices { step: 0, door: Some(1), within: self.most_doors().into() }),
            (Some(cost), None) => Ok(Prices { step: 1, door: Some(cost), within }),
            (Some(_), Some(0)) => Ok(Prices { step: 1, door: None, within }),
            (Some(_), Some(_)) => Err(FindError::CostAndLimit),
        }
    }
}
