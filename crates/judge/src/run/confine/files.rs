//! The files that a confined process may open.

use std::io;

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
    if let Some(Confinement { readable, writable, .. }) = confinement {
        let (read, all) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
        // A device would open the disk, and a link could lead us to a file of the process's choice.
        let special = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::MakeSym;
        rules = rules
            .add_rules(path_beneath_rules(FACTS, read))?
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules([writable], all & !special))?
            .add_rules(path_beneath_rules(["/dev/null"], all))?;
    }
    Ok(rules.restrict_self()?.ruleset)
}
