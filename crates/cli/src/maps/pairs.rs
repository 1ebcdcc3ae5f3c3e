//! `jailbreak route --pairs`: many routes on one loaded map.

use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use jailbreak::{Finder, Georeferencing, Options, Point};
use jailbreak_format::Pairs;
use jailbreak_output::Bar;

use super::costs::Json;
use crate::input;
use crate::paths::STDIN;
use crate::stream::{self, Answerer, Ask};

/// A batch that takes less than this is doubled, since threads stand idle at the end of each.
const BATCH_TIME: Duration = Duration::from_millis(200);
const FIRST_BATCH: usize = 64;
const LARGEST_BATCH: usize = 1 << 16;

/// Hears how many routes of a batch are done.
pub(super) type Watch<'a> = &'a mut dyn FnMut(usize) -> ControlFlow<()>;

/// Prints a line for each pair in `file`. It is JSON if `json` tells where the map lies.
pub(super) fn run(
    file: &Path,
    mut finder: Finder,
    options: Options,
    threads: Option<NonZeroUsize>,
    json: Option<Georeferencing>,
) -> Result<()> {
    let reader = finder.clone();
    let read = |source: &mut (dyn Read + Send), ask: Ask<[Point; 2]>| {
        Pairs::new(source, reader.grid())
            .try_for_each(|pair| ask(pair.map_err(|error| input::located(file, &error))?))
    };
    answer_all(file, read, |pairs, watch, text| {
        let batch = finder.batch(pairs).threads(threads).watch(watch);
        if let Some(georeferencing) = &json {
            for route in batch.routes(options)? {
                serde_json::to_writer(&mut *text, &Json::of(route.as_ref(), georeferencing))
                    .map_err(io::Error::from)?;
                writeln!(text)?;
            }
            return Ok(());
        }
        for lengths in batch.measure(options)? {
            match lengths {
                Some((doors, steps)) => writeln!(text, "{doors},{steps}")?,
                None => writeln!(text, "-1,-1")?,
            }
        }
        Ok(())
    })
}

/// Has `answer` write the lines for the pairs that `read` finds in `file`, a batch at a time.
pub(super) fn answer_all(
    file: &Path,
    read: impl Fn(&mut (dyn Read + Send), Ask<[Point; 2]>) -> Result<()>,
    answer: impl FnMut(&[[Point; 2]], Watch, &mut dyn Write) -> Result<()> + Send,
) -> Result<()> {
    // On a terminal, the answers themselves show the progress.
    let bar = Some(Bar::if_slow()).filter(|bar| !bar.is_hidden() && !io::stdout().is_terminal());
    let mut all = 0;
    if bar.is_some() && file != STDIN && file.is_file() {
        // A bad row is reported when its turn comes.
        _ = read(&mut input::open(file)?, &mut |_| {
            all += 1;
            Ok(())
        });
    }
    let mut batches = Batches { answer, pairs: Vec::new(), size: FIRST_BATCH, bar, done: 0, all };
    stream::answer_each(file, &mut batches, read)
}

struct Batches<F> {
    answer: F,
    pairs: Vec<[Point; 2]>,
    /// So many pairs fill a batch.
    size: usize,
    bar: Option<Bar>,
    done: usize,
    /// The pairs in the file, or 0 if they could not be counted.
    all: usize,
}

impl<F> Answerer for Batches<F>
where
    F: FnMut(&[[Point; 2]], Watch, &mut dyn Write) -> Result<()> + Send,
{
    type Question = [Point; 2];

    fn ask(&mut self, pair: [Point; 2]) -> Result<()> {
        self.pairs.push(pair);
        if self.pairs.len() == self.size {
            let start = Instant::now();
            self.catch_up()?;
            let size = if start.elapsed() < BATCH_TIME { 2 * self.size } else { self.size / 2 };
            self.size = size.clamp(FIRST_BATCH, LARGEST_BATCH);
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Result<()> {
        let mut show = |done_now| {
            let done = self.done + done_now;
            self.bar.iter().for_each(|bar| bar.show(done, self.all.max(done), "routes"));
            ControlFlow::Continue(())
        };
        let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
        (self.answer)(&self.pairs, &mut show, &mut out)?;
        self.done += self.pairs.drain(..).len();
        Ok(out.flush()?)
    }
}
