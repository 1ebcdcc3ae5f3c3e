//! Where and how a run was made: the content of `machine.json`.

use std::fs;
use std::process::Command;

use anyhow::Result;
use jailbreak::Algorithm;
use jailbreak_core::unstable::Vectors;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::job::SEED;

/// The version of the result files that is written. All from 1 on are read.
pub(crate) const SCHEMA: u32 = 4;
/// A run that had a processor for less of its time met other programs there.
const CALM_SHARE: f64 = 0.85;
const UNKNOWN: &str = "unknown";

/// The facts of a run. Those with a default came after schema 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub schema_version: u32,
    pub processor: String,
    pub cores: usize,
    pub system: String,
    pub vector_level: String,
    pub compiler: String,
    pub commit: String,
    pub seed: u64,
    pub benchmarks_selected: usize,
    pub benchmarks_in_all: usize,
    /// Whether `cargo bench` was told to take less than its usual time.
    #[serde(default)]
    pub shortened: bool,
    #[serde(default)]
    pub version: String,
    #[serde(default)]
    pub debug_build: bool,
    /// A workload with long turns sits out some of them.
    #[serde(default)]
    pub rounds: usize,
    /// The time of a fixed piece of work, which shows how fast the machine was.
    #[serde(default)]
    pub control_ns: Option<f64>,
    #[serde(default)]
    pub clock: String,
    /// The share of the rounds' time in which the run had a processor.
    #[serde(default)]
    pub processor_share: Option<f64>,
    pub solvers: Vec<SolverNote>,
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
}

/// A file that was given, and on which nothing was measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub name: String,
    /// It follows "because".
    pub reason: String,
}

impl LeftOut {
    pub(crate) fn new(name: &str, reason: &str) -> Self {
        Self { name: name.to_owned(), reason: reason.to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolverNote {
    pub name: String,
    pub method: String,
    pub work_unit: String,
}

impl Machine {
    /// This machine, for a run of `benchmarks` benchmarks.
    pub fn here(algorithms: &[Algorithm], benchmarks: usize) -> Result<Self> {
        let note = |algorithm: &Algorithm| {
            let [name, method, work_unit] =
                [algorithm.name(), algorithm.method(), algorithm.work()].map(String::from);
            SolverNote { name, method, work_unit }
        };
        Ok(Self {
            schema_version: SCHEMA,
            processor: processor().unwrap_or_else(|| UNKNOWN.to_owned()),
            cores: std::thread::available_parallelism()?.get(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            vector_level: Vectors::from_env()?.name().to_owned(),
            compiler: UNKNOWN.to_owned(),
            commit: UNKNOWN.to_owned(),
            seed: SEED,
            benchmarks_selected: benchmarks,
            benchmarks_in_all: benchmarks,
            shortened: false,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            debug_build: cfg!(debug_assertions),
            rounds: 0,
            control_ns: None,
            clock: Clock::for_one_thread().name().to_owned(),
            processor_share: None,
            left_out: Vec::new(),
            solvers: algorithms.iter().map(note).collect(),
        })
    }

    /// Notes the compiler and the commit, for a program that cargo has just built in this folder.
    pub fn with_build(self) -> Self {
        let compiler = output_of("rustc", &["--version"]).unwrap_or(self.compiler);
        let commit = output_of("git", &["describe", "--always", "--dirty"]).unwrap_or(self.commit);
        Self { compiler, commit, ..self }
    }

    pub(crate) fn is_filtered(&self) -> bool {
        self.benchmarks_selected < self.benchmarks_in_all
    }

    /// Whether it has every benchmark, on the usual maps and for the usual time.
    pub fn is_whole_run(&self) -> bool {
        !self.is_filtered() && !self.shortened && self.seed == SEED
    }

    pub(crate) fn was_busy(&self) -> bool {
        self.processor_share.is_some_and(|share| share < CALM_SHARE)
    }

    pub(crate) fn solver(&self, name: &str) -> Option<&SolverNote> {
        self.solvers.iter().find(|note| note.name == name)
    }

    /// What the solver's steps are, in the plural.
    pub(crate) fn work_unit(&self, solver: &str) -> &str {
        let unit = self.solver(solver).map(|note| note.work_unit.as_str());
        unit.filter(|unit| !unit.is_empty()).unwrap_or("steps")
    }

    /// The processor, its cores and the system, as a phrase.
    pub(crate) fn hardware(&self) -> String {
        format!("{} ({} cores, {})", self.processor, self.cores, self.system)
    }

    /// The known facts, each with its title.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let facts = [
            ("Processor", self.hardware()),
            ("Vector level", self.vector_level.clone()),
            ("Version", self.version.clone()),
            ("Commit", self.commit.clone()),
            ("Compiler", self.compiler.clone()),
            ("Clock", self.clock.clone()),
            ("Rounds", if self.rounds > 0 { self.rounds.to_string() } else { String::new() }),
            ("Seed of the families", self.seed.to_string()),
        ];
        facts.into_iter().filter(|(_, fact)| !fact.is_empty() && fact != UNKNOWN).collect()
    }
}

fn processor() -> Option<String> {
    let on_linux = fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(": ")?.1.to_owned())
    });
    on_linux
        .or_else(|| output_of("sysctl", &["-n", "machdep.cpu.brand_string"]))
        .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
