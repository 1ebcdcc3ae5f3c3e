//! Whether a number names a palette's index, as a GIS and NumPy have it, or a colour's brightness.

use crate::ReadError;
use crate::map::label::Pattern;
use crate::map::meanings::Meanings;
use crate::map::request::Goal;
use crate::map::value::Value;

/// The same colour with its index as its number.
pub(super) fn indexed(index: usize, colour: Value) -> Value {
    match colour {
        Value::Pixel { colour, .. } => Value::Pixel { shade: index as u16, colour },
        missing => missing,
    }
}

/// Whether numbers mean indices in a picture that has just these `used` entries of its palette.
///
/// One reading must explain the legend better than the other, unless both give the same map.
pub(super) fn goes_by_index(
    used: &[(usize, Value)],
    meanings: &Meanings,
) -> Result<bool, ReadError> {
    let readings = || used.iter().map(|&(index, colour)| (indexed(index, colour), colour));
    if meanings.are_numbers_wanted() {
        // A colour is no number, but a grey is.
        let has_colour =
            readings().any(|(_, it)| matches!(it, Value::Pixel { .. }) && !it.is_grey());
        let is_alike = |(first, second): (Value, Value)| match meanings.goal {
            Goal::Costs => first == second,
            _ => meanings.of(first).cell == meanings.of(second).cell,
        };
        let is_clear = has_colour || readings().all(is_alike);
        return if is_clear { Ok(true) } else { Err(unclear(used, "save it as plain grey")) };
    }
    let patterns: Vec<Pattern> = meanings.patterns().filter(|it| it.span().is_some()).collect();
    let only_by_index = |it: &Pattern| {
        readings().any(|(index, _)| it.matches(index))
            && !readings().any(|(_, own)| it.matches(own))
    };
    let only_by_brightness = |it: &Pattern| {
        readings().any(|(_, own)| it.matches(own))
            && !readings().any(|(index, _)| it.matches(index))
    };
    let is_alike =
        |it: &Pattern| readings().all(|(index, own)| it.matches(index) == it.matches(own));
    let holds_every_index = |it: &Pattern| readings().all(|(index, _)| it.matches(index));
    match (patterns.iter().any(only_by_index), patterns.iter().any(only_by_brightness)) {
        (true, false) => Ok(true),
        (false, true) => Ok(false),
        _ if patterns.iter().all(is_alike) => Ok(false),
        // As in `..127`, a range that holds every index tells nothing apart by index.
        (false, false) if patterns.iter().all(|it| is_alike(it) || holds_every_index(it)) => {
            Ok(false)
        }
        _ => Err(unclear(used, "name colours as #rrggbb, or save it as plain grey")),
    }
}

fn unclear(used: &[(usize, Value)], advice: &str) -> ReadError {
    let entries = used.iter().filter_map(|&(index, value)| match value {
        Value::Pixel { colour: [red, green, blue], .. } => {
            Some(format!("{index} is '#{red:02x}{green:02x}{blue:02x}'"))
        }
        _ => None,
    });
    ReadError::binary(format_args!(
        "the picture has a palette, so a number may be an index or a brightness ({}{}); {advice}",
        entries.take(8).collect::<Vec<_>>().join(", "),
        if used.len() > 8 { " and so on" } else { "" }
    ))
}
