//! `footprint WORKLOAD SOLVER...`: prints each solver's peak heap, for `cargo bench`.

use anyhow::{Context, Result};
use jailbreak::Field;
use jailbreak_bench::contenders::contender;
use jailbreak_bench::seed;
use jailbreak_bench::suite::specs;
use peak_alloc::PeakAlloc;

/// The peak hardly grows after so many maps.
const MAPS: usize = 4;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().context("usage: footprint WORKLOAD SOLVER...")?;
    let spec = specs().into_iter().find(|spec| spec.name() == name);
    let workload = spec.context("no such workload")?.workload(seed()?);
    for solver in arguments {
        let algorithm = contender(&solver).context("no such solver")?;
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        workload.runner(&solver, algorithm.solver(), Field::default()).take(0..MAPS)?;
        println!("{}", HEAP.peak_usage() - before);
    }
    Ok(())
}
