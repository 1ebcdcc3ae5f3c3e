//! The files that a confined process may open.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use crate::run::messages::Confinement;

/// Holds Landlock down to an older version, to try what other kernels do. 0 stands for none.
const ABI_VARIABLE: &str = "JAILBREAK_LANDLOCK_ABI";

/// What a process may learn of itself and the machine. The rest of `/proc` shows other processes.
const FACTS: [&str; 10] = [
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/self/maps",
    "/proc/self/stat",
    "/proc/self/statm",
    "/proc/self/status",
    "/sys/devices/system/cpu",
];

/// The newest version of Landlock that both we and the kernel know.
pub(super) fn newest_abi() -> io::Result<ABI> {
    let cap = match std::env::var(ABI_VARIABLE) {
        Ok(cap) => {
            cap.parse().map_err(|_| io::Error::other(format!("{ABI_VARIABLE} is no number")))?
        }
        Err(_) => i32::MAX,
    };
    let mut versions = (1..=cap.min(ABI::V6 as i32)).rev().map(ABI::from);
    versions.find(|&abi| denying_all(abi).is_ok()).ok_or_else(|| {
        io::Error::other(
            "the kernel has no Landlock, which came with Linux 5.13, or it is turned off",
        )
    })
}

/// The crate would leave out in silence what the kernel lacks, unless all is required.
fn denying_all(abi: ABI) -> Result<Ruleset, RulesetError> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = strict.handle_access(AccessFs::from_all(abi))?;
    if abi >= ABI::V6 { ruleset.scope(Scope::from_all(abi)) } else { Ok(ruleset) }
}

/// This also puts other processes out of reach of `ptrace`, and from version 6 on of signals.
pub(super) fn restrict(abi: ABI, confinement: Option<&Confinement>) -> io::Result<()> {
    match enforce(abi, confinement).map_err(io::Error::other)? {
        RulesetStatus::FullyEnforced => Ok(()),
        _ => Err(io::Error::other("Landlock does not enforce all its rules")),
    }
}

fn enforce(abi: ABI, confinement: Option<&Confinement>) -> Result<RulesetStatus, RulesetError> {
    let mut rules = denying_all(abi)?.create()?;
    if let Some(Confinement { readable, hidden, writable, .. }) = confinement {
        let read = AccessFs::from_read(abi);
        let all = AccessFs::from_all(abi);
        // A device would open the disk, and a link could lead us to a file of the process's choice.
        let special = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::MakeSym;
        let (whole, split) = split_around(hidden, readable);
        rules = rules
            .add_rules(path_beneath_rules(FACTS, read))?
            .add_rules(path_beneath_rules(whole, read))?
            .add_rules(path_beneath_rules(split, AccessFs::ReadDir))?
            .add_rules(path_beneath_rules([writable], all & !special))?
            .add_rules(path_beneath_rules(["/dev/null"], all))?;
    }
    Ok(rules.restrict_self()?.ruleset)
}

/// A rule cannot leave out one file, so a folder that holds a hidden one gives way to its other
/// entries. Returns what may be read whole, and the split folders, which Python must still list.
fn split_around(hidden: &[OsString], readable: &[OsString]) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let hidden: Vec<PathBuf> = hidden.iter().map(PathBuf::from).collect();
    let mut unchecked: Vec<PathBuf> = readable.iter().map(PathBuf::from).collect();
    let mut whole = Vec::new();
    let mut split = Vec::new();
    while let Some(path) = unchecked.pop() {
        if !hidden.iter().any(|file| file.starts_with(&path)) {
            whole.push(path);
        } else if !hidden.contains(&path) {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            let plain = entries.filter(|entry| entry.file_type().is_ok_and(|it| !it.is_symlink()));
            unchecked.extend(plain.map(|entry| entry.path()));
            split.push(path);
        }
    }
    (whole, split)
}
