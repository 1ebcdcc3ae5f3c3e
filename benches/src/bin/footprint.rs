//! `footprint WORKLOAD SOLVER...`: prints the peak heap and the work of a pass, for `cargo bench`.

use anyhow::{Context, Result};
use jailbreak::internal::{Meter, Vectors};
use jailbreak_bench::contenders::contender;
use jailbreak_bench::runner::{Footprint, Pool};
use jailbreak_bench::workload::workloads;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().context("usage: footprint WORKLOAD SOLVER...")?;
    let workload =
        workloads().into_iter().find(|each| each.name() == name).context("no such workload")?;
    let (pool, cells) = (Pool::new(workload), workload.maps * workload.side * workload.side);

    let mut footprints = Vec::new();
    for solver in arguments {
        let (algorithm, meter) = (contender(&solver).context("no such solver")?, Meter::default());
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        pool.pass_of(algorithm.metered(Vectors::detect(), meter.clone()))();
        let (peak_heap_bytes, steps) = (HEAP.peak_usage() - before, meter.read());
        footprints.push(Footprint { peak_heap_bytes, steps_per_cell: steps as f64 / cells as f64 });
    }
    println!("{}", serde_json::to_string(&footprints)?);
    Ok(())
}
