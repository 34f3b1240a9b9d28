//! Checkpoints of versions 1 to 3, which held each content whole, open whole wherever their
//! migration is cut short.

use std::fs;

use super::mounts::Mount;
use super::write;
use crate::support::*;

/// Each takes the tables one version back, from 5 on.
const DOWNGRADES: [&str; 4] = [
    "DROP TABLE receipts; DROP TABLE clock; DROP INDEX runs_by_commit; CREATE INDEX runs_by_time ON runs (changed_at);
    ALTER TABLE runs DROP COLUMN last_commit; ALTER TABLE runs DROP COLUMN clock_lag;",
    "DROP TABLE uses; DROP TABLE parts; DROP TABLE pieces;",
    "ALTER TABLE commits DROP COLUMN at;",
    "ALTER TABLE runs DROP COLUMN assistant; ALTER TABLE runs DROP COLUMN assistant_token;
    ALTER TABLE runs DROP COLUMN vault_name;",
];

/// A stopped daemon whose old checkpoints hold enough for more than one transaction of the
/// conversion.
struct OldStore {
    world: World,
    /// Of `a.md`, oldest first.
    versions: Vec<String>,
    last_run: Value,
    file: Vec<u8>,
}

impl OldStore {
    fn of_version(version: usize, mut world: World) -> Self {
        world.put("a.md", noise(0, 20_000).repeat(40));
        world.open(json!({"obsidianNotifications": false}));
        let user = world.connect();
        let mut versions = vec![world.text("a.md")];
        let mut last_run = Value::Null;
        for number in 1..7 {
            let append =
                json!({"action": "append", "path": "a.md", "content": noise(number, 5_000)});
            last_run = user.control(append).unwrap()["run"].clone();
            versions.push(world.text("a.md"));
        }
        world.stop();
        let database = world.open_checkpoints();
        // From version 4 on, that leaves a store whose tables are new and whose contents are not
        // converted yet.
        database
            .execute_batch("DELETE FROM parts; DELETE FROM pieces;")
            .unwrap();
        DOWNGRADES[..5 - version]
            .iter()
            .for_each(|sql| database.execute_batch(sql).unwrap());
        for text in &versions {
            database
                .execute(
                    "INSERT INTO contents VALUES (unhex(?), ?)",
                    (sha256(text), text.as_bytes()),
                )
                .unwrap();
        }
        database
            .pragma_update(None, "user_version", version as u32)
            .unwrap();
        database.close().unwrap();
        Self {
            file: fs::read(world.checkpoints_file()).unwrap(),
            world,
            versions,
            last_run,
        }
    }

    fn put_back(&self) {
        for ending in ["sqlite3-wal", "sqlite3-shm"] {
            let _ = fs::remove_file(self.world.checkpoints_file().with_extension(ending));
        }
        fs::write(self.world.checkpoints_file(), &self.file).unwrap();
        self.world.put("a.md", self.versions.last().unwrap());
    }

    fn is_converted(&self) -> bool {
        self.world.checkpoint_bytes() < 500_000
    }

    fn check_versions(&self, case: &str) {
        let user = self.world.connect();
        let listed = user
            .control(json!({"action": "history", "path": "a.md"}))
            .unwrap();
        assert_eq!(
            column(&listed["versions"], "revision"),
            Vec::from_iter(self.versions.iter().rev().map(sha256))
        );
        // The daemon hashes all of a version before it gives any of it.
        for text in &self.versions {
            let page = user
                .control(json!({"action": "history", "path": "a.md", "revision": sha256(text)}));
            assert_eq!(
                page.unwrap_or_else(|error| panic!("{case}: {error:?}"))["bytes"],
                text.len()
            );
        }
    }

    /// From the daemon's start to its stop.
    fn check_whole(&mut self, case: &str) {
        self.world.start();
        self.check_versions(case);
        eventually("the conversion", || {
            (self.world.checkpoint_rows("contents") == 0).then_some(())
        });
        self.check_versions(case);
        self.world
            .connect()
            .control(json!({"action": "undo", "run": self.last_run}))
            .unwrap();
        assert!(
            self.world.text("a.md") == self.versions[self.versions.len() - 2],
            "{case}"
        );
        self.world.stop();
    }

