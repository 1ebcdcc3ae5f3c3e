//! Stands in for `tree.rs` where there is no `/proc`. `PLATFORM_NOTE` tells users what they lose.

use std::process::Child;
use std::time::Duration;

use wait4::ResUse;

use super::messages::Usage;

pub(super) fn adopt_orphans() {}

pub(super) fn processes(_child: &Child) -> Vec<i32> {
    Vec::new()
}

#[derive(Default)]
pub(super) struct Tree {}

impl Tree {
    pub(super) fn measure(&mut self, _processes: &[i32], _gap: Duration) -> Option<Usage> {
        None
    }
}

pub(super) fn kill_orphans() -> Vec<ResUse> {
    Vec::new()
}
