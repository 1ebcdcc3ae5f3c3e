//! Whether a number names a palette's index, as a GIS and NumPy have it, or a colour's brightness.

use crate::ReadError;
use crate::map::label::Pattern;
use crate::map::meanings::Meanings;
use crate::map::request::Goal;
use crate::map::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    Index,
    Brightness,
    /// Both give the same map.
    Either,
}

/// The same colour with its index as its number.
pub(super) fn indexed(index: usize, colour: Value) -> Value {
    match colour {
        Value::Pixel { colour, .. } => Value::Pixel { shade: index as u16, colour },
        missing => missing,
    }
}

/// What numbers mean in a picture that has just these `used` entries of its palette.
pub(super) fn numbering(
    used: &[(usize, Value)],
    meanings: &Meanings,
) -> Result<Numbering, ReadError> {
    let by_index: Vec<Value> = used.iter().map(|&(index, colour)| indexed(index, colour)).collect();
    let by_brightness: Vec<Value> = used.iter().map(|&(_, colour)| colour).collect();
    if meanings.are_numbers_wanted() {
        let is_clear = are_indices_numbers(&by_index, &by_brightness, meanings);
        is_clear.then_some(Numbering::Index).ok_or_else(|| unclear(used, "save it as plain grey"))
    } else {
        best_fit(&by_index, &by_brightness, meanings)
            .ok_or_else(|| unclear(used, "name colours as #rrggbb, or save it as plain grey"))
    }
}

/// A colour is no number, so its index must be meant. A grey is one, and must agree with its index.
fn are_indices_numbers(by_index: &[Value], by_brightness: &[Value], meanings: &Meanings) -> bool {
    let is_colour = |value: &Value| matches!(value, Value::Pixel { .. }) && !value.is_grey();
    let agree = |(&index, &grey): (&Value, &Value)| match meanings.goal {
        Goal::Costs => index == grey,
        _ => meanings.of(index).cell == meanings.of(grey).cell,
    };
    by_brightness.iter().any(is_colour) || by_index.iter().zip(by_brightness).all(agree)
}

/// The one reading under which the legend's numbers make better sense than under the other.
fn best_fit(by_index: &[Value], by_brightness: &[Value], meanings: &Meanings) -> Option<Numbering> {
    let named = |pattern: Pattern, values: &[Value]| -> Vec<bool> {
        values.iter().map(|&value| pattern.matches(value)).collect()
    };
    let readings = meanings.patterns().map(|it| [named(it, by_index), named(it, by_brightness)]);
    let differing: Vec<_> = readings.filter(|[indices, shades]| indices != shades).collect();
    let needs_indices = differing.iter().any(|[_, shades]| !shades.contains(&true));
    let needs_shades = differing.iter().any(|[indices, _]| !indices.contains(&true));
    // A range such as `..127` that holds every index would tell nothing apart.
    let are_indices_alike = differing.iter().all(|[indices, _]| !indices.contains(&false));
    match (needs_indices, needs_shades) {
        _ if differing.is_empty() => Some(Numbering::Either),
        (true, false) => Some(Numbering::Index),
        (false, _) if needs_shades || are_indices_alike => Some(Numbering::Brightness),
        _ => None,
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
