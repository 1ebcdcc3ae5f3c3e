//! The fewest doors that connect any number of places, with a proof of how far off a tree can be.
//!
//! This is the node-weighted Steiner tree problem. Jailbreak is its case of three places, one of
//! which is the outside. It is NP-hard, yet most maps with some hundred places give way to three
//! ideas that help each other: a good tree, a lower bound, and a graph that the two make smaller and
//! smaller. Read the modules in this order:
//!
//! | Module | Job |
//! |---|---|
//! | `task` | Puts the question in its plainest form |
//! | `schedule` | Decides which of the following runs when |
//! | `exact` | A best tree for a few places |
//! | `first_tree` | A good tree for any number of places, fast |
//! | `graph` | The map as a small graph, and rules that make it smaller |
//! | `improve` | Better trees |
//! | `bound` | Lower bounds, and their check |
//! | `branch_and_bound` | Closes the gap between the tree and the bound |
//! | `tree`, `ways` | The answer, and the walks that show it |
//! | `joinable` | Which places are cut off, where there is no answer |
//!
//! Programs call `jailbreak::Finder::join`, and take this crate's types from `jailbreak`.

mod bound;
mod branch_and_bound;
mod effort;
mod exact;
mod first_tree;
mod graph;
mod improve;
mod joinable;
mod options;
mod padded;
mod schedule;
mod task;
#[cfg(test)]
mod tests;
mod tree;
mod ways;

pub use crate::joinable::Joinable;
pub use crate::options::{JoinOptions, JoinProgress};
pub use crate::schedule::join;
pub use crate::tree::Tree;
