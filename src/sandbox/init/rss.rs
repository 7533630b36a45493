//! Reduces init's resident set size (RSS), because the kernel starts each program's peak RSS
//! (`ru_maxrss`) at that of the process which started it.
//!
//! Nearly all of init's RSS is its code. One page fault maps a whole page-cache folio, up to 2 MiB,
//! but never beyond the mapping that it lies in. So the code is split into many narrow mappings and
//! its pages are dropped, and only the pages that serving runs needs are faulted back in. If any
//! step fails, the only harm is that small programs' memory reads too high.

use libc::{c_int, c_void, dl_phdr_info};
use std::fs::File;
use std::io::Write;

/// The width of the narrow mappings. Each costs about four microseconds to make and to remove.
const PAGES_PER_MAPPING: usize = 6;
/// The width for code. In a debug build, the code that init needs is too scattered for the usual one.
const PAGES_PER_CODE_MAPPING: usize = if cfg!(debug_assertions) {
    1
} else {
    PAGES_PER_MAPPING
};
/// Written to `/proc/self/clear_refs`, this lowers the recorded peak RSS to the current RSS.
const RESET_PEAK_RSS: &[u8] = b"5";

/// Holds the file that resets the peak RSS, from when it can be opened until it is needed.
pub struct RssReducer {
    clear_refs: Option<File>,
}

impl RssReducer {
    /// Must be called in the process that will start programs, before `/proc` becomes read-only.
    pub fn open() -> Self {
        let clear_refs = File::options().write(true).open("/proc/self/clear_refs");
        Self {
            clear_refs: clear_refs.ok(),
        }
    }

    /// Drops this process's code pages and resets its peak RSS. Call it when set-up is over.
    pub fn reduce(self) {
        // SAFETY: the callback has the expected signature, and ignores the data pointer.
        unsafe { libc::dl_iterate_phdr(Some(drop_read_only_pages), std::ptr::null_mut()) };
        if let Some(mut clear_refs) = self.clear_refs {
            let _ = clear_refs.write(RESET_PEAK_RSS);
        }
    }
}

/// The `dl_iterate_phdr` callback, called for the executable and for each shared library.
unsafe extern "C" fn drop_read_only_pages(
    object: *mut dl_phdr_info,
    _size: usize,
    _data: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description of a loaded object.
    let object = unsafe { &*object };
    // SAFETY: the object has as many program headers as its description states.
    let segments =
        unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    // SAFETY: `sysconf` takes no pointer.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    for segment in segments {
        if segment.p_type != libc::PT_LOAD || segment.p_flags & libc::PF_W != 0 {
            continue;
        }
        let is_code = segment.p_flags & libc::PF_X != 0;
        let pages = if is_code {
            PAGES_PER_CODE_MAPPING
        } else {
            PAGES_PER_MAPPING
        };
        let mapping_size = pages * page_size;
        let segment_start = (object.dlpi_addr as usize).wrapping_add(segment.p_vaddr as usize);
        // Only whole pages: a partial one may be shared with a writable segment.
        let start = segment_start.next_multiple_of(page_size);
        let end = (segment_start + segment.p_memsz as usize) / page_size * page_size;
        let advise = |address: usize, length, advice| {
            // SAFETY: these pages were never writable, so the file gives them back unchanged.
            unsafe { libc::madvise(address as *mut c_void, length, advice) }
        };
        // The kernel splits a mapping where its flags differ. `MADV_DONTDUMP` on every other strip
        // sets a flag that matters only to core dumps.
        for strip in (start..end).step_by(2 * mapping_size) {
            advise(strip, mapping_size.min(end - strip), libc::MADV_DONTDUMP);
        }
        advise(start, end.saturating_sub(start), libc::MADV_DONTNEED);
    }
    // Zero continues the iteration.
    0
}
