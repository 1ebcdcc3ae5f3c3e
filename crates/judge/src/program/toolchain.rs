//! Finds a language's tools, and says what they and their programs may read and are told.

use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use jailbreak_core::words::shown;
use walkdir::{DirEntry, WalkDir};

use super::language::{Language, Tool};
use super::scratch::Scratch;
use super::source::Source;
use crate::Error;
use crate::run::{self, Confinement, End, Keep, Request, Stdin, Timeouts};

const SYSTEM: [&str; 10] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew",
];
/// The folder above a tool's `bin` may be somebody's home, so only these parts of it are readable.
const USUAL_PARTS: [&str; 5] = ["bin", "include", "lib", "lib64", "libexec"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Tools may need these to find their own files.
const KEPT_VARIABLES: [&str; 4] = ["HOME", "LD_LIBRARY_PATH", "DEVELOPER_DIR", "SDKROOT"];
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// The tools of one language, as they are installed here.
#[derive(Debug)]
pub(crate) struct Toolchain {
    pub(super) language: &'static Language,
    /// The compiler or interpreter.
    pub(super) tool: PathBuf,
    /// Whether they have built and run the language's empty program.
    pub(super) are_checked: Mutex<bool>,
    search_path: OsString,
    /// Without links. `None` if nothing is confined.
    readable: Option<Vec<PathBuf>>,
    /// Our own solvers, where they lie among those.
    hidden: Vec<OsString>,
}

impl Toolchain {
    /// Windows and its compilers need many variables.
    pub(super) const INHERITS_VARIABLES: bool = cfg!(windows);

    pub(crate) fn find(language: &'static Language, trusts: bool) -> Result<Self, Error> {
        let mut executables = Vec::new();
        let mut readable = SYSTEM.map(PathBuf::from).to_vec();
        for tool in language.tools {
            let (executable, folders) = locate(tool, trusts)?.ok_or_else(|| {
                Error::Setup(format!(
                    "cannot build {}: {} was not found: it is not installed, or not on the PATH",
                    language.name, tool.names[0]
                ))
            })?;
            readable.extend(folders.into_iter().chain(installed_files(tool, &executable)));
            executables.push(executable);
        }
        let users_path = env::var_os("PATH").filter(|_| trusts);
        let search_path = (executables.iter().map(|executable| executable.with_file_name("")))
            .chain(SYSTEM_PATH.map(PathBuf::from))
            .chain(users_path.iter().flat_map(env::split_paths));
        let readable = (!trusts).then(|| outermost(&readable));
        Ok(Self {
            language,
            search_path: env::join_paths(search_path).map_err(std::io::Error::other)?,
            tool: executables.swap_remove(0),
            are_checked: Mutex::new(false),
            hidden: readable.as_deref().map(our_solvers).unwrap_or_default(),
            readable,
        })
    }

    pub(crate) fn can_build(&self, source: &Source) -> bool {
        self.language.extensions == source.language.extensions
    }

    pub(super) fn trusts(&self) -> bool {
        self.readable.is_none()
    }

    /// The executable that `name` means to these tools.
    pub(super) fn on_path(&self, name: &OsStr) -> OsString {
        which::which_in(name, Some(&self.search_path), "/").map_or(name.into(), OsString::from)
    }

    /// The whole environment of a process that works in `folder`.
    pub(super) fn variables(&self, folder: &Path) -> Vec<(OsString, OsString)> {
        let fixed = [("LANG", LOCALE), ("LC_ALL", LOCALE)].iter().chain(self.language.variables);
        let kept = KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        // The user's own cache saves Go from building its library again.
        let has_cache = self.trusts() && env::var_os("HOME").is_some();
        let cache = (!has_cache).then(|| ("GOCACHE", folder.join("cache").into()));
        let variables = (fixed.map(|&(name, value)| (name, value.into())).chain(kept).chain(cache))
            .chain([("PATH", self.search_path.clone()), ("TMPDIR", folder.into())]);
        variables.map(|(name, value)| (name.into(), value)).collect()
    }

    /// For a process that may also read `own`, unless it is trusted.
    pub(super) fn confinement(
        &self,
        own: &[&Path],
        writable: &Path,
        file_bytes: u64,
    ) -> Option<Confinement> {
        let readable =
            self.readable.as_ref()?.iter().map(PathBuf::as_path).chain(own.iter().copied());
        let readable = readable.map(OsString::from).collect();
        Some(Confinement {
            readable,
            hidden: self.hidden.clone(),
            writable: writable.into(),
            file_bytes,
        })
    }

    /// Fails if a confined program could read `path`.
    pub(crate) fn ensure_hidden(&self, path: &Path) -> Result<(), Error> {
        let Ok(real) = path.canonicalize() else { return Ok(()) };
        match self.readable.iter().flatten().find(|open| real.starts_with(open)) {
            None => Ok(()),
            Some(open) => Err(Error::Setup(format!(
                "{} lies in {}, which every {} submission can read; move it elsewhere",
                shown(path),
                shown(open),
                self.language.name
            ))),
        }
    }
}

/// The real executable, and the folders that it asks for.
fn locate(tool: &Tool, trusts: bool) -> Result<Option<(PathBuf, Vec<PathBuf>)>, Error> {
    // A version manager obeys files in the current folder, which may be a student's.
    let neutral = (!trusts).then(Scratch::new).transpose()?;
    for found in tool.names.iter().filter_map(|name| which::which_all(name).ok()).flatten() {
        let found = std::path::absolute(found)?;
        if tool.ask_path.is_empty() {
            return Ok(Some((found, Vec::new())));
        }
        let minute = Duration::from_secs(60);
        let answer = run::run(&Request {
            argv: [found.clone().into()]
                .into_iter()
                .chain(tool.ask_path.iter().map(Into::into))
                .collect(),
            folder: neutral.as_ref().map(|folder| folder.path().into()),
            variables: vec![("LC_ALL".into(), LOCALE.into())],
            inherits_variables: true,
            confinement: None,
            stdin: Stdin::Nothing,
            timeouts: Timeouts { cpu: minute, waiting: minute },
            memory_bytes: u64::MAX,
            stack_bytes: None,
            stdout_bytes: 1 << 20,
            stderr_keep: Keep::Start,
        })?;
        // Java answers on standard error, where others may warn.
        let output = if tool.label.is_empty() { answer.stdout } else { answer.stderr };
        let lines = output.lines().filter_map(|line| line.trim().strip_prefix(tool.label));
        let mut paths = lines.map(PathBuf::from).filter(|path| path.is_absolute());
        if let Some(path) = paths.next().filter(|_| answer.end == End::Fine) {
            let in_bin = path.join("bin").join(tool.names[0]).with_extension(EXE_EXTENSION);
            // Java 8 names a folder that has no `javac`.
            let executable = [in_bin, path].into_iter().find(|path| path.is_file());
            return Ok(Some((executable.unwrap_or(found), paths.collect())));
        }
    }
    Ok(None)
}

/// What was installed with `executable`: around it, around what it links to, and in `/etc`.
fn installed_files(tool: &Tool, executable: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path, is_wanted: &dyn Fn(&str) -> bool| -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let wanted = entries.filter(|entry| is_wanted(&entry.file_name().to_string_lossy()));
        wanted.map(|entry| entry.path()).collect()
    };
    // GCC keeps a folder that is named for its target.
    let target = format!("{}-", env::consts::ARCH);
    let is_part = |name: &str| {
        USUAL_PARTS.contains(&name) || tool.parts.contains(&name) || name.starts_with(&target)
    };
    let is_setting = |name: &str| tool.settings.iter().any(|start| name.starts_with(start));
    let mut files = entries(Path::new("/etc"), &is_setting);
    for path in [executable.to_owned()].into_iter().chain(executable.canonicalize()) {
        files.extend(path.ancestors().nth(2).iter().flat_map(|prefix| entries(prefix, &is_part)));
        files.push(path);
    }
    files
}

/// The real places of those `paths` that exist and lie in no other.
fn outermost(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut real: Vec<PathBuf> = paths.iter().flat_map(|path| path.canonicalize()).collect();
    real.sort();
    real.dedup_by(|later, earlier| later.starts_with(earlier));
    real
}

/// Our executable and our Python package solve both problems. This finds the one that is running,
/// and every copy of either that is installed in the `readable` folders.
fn our_solvers(readable: &[PathBuf]) -> Vec<OsString> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_ours = |name: &str| name == "jailbreak" || name == "jailbreak_grid";
    let may_hold_ours = |name: &str| {
        ["bin", "lib", "lib64", "local", "site-packages", "dist-packages"].contains(&name)
            || name.starts_with("python")
            || name.starts_with("pypy")
    };
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || is_ours(&name(entry)) || may_hold_ours(&name(entry))
    };
    let entries =
        readable.iter().flat_map(|root| WalkDir::new(root).into_iter().filter_entry(is_wanted));
    let installed = entries.flatten().filter(|entry| is_ours(&name(entry)));
    let paths = installed.map(DirEntry::into_path).chain(env::current_exe());
    paths.flat_map(|path| path.canonicalize()).map(OsString::from).collect()
}
