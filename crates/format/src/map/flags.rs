//! The six flags of the commands, which are also the keywords of the Python binding.

use jailbreak_core::Cell;

use super::label::{LegendError, Pattern};
use super::legend::{Role, labels};
use super::meanings::{Kind, flag_for};
use super::{Legend, Map};

const CELLS: [Cell; 3] = [Cell::Floor, Cell::Door, Cell::Wall];

/// What was given to `--floor`, `--door` and `--wall`, and to their three `-values` flags.
///
/// It is for programs that take these from people, as the commands and Python do. Each array is in
/// the order floor, door, wall, and has a text for each time that its flag was given.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let mut flags = jailbreak::Flags::default();
/// flags.values[1].push("2..".to_owned());
/// let map = flags.legend()?.read("0,7,0".as_bytes())?;
/// flags.check_use_on(&map)?;
/// assert_eq!(map.grid().to_string(), ".#.\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Texts of characters, as for [`Legend::floor`].
    pub characters: [Vec<String>; 3],
    /// Lists of values, as for [`Legend::values`].
    pub values: [Vec<String>; 3],
}

impl Flags {
    /// Flags come in no order, so unlike a [`Legend`] they may name nothing twice.
    pub fn legend(&self) -> Result<Legend, LegendError> {
        let mut legend = Legend::new();
        for (cell, (characters, values)) in
            CELLS.into_iter().zip(self.characters.iter().zip(&self.values))
        {
            let (flag, characters) = (flag_for(cell), characters.concat());
            if characters == "-1" {
                return Err(LegendError(format!(
                    "{flag} -1 would name the two characters - and 1; the number is {flag}-values -1"
                )));
            }
            let mut patterns: Vec<Pattern> = labels(&characters).map(Pattern::One).collect();
            for list in values {
                let named = |error| LegendError(format!("{flag}-values: {error}"));
                patterns.extend(Pattern::list(list).map_err(named)?);
            }
            for &(pattern, _) in &legend.named {
                if let (Pattern::One(label), true) = (pattern, patterns.contains(&pattern)) {
                    let end = if pattern.is_character() { "" } else { "-values" };
                    return Err(LegendError(format!(
                        "{label} is given to two of --floor{end}, --door{end} and --wall{end}"
                    )));
                }
            }
            legend.named.extend(patterns.into_iter().map(|pattern| (pattern, Role::Cell(cell))));
        }
        Ok(legend)
    }

    /// Whether any flag names something.
    pub fn are_given(&self) -> bool {
        is_given(&self.characters) || is_given(&self.values)
    }

    /// Refuses flags that name nothing in a map of this kind.
    pub fn check_use_on<Cells>(&self, map: &Map<Cells>) -> Result<(), LegendError> {
        let cause = match map.kind {
            Kind::Picture if is_given(&self.characters) => {
                "this is a picture, which has no characters for --floor, --door and --wall; its \
                 flags are --floor-values, --door-values and --wall-values"
            }
            Kind::Rows | Kind::MovingAi if is_given(&self.values) => {
                "these are rows of characters, which have no values for --floor-values, \
                 --door-values and --wall-values; their flags are --floor, --door and --wall"
            }
            _ => return Ok(()),
        };
        Err(LegendError(cause.to_owned()))
    }
}

fn is_given(flags: &[Vec<String>; 3]) -> bool {
    flags.iter().flatten().any(|text| !text.is_empty())
}
