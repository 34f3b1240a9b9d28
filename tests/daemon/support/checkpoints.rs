//! The checkpoints, as their files and `history` show them.

use std::fs;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::{Peer, World, json};

/// Lines of random letters, which share nothing with those of another seed.
pub fn noise(seed: u64, bytes: usize) -> String {
    let line = |number: usize| {
        BASE64_STANDARD.encode(&Sha256::digest(format!("{seed} {number}"))[..30]) + "\n"
    };
    let mut text: String = (0..bytes.div_ceil(41)).map(line).collect();
    text.truncate(bytes);
    text
}

impl World {
    pub fn checkpoints_file(&self) -> PathBuf {
        self.state().join("checkpoints.sqlite3")
    }

    /// With SQLite's log.
    pub fn checkpoint_bytes(&self) -> u64 {
        let files = fs::read_dir(self.state()).unwrap().map(Result::unwrap);
        let own = files.filter(|file| {
            file.file_name()
                .to_string_lossy()
                .starts_with("checkpoints")
        });
        own.filter_map(|file| file.metadata().ok())
            .map(|about| about.len())
            .sum()
    }

    /// Not while the daemon runs, unless only to read.
    pub fn open_checkpoints(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.checkpoints_file()).unwrap()
    }

    pub fn checkpoint_rows(&self, table: &str) -> i64 {
        self.open_checkpoints()
            .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
                row.get(0)
            })
            .unwrap()
    }
}

impl Peer {
    /// All of one version of a file.
    #[track_caller]
    pub fn version(&self, path: &str, revision: &str) -> Vec<u8> {
        let mut content = Vec::new();
        let mut offset = json!(0);
        while !offset.is_null() {
            let request = json!({
                "action": "history",
                "path": path,
                "revision": revision,
                "encoding": "base64",
                "offset": offset,
                "limit": 1 << 20
            });
            let page = self.control(request).unwrap();
            content.extend(
                BASE64_STANDARD
                    .decode(page["content"].as_str().unwrap())
                    .unwrap(),
            );
            offset = page["nextOffset"].clone();
        }
        content
    }
}
