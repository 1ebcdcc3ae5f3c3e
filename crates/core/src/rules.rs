//! How each problem is written down, and what its judge allows.

use std::ops::RangeInclusive;

use crate::Cell;

/// The alphabet, the order of the sides and the limits of one problem.
#[derive(Debug)]
pub struct Rules {
    /// As flags and folders spell it.
    pub name: &'static str,
    /// As a sentence spells it.
    pub title: &'static str,
    /// The character for [`Cell::Floor`].
    pub floor: u8,
    /// The character for [`Cell::Door`].
    pub door: u8,
    /// The character for [`Cell::Wall`], if the problem has solid walls.
    pub wall: Option<u8>,
    /// The character for a prisoner, who stands on floor.
    pub prisoner: Option<u8>,
    /// The alphabet in words.
    pub legend: &'static str,
    /// Whether the size line gives the width before the height.
    pub width_first: bool,
    /// The sides that the judge allows.
    pub sides: RangeInclusive<usize>,
    /// The most cases that the judge puts in one input.
    pub cases: usize,
    /// The memory that the judge allows.
    pub memory_mib: u64,
}

pub(crate) const JAILBREAK: Rules = Rules {
    name: "jailbreak",
    title: "Jailbreak",
    floor: b'.',
    door: b'#',
    wall: Some(b'*'),
    prisoner: Some(b'$'),
    legend: "a Jailbreak row holds * (wall), # (door), . (floor) and $ (prisoner)",
    width_first: false,
    sides: 2..=100,
    cases: 100,
    memory_mib: 256,
};

pub(crate) const ALGOSPOT: Rules = Rules {
    name: "algospot",
    title: "Algospot",
    floor: b'0',
    door: b'1',
    wall: None,
    prisoner: None,
    legend: "an Algospot row holds 0 (floor) and 1 (wall)",
    width_first: true,
    sides: 1..=100,
    cases: 1,
    memory_mib: 128,
};

impl Rules {
    /// Whether an input starts with its number of cases.
    pub fn has_count(&self) -> bool {
        self.cases > 1
    }

    /// Turns height and width into the order of the size line, or back.
    pub fn reorder<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.width_first { [second, first] } else { [first, second] }
    }

    /// The names of the two numbers on the size line.
    pub fn side_names(&self) -> [&'static str; 2] {
        self.reorder(["height", "width"])
    }

    /// The cell that `character` stands for, if it is in the alphabet.
    pub fn cell(&self, character: u8) -> Option<Cell> {
        if character == self.floor || Some(character) == self.prisoner {
            Some(Cell::Floor)
        } else if character == self.door {
            Some(Cell::Door)
        } else {
            (Some(character) == self.wall).then_some(Cell::Wall)
        }
    }

    /// The character for `cell`. Where there are no solid walls, a wall is written as a door.
    pub fn character(&self, cell: Cell) -> u8 {
        match cell {
            Cell::Floor => self.floor,
            Cell::Door => self.door,
            Cell::Wall => self.wall.unwrap_or(self.door),
        }
    }
}
