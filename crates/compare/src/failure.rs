//! A solver that is wrong or panics, and the file that lets its author see why.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use jailbreak::{Grid, Point};
use jailbreak_core::words::{printable, shown};
use jailbreak_output::{Folder, sha256};

use crate::check::BASELINE;
use crate::task::Task;

/// What a solver did on a task.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Failure {
    message: String,
    task: Task,
}

impl Failure {
    pub(crate) fn new(message: String, task: &Task) -> Self {
        Self { message, task: task.clone() }
    }
}

/// Runs a solver's `work` on `task`, and turns a panic into a [`Failure`].
#[inline]
pub(crate) fn catching_panic<T>(
    solver: &str,
    workload: impl FnOnce() -> String,
    task: &Task,
    work: impl FnOnce() -> T,
) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = format!("{solver} panicked on {}: {}", workload(), panic_message(&*panic));
        Failure::new(message, task).into()
    })
}

fn panic_message(panic: &dyn Any) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    printable(formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it gave no message"))
}

/// If `error` is a solver's failure, writes its map to `folder` and adds how to get the right answer.
pub fn save_failed_map(mut error: anyhow::Error, folder: &mut Folder) -> anyhow::Error {
    let Some(failure) = error.downcast_mut::<Failure>() else { return error };
    let (content, extension) = file_of(&failure.task);
    // Named by its content, it is never in the way of another map.
    let name = format!("failed-{}.{extension}", &sha256(&content)[..8]);
    let path = shown(&folder.path().join(&name));
    failure.message += &match folder.write(&[(name, content)]) {
        Ok(()) => format!(
            "\nThe map is in {path}. This shows the right answer:\n  {}",
            command(&failure.task, &path)
        ),
        Err(cause) => format!("\nThe map could not be saved: {cause:#}"),
    };
    error
}

fn file_of(task: &Task) -> (Vec<u8>, &'static str) {
    let Task::Solve(case) = task else { return (map_text(task.grid()), "txt") };
    let mut text = Vec::new();
    jailbreak::write(&mut text, std::slice::from_ref(case)).expect("one case makes an input");
    (text, "in")
}

fn map_text(grid: &Grid) -> Vec<u8> {
    let character = |cell: Point| match (grid.is_open(cell), grid.is_door(cell)) {
        (false, _) => b'*',
        (true, true) => b'#',
        (true, false) => b'.',
    };
    let line = |row| (0..grid.width()).map(move |column| character((row, column))).chain([b'\n']);
    (0..grid.height()).flat_map(line).collect()
}

fn command(task: &Task, path: &str) -> String {
    let prefix = if path.starts_with('-') { "./" } else { "" };
    let path = format!("{prefix}{path}");
    let path = shlex::try_quote(&path).expect("a printable path has no NUL");
    let flag = |name: &str, (row, column): &Point| format!(" --{name} {row},{column}");
    match task {
        Task::Solve(_) => format!("jailbreak solve {path} --solver {BASELINE}"),
        Task::Field(_, source) => format!("jailbreak field {path}{}", flag("from", source)),
        Task::Route(_, [from, to]) => {
            format!("jailbreak route {path}{}{} --json", flag("from", from), flag("to", to))
        }
        Task::Join(_, places) => {
            let places: String = places.iter().map(|place| flag("at", place)).collect();
            format!("jailbreak join {path}{places}")
        }
    }
}
