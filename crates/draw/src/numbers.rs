//! Numbers as short as a legend needs them.

/// `number` to so many significant digits. Only a very large or small one has an exponent.
pub(crate) fn rounded(number: f64, digits: i32) -> String {
    let short = format!("{number:.*e}", digits as usize - 1);
    match short.parse::<f64>() {
        Ok(short) if short == 0.0 || (1e-4..1e7).contains(&short.abs()) => short.to_string(),
        Ok(short) if short.is_finite() => format!("{short:e}"),
        _ => short,
    }
}
