//! `jailbreak route --pairs`: many routes on one loaded map.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::Result;
use jailbreak::{Algorithm, Finder, Grid, Point};
use jailbreak_format::Pairs;
use jailbreak_output::Bar;

use super::costs::Costs;
use crate::crew::Worker;
use crate::input;
use crate::paths::STDIN;
use crate::stream::{self, Ask};

/// What the shortest and the longest route count as, in cells to search.
const NEAR_CELLS: usize = 1 << 12;
const FAR_CELLS: usize = 1 << 17;

/// Prints a line for each pair in `file`.
pub(super) fn run(
    file: &Path,
    grid: &Grid,
    algorithm: Algorithm,
    costs: &Costs,
    as_json: bool,
) -> Result<()> {
    let hire = || -> Worker<[Point; 2], Result<Vec<u8>>> {
        let mut finder = Finder::with_algorithm(grid.clone(), algorithm);
        Box::new(move |pair| line(&mut finder, pair, costs, as_json))
    };
    let read = |source: &mut (dyn Read + Send), ask: Ask<[Point; 2]>| {
        Pairs::new(source, grid).try_for_each(|pair| {
            let pair @ [from, to] = pair.map_err(|error| input::located(file, &error))?;
            let apart = from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
            ask(pair, apart.saturating_mul(apart).clamp(NEAR_CELLS, FAR_CELLS))
        })
    };

    // On a terminal, the answers themselves show the progress.
    let bar = Some(Bar::if_slow()).filter(|bar| !bar.is_hidden() && !io::stdout().is_terminal());
    let can_count = bar.is_some() && file != STDIN && file.is_file();
    let rows = can_count.then(|| input::open(file)).transpose()?;
    let all = rows.map_or(0, |rows| Pairs::new(rows, grid).take_while(Result::is_ok).count());
    let mut done = 0;
    stream::answer_each(file, None, read, &hire, |text, line| {
        text.extend(line?);
        done += 1;
        bar.iter().for_each(|bar| bar.show(done, all.max(done), "routes"));
        Ok(())
    })
}

fn line(
    finder: &mut Finder,
    [from, to]: [Point; 2],
    costs: &Costs,
    as_json: bool,
) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    if as_json {
        let route = finder.route(from, to, costs.options())?;
        serde_json::to_writer(&mut line, &costs.json(route.as_ref()))?;
    } else if let Some((doors, steps)) = finder.measure(from, to, costs.options())? {
        write!(line, "{doors},{steps}")?;
    } else {
        line.extend(b"-1,-1");
    }
    line.push(b'\n');
    Ok(line)
}
