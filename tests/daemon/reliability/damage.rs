//! Fuzzing through the daemon: damaged stored records, and requests made of awkward pieces.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::released::restored_world;
use super::{append, change_and_undo};
use crate::support::*;

const PIECES: [&str; 36] = [
    "a", ".md", "/", "..", " ", "\n", "\r\n", "\0", "é", "e\u{301}", "😀", "\u{feff}", "İ", "ß",
    "猫", "\"", "\\", "#", "^", "[[", "]]", "[", "](", ")", "|", "---\n", "k: ", "- ", "&x ", "*x",
    "```", "tag:", " OR ", "-", "/(a*)*/", "%2",
];

fn awkward() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&PIECES[..]), 0..14).prop_map(|pieces| pieces.concat())
}

fn request() -> impl Strategy<Value = Value> {
    (0..17, awkward(), awkward(), 0..40).prop_map(|(kind, one, other, offset)| match kind {
        0 => json!({"action": "write", "path": one, "content": other}),
        1 | 2 => json!({
            "action": "write",
            "path": "a.md",
            "content": format!("---\nk: {one}\n---\n# {other}\n{one}"),
            "revision": ""
        }),
        3 => json!({"action": "read", "path": "a.md", "offset": offset, "limit": 3}),
        4 => json!({"action": "read", "path": "a.md", "heading": one}),
        5 => json!({"action": "search", "query": one}),
        6 => json!({"action": "memory_search", "query": one}),
        7 => json!({"action": "append", "path": "a.md", "content": one}),
        8 => json!({
            "action": "edit",
            "path": "a.md",
            "revision": "",
            "edits": [{"find": "a", "replace": one, "all": true}]
        }),
        9 => json!({
            "action": "set_properties",
            "path": "a.md",
            "revision": "",
            "set": {one: other}
        }),
        10 => json!({"action": "outline", "path": "a.md"}),
        11 => json!({"action": "links", "path": "a.md"}),
        12 => json!({"action": "check"}),
        13 => json!({"action": "begin_run", "title": one, "pathScope": [other]}),
        14 => json!({"action": "daily", "date": one}),
        15 => json!({"action": "move", "path": "folder", "destination": one, "updateLinks": true}),
        _ => json!({"action": "undo", "paths": [one]}),
    })
}

fn mangle(bytes: &mut Vec<u8>, (place, how, piece): &(Index, u8, &str)) {
    let at = place.index(bytes.len() + 1);
    match how % 4 {
        0 => bytes.truncate(at),
        1 => drop(bytes.splice(at..at, piece.bytes())),
        2 => drop(bytes.drain(at..bytes.len().min(at + 5))),
        _ => bytes
            .iter_mut()
            .skip(at)
            .take(1)
            .for_each(|byte| *byte ^= how),
    }
}

proptest! {
    #![proptest_config(seeded(effort(3, 200)))]
    #[test]
    fn any_request_gets_a_reply_or_a_named_error(
        requests in prop::collection::vec(request(), 250)
    ) {
        let world = World::new(json!({"obsidianMemoryEnabled": true}));
        let user = world.connect();
        world.put("a.md", "a");
        world.put("folder/b.md", "[a](../a.md)");
        for mut request in requests {
            if request["revision"] == "" {
                request["revision"] = world.revision("a.md").into();
            }
            if let Err(error) = user.control(request.clone()) {
                prop_assert!(
                    error.name != "Io" && error.message.starts_with(&error.name),
                    "{} {:?}",
                    request,
                    error
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(effort(20, 2_000)))]
    #[test]
    fn a_damaged_record_costs_no_note(
        release in select(&["1", "3"][..]),
        file: Index,
        harm in prop::collection::vec((any::<Index>(), any::<u8>(), select(&PIECES[..])), 1..4),
    ) {
        let mut world = restored_world(release);
        let mut records: Vec<_> = ignore::WalkBuilder::new(world.home())
            .standard_filters(false)
            .build()
            .flatten()
            .map(|it| it.into_path())
            .collect();
        records.retain(|path| {
            path.extension()
                .is_some_and(|it| it == "json" || it == "jsonl" || it == "sqlite3")
        });
        records.sort();
        let file = file.get(&records);
        let mut bytes = fs::read(file).unwrap();
        harm.iter().for_each(|harm| mangle(&mut bytes, harm));
        fs::write(file, bytes).unwrap();
        let (notes, trash) = (world.snapshot(), world.trash_snapshot());
        world.start();
        let user = world.connect();
        for action in ["status", "list", "trash", "grants", "runs", "log"] {
            if let Err(error) = user.control(json!({"action": action})) {
                prop_assert!(
                    error.message.starts_with(&error.name),
                    "{:?} {:?}",
                    file,
                    error
                );
            }
        }
        user.act(json!({"action": "status"})).unwrap();
        let mut left = world.snapshot();
        // The first release holds a change that was cut short, which is taken back if its
        // checkpoint can be read.
        left.extend(
            notes
                .get_key_value("half.md")
                .map(|(path, text)| (path.clone(), text.clone())),
        );
        prop_assert_eq!((left, world.trash_snapshot()), (notes, trash));
        let _ = change_and_undo(&mut world, &user, "after damage.md");
    }
}

/// Harm to one of the checkpoints' files.
#[derive(Debug, Clone)]
pub struct StoreDamage {
    ending: &'static str,
    harm: Vec<(Index, u8, &'static str)>,
}

pub fn store_damage() -> impl Strategy<Value = StoreDamage> {
    // Mostly flipped bits, which leave the most that still looks sound.
    let how = prop_oneof![1 => any::<u8>(), 6 => any::<u8>().prop_map(|how| how | 3)];
    let harm = prop::collection::vec((any::<Index>(), how, select(&PIECES[..])), 1..12);
    (select(&["sqlite3", "sqlite3", "sqlite3-wal"][..]), harm)
        .prop_map(|(ending, harm)| StoreDamage { ending, harm })
}

impl StoreDamage {
    /// It spares the version, since a newer release's file rightly stops all changes.
    pub fn apply(&self, world: &World) {
        const VERSION: std::ops::Range<usize> = 60..64;
        let file = world.checkpoints_file().with_extension(self.ending);
        let Ok(sound) = fs::read(&file) else { return };
        let mut bytes = sound.clone();
        self.harm.iter().for_each(|harm| mangle(&mut bytes, harm));
        if let (Some(version), Some(before)) = (bytes.get_mut(VERSION), sound.get(VERSION)) {
            version.copy_from_slice(before);
        }
        fs::write(file, bytes).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(effort(12, 1_000)))]
    #[test]
    fn after_any_damage_to_the_checkpoints_a_new_change_is_made_and_undone(
        damage in store_damage(),
        is_running: bool
    ) {
        let mut world = World::trusting();
        let user = world.connect();
        world.put("a.md", noise(0, 100_000));
        for line in ["one", "two", "three"] {
            user.control(append("a.md", line)).unwrap();
            if line == "two" {
                world.open_checkpoints().execute_batch("PRAGMA wal_checkpoint = TRUNCATE").unwrap();
            }
        }
        if !is_running {
            world.kill();
        }
        damage.apply(&world);
        if !is_running {
            world.start();
        }
        // After a crash, a change whose end the log has lost is taken back. The note must be typed
        // in after that.
        user.control(json!({"action": "list"})).unwrap();
        change_and_undo(&mut world, &user, "a.md").unwrap();
    }
}
