//! Takes the gaps out of an evenly spaced row, as programs write them: `0,1,0` or `"#", "."`.
//!
//! With the same gap between all cells, the cells are every n-th byte. Picking those needs no branches,
//! and is many times faster than tidying the row character by character.

use super::tidy;

/// The bytes that [`squeeze`] left out.
pub(crate) struct Gaps<'a> {
    pub(crate) before: &'a [u8],
    pub(crate) between: &'a [u8],
}

fn is_gap(byte: u8) -> bool {
    byte.is_ascii() && tidy::is_gap(byte.into())
}

/// Replaces `cells` by the bytes between the gaps of `line`, if those are all alike and short.
///
/// It does not look at the cells. A caller must check that each is one, and so no gap either.
pub(crate) fn squeeze<'a>(line: &'a [u8], cells: &mut Vec<u8>) -> Option<Gaps<'a>> {
    let first = line.iter().position(|&byte| !is_gap(byte))?;
    let last = line.iter().rposition(|&byte| !is_gap(byte))?;
    let gap_length = line[first + 1..=last].iter().take_while(|&&byte| is_gap(byte)).count();
    let body = &line[first..last];
    cells.clear();
    match gap_length {
        0 => cells.extend_from_slice(body),
        1 => every_nth::<2>(body, cells)?,
        2 => every_nth::<3>(body, cells)?,
        3 => every_nth::<4>(body, cells)?,
        _ => return None,
    }
    cells.push(line[last]);
    Some(Gaps { before: &line[..first], between: &line[first + 1..][..gap_length] })
}

/// Appends the first of every `N` bytes, if the other bytes are the same each time.
fn every_nth<const N: usize>(body: &[u8], cells: &mut Vec<u8>) -> Option<()> {
    let (groups, rest) = body.as_chunks::<N>();
    let number =
        |group: &[u8; N]| u32::from_le_bytes([0, 1, 2, 3].map(|at| *group.get(at).unwrap_or(&0)));
    // As two plain loops over numbers, both become vector instructions.
    let first = number(groups.first()?);
    let differences = groups.iter().fold(0, |all, group| all | number(group) ^ first);
    cells.extend(groups.iter().map(|group| number(group) as u8));
    (rest.is_empty() && differences >> 8 == 0).then_some(())
}
