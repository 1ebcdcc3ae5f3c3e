//! Stands in for `tree.rs` where there is no `/proc`. `PLATFORM_NOTE` tells users what they lose.

use wait4::ResUse;

use super::supervisor::Snapshot;

pub(super) fn adopt_orphans() {}

pub(super) fn look(_child: u32) -> Option<Snapshot> {
    None
}

pub(super) fn kill_orphans() -> Vec<ResUse> {
    Vec::new()
}
