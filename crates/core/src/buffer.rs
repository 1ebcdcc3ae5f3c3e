//! Large buffers that are quick to fill for the first time.
//!
//! Fresh memory costs a page fault for each 4 KiB, which can be half of a large map's time. Linux
//! hands out 2 MiB at a time to those who ask.

use std::mem::MaybeUninit;

const HUGE_PAGE: usize = 2 << 20;

/// Makes `buffer` hold `count` copies of `value`.
#[inline]
pub fn refill<T: Clone>(buffer: &mut Vec<T>, count: usize, value: T) {
    buffer.clear();
    if count > buffer.capacity() && count * size_of::<T>() >= 2 * HUGE_PAGE {
        *buffer = Vec::with_capacity(count);
        ask_for_huge_pages(buffer.spare_capacity_mut());
    }
    buffer.resize(count, value);
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn ask_for_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    let start = memory.as_mut_ptr().cast::<libc::c_void>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: The range lies within `memory`, which is ours alone. This advice changes neither the
    // content nor the rights of any page, so a refusal can be ignored.
    unsafe { libc::madvise(start.wrapping_byte_add(skipped), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [MaybeUninit<T>]) {}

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
