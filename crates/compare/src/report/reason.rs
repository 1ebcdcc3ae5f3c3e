//! Says why a solver wins a workload. Every word follows from what was measured there.
//!
//! A solver's time is the cells that it reaches, times its steps for a cell, times the time of a
//! step. So the ratio of two times is the product of three ratios, and the largest is the reason.

use crate::results::{Entry, Line};
use crate::words::{count, duration, factor, listed, number};

/// A solver that takes this many times the baseline's steps for a cell is worth a word.
const REPETITIVE: f64 = 2.0;

/// One of the quantities whose product is a solver's time.
#[derive(Clone, Copy)]
enum Quantity {
    Cells,
    StepsForCell,
    /// In place of those two, where the cells are not known.
    Steps,
    TimeOfStep,
}

impl Quantity {
    fn name(self) -> &'static str {
        match self {
            Self::Cells => "Cells reached",
            Self::StepsForCell => "Steps for a cell",
            Self::Steps => "Steps",
            Self::TimeOfStep => "Time of a step",
        }
    }

    /// What it means to have less of it, and more.
    fn causes(self) -> [&'static str; 2] {
        match self {
            Self::Cells => ["it reaches fewer cells", "it reaches more cells"],
            Self::StepsForCell => {
                ["it takes fewer steps for a cell", "it takes more steps for a cell"]
            }
            Self::Steps => ["it takes fewer steps", "it takes more steps"],
            Self::TimeOfStep => ["its steps are quicker", "its steps are slower"],
        }
    }

    fn of(self, line: &Line, entry: &Entry) -> Option<f64> {
        let steps = line.steps(entry)?;
        Some(match self {
            Self::Cells => entry.cells_reached?,
            Self::StepsForCell => steps / entry.cells_reached?,
            Self::Steps => steps,
            Self::TimeOfStep => entry.time()?.mid / steps,
        })
    }

    fn in_words(self, value: f64) -> String {
        match self {
            Self::Cells | Self::Steps => count(value),
            Self::StepsForCell => number(value),
            Self::TimeOfStep => duration(value),
        }
    }
}

/// One quantity of two solvers.
#[derive(Clone, Copy)]
struct Factor {
    quantity: Quantity,
    of_faster: f64,
    of_slower: f64,
}

impl Factor {
    /// The factors by which `faster` is ahead. There are none unless both count their steps.
    fn all(line: &Line, faster: &Entry, slower: &Entry) -> Vec<Self> {
        let factor = |&quantity: &Quantity| {
            let (of_faster, of_slower) = (quantity.of(line, faster)?, quantity.of(line, slower)?);
            Some(Self { quantity, of_faster, of_slower })
        };
        let split = |quantities: &[Quantity]| quantities.iter().map(factor).collect::<Option<_>>();
        split(&[Quantity::Cells, Quantity::StepsForCell, Quantity::TimeOfStep])
            .or_else(|| split(&[Quantity::Steps, Quantity::TimeOfStep]))
            .unwrap_or_default()
    }

    fn largest(factors: &[Self]) -> Option<Self> {
        factors.iter().copied().max_by(|a, b| a.ratio().total_cmp(&b.ratio()))
    }

    fn ratio(self) -> f64 {
        self.of_slower / self.of_faster
    }

    fn figures(self) -> [String; 2] {
        [self.of_faster, self.of_slower].map(|value| self.quantity.in_words(value))
    }
}

/// Explains one workload.
pub(super) struct Reason<'a> {
    line: &'a Line,
    baseline: &'a str,
    /// The fastest first. The default only picks among the others, so it is they that win or lose.
    methods: Vec<&'a Entry>,
}

impl<'a> Reason<'a> {
    pub(super) fn new(line: &'a Line, baseline: &'a str) -> Self {
        let is_method = |entry: &&Entry| entry.contender != jailbreak::DEFAULT.name();
        let timed = line.entries.iter().filter(is_method).filter(|entry| entry.time().is_some());
        let mut methods: Vec<&Entry> = timed.collect();
        methods.sort_by(|a, b| nanoseconds(a).total_cmp(&nanoseconds(b)));
        Self { line, baseline, methods }
    }

