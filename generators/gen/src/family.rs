//! `gen family`: one input, made to order.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jailbreak::{ALGORITHMS, Case, Problem};
use jailbreak_core::words::{counted, shown};
use jailbreak_corpus::{Disagreement, answers_text, right_answers};
use jailbreak_families::{Family, Mix, Size};
use jailbreak_format::{case_text, read_answers};
use jailbreak_output::{NewFile, finish_together};
use rayon::prelude::*;

use crate::harden::{aim, harden};

/// `--min-answer` draws so many cells for one case, which takes a second or two, and then gives up.
const CELLS_TO_DRAW: usize = 1 << 26;
/// Starting a map costs about as much as drawing this many cells.
const CELLS_TO_START: usize = 300;
/// The cases that are held at one time have about this many cells together.
const BATCH_CELLS: usize = 1 << 24;

#[derive(clap::Args)]
pub(crate) struct Order {
    /// A name from `gen list`
    #[arg(value_name = "NAME", value_parser = parse_family)]
    family: &'static Family,
    /// jailbreak or algospot [default: jailbreak, if the family has prisons]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Height and width, for both problems [default: 100x100 for most families]
    #[arg(long, value_name = "HxW", value_parser = parse_size)]
    size: Option<Size>,
    /// The number of prisons in the input
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    cases: u64,
    /// Another seed gives other maps; the same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The share of doors among the inner cells, for a family of random cells
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_negative_numbers = true)]
    doors: Option<f64>,
    /// The share of walls among the inner cells, for a family of random cells
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_negative_numbers = true)]
    walls: Option<f64>,
    /// Give each case an answer of at least this, and not all the same one
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_answer: u32,
    /// Write the input to this file, and its answers, checked by all solvers, beside it; both are replaced
    #[arg(long, value_name = "FILE.in")]
    out: Option<PathBuf>,
    /// The extension of the answer file
    #[arg(long, default_value = "ans", value_parser = ["ans", "out"], requires = "out")]
    answers: String,
}

fn parse_family(name: &str) -> Result<&'static Family> {
    jailbreak_families::family(name).context("no such family; `gen list` shows them")
}

fn parse_size(text: &str) -> Result<Size> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(height, width)| Some((height.parse().ok()?, width.parse().ok()?)));
    size.context("expected the height and the width, as in 40x100")
}

fn parse_percent(text: &str) -> Result<f64> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
    percent.context("expected a percentage from 0 to 100")
}

impl Order {
    pub(crate) fn fill(&self) -> Result<()> {
        let takes_many = self.problem().rules().has_count();
        ensure!(self.cases == 1 || takes_many, "an Algospot input holds exactly one maze");
        let answers = match &self.out {
            Some(path) => self.write_with_answers(path)?,
            None => self.write_alone()?,
        };
        let mut notes = io::stderr().lock();
        match (answers.iter().min(), answers.iter().max()) {
            (Some(least), Some(most)) if least < most => {
                writeln!(notes, "The answers run from {least} to {most}.")?
            }
            (Some(only), _) if answers.len() > 1 => writeln!(notes, "Every answer is {only}.")?,
            (Some(only), _) => writeln!(notes, "The answer is {only}.")?,
            _ => {}
        }
        for limit in self.broken_limits() {
            writeln!(notes, "note: this input breaks the statement, which allows {limit}")?;
        }
        Ok(())
    }

    fn broken_limits(&self) -> impl Iterator<Item = String> {
        let rules = self.problem().rules();
        let (height, width) = self.size();
        let (least, most) = (rules.sides.start(), rules.sides.end());
        let sides = (!rules.sides.contains(&height) || !rules.sides.contains(&width))
            .then(|| format!("sides from {least} to {most}, and not {height}x{width}"));
        let cases = (self.cases > rules.cases as u64)
            .then(|| format!("{}, and not {}", counted(rules.cases, "case"), self.cases));
        sides.into_iter().chain(cases)
    }

    /// Writes to standard output. Returns the answers if `--min-answer` makes them of interest.
    fn write_alone(&self) -> Result<Vec<i64>> {
        let mut answers = Vec::new();
        self.write(io::stdout().lock(), |cases| {
            if self.min_answer > 0 {
                answers.extend(right_answers(cases));
            }
            Ok(())
        })?;
        Ok(answers)
    }

    fn problem(&self) -> Problem {
        self.problem.or(self.family.only).unwrap_or(Problem::Jailbreak)
    }

    fn size(&self) -> Size {
        self.size.unwrap_or(self.family.default_size)
    }

    fn area(&self) -> usize {
        self.size().0.saturating_mul(self.size().1).max(1)
    }

