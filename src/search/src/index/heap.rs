//! Making the C library give back the memory that indexing took. It would otherwise keep that for
//! good.

#![expect(unsafe_code, reason = "no safe wrapper exists")]

const SPARE_BYTES: libc::c_int = 2 << 20;

/// For the start of the process, before it has threads.
///
/// [`release`] can't shrink a thread's heap from its end. Only `free` does, past a limit that by
/// default keeps growing, and not while a small freed block lies there in a "fast bin".
pub fn limit_spare_memory() {
    let limits = [
        (libc::M_MXFAST, 0),
        (libc::M_MMAP_THRESHOLD, SPARE_BYTES),
        (libc::M_TRIM_THRESHOLD, SPARE_BYTES),
    ];
    for (limit, bytes) in limits {
        // SAFETY: it takes no pointer, and sets one number under the allocator's lock.
        unsafe { libc::mallopt(limit, bytes) };
    }
}

pub fn release() {
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    unsafe { libc::malloc_trim(0) };
}
