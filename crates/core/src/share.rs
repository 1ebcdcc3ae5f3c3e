//! Shares a list of searches among threads.
//!
//! The threads end with the call, since a pool that outlived it would hang in a forked process.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::FindError;

/// A new worker must load the map first, so work that ends this soon gains nothing from one.
const PATIENCE: Duration = Duration::from_millis(5);

/// So many jobs pay for starting a thread whose worker has loaded the map already.
const MANY_JOBS: usize = 16;

/// The result of `work` for each of the `jobs`, in order.
///
/// The calling thread uses `workers[0]`, and tells `watch` after each job about how many are done.
/// If the work is long, `workers` grows to `most_workers()`, and keeps them for the next call.
pub fn share_out<W: Send, J: Sync, R: Send>(
    workers: &mut Vec<W>,
    most_workers: impl FnOnce() -> usize,
    new_worker: impl Fn() -> W,
    jobs: &[J],
    watch: &mut dyn FnMut(usize) -> ControlFlow<()>,
    work: impl Fn(&mut W, &J) -> Result<R, FindError> + Sync,
) -> Result<Vec<R>, FindError> {
    let mut report = |done| watch(done).continue_value().ok_or(FindError::Cancelled);
    let start = Instant::now();
    let starts_alone = workers.len() == 1 || jobs.len() < MANY_JOBS;
    let mut results = Vec::with_capacity(jobs.len());
    for job in jobs {
        if !starts_alone || start.elapsed() >= PATIENCE {
            break;
        }
        results.push(work(&mut workers[0], job)?);
        report(results.len())?;
    }
    if results.len() == jobs.len() {
        return Ok(results);
    }

    let count = most_workers().clamp(1, jobs.len() - results.len());
    workers.resize_with(count.max(workers.len()), new_worker);
    let next = AtomicUsize::new(results.len());
    let take_jobs = |worker: &mut W, report: &mut dyn FnMut(usize) -> Result<(), FindError>| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let numbered = indices.take_while(|&index| index < jobs.len()).map(|index| {
            let result = work(worker, &jobs[index])?;
            report(index + 1).map(|()| (index, result))
        });
        let numbered: Result<Vec<_>, FindError> = numbered.collect();
        numbered.inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))
    };
    let (own, helpers) = workers[..count].split_at_mut(1);
    let mut numbered = thread::scope(|scope| {
        // Where the system refuses a thread, the others do its share.
        let threads = helpers.iter_mut().flat_map(|helper| {
            thread::Builder::new().spawn_scoped(scope, || take_jobs(helper, &mut |_| Ok(())))
        });
        let threads: Vec<_> = threads.collect();
        let mut numbered = take_jobs(&mut own[0], &mut report)?;
        for thread in threads {
            numbered.extend(thread.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok::<_, FindError>(numbered)
    })?;
    numbered.sort_by_key(|&(index, _)| index);
    results.extend(numbered.into_iter().map(|(_, result)| result));
    Ok(results)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn go_on(_: usize) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    #[test]
    fn long_work_gets_as_many_workers_as_are_allowed_and_keeps_its_order() {
        let jobs = Vec::from_iter(0..500);
        let all_are_at_work = Barrier::new(3);
        let mut workers = vec![0];
        let work = |done: &mut usize, &job: &usize| {
            match job {
                0 => thread::sleep(PATIENCE),
                10..13 => _ = all_are_at_work.wait(),
                _ => {}
            }
            *done += 1;
            Ok(job)
        };
        assert_eq!(share_out(&mut workers, || 3, || 0, &jobs, &mut go_on, work).unwrap(), jobs);
        assert_eq!((workers.len(), workers.iter().sum()), (3, jobs.len()));
    }

    #[test]
    fn an_error_or_the_watcher_ends_the_work() {
        let jobs = Vec::from_iter(0..500);
        for count in [1, 3] {
            let work = |(): &mut (), &job: &usize| match job {
                400 => Err(FindError::Overflow),
                _ => Ok(job),
            };
            let failed = share_out(&mut vec![(); count], || count, || (), &jobs, &mut go_on, work);
            assert_eq!(failed, Err(FindError::Overflow));
        }
        let stop = &mut |_| ControlFlow::Break(());
        let stopped = share_out(&mut vec![()], || 1, || (), &jobs, stop, |(), _| Ok(()));
        assert_eq!(stopped, Err(FindError::Cancelled));
    }
}