    /// A batch at a time, so that memory does not grow with the number of cases.
    fn write(&self, out: impl Write, mut check: impl FnMut(&[Case]) -> Result<()>) -> Result<()> {
        let mut out = BufWriter::new(out);
        let batch = (BATCH_CELLS / self.area()).clamp(2, 4096);
        for first in (0..self.cases).step_by(batch) {
            let indices = (first..self.cases.min(first + batch as u64)).into_par_iter();
            let cases: Vec<Case> = indices.map(|index| self.case(index)).collect::<Result<_>>()?;
            check(&cases)?;
            if first == 0 && self.problem().rules().has_count() {
                writeln!(out, "{}", self.cases)?;
            }
            let texts: Vec<Vec<u8>> = cases.par_iter().map(case_text).collect();
            texts.iter().try_for_each(|text| out.write_all(text))?;
        }
        Ok(out.flush()?)
    }

    /// The draws are counted and not timed, so an order succeeds or fails alike on any machine.
    fn case(&self, index: u64) -> Result<Case> {
        let mix = Mix { walls: self.walls, doors: self.doors };
        let draws = (CELLS_TO_DRAW / self.area().saturating_add(CELLS_TO_START)).max(2) as u64;
        // The first draw is the case as it would be without `--min-answer`.
        let draw = |nth: u64| {
            let number = index ^ nth.reverse_bits();
            self.family.mixed(mix, self.problem(), self.size(), self.seed, number)
        };
        if self.min_answer == 0 {
            return Ok(draw(0)?);
        }
        let mut solver = jailbreak::DEFAULT.solver();
        let mut highest = 0;
        for nth in 0..draws {
            let case = draw(nth)?;
            highest = highest.max(solver.solve(&case).unwrap_or(0));
            if nth == 0 && highest > self.min_answer {
                return Ok(case);
            } else if highest >= self.min_answer {
                let aim = aim(self.min_answer, self.seed, index);
                return Ok(harden(case, aim, draws / 8, &mut solver));
            }
        }
        let more_doors = if self.family.takes_mix() { "more --doors, " } else { "" };
        bail!(
            "cannot reach --min-answer {}: the highest answer in {draws} maps of {} was {highest}; \
             try {more_doors}a larger --size or another family",
            self.min_answer,
            self.family.name
        )
    }

    fn write_with_answers(&self, path: &Path) -> Result<Vec<i64>> {
        let is_input = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("in"));
        ensure!(is_input, "--out takes a name that ends in .in, unlike {}", shown(path));
        // `check` and `judge` look for an `.ans` first, so an old one must not stay beside the input.
        let mut answer_paths = vec![path.with_extension(&self.answers)];
        answer_paths.extend(
            Some(path.with_extension("ans")).filter(|it| self.answers != "ans" && it.is_file()),
        );
        for path in &answer_paths {
            ensure!(
                !path.is_file() || read_answers(File::open(path)?).is_ok(),
                "{} is in the way, and is no file of answers; move it, or choose another --out",
                shown(path)
            );
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).with_context(|| format!("cannot make {}", shown(folder)))?;
        }
        let mut input_file = NewFile::create(path)?;
        let answer_files = answer_paths.iter().map(|path| NewFile::create(path));
        let mut answer_files = answer_files.collect::<Result<Vec<_>>>()?;
        ensure!(
            !answer_files.iter().any(|file| file.is_same_as(&input_file)),
            "{} and its answers are the same file, through a link",
            shown(path)
        );

        let (mut answers, mut gave_up) = (Vec::new(), BTreeSet::new());
        self.write(&mut input_file, |cases| {
            for checked in cases.par_iter().map(checked).collect::<Result<Vec<_>>>()? {
                answers.push(checked.answer);
                gave_up.extend(checked.gave_up);
            }
            Ok(())
        })?;
        for file in &mut answer_files {
            file.write_all(answers_text(&answers).as_bytes())?;
        }
        finish_together([input_file].into_iter().chain(answer_files).collect())?;

        let mut notes = io::stderr().lock();
        gave_up.iter().try_for_each(|solver| writeln!(notes, "note: skipped {solver}"))?;
        let files = format!("{} and {}", shown(path), shown(&answer_paths[0]));
        let who = if gave_up.is_empty() { "all" } else { "the other" };
        writeln!(notes, "Wrote {files}: {}; {who} solvers agree.", counted(self.cases, "case"))?;
        Ok(answers)
    }
}

struct Checked {
    answer: i64,
    /// The solvers for which the case is too much, each with the reason.
    gave_up: Vec<String>,
}

fn checked(case: &Case) -> Result<Checked> {
    let (mut first, mut gave_up) = (None, Vec::new());
    for &algorithm in ALGORITHMS {
        let name = algorithm.name();
        match algorithm.solve_bounded(case) {
            Ok(answer) => {
                let (other, expected) = *first.get_or_insert((name, answer));
                ensure!(answer == expected, Disagreement(format!("{other} and {name} disagree")));
            }
            Err(reason) => gave_up.push(format!("{name}, {reason}")),
        }
    }
    let (_, answer) = first.context("no solver could answer")?;
    Ok(Checked { answer: answer.map_or(-1, i64::from), gave_up })
}
