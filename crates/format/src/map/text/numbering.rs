//! The numbers that pandas and spreadsheets write above the columns and before the rows of a table.

use super::body::Row;
use crate::map::value::Value;
use crate::text::fields::{self, Separator, is_empty};

/// A shorter count from 0, or from 1, is more likely a part of the map.
const MIN_COUNTS: [usize; 2] = [3, 5];

/// How many columns there are, if the `first` rows start as pandas writes: `,0,1,2`, then `0,…`.
pub(super) fn numbered_columns(first: &[Row]) -> Option<usize> {
    let [header, row, ..] = first else { return None };
    let separator = Separator::of(&row.text, |_| false);
    let is_corner_empty = match separator {
        Separator::Spaces => header.text.starts_with(' '),
        Separator::Mark(_) => separator.split(&header.text).next().is_some_and(is_empty),
    };
    let names = || separator.split(&header.text).filter(|name| !is_empty(name));
    let mut fields = separator.split(&row.text);
    let starts_with_0 = is_corner_empty && fields.next().and_then(fields::number) == Some(0.0);
    let columns = starts_with_0.then(|| names().count())?;
    let has_those_columns =
        fields.by_ref().take(columns).count() == columns && fields.all(is_empty);
    let counts_up = names().map(fields::number).eq((0..columns).map(|nth| Some(nth as f64)));
    (has_those_columns && counts_up).then_some(columns)
}

/// Watches for a first row or column that only counts up, which that of a map may do too.
#[derive(Default)]
pub(super) struct BareNumbering {
    /// The first two rows.
    rows: Vec<Vec<Value>>,
    /// The first two columns, until the first breaks the count.
    columns: [Vec<Value>; 2],
    is_count_broken: bool,
}

impl BareNumbering {
    /// Hears of each row, and asks for its values only while they may matter.
    pub(super) fn pass(&mut self, row: impl Iterator<Item = Value> + Clone) {
        if self.rows.len() < 2 {
            self.rows.push(row.clone().collect());
        }
        if !self.is_count_broken {
            self.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
            self.is_count_broken = match self.columns[0][..] {
                [.., Value::Number(before), Value::Number(last)] => last != before + 1.0,
                [first] => !matches!(first, Value::Number(_)),
                _ => true,
            };
        }
    }

    /// Why the whole table is refused. Where the next row or column counts too, that is a slope.
    pub(super) fn objection(&self, height: usize) -> Option<String> {
        let [top, second] = &self.rows[..] else { return None };
        let [left, next] = &self.columns;
        // Above two columns, a size line could be a row, and so would settle nothing.
        let (what, counts, keyword) = if counts_up(top) && top != second {
            ("row", "columns", "header")
        } else if counts_up(left) && top.len() > 2 && left != next {
            ("column", "rows", "index")
        } else {
            return None;
        };
        Some(format!(
            "the first {what} may only number the {counts}; if so, remove it ({keyword}=False in \
             pandas), or else put the map's size on a line above it: {height} {}",
            top.len()
        ))
    }
}

fn counts_up(values: &[Value]) -> bool {
    MIN_COUNTS.iter().enumerate().any(|(start, &least)| {
        let count = (start..start + values.len()).map(|number| Value::Number(number as f64));
        values.len() >= least && values.iter().copied().eq(count)
    })
}
