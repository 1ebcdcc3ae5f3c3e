//! `jailbreak compare`.

use crate::Status;

/// Check and time every solver on your own files
#[derive(clap::Args)]
pub(crate) struct Options {}

pub(crate) fn run(_options: &Options) -> anyhow::Result<Status> {
    anyhow::bail!("compare is not built yet; run cargo bench")
}
