//! A queue that hands out the least keys a whole bucket at a time, in no order within it.
//!
//! A cell that improves is filed again, so buckets of any width give exact answers. Wide ones make
//! long passes, which are fast, but they work some cells before their turn and so twice. The width
//! follows that redone work:
//!
//! - A *rung* is a row of equal buckets, and one more for whatever lies beyond them.
//! - When the first rung is used up, what lay beyond is spread over it again, at a new width.
//! - A bucket that redoes too much is split into a finer rung, which is used up first.

use std::mem;

/// The buckets of the first rung, and of each finer one.
const FIRST_BUCKETS: usize = 128;
const FINER_BUCKETS: usize = 16;

/// Keys closer than this share of their size differ only by rounding, so no bucket parts them.
const FINEST_WIDTH: f64 = 1e-13;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) key: f64,
    /// The cell, or whatever else waits.
    pub(crate) item: u32,
    /// Lets the owner tell whether the entry is out of date.
    pub(crate) tag: u32,
}

struct Rung {
    start: f64,
    width: f64,
    per_width: f64,
    /// The bucket that is being worked. Lesser keys go there too.
    current: usize,
    /// The last holds what lies beyond the others.
    buckets: Vec<Vec<Entry>>,
}

impl Rung {
    fn new(buckets: usize) -> Self {
        let buckets = vec![Vec::new(); buckets + 1];
        Self { start: 0.0, width: 1.0, per_width: 1.0, current: 0, buckets }
    }

    fn restart(&mut self, start: f64, width: f64) {
        self.start = start;
        self.width = width;
        self.per_width = width.recip();
        self.current = 0;
    }

    fn beyond(&self) -> usize {
        self.buckets.len() - 1
    }
}

/// Counts of work, by which a width is judged.
#[derive(Clone, Copy, Default)]
struct Tally {
    passes: usize,
    worked: usize,
    redone: usize,
}

pub(crate) struct Buckets {
    /// Those past `depth` are empty, and kept for their memory.
    rungs: Vec<Rung>,
    depth: usize,
    /// Lists that buckets have given back. The last one is still in the cache.
    spare: Vec<Vec<Entry>>,
    len: usize,
    /// The first rung's width, as a share of the span of the nearer half of the keys.
    share: f64,
    in_bucket: Tally,
    in_first_rung: Tally,
}

impl Default for Buckets {
    fn default() -> Self {
        Self {
            rungs: vec![Rung::new(FIRST_BUCKETS)],
            depth: 0,
            spare: Vec::new(),
            len: 0,
            share: 1.0,
            in_bucket: Tally::default(),
            in_first_rung: Tally::default(),
        }
    }
}

