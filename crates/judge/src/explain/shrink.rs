//! Makes a failing input smaller and plainer for as long as it stays valid and still fails.
//!
//! Cases go first, then rows and columns, then the content of cells, and round again. Each kind of
//! cut starts with large pieces, so that a limit on time costs only the fine work.

use std::ops::Range;

use jailbreak_core::unstable::can_escape;
use jailbreak_core::{Case, Cell, Grid, Point};

use crate::Error;

/// Whether an input fails in the same way, or `None` when time is up.
pub(super) type Fails<'a> = dyn FnMut(&[Case]) -> Result<Option<bool>, Error> + 'a;

/// Above this many cells, cuts that are not straight are too many to try.
const SMALL: usize = 200;

pub(super) fn shrink(cases: Vec<Case>, fails: &mut Fails) -> Result<Vec<Case>, Error> {
    let mut shrinker = Shrinker { cases, fails, changed: true };
    match shrinker.run() {
        Ok(()) | Err(None) => Ok(shrinker.cases),
        Err(Some(error)) => Err(error),
    }
}

struct Shrinker<'a, 'b> {
    cases: Vec<Case>,
    fails: &'a mut Fails<'b>,
    changed: bool,
}

/// An error of `None` means that time is up.
type Step<T> = Result<T, Option<Error>>;

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Step<()> {
        while std::mem::take(&mut self.changed) {
            self.in_pieces(
                |this| this.cases.len(),
                |this, piece| {
                    let mut fewer = this.cases.clone();
                    fewer.drain(piece);
                    this.attempt(fewer)
                },
            )?;
            for index in 0..self.cases.len() {
                self.cut_lines(index)?;
            }
            if !self.changed {
                (0..self.cases.len()).try_for_each(|index| self.cut_steps(index))?;
            }
            if !self.changed {
                (0..self.cases.len()).try_for_each(|index| self.simplify_cells(index))?;
            }
        }
        Ok(())
    }

    /// Offers `remove` ever smaller pieces of something that gets shorter when it succeeds.
    fn in_pieces(
        &mut self,
        length: impl Fn(&Self) -> usize,
        remove: impl Fn(&mut Self, Range<usize>) -> Step<bool>,
    ) -> Step<()> {
        let mut size = length(self);
        while size > 1 {
            size = size.div_ceil(2);
            let mut start = 0;
            while start < length(self) {
                if !remove(self, start..(start + size).min(length(self)))? {
                    start += size;
                }
            }
        }
        Ok(())
    }

    fn cut_lines(&mut self, index: usize) -> Step<()> {
        for axis in 0..2 {
            self.in_pieces(
                |this| sides(&this.cases[index])[axis],
                |this, piece| {
                    this.replace(index, cut(&this.cases[index], axis, piece.len(), |_| piece.start))
                },
            )?;
        }
        Ok(())
    }

    /// Removes a line with one step in it, which gets past ways that bend.
    fn cut_steps(&mut self, index: usize) -> Step<()> {
        let case = self.cases[index].clone();
        if case.grid().area() > SMALL {
            return Ok(());
        }
        for axis in 0..2 {
            let lines = sides(&case)[axis];
            let length = sides(&case)[1 - axis];
            for step_at in 1..length {
                for (before, after) in
                    (1..lines).flat_map(|line| [(line, line - 1), (line - 1, line)])
                {
                    let line = |along: usize| if along < step_at { before } else { after };
                    if self.replace(index, cut(&case, axis, 1, line))? {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Walls in what does not matter in a prison, and removes doors that do not.
    fn simplify_cells(&mut self, index: usize) -> Step<()> {
        let area = self.cases[index].grid().area();
        for (from, to) in
            [(Cell::Door, Cell::Wall), (Cell::Door, Cell::Floor), (Cell::Floor, Cell::Wall)]
        {
            let sizes =
                std::iter::successors(Some(area), |&size| (size > 1).then(|| size.div_ceil(4)));
            for piece in
                sizes.flat_map(|size| (0..area).step_by(size).map(move |start| start..start + size))
            {
                let case = &self.cases[index];
                let grid = case.grid();
                let ends = case.ends();
                let plainer = rebuild(case, sides(case), ends, |at| match grid.get(at) {
                    Some(cell) if cell == from && piece.contains(&(at.0 * grid.width() + at.1)) => {
                        Some(to)
                    }
                    cell => cell,
                });
                self.replace(index, plainer.filter(|plainer| plainer != case))?;
            }
        }
        Ok(())
    }

    fn replace(&mut self, index: usize, case: Option<Case>) -> Step<bool> {
        let Some(case) = case else { return Ok(false) };
        let mut cases = self.cases.clone();
        cases[index] = case;
        self.attempt(cases)
    }

    fn attempt(&mut self, cases: Vec<Case>) -> Step<bool> {
        let fails = !cases.is_empty() && (self.fails)(&cases)?.ok_or(None)?;
        if fails {
            (self.cases, self.changed) = (cases, true);
        }
        Ok(fails)
    }
}

fn sides(case: &Case) -> [usize; 2] {
    [case.grid().height(), case.grid().width()]
}

/// Removes `count` rows (axis 0) or columns (axis 1), from `first` of each place along them.
/// A prisoner on those moves to the edge of the cut.
fn cut(case: &Case, axis: usize, count: usize, first: impl Fn(usize) -> usize) -> Option<Case> {
    let mut size = sides(case);
    size[axis] = size[axis].checked_sub(count).filter(|&side| side > 0)?;
    let shifted = |point: Point, shift: &dyn Fn(usize, usize) -> usize| {
        let mut point = <[usize; 2]>::from(point);
        point[axis] = shift(point[axis], first(point[1 - axis]));
        Point::from(point)
    };
    let pull =
        |at: usize, first: usize| at.min(first).max(at.saturating_sub(count)).min(size[axis] - 1);
    let ends = match case.prisoners() {
        &[a, b] => [a, b].map(|end| shifted(end, &pull)),
        _ => [(0, 0), (size[0] - 1, size[1] - 1)],
    };
    let push = |at: usize, first: usize| if at < first { at } else { at + count };
    rebuild(case, size, ends, |at| case.grid().get(shifted(at, &push)))
}

/// A case of the same problem with these cells, if the judge would allow it.
fn rebuild(
    like: &Case,
    size: [usize; 2],
    ends: [Point; 2],
    cell: impl Fn(Point) -> Option<Cell>,
) -> Option<Case> {
    let cell = |at: Point| cell(at).filter(|_| !ends.contains(&at)).unwrap_or(Cell::Floor);
    let case =
        Case::assemble(like.problem(), Grid::from_fn(size[0], size[1], cell).ok()?, ends).ok()?;
    let in_limits = size.iter().all(|side| like.problem().rules().sides.contains(side));
    let walled_in = matches!(&case, Case::Jailbreak(prison) if can_escape(prison).contains(&false));
    (in_limits && !walled_in).then_some(case)
}

#[cfg(test)]
mod tests {
    use jailbreak_core::Problem;
    use jailbreak_corpus::right_answers;
    use jailbreak_mistakes::mistakes;

    use super::*;
    use crate::Input;
    use crate::stress::inputs;

    /// These show only on high answers, long ways or the greatest sides.
    const NEED_ROOM: [&str; 5] =
        ["small-infinity", "signed-byte", "no-room-for-ring", "few-sweeps", "half-the-triangle"];

    #[test]
    fn every_known_mistake_is_found_and_ends_valid_and_small() {
        for (problem, seed) in
            Problem::ALL.into_iter().flat_map(|problem| (1..=3).map(move |seed| (problem, seed)))
        {
            let inputs = inputs::Inputs::new(problem, seed);
            for mistake in mistakes(problem) {
                for variant in mistake.variants().step_by(5) {
                    let caught =
                        |cases: &[Case]| mistake.is_caught(variant, cases, &right_answers(cases));
                    let (_, found) =
                        inputs.iter().find(|(_, input)| caught(&input.cases)).expect(mistake.name);
                    if NEED_ROOM.contains(&mistake.name) {
                        continue;
                    }
                    let small = shrink(found.cases.clone(), &mut |cases| {
                        let mut text = Vec::new();
                        jailbreak::write(&mut text, cases).unwrap();
                        jailbreak::validate(&text[..]).unwrap();
                        Ok(Some(caught(cases)))
                    });
                    let small = small.unwrap();
                    assert!(
                        caught(&small) && Input::new(small.clone()).cells() <= 40,
                        "{} {variant} {seed}: {small:?}",
                        mistake.name
                    );
                    assert_eq!(small.len(), if mistake.name == "stale-state" { 2 } else { 1 });
                }
            }
        }
    }
}
