//! Large buffers that are quick to fill for the first time, and to read out of order.
//!
//! Fresh memory costs a page fault for each 4 KiB, which can be half of a large map's time. Linux
//! hands out 2 MiB at a time to those who ask.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const LINE: usize = 64;
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Empties `buffer`, and gives it room for `count` items. Room that stays unused takes no memory.
#[inline]
pub fn reserve<T>(buffer: &mut Vec<T>, count: usize) {
    buffer.clear();
    if count > buffer.capacity() && count * size_of::<T>() >= HUGE_PAGE {
        *buffer = Vec::with_capacity(with_spare_room::<T>(count));
        ask_for_huge_pages(buffer.spare_capacity_mut());
    }
    buffer.reserve(count);
}

/// Makes `buffer` hold `count` copies of `value`.
#[inline]
pub fn refill<T: Clone>(buffer: &mut Vec<T>, count: usize, value: T) {
    reserve(buffer, count);
    buffer.resize(count, value);
}

/// So many zeros of a plain number. A large list costs only the pages that are used.
pub fn zeros<T: Pod>(count: usize) -> Vec<T> {
    if count * size_of::<T>() < HUGE_PAGE {
        return vec![T::zeroed(); count];
    }
    let mut numbers = vec![T::zeroed(); with_spare_room::<T>(count)];
    ask_for_huge_pages(&mut numbers);
    numbers.truncate(count);
    numbers
}

/// A huge page must lie wholly within its buffer. With this room, the last items get one if they
/// fill half of it.
fn with_spare_room<T>(count: usize) -> usize {
    count + HUGE_PAGE / 2 / size_of::<T>()
}

/// A slice of zeros. A large one costs only the pages that are used, since the system hands out zeros.
///
/// A `Vec` does that for plain numbers alone, so this is a `Vec` of those, seen as `T`.
#[derive(Debug)]
pub struct Zeroed<T> {
    words: Vec<u64>,
    /// Where the first `T` lies, at the start of a cache line.
    first: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Zeroed<T> {
    /// So many zeros.
    pub fn new(count: usize) -> Self {
        const { assert!(size_of::<T>().is_multiple_of(8) && align_of::<T>() <= LINE) };
        let needed = count * size_of::<T>() / 8;
        let mut words = vec![0; needed + LINE / 8];
        let first = words.as_ptr().addr().wrapping_neg() % LINE / 8;
        words.truncate(first + needed);
        if size_of_val(&words[..]) >= 2 * HUGE_PAGE {
            ask_for_huge_pages(&mut words);
        } else {
            // A page that is read before it is written faults twice, and interrupts the other threads.
            words.iter_mut().step_by(PAGE / 8).for_each(|word| *word = std::hint::black_box(0));
        }
        Self { words, first, items: PhantomData }
    }
}

impl<T: Pod> Default for Zeroed<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.words[self.first..])
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.words[self.first..])
    }
}

/// Has the processor start to fetch an item into its cache. No `index` is wrong, so none is checked.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    for offset in (0..size_of::<T>()).step_by(LINE) {
        prefetch_line(items.as_ptr().wrapping_add(index).wrapping_byte_add(offset));
    }
}

/// The same for only the first cache line of the item.
#[inline(always)]
pub fn prefetch_head<T>(items: &[T], index: usize) {
    prefetch_line(items.as_ptr().wrapping_add(index));
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline(always)]
fn prefetch_line<T>(address: *const T) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: Every x86-64 processor has this instruction. It is only a hint, at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
}

/// Stable Rust has no such hint for this processor.
#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line<T>(_: *const T) {}

/// Has the system back the untouched parts of `memory` with huge pages.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub fn ask_for_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<libc::c_void>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: The range lies within `memory`, which is ours alone. This advice changes neither the
    // content nor the rights of any page, so a refusal can be ignored.
    unsafe { libc::madvise(start.wrapping_byte_add(skipped), bytes, libc::MADV_HUGEPAGE) };
}

/// Only Linux takes this advice.
#[cfg(not(target_os = "linux"))]
pub fn ask_for_huge_pages<T>(_: &mut [T]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_of_the_old_content_stays_at_any_size() {
        let mut buffer = Vec::new();
        for count in [5, HUGE_PAGE + 1, 3, HUGE_PAGE, 0] {
            refill(&mut buffer, count, count as u32);
            assert_eq!(buffer, vec![count as u32; count]);
        }
    }
}