impl Buckets {
    /// Empties the queue. `step` is a guess at the cost of a step, for when the keys give none.
    pub(crate) fn reset(&mut self, step: f64) {
        if self.len > 0 {
            self.rungs.iter_mut().flat_map(|rung| &mut rung.buckets).for_each(Vec::clear);
        }
        self.len = 0;
        self.depth = 0;
        self.share = 0.5;
        self.in_first_rung = Tally::default();
        self.rungs[0].restart(f64::NEG_INFINITY, if step > 0.0 { step } else { 1.0 });
        self.rungs[0].current = FIRST_BUCKETS;
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The key at which the current bucket ends.
    #[inline]
    pub(crate) fn current_end(&self) -> f64 {
        let rung = &self.rungs[self.depth];
        rung.start + (rung.current + 1) as f64 * rung.width
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, entries: impl ExactSizeIterator<Item = Entry>) {
        self.len += entries.len();
        let rung = &mut self.rungs[self.depth];
        let (start, per_width) = (rung.start, rung.per_width);
        let (first, last) = (rung.current as f64, rung.beyond() as f64);
        let buckets = &mut rung.buckets[..];
        for entry in entries {
            let position = (entry.key - start) * per_width;
            let position = if position > first { position } else { first };
            let position = if position < last { position } else { last };
            let bucket = &mut buckets[position as i32 as usize];
            if bucket.len() == bucket.capacity() {
                make_room(bucket, &mut self.spare);
            }
            bucket.push(entry);
        }
    }

    /// Replaces `batch` by the entries of the first bucket that has any, and tells whether one has.
    pub(crate) fn pop(&mut self, batch: &mut Vec<Entry>) -> bool {
        batch.clear();
        while self.len > 0 {
            let rung = &mut self.rungs[self.depth];
            let first = rung.current;
            rung.current += rung.buckets[first..].iter().take_while(|it| it.is_empty()).count();
            rung.current = rung.current.min(rung.beyond());
            if rung.current > first {
                self.in_bucket = Tally::default();
            }
            let taken = mem::take(&mut rung.buckets[rung.current]);
            self.len -= taken.len();
            if rung.current < rung.beyond() {
                let used = mem::replace(batch, taken);
                self.give_back(used);
                return true;
            }
            match self.depth.checked_sub(1) {
                Some(depth) => self.depth = depth,
                None => self.choose_width(&taken),
            }
            self.refile(taken);
        }
        false
    }

    /// Hears that a batch worked so many cells, and improved so many whose turn had come already.
    pub(crate) fn note_pass(&mut self, worked: usize, redone: usize) {
        for tally in [&mut self.in_bucket, &mut self.in_first_rung] {
            tally.passes += 1;
            tally.worked += worked;
            tally.redone += redone;
        }
        if self.in_bucket.redone > 32 + self.in_bucket.worked / 3 {
            self.split();
        }
    }

    fn split(&mut self) {
        let end = self.current_end();
        let rung = &mut self.rungs[self.depth];
        let start = least_key(&rung.buckets[rung.current]).max(end - rung.width);
        let width = (end - start) / FINER_BUCKETS as f64;
        if width > FINEST_WIDTH * start.abs() && width.is_normal() {
            let taken = mem::take(&mut rung.buckets[rung.current]);
            self.len -= taken.len();
            self.depth += 1;
            if self.depth == self.rungs.len() {
                self.rungs.push(Rung::new(FINER_BUCKETS));
            }
            self.rungs[self.depth].restart(start, width);
            self.refile(taken);
        }
    }

    /// Lays the first rung over the least keys of `waiting`, so that it holds half of them or more.
    fn choose_width(&mut self, waiting: &[Entry]) {
        let Tally { passes, worked, redone } = mem::take(&mut self.in_first_rung);
        if redone > worked / 16 {
            self.share = (self.share / 2.0).max(2.0 / FIRST_BUCKETS as f64);
        } else if redone < worked / 64 && worked < 256 * passes {
            self.share = (self.share * 2.0).min(4.0);
        }
        let start = least_key(waiting);
        let mut sample: [f64; 15] = std::array::from_fn(|at| waiting[at * waiting.len() / 15].key);
        sample.sort_unstable_by(f64::total_cmp);
        let mut widths = sample[7..].iter().map(|key| (key - start) * self.share);
        let width = widths.find(|&width| width > FINEST_WIDTH * start.abs() && width.is_normal());
        let rung = &mut self.rungs[0];
        rung.restart(start, width.unwrap_or(rung.width));
    }

    fn refile(&mut self, entries: Vec<Entry>) {
        self.in_bucket = Tally::default();
        self.extend(entries.iter().copied());
        self.give_back(entries);
    }

    fn give_back(&mut self, mut list: Vec<Entry>) {
        if list.capacity() > 0 {
            list.clear();
            self.spare.push(list);
        }
    }
}

#[cold]
fn make_room(bucket: &mut Vec<Entry>, spare: &mut Vec<Vec<Entry>>) {
    if bucket.capacity() == 0 {
        *bucket = spare.pop().unwrap_or_else(|| Vec::with_capacity(32));
    }
}

fn least_key(entries: &[Entry]) -> f64 {
    entries
        .iter()
        .fold(f64::INFINITY, |least, entry| if entry.key < least { entry.key } else { least })
}