    /// Runs a daemon until the conversion is over. Returns whether it was killed first, at the
    /// `nth` `call`.
    fn kill_at(&mut self, call: &str, nth: usize) -> bool {
        let trace = format!("--trace={call}");
        let inject = format!("--inject={call}:signal=KILL:when={nth}");
        self.world.wrapper = ["strace", "-Dfqq", "-o/dev/null", &trace, &inject]
            .map(str::to_owned)
            .into();
        for ending in ["sqlite3", "sqlite3-wal"] {
            self.world.wrapper.push(format!(
                "-P{}",
                self.world
                    .checkpoints_file()
                    .with_extension(ending)
                    .display()
            ));
        }
        let mut daemon = self.world.daemon_command().spawn().unwrap();
        self.world.wrapper.clear();
        let is_killed = eventually("the kill or the conversion", || {
            daemon
                .try_wait()
                .unwrap()
                .map(|_| true)
                .or(self.is_converted().then_some(false))
        });
        daemon.kill().unwrap();
        daemon.wait().unwrap();
        is_killed
    }
}

#[test]
fn each_older_version_migrates_whole_and_shrinks() {
    for version in 1..=4 {
        let mut store = OldStore::of_version(version, World::bare());
        assert!(store.world.checkpoint_bytes() > 5_000_000);
        store.world.start();
        eventually("the space", || store.is_converted().then_some(()));
        let user = store.world.connect();
        assert!(
            store
                .versions
                .iter()
                .all(|text| user.version("a.md", &sha256(text)) == text.as_bytes())
        );
        store.world.stop();
        store.check_whole(&format!("version {version}"));
    }
}

#[test]
fn a_kill_at_any_point_of_the_migration_loses_nothing() {
    if !std::process::Command::new("strace")
        .args(["-o", "/dev/null", "true"])
        .status()
        .is_ok_and(|it| it.success())
    {
        return cannot_run("strace, and leave to trace");
    }
    let mut kills = 0;
    let mut half_converted = 0;
    // strace counts each thread's calls. From version 5, no thread that makes tables is killed
    // before the converter.
    for version in effort(vec![1, 5], vec![1, 2, 3, 4, 5]) {
        let mut store = OldStore::of_version(version, World::bare());
        for (call, stride) in [("fsync", 1), ("ftruncate", 1), ("pwrite64", effort(29, 1))] {
            for nth in (1..).step_by(stride) {
                store.put_back();
                if !store.kill_at(call, nth) {
                    break;
                }
                kills += 1;
                half_converted += usize::from(
                    (1..store.versions.len() as i64).contains(&whole_contents(&store.world)),
                );
                store.check_whole(&format!("version {version}, {call} {nth}"));
            }
        }
    }
    assert!(
        kills >= 6 && half_converted > 0,
        "{kills} kills, {half_converted} amid the conversion"
    );
    report(&format!(
        "{kills} kills, {half_converted} of them with some contents converted and some not"
    ));
}

/// Counted in a copy, so that the daemon finds the files as the kill has left them.
fn whole_contents(world: &World) -> i64 {
    let copy = tempfile::tempdir().unwrap();
    for name in ["checkpoints.sqlite3", "checkpoints.sqlite3-wal"] {
        let _ = fs::copy(world.state().join(name), copy.path().join(name));
    }
    let database = rusqlite::Connection::open(copy.path().join("checkpoints.sqlite3")).unwrap();
    database
        .query_row("SELECT count(*) FROM contents", [], |row| row.get(0))
        .unwrap()
}

#[test]
fn a_disk_that_is_too_full_for_the_conversion_loses_nothing() {
    let world = World::bare();
    let Some(disk) = Mount::tmpfs(world.state()) else {
        return cannot_run("root");
    };
    disk.remount("size=16m");
    let mut store = OldStore::of_version(3, world);
    // Enough for the new tables, but not for the pieces.
    let room = store.world.state().join("room");
    fs::write(&room, [0; 220_000]).unwrap();
    let filler = disk.fill();
    fs::remove_file(room).unwrap();
    store.world.start();
    eventually("the failure", || {
        store
            .world
            .messages()
            .contains("old checkpoints stay")
            .then_some(())
    });
    store.check_versions("a full disk");
    fs::remove_file(filler).unwrap();
    store.world.connect().control(write("b.md", "b")).unwrap();
    store.world.stop();
    store.check_whole("after a full disk");
}
