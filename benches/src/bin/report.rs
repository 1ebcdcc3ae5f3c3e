//! Rebuilds the report from saved results, without measuring again.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use jailbreak_bench::report;
use jailbreak_bench::results::{Results, latest_folder};

/// Rebuilds index.html and ranking.svg from results.csv and machine.json
#[derive(Parser)]
struct Arguments {
    /// The folder with the results [default: results/latest]
    folder: Option<PathBuf>,
    /// Copy a full run to results/published, without its links to criterion's pages
    #[arg(long)]
    publish: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut folder = arguments.folder.unwrap_or_else(latest_folder);
    let mut results = Results::load(&folder)?;
    if arguments.publish {
        ensure!(
            results.machine.is_full_run(),
            "this run was filtered; publish a bare `cargo bench`"
        );
        results.rows.iter_mut().for_each(|row| row.criterion_page.clear());
        folder = latest_folder().with_file_name("published");
        results.save(&folder)?;
    }
    println!("{}", report::write(&results, &folder)?);
    Ok(())
}
