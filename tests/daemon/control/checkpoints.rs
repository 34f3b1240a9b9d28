//! What the checkpoints take on disk: they grow with what changed, keep to a cap, and give space
//! back.

use std::fs::File;

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::sample::Index;

use super::{append, begin_run, undo};
use crate::support::*;

const MIB: u64 = 1 << 20;

/// A note of its own, which takes about a quarter of a MiB in the checkpoints.
fn new_note(number: u64) -> Value {
    json!({"action": "write", "path": format!("{number}.md"), "content": noise(number, 250_000)})
}

fn runs(user: &Peer) -> Vec<Value> {
    let runs = user
        .control(json!({"action": "runs", "limit": 1_000}))
        .unwrap();
    runs["runs"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(|run| run["run"].clone())
        .collect()
}

fn warnings(peer: &Peer) -> String {
    peer.act(json!({"action": "status"})).unwrap()["warnings"].to_string()
}

fn cap(world: &World, mib: u64) {
    world.configure(json!({"obsidianCheckpointCapMiB": mib}));
}

/// Without what is only in SQLite's log for now.
fn settled_bytes(world: &World) -> u64 {
    let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    world
        .open_checkpoints()
        .query_row(sql, [], |row| row.get::<_, u32>(0))
        .unwrap()
        .into()
}

fn age(world: &mut World, runs: &[Value]) {
    world.stop();
    for run in runs {
        let sql = "UPDATE runs SET changed_at = changed_at - 31 * 86400000000 WHERE id = ?";
        assert_eq!(
            world
                .open_checkpoints()
                .execute(sql, [run["run"].as_str().unwrap()]),
            Ok(1)
        );
    }
    world.start();
}

#[test]
fn an_edit_anywhere_in_a_large_note_takes_a_few_kilobytes() {
    let world = World::trusting();
    let edits = effort(20, 500);
    let user = world.connect();
    let original = noise(0, 1_000_000);
    let lines: Vec<&str> = original.lines().collect();
    for place in ["end", "top", "middle"] {
        let path = format!("{place}.md");
        let first = world.put(&path, &original);
        user.control(append(&path)).unwrap();
        let before = settled_bytes(&world);
        for number in 0..edits {
            let added = noise(number + 1, 82);
            let insert_at = |line: &str| {
                let edits = json!([{"find": line, "replace": format!("{added}{line}")}]);
                json!({
                    "action": "edit",
                    "path": path,
                    "revision": world.revision(&path),
                    "edits": edits
                })
            };
            let change = match place {
                "end" => with(&append(&path), json!({"content": added})),
                "top" => insert_at(lines[0]),
                _ => insert_at(lines[number as usize * 7_919 % lines.len()]),
            };
            user.control(change).unwrap();
        }
        let each = (settled_bytes(&world) - before) / edits;
        assert!(each < 8_000, "{each} bytes for each edit at the {place}");
        assert!(world.checkpoint_bytes() < settled_bytes(&world) + 3 * MIB);
        assert!(user.version(&path, &first) == original.as_bytes());
        report(&format!("{each} bytes for each edit at the {place}"));
    }
    user.control(json!({"action": "undo"})).unwrap();
    assert!(world.snapshot().values().all(|text| *text == original));
}

#[test]
fn text_is_compressed() {
    let world = World::trusting();
    let text: String = (0..20_000)
        .map(|number| format!("- [ ] Water plant number {number} in the hall\n"))
        .collect();
    world
        .connect()
        .control(json!({"action": "write", "path": "a.md", "content": text}))
        .unwrap();
    assert!(
        settled_bytes(&world) < text.len() as u64 / 3,
        "{}",
        settled_bytes(&world)
    );
}

/// Around the sizes at which a content is cut, and its pieces are grouped.
fn inserted() -> impl Strategy<Value = Vec<u8>> {
    let length = prop_oneof![
        0..3usize,
        500..530usize,
        8_190..8_195usize,
        0..20_000usize,
        60_000..400_000usize
    ];
    (0..4, 0..3u64, length).prop_map(|(kind, seed, length)| match kind {
        0 => vec![seed as u8; length],
        1 => noise(seed, 700).bytes().cycle().take(length).collect(),
        2 => noise(seed, length).into_bytes(),
        // Bytes that no compression shortens.
        _ => BASE64_STANDARD
            .decode(noise(seed, length.div_ceil(30) * 41).replace('\n', ""))
            .unwrap(),
    })
}

proptest! {
    #![proptest_config(seeded(effort(4, 100)))]
    #[test]
    fn every_version_comes_back_exactly_whichever_others_are_dropped(
        edits in prop::collection::vec((any::<Index>(), 0..30_000usize, inserted(), any::<bool>()), 12),
    ) {
        let mut world = World::trusting();
        let (user, mut content) = (world.connect(), Vec::new());
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for (number, (place, removed, inserted, is_kept)) in edits.into_iter().enumerate() {
            let start = place.index(content.len() + 1);
            content.splice(start..content.len().min(start + removed), inserted);
            content.truncate(2_000_000);
            // A file of its own, so that only this run needs this version.
            let path = format!("{number}.bin");
            let revision = world.put(&path, &content);
            let run = user
                .control(json!({"action": "delete", "path": path, "revision": revision}))
                .unwrap();
            prop_assert!(user.version(&path, &revision) == content);
            if is_kept {
                kept.push((run, path, content.clone()))
            } else {
                dropped.push(run)
            }
        }
        age(&mut world, &dropped);
        eventually("pruning", || {
            (world.checkpoint_rows("runs") == kept.len() as i64).then_some(())
        });
        for (_, path, content) in &kept {
            prop_assert!(user.version(path, &sha256(content)) == *content);
        }
        age(
            &mut world,
            &Vec::from_iter(kept.into_iter().map(|(run, ..)| run)),
        );
        eventually("pruning", || {
            (world.checkpoint_rows("runs") == 0).then_some(())
        });
        prop_assert_eq!(
            ["pieces", "parts", "uses"].map(|table| world.checkpoint_rows(table)),
            [0; 3]
        );
    }
}

#[test]
fn a_damaged_piece_is_never_served_and_spoils_no_later_version() {
    let mut world = World::trusting();
    let user = world.connect();
    let text = noise(0, 100_000);
    let first = world.put("a.md", &text);
    user.control(append("a.md")).unwrap();
    world.stop();
    world
        .open_checkpoints()
        .execute("UPDATE pieces SET data = zeroblob(bytes) WHERE id = 3", [])
        .unwrap();
    world.start();
    user.control(json!({"action": "history", "path": "a.md", "revision": first}))
        .refused("Io");
    let before = world.snapshot();
    user.control(undo(&user.control(append("a.md")).unwrap()))
        .unwrap();
    assert!(world.snapshot() == before && user.version("a.md", &first) == text.as_bytes());
}

#[test]
fn the_space_of_expired_runs_goes_back_to_the_disk() {
    let mut world = World::trusting();
    let user = world.connect();
    let made = Vec::from_iter((0..12).map(|number| user.control(new_note(number)).unwrap()));
    assert!(world.checkpoint_bytes() > 2 * MIB && runs(&user).len() == 12);
    age(&mut world, &made[..11]);
    eventually("the space", || {
        (world.checkpoint_bytes() < MIB / 2).then_some(())
    });
    assert_eq!(
        user.control(undo(&made[11])).unwrap()["restored"],
        json!(["11.md"])
    );
}

#[test]
fn under_a_cap_the_oldest_runs_go_first() {
    let world = World::trusting();
    let user = world.connect();
    let mut made = Vec::from_iter(
        (0..12).map(|number| user.control(new_note(number)).unwrap()["run"].clone()),
    );
    cap(&world, 2);
    for number in 12..20 {
        let kept = runs(&user);
        let bytes = world.checkpoint_bytes();
        assert!(
            bytes <= 2 * MIB && kept.len() >= 4 && made.ends_with(&kept),
            "{bytes} bytes, {} runs",
            kept.len()
        );
        made.push(user.control(new_note(number)).unwrap()["run"].clone());
    }
    assert_eq!(warnings(&user), "[]");
    user.control(json!({"action": "undo", "run": made[0]}))
        .refused("NotFound");
    let kept = runs(&user).len();
    let undone = user.control(json!({"action": "undo"})).unwrap();
    assert!(
        undone["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with(&format!("{} of your 20 changes stay", 20 - kept))
    );
    assert_eq!(world.snapshot().len(), 20 - kept);
}

#[test]
fn the_latest_change_of_each_vault_outlasts_any_cap() {
    let world = World::trusting();
    let user = world.connect();
    let other = world.home().join("other");
    std::fs::create_dir(&other).unwrap();
    user.control(json!({"action": "add_vault", "name": "other", "path": other}))
        .unwrap();
    cap(&world, 1);
    let elsewhere = user
        .control(with(&new_note(0), json!({"vault": "other"})))
        .unwrap();
    let assistant = world.connect();
    assistant.act(new_note(1)).unwrap();
    let text = noise(2, 1_500_000);
    let revision = world.put("large.md", &text);
    let latest = user.control(
        json!({"action": "write", "path": "large.md", "content": "", "revision": revision}),
    );
    assert!(warnings(&user).contains("more than obsidianCheckpointCapMiB allows"));
    assert!(
        assistant
            .act(json!({"action": "undo"}))
            .refused("NotFound")
            .contains("no longer kept")
    );
    user.control(undo(&latest.unwrap())).unwrap();
    assert!(world.text("large.md") == text);
    user.control(with(&undo(&elsewhere), json!({"vault": "other"})))
        .unwrap();
    assert!(!other.join("0.md").exists());
    user.control(append("1.md")).unwrap();
    assert!(world.checkpoint_bytes() <= MIB && warnings(&user) == "[]");
}

#[test]
fn an_open_run_stays_whole_under_a_cap_and_nothing_of_it_is_taken_back_twice() {
    let world = World::trusting();
    let assistant = world.connect();
    let user = world.connect();
    cap(&world, 1);
    let run = begin_run(&assistant, json!({}));
    for path in ["a.md", "b.md"] {
        assistant.act(with(&append(path), run.clone())).unwrap();
    }
    user.control(with(&undo(&run), json!({"last": true})))
        .unwrap();
    world.put("b.md", "x");
    let made = Vec::from_iter((0..6).map(|number| user.control(new_note(number)).unwrap()));
    user.control(undo(&made[0])).refused("NotFound");
    assert_eq!(
        user.control(undo(&run)).unwrap()["restored"],
        json!(["a.md"])
    );
    assert!(world.has("b.md"));
    assistant
        .act(with(&json!({"action": "end_run"}), run.clone()))
        .unwrap();
    (6..12).for_each(|number| drop(user.control(new_note(number)).unwrap()));
    user.control(undo(&run)).refused("NotFound");
}

#[test]
fn status_warns_past_a_gibibyte_and_nothing_is_dropped() {
    let world = World::trusting();
    let peer = world.connect();
    let first = peer.act(append("a.md")).unwrap();
    // SQLite ignores what follows its last page.
    let grow_to = |bytes| {
        File::options()
            .write(true)
            .open(world.checkpoints_file())
            .unwrap()
            .set_len(bytes)
            .unwrap()
    };
    grow_to(1_000 * MIB);
    assert_eq!(warnings(&peer), "[]");
    grow_to(1_024 * MIB);
    assert!(
        warnings(&peer).contains("over 1 GiB")
            && warnings(&peer).contains("obsidianCheckpointCapMiB")
    );
    peer.act(append("b.md")).unwrap();
    assert_eq!(
        peer.control(undo(&first)).unwrap()["restored"],
        json!(["a.md"])
    );
    cap(&world, 2_048);
    assert_eq!(warnings(&peer), "[]");
}
