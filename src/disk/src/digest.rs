//! Hashing a file, and telling whether it is text.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use protocol::Revision;
use sha2::{Digest as _, Sha256};

const CHUNK_BYTES: usize = 64 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Digest {
    pub revision: Revision,
    pub is_utf8: bool,
}

impl Digest {
    pub fn of(content: &[u8]) -> Self {
        Self {
            revision: Revision::of(content),
            is_utf8: str::from_utf8(content).is_ok(),
        }
    }

    /// Reads the whole file now, in constant memory.
    pub fn of_file(file: &File) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        let mut is_utf8 = true;
        let mut buffer = vec![0; CHUNK_BYTES];
        // The buffer starts with the bytes of a character that the last chunk cut short.
        let mut position = 0;
        let mut carried = 0;
        loop {
            let read = file.read_at(&mut buffer[carried..], position)?;
            if read == 0 {
                return Ok(Self {
                    revision: Revision(hasher.finalize().into()),
                    is_utf8: is_utf8 && carried == 0,
                });
            }
            let filled = carried + read;
            hasher.update(&buffer[carried..filled]);
            position += read as u64;
            carried = 0;
            if is_utf8 && let Err(error) = str::from_utf8(&buffer[..filled]) {
                is_utf8 = error.error_len().is_none();
                carried = if is_utf8 {
                    filled - error.valid_up_to()
                } else {
                    0
                };
                buffer.copy_within(filled - carried..filled, 0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_character_may_straddle_two_chunks() {
        for (padding, tail) in (CHUNK_BYTES - 5..CHUNK_BYTES + 1).flat_map(|padding| {
            [
                &b"\xf0\x9f\x98\x80 ok"[..],
                b"\xf0\x9f\x98",
                b"\xf0\x9f\x98 no",
                b"\xff",
            ]
            .map(|tail| (padding, tail))
        }) {
            let content = [&vec![b'a'; padding][..], tail].concat();
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&content).unwrap();
            assert_eq!(
                Digest::of_file(&file).unwrap(),
                Digest::of(&content),
                "{padding} {tail:?}"
            );
        }
    }
}
