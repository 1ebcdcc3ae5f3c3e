//! How the commands write files and folders without harming others, and how they show progress.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod file;
mod folder;
mod progress;
mod record;
mod swap;
mod versioned;

pub use crate::file::{NewFile, finish_together};
pub use crate::folder::{Folder, WAITING, numbered_folder};
pub use crate::progress::{Bar, Progress, in_parallel, with_bar};
pub use crate::record::{Owner, Written, recorded_files, sha256};
pub use crate::versioned::Versioned;
