//! The fields of a table's row, and the numbers in them.

/// What parts the fields of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    /// Any number of spaces and tabs.
    Spaces,
    /// Each one ends a field, which may be empty.
    Mark(char),
}

impl Separator {
    /// The separator of `row`. A character that `is_cell` is none.
    pub(crate) fn of(row: &str, is_cell: impl Fn(char) -> bool) -> Self {
        let parts_fields = |&mark: &char| {
            row.contains(mark) && !is_cell(mark) && Self::Mark(mark).split(row).nth(1).is_some()
        };
        // Beside other gaps, a tab only aligns the columns.
        let is_alone = |&mark: &char| {
            let is_one_value =
                |field: &str| !field.contains(' ') && field == field.trim_matches(',');
            mark != '\t'
                || row.trim().contains(mark) && Self::Mark(mark).split(row).all(is_one_value)
        };
        // The comma comes last, since beside any of the others it is a decimal comma.
        let mut marks = [';', '|', '\t', ','].into_iter().filter(parts_fields);
        marks.find(is_alone).map_or(Self::Spaces, Self::Mark)
    }

    /// The fields, without the spaces and quotes round them. A field of spaces is one space.
    pub(crate) fn split(self, row: &str) -> impl Iterator<Item = &str> {
        let mut is_quoted = false;
        let fields = row.split(move |character| {
            is_quoted ^= character == '"';
            !is_quoted && self.matches(character)
        });
        fields.filter(move |field| self != Self::Spaces || !field.is_empty()).map(unquoted)
    }

    pub(crate) fn matches(self, character: char) -> bool {
        match self {
            Self::Spaces => matches!(character, ' ' | '\t'),
            Self::Mark(mark) => character == mark,
        }
    }
}

fn unquoted(field: &str) -> &str {
    match field.trim_ascii() {
        "" => field.get(..1).unwrap_or(field),
        text => text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text),
    }
}

pub(crate) fn is_empty(field: &str) -> bool {
    field.trim_ascii().is_empty()
}

/// A number as programs write it: `12`, `1.0`, `0,5`, `1e+00`, `True`, `inf`, or `NA` for NaN.
pub(crate) fn number(field: &str) -> Option<f64> {
    let is_any_of = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(field));
    match field.as_bytes() {
        &[digit @ b'0'..=b'9'] => return Some(f64::from(digit - b'0')),
        // `0001` is more likely four cells that lack their gaps.
        [b'0', b'0'..=b'9', ..] | [_] | [] => return None,
        _ => {}
    }
    match field.parse() {
        Ok(number) => Some(number),
        Err(_) if is_any_of(&["false"]) => Some(0.0),
        Err(_) if is_any_of(&["true"]) => Some(1.0),
        Err(_) if is_any_of(&["NA", "N/A", "#N/A", "<NA>", "null", "None"]) => Some(f64::NAN),
        Err(_) if may_be_thousands(field) => None,
        Err(_) => field.replace(',', ".").replace('−', "-").parse().ok(),
    }
}

/// `1,000` is a thousand in one country and one in the next.
fn may_be_thousands(field: &str) -> bool {
    field.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3)
}

pub(crate) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
