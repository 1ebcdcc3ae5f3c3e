//! The commands that run other people's programs.

mod counterexample;
mod stress;

use crate::Status;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Find a small input on which your solution fails (it runs with your rights, unsandboxed)
    Stress(stress::Options),
}

pub(crate) fn run(command: &Command) -> anyhow::Result<Status> {
    match command {
        Command::Stress(options) => stress::run(options),
    }
}
