//! Says why a solver wins a workload. Every word follows from what was measured there.

use jailbreak_core::words::counted;

use crate::machine::Machine;
use crate::results::{Entry, Line};
use crate::search::{Chosen, Search, Searches};
use crate::words::{count, duration, listed, number};

/// A solver that takes its cells this much more often than the baseline is worth a word.
const REPETITIVE: f64 = 2.0;

/// A few sentences, or none if no solver was timed.
pub(super) fn reason(line: &Line, machine: &Machine, baseline: &str) -> String {
    let mut timed: Vec<&Entry> = line.entries.iter().filter(|it| it.time().is_some()).collect();
    let nanoseconds = |entry: &Entry| entry.time().map_or(0.0, |time| time.mid);
    timed.sort_by(|a, b| nanoseconds(a).total_cmp(&nanoseconds(b)));
    // The default only picks among the others, so it is they that win or lose.
    timed.retain(|entry| entry.contender != jailbreak::DEFAULT.name());

    let explainer = Explainer { line, machine };
    let sentences = [
        explainer.winner(&timed, baseline),
        explainer.tiles_that_lost(&timed),
        explainer.repetition(baseline),
        explainer.choice(),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// What marks out a solver's search of the pictured map, as a clause.
pub(super) fn fact(search: &Search, searches: &Searches) -> Option<String> {
    let whole = |cells: u64| count(cells as f64);
    Some(if let Some(choice) = &search.choice {
        format!("it {}", chose(choice))
    } else if search.tile_visits > 0 {
        format!("a tile visit moves {}", cells_for_visit(search))
    } else if search.regions + search.door_nodes > 0 {
        let regions = counted(whole(search.regions), "region");
        let nodes = counted(whole(search.regions + search.door_nodes), "node");
        format!("the floor shrinks to {regions}, in a graph of {nodes}")
    } else if search.stops > 0 {
        format!(
            "ways turn, fork or end at {} of {} open cells",
            whole(search.stops),
            whole(searches.open_cells)
        )
    } else {
        let percent = 100.0 * search.cells_worked_on as f64 / searches.open_cells.max(1) as f64;
        format!(
            "it reaches {}% of the open cells, and takes each {}",
            number(percent.min(100.0)),
            times(repeats(search)?)
        )
    })
}

fn chose(choice: &Chosen) -> String {
    format!(
        "chose {}{}",
        choice.solver,
        if choice.after_failed_try { " after a failed try" } else { "" }
    )
}

fn cells_for_visit(search: &Search) -> String {
    format!("{} cells", number(search.cells_flooded as f64 / search.tile_visits as f64))
}

/// How often it took each cell that it took at all.
fn repeats(search: &Search) -> Option<f64> {
    (search.cells_worked_on > 0).then(|| search.times_worked as f64 / search.cells_worked_on as f64)
}

fn times(repeats: f64) -> String {
    match number(repeats).trim_end_matches(".0") {
        "1" => "once".to_owned(),
        number => format!("{number} times"),
    }
}

struct Explainer<'a> {
    line: &'a Line,
    machine: &'a Machine,
}

impl Explainer<'_> {
    fn search(&self, solver: &str) -> Option<&Search> {
        self.line.searches.as_ref()?.of(solver)
    }

    fn winner(&self, fastest_first: &[&Entry], baseline: &str) -> Option<String> {
        let (winner, others) = fastest_first.split_first()?;
        let name = &winner.contender;
        let names: Vec<&str> = fastest_first.iter().map(|it| it.contender.as_str()).collect();
        let claim = match &self.line.winners(&names)[1..] {
            [] if others.is_empty() => format!("{name} has no rival here"),
            [] => format!("{name} wins"),
            tied => format!("{name} wins in a tie with {}", listed(tied)),
        };
        let Some(steps) = self.steps(winner) else {
            return Some(format!("{claim}. It counts no steps, so only its time is known."));
        };
        let rival = others.iter().find(|it| it.contender == baseline).or(others.first());
        let cause =
            self.cause(winner, rival.copied()).map_or(String::new(), |it| format!(": {it}"));
        let contrast = rival
            .and_then(|it| Some(format!(", where {} needs {}", it.contender, self.steps(it)?)));
        Some(format!("{claim}{cause}. It needs {steps}{}.", contrast.unwrap_or_default()))
    }

    /// Steps of one kind can be set against each other. Otherwise the winner's own fact must do.
    fn cause(&self, winner: &Entry, rival: Option<&Entry>) -> Option<String> {
        let search = self.search(&winner.contender);
        let has_own_method =
            search.is_some_and(|it| it.tile_visits + it.regions + it.door_nodes + it.stops > 0);
        let unit = |entry: &Entry| self.machine.work_unit(&entry.contender);
        let Some(rival) = rival.filter(|rival| !has_own_method && unit(rival) == unit(winner))
        else {
            return fact(search?, self.line.searches.as_ref()?);
        };
        let in_time = rival.time()?.mid / winner.time()?.mid;
        let in_steps = self.line.steps(rival)? / self.line.steps(winner)?;
        let is_by_count = in_steps > in_time / in_steps;
        Some(if is_by_count { "it takes fewer steps" } else { "its steps are cheaper" }.to_owned())
    }

    /// "1,200 queue pops of 8.0 ns each".
    fn steps(&self, entry: &Entry) -> Option<String> {
        let (steps, unit) = (self.line.steps(entry)?, self.machine.work_unit(&entry.contender)?);
        if steps == 0.0 {
            return Some(format!("no {unit}"));
        }
        Some(format!("{} {unit} of {} each", count(steps), duration(entry.time()?.mid / steps)))
    }

    /// Tiles win most workloads, so where they do not, that needs a reason too.
    fn tiles_that_lost(&self, fastest_first: &[&Entry]) -> Option<String> {
        let mut losers = fastest_first.iter().skip(1).filter_map(|it| self.search(&it.contender));
        let tiled = losers.find(|search| search.tile_visits > 0)?;
        Some(format!("A tile visit of {} moves {}.", tiled.solver, cells_for_visit(tiled)))
    }

    fn repetition(&self, baseline: &str) -> Option<String> {
        let usual = self.search(baseline).and_then(repeats).unwrap_or(1.0);
        let unit = self.machine.work_unit(baseline);
        let searches = self.line.searches.as_ref()?.solvers.iter();
        let alike =
            searches.filter(|it| self.machine.work_unit(&it.solver) == unit && it.tile_visits == 0);
        let (search, most) =
            alike.filter_map(|it| Some((it, repeats(it)?))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        (most >= REPETITIVE * usual)
            .then(|| format!("{} takes each cell {}.", search.solver, times(most)))
    }

    fn choice(&self) -> Option<String> {
        let search = self.search(jailbreak::DEFAULT.name())?;
        let choice = search.choice.as_ref()?;
        Some(format!("{} {}, because {}.", search.solver, chose(choice), choice.reason))
    }
}