    /// Who wins and why, in a sentence. There is none without two methods.
    pub(super) fn short(&self) -> Option<String> {
        let (winner, rival) = self.winner_and_rival()?;
        let names: Vec<&str> = self.methods.iter().map(|it| it.contender.as_str()).collect();
        let tie = match &self.line.winners(&names)[1..] {
            [] => String::new(),
            tied => format!(" in a tie with {}", listed(tied)),
        };
        let cause = Factor::largest(&Factor::all(self.line, winner, rival))
            .map_or(String::new(), |it| format!(", mainly because {}", it.quantity.causes()[0]));
        let speed = factor(nanoseconds(rival) / nanoseconds(winner));
        let (winner, rival) = (&winner.contender, &rival.contender);
        Some(format!("{winner} wins{tie}. It is {speed} as fast as {rival}{cause}."))
    }

    /// The same with its figures, and what else is notable. `favourite` is the method that wins most.
    pub(super) fn long(&self, favourite: Option<&str>) -> String {
        let loss = favourite.and_then(|favourite| self.loss_of(favourite));
        let sentences = [self.short(), self.factors(), loss, self.repetition(), self.choice()];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The rival is the baseline, unless that wins.
    fn winner_and_rival(&self) -> Option<(&Entry, &Entry)> {
        let (winner, others) = self.methods.split_first()?;
        let baseline = others.iter().find(|entry| entry.contender == self.baseline);
        Some((winner, baseline.or(others.first())?))
    }

    fn factors(&self) -> Option<String> {
        let (winner, rival) = self.winner_and_rival()?;
        if let Some(silent) = [winner, rival].into_iter().find(|it| self.line.steps(it).is_none()) {
            return Some(format!(
                "{} counts no steps, so only its time is known.",
                silent.contender
            ));
        }
        let sentence = |it: Factor| {
            let [own, other] = it.figures();
            format!("{}: {own} against {other} ({}).", it.quantity.name(), factor(it.ratio()))
        };
        let factors = Factor::all(self.line, winner, rival);
        Some(factors.into_iter().map(sentence).collect::<Vec<_>>().join(" "))
    }

    fn loss_of(&self, favourite: &str) -> Option<String> {
        let (winner, rival) = self.winner_and_rival()?;
        let loser = self.methods.iter().find(|it| it.contender == favourite)?;
        if loser.contender == rival.contender || loser.time()?.ties(winner.time()?) {
            return None;
        }
        let largest = Factor::largest(&Factor::all(self.line, winner, loser))?;
        let [of_winner, of_loser] = largest.figures();
        Some(format!(
            "{favourite} loses to {}, mainly because {} ({of_loser} against {of_winner}).",
            winner.contender,
            largest.quantity.causes()[1]
        ))
    }

    /// Names a solver that takes far more steps for a cell than the baseline.
    fn repetition(&self) -> Option<String> {
        let steps = |entry: &Entry| Quantity::StepsForCell.of(self.line, entry);
        let usual = steps(self.line.entry(self.baseline)?)?;
        let all = self.methods.iter().filter_map(|entry| Some((&entry.contender, steps(entry)?)));
        let (name, most) = all.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (most >= REPETITIVE * usual)
            .then(|| format!("{name} takes the most steps for a cell, {}.", count(most)))
    }

    fn choice(&self) -> Option<String> {
        let search = self.line.searches.as_ref()?.of(jailbreak::DEFAULT.name())?;
        let choice = search.choice.as_ref()?;
        let place = if self.line.info.maps > 1 { " in the pictured search" } else { "" };
        Some(format!(
            "{} chose {}{place}, because {}.",
            search.solver, choice.solver, choice.reason
        ))
    }
}

fn nanoseconds(entry: &Entry) -> f64 {
    entry.nanoseconds().unwrap_or(f64::INFINITY)
}
