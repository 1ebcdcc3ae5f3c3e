//! The commands that read maps and print answers.

mod commands;
#[path = "../common/mod.rs"]
mod common;

use common::{assert_says, jailbreak};
