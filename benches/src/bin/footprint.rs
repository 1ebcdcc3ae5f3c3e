//! `footprint WORKLOAD SOLVER...`: prints each solver's peak heap in a pass, for `cargo bench`.

use anyhow::{Context, Result};
use jailbreak::Field;
use jailbreak_bench::contenders::contender;
use jailbreak_bench::suite::recipes;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().context("usage: footprint WORKLOAD SOLVER...")?;
    let recipe = recipes().into_iter().find(|recipe| recipe.name() == name);
    let workload = recipe.context("no such workload")?.workload();
    for solver in arguments {
        let algorithm = contender(&solver).context("no such solver")?;
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        workload.runner(algorithm.solver(), Field::default()).pass();
        println!("{}", HEAP.peak_usage() - before);
    }
    Ok(())
}
