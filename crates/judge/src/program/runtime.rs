//! The virtual machines that need options and memory of their own.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// A virtual machine. It needs memory of its own, and would size its heap by the whole computer's.
pub(super) struct Runtime {
    /// How its executable's name starts.
    name: &'static str,
    /// What it may use on top of the memory limit.
    pub(super) overhead_mib: u64,
    /// The environment variable that takes its options.
    pub(super) variable: &'static str,
    /// The options that fit its heap to a memory limit in MiB.
    pub(super) heap_options: fn(u64) -> String,
}

pub(super) const JAVA: Runtime = Runtime {
    name: "java",
    overhead_mib: 128,
    // `JAVA_TOOL_OPTIONS` is read too late for the stack of the main thread.
    variable: "JDK_JAVA_OPTIONS",
    heap_options: |mib| {
        // New objects get 32 MiB on top, so that lasting ones can fill the whole limit.
        let sizes = format!("-Xmx{}m -Xmn32m -Xss{}m", mib + 32, mib.min(1024));
        // With reserved pages, an overflow of the stack takes several times its size to report.
        sizes
            + " -XX:StackReservedPages=0 -XX:MaxJavaStackTraceDepth=20 -XX:+IgnoreUnrecognizedVMOptions"
    },
};

pub(super) const NODE: Runtime = Runtime {
    name: "node",
    overhead_mib: 80,
    variable: "NODE_OPTIONS",
    heap_options: |mib| format!("--max-old-space-size={} --max-semi-space-size=8", mib + 8),
};

const PYPY: Runtime = Runtime {
    name: "pypy",
    overhead_mib: 128,
    variable: "PYPY_GC_NURSERY",
    heap_options: |_| "4MB".to_owned(),
};

/// Node takes this only as an argument. It stays a little below the real stack, so that Node
/// notices an overflow itself.
pub(super) fn node_stack_option(memory_mib: u64) -> String {
    format!("--stack-size={}", memory_mib.min(1024) * 900)
}

impl Runtime {
    /// The one that a command starts, directly or through a wrapper such as `env` or `sh -c`.
    pub(super) fn of(argv: &[OsString]) -> Option<Self> {
        let pieces = argv.iter().filter_map(|word| word.to_str()).flat_map(str::split_whitespace);
        let mut names =
            pieces.filter_map(|piece| Path::new(piece).file_name().and_then(OsStr::to_str));
        names.find_map(|name| [JAVA, NODE, PYPY].into_iter().find(|each| each.is_called(name)))
    }

    /// `pypy3.10`, `nodejs` and `java.exe` count, but `node_solution` does not.
    pub(super) fn is_called(&self, name: &str) -> bool {
        let rest = name.trim_end_matches(".exe").strip_prefix(self.name);
        rest.is_some_and(|rest| {
            rest == "js" || rest.chars().all(|c| c.is_ascii_digit() || c == '.')
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_that_names_a_runtime_gets_its_overhead() {
        let name = |argv: &[&str]| {
            Runtime::of(&argv.iter().map(OsString::from).collect::<Vec<_>>()).map(|each| each.name)
        };
        assert_eq!(name(&["/usr/bin/pypy3.9", "a.py"]), Some("pypy"));
        assert_eq!(name(&["sh", "-c", "cd out && java Main"]), Some("java"));
        assert_eq!(name(&["./node_solution", "Main.java"]), None);
    }
}
