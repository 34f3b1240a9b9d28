//! Cost follows the work. The work is counted and not timed, so a busy machine can't change a
//! result.

mod catalog;
mod deadlines;
mod folders;

use std::fs;
use std::process::Command;

use crate::support::*;

/// A running daemon with `tests/growth/counter.c` in it. Memory is on.
struct Counted {
    world: World,
}

/// What the threads that serve calls have done.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Work {
    allocations: u64,
    allocated_bytes: u64,
    comparisons: u64,
}

impl Counted {
    fn with_files(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut world = World::bare();
        for (path, text) in files {
            world.put(&path, text);
        }
        let library = world.home().join("counter.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/growth/counter.c");
        let flags = ["-shared", "-fPIC", "-O2", "-fno-builtin", source, "-o"];
        assert!(
            Command::new("cc")
                .args(flags)
                .arg(&library)
                .status()
                .unwrap()
                .success()
        );
        let counts = world.home().join("counts");
        fs::write(&counts, [0; 24]).unwrap();
        world.wrapper = vec![
            "env".to_owned(),
            format!("LD_PRELOAD={}", library.display()),
            format!("WORK_COUNTS={}", counts.display()),
        ];
        world.open(json!({"obsidianMemoryEnabled": true}));
        let counted = Self { world };
        counted.wait_for_index();
        counted
    }

    fn wait_for_index(&self) {
        let user = self.world.connect();
        // A query first takes note of what has changed.
        user.control(json!({"action": "search", "query": "tag:none"}))
            .unwrap();
        eventually("the index", || {
            let index = &user.call("Session.GetRuntimeStatus", &()).unwrap()["index"];
            (index["ready"] == true && index["done"] == index["total"]).then_some(())
        });
    }

    fn so_far(&self) -> Work {
        let bytes = fs::read(self.world.home().join("counts")).unwrap();
        let count = |position: usize| u64::from_ne_bytes(bytes.as_chunks().0[position]);
        Work {
            allocations: count(0),
            allocated_bytes: count(1),
            comparisons: count(2),
        }
    }

    fn work_of(&self, calls: impl FnOnce()) -> Work {
        let before = self.so_far();
        calls();
        let after = self.so_far();
        Work {
            allocations: after.allocations - before.allocations,
            allocated_bytes: after.allocated_bytes - before.allocated_bytes,
            comparisons: after.comparisons - before.comparisons,
        }
    }
}

impl Work {
    /// In the time of one allocation, about four short texts are compared, or 256 bytes are filled.
    fn steps(&self) -> u64 {
        self.allocations + self.comparisons / 4 + self.allocated_bytes / 256
    }

    fn times(&self, other: &Self) -> f64 {
        self.steps() as f64 / other.steps() as f64
    }
}
