//! `footprint WORKLOAD SOLVER`: prints the peak heap and the work of one pass, for `cargo bench`.

use anyhow::{Context, Result, bail};
use jailbreak::internal::{Meter, Vectors};
use jailbreak_bench::contenders::contenders;
use jailbreak_bench::runner::{Footprint, Pool};
use jailbreak_bench::workload::workloads;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    let [workload, solver] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: footprint WORKLOAD SOLVER");
    };
    let workload = workloads()
        .into_iter()
        .find(|each| each.name() == *workload)
        .context("no such workload")?;
    let algorithm = contenders().find(|each| each.name() == solver).context("no such solver")?;
    let (pool, meter) = (Pool::new(workload), Meter::default());

    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    pool.pass_of((algorithm.0.build_metered)(Vectors::detect(), meter.clone()))();
    let footprint = Footprint {
        peak_heap_bytes: HEAP.peak_usage() - before,
        steps_per_cell: meter.read() as f64
            / (workload.maps * workload.side * workload.side) as f64,
    };
    println!("{}", serde_json::to_string(&footprint)?);
    Ok(())
}
