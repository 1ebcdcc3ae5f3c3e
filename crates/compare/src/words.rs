//! Numbers, times and lists, as the page and the terminal write them.

use crate::statistics::Estimate;

/// Two significant digits, and whole numbers from 10 up.
pub(crate) fn number(value: f64) -> String {
    format!("{value:.*}", decimals(value, 2))
}

/// "12,345". Only a mean below 10 keeps a fraction.
pub(crate) fn count(value: f64) -> String {
    if value < 10.0 && value.fract() != 0.0 {
        return number(value);
    }
    let digits = format!("{value:.0}").into_bytes();
    let groups = digits.rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// "3.5 GiB".
pub(crate) fn bytes(bytes: u64) -> String {
    let (scale, unit) = if bytes >= 1 << 30 { (1 << 30, "GiB") } else { (1 << 20, "MiB") };
    format!("{} {unit}", number(bytes as f64 / f64::from(scale)))
}

/// "14.0×" and "13.6–14.4". Both have the same decimals, so that the one lies within the other.
pub(crate) fn speed_and_interval(speed: Estimate) -> [String; 2] {
    let decimals = decimals(speed.mid, 3);
    [factor(speed.mid), format!("{:.decimals$}–{:.decimals$}", speed.low, speed.high)]
}

/// "14.0×".
pub(crate) fn factor(value: f64) -> String {
    format!("{value:.*}×", decimals(value, 3))
}

/// The decimals that give `value` so many significant digits.
fn decimals(value: f64, digits: i32) -> usize {
    let rounds_up = 1.0 + 0.5 / 10_f64.powi(digits);
    if value > 0.0 {
        (digits - 1 - (value * rounds_up).log10().floor() as i32).max(0) as usize
    } else {
        0
    }
}

fn unit(nanoseconds: f64) -> (f64, &'static str) {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    units.into_iter().find(|&(scale, _)| nanoseconds >= scale).unwrap_or((1.0, "ns"))
}

/// "13 µs".
pub(crate) fn duration(nanoseconds: f64) -> String {
    let (scale, unit) = unit(nanoseconds);
    format!("{} {unit}", number(nanoseconds / scale))
}

/// "13.1 µs ±5%".
pub(crate) fn time_with_noise(time: Estimate) -> String {
    let (scale, unit) = unit(time.mid);
    let value = time.mid / scale;
    format!("{value:.*} {unit} ±{:.0}%", decimals(value, 3), 100.0 * time.spread().exp_m1())
}

/// "+32%" for a factor of 1.32.
pub(crate) fn change(factor: f64) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:+}%", (100.0 * (factor - 1.0)).round() + 0.0)
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match &names[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The names if they are few, and else their number, such as "10 families".
pub(crate) fn listed_or_counted(names: &[impl AsRef<str>], plural: &str) -> String {
    if names.len() > 3 { format!("{} {plural}", names.len()) } else { listed(names) }
}

/// The values of each key, in the order in which the keys first come.
pub(crate) fn grouped<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().rfind(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_has_the_digits_of_its_interval() {
        let time = Estimate { low: 961.0, mid: 1020.0, high: 1114.0 };
        assert_eq!(time_with_noise(time), "1.02 µs ±8%");
        assert_eq!(speed_and_interval(Estimate::around(10.6, 0.02)), ["10.6×", "10.4–10.8"]);
        assert_eq!([0.0714, 9.97, 14.4].map(number), ["0.071", "10", "14"]);
        assert_eq!([3.0, 2.54, 999.6, 1_234_567.0].map(count), ["3", "2.5", "1,000", "1,234,567"]);
        assert_eq!([0.999, 1.316, 0.5].map(change), ["+0%", "+32%", "-50%"]);
    }
}
