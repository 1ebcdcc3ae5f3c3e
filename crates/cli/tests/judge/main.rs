//! The commands that run other people's programs.

#[path = "../common/mod.rs"]
mod common;
mod stress;

use common::{assert_says, jailbreak};
