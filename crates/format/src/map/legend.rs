//! Which character stands for which cell.

use std::io::Read;

use jailbreak_core::internal::Vectors;
use jailbreak_core::{Cell, Problem};

use super::Map;
use crate::ReadError;
use crate::error::visible;

/// Reads maps that have characters of their own.
///
/// A character that it does not name keeps the meaning that it has for [`read_map`](super::read_map).
/// In a NumPy array, the digits stand for the values 0 to 9. A PNG has no characters.
///
/// ```
/// use jailbreak::{Cell, Legend};
///
/// let legend = Legend::new().door("+").wall("#").places("SE");
/// let map = legend.read("S+E\n###\n".as_bytes())?;
/// assert_eq!(map.grid().get((1, 0)), Some(Cell::Wall));
/// assert_eq!(map.find('E').next(), Some((0, 2)));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Legend {
    named: Vec<(char, Cell)>,
    places: Vec<char>,
}

impl Legend {
    /// A legend that names no character yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each of `characters` floor. Where a character is named twice, the later call wins.
    pub fn floor(self, characters: &str) -> Self {
        self.name(characters, Cell::Floor)
    }

    /// Makes each of `characters` a door.
    pub fn door(self, characters: &str) -> Self {
        self.name(characters, Cell::Door)
    }

    /// Makes each of `characters` a wall.
    pub fn wall(self, characters: &str) -> Self {
        self.name(characters, Cell::Wall)
    }

    /// Lets [`Map::find`] find each of `characters`. They are floor, unless named as something else.
    pub fn places(mut self, characters: &str) -> Self {
        self.places.extend(characters.chars());
        self
    }

    /// Reads one map, as [`read_map`](super::read_map) does.
    pub fn read(&self, source: impl Read + Send) -> Result<Map, ReadError> {
        self.read_on(Vectors::detect(), source)
    }

    #[doc(hidden)]
    pub fn read_on(
        &self,
        vectors: Vectors,
        mut source: impl Read + Send,
    ) -> Result<Map, ReadError> {
        super::read(&mut source, self, vectors)
    }

    fn name(mut self, characters: &str, cell: Cell) -> Self {
        self.named.extend(characters.chars().map(|character| (character, cell)));
        self
    }

    /// The characters of plain rows, which are those of both judges.
    pub(super) fn for_rows(&self) -> Alphabet {
        let symbols = Problem::ALL.map(Problem::rules).into_iter().flat_map(|rules| {
            let bytes = [Some(rules.floor), Some(rules.door), rules.wall, rules.prisoner];
            bytes.into_iter().flatten().filter_map(|byte| {
                let is_place = Some(byte) == rules.prisoner;
                Some(Symbol { character: byte.into(), cell: rules.cell(byte)?, is_place })
            })
        });
        self.over(symbols.collect())
    }

    /// The characters that an array's values are turned into. None of them is a place.
    #[cfg(feature = "npy")]
    pub(super) fn for_values(&self) -> Alphabet {
        Self { named: self.named.clone(), places: Vec::new() }.for_rows()
    }

    pub(super) fn for_moving_ai(&self) -> Alphabet {
        let usual = Self::new().floor(".GS").door("@OTW").over(Vec::new());
        self.over(usual.0)
    }

    fn over(&self, mut symbols: Vec<Symbol>) -> Alphabet {
        let places = self.places.iter().map(|&character| (character, Cell::Floor));
        for (character, cell) in places.chain(self.named.iter().copied()) {
            let is_place = self.places.contains(&character);
            match symbols.iter_mut().find(|symbol| symbol.character == character) {
                Some(symbol) => {
                    (symbol.cell, symbol.is_place) = (cell, symbol.is_place || is_place)
                }
                None => symbols.push(Symbol { character, cell, is_place }),
            }
        }
        Alphabet(symbols)
    }
}

/// Every character that one file may hold, each once.
pub(super) struct Alphabet(pub(super) Vec<Symbol>);

pub(super) struct Symbol {
    pub(super) character: char,
    pub(super) cell: Cell,
    pub(super) is_place: bool,
}

impl Alphabet {
    pub(super) fn position(&self, character: char) -> Option<usize> {
        self.0.iter().position(|symbol| symbol.character == character)
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.position(character).is_some()
    }
}

/// How to admit a character that the alphabet lacks.
pub(super) fn admit(character: char) -> String {
    let quote = if character == '\'' { '"' } else { '\'' };
    let word = format!("{quote}{}{quote}", visible(character));
    format!("say what it is with --floor {word}, --door {word} or --wall {word}")
}

/// What to do about a number that is no cell, and cannot be made one.
pub(super) const NO_WEIGHTS: &str = "there are no weights, so write floor as 0 and a door as 1";
