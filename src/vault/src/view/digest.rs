//! A file's revision, worked out once for as long as the file surely hasn't changed.

use std::collections::HashMap;
use std::time::SystemTime;

use disk::{Digest, Stamp, has_writers};
use parking_lot::Mutex;
use protocol::Result;

use super::files::unreadable;
use super::{View, VisibleFile};

/// Hashing a smaller file costs less than checking for writers.
const CACHED_FROM_BYTES: u64 = 64 * 1024;
const REMEMBERED_FILES: usize = 1_024;

#[derive(Debug, Default)]
pub(super) struct Digests(Mutex<HashMap<u64, (Stamp, Digest)>>);

impl View {
    /// The digest may come from a cache, so it serves reads only. A change must hash the file
    /// itself.
    pub fn digest(&self, file: &VisibleFile) -> Result<Digest> {
        let Digests(known) = self.source.digests();
        if let Some((stamp, digest)) = known.lock().get(&file.stamp.inode)
            && *stamp == file.stamp
        {
            return Ok(*digest);
        }
        // A write under way, or one through a mapping, changes the content and not the stamp.
        let lasting = file.stamp.bytes > CACHED_FROM_BYTES
            && file.stamp.is_settled(SystemTime::now())
            && !has_writers(&file.file);
        let digest = Digest::of_file(&file.file).map_err(|cause| unreadable(&file.path, cause))?;
        if lasting {
            let mut known = known.lock();
            if known.len() == REMEMBERED_FILES {
                known.clear();
            }
            known.insert(file.stamp.inode, (file.stamp, digest));
        }
        Ok(digest)
    }
}
