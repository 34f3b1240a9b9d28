//! Editors, other clients and swapped folders, all at the same time as the daemon.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use proptest::prelude::RngExt;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::{memory, rewrite, seeded_random, write};
use crate::support::*;

/// In each round the assistant writes over what it read before the save, so the save must be what
/// stays.
fn race_an_editor(save: fn(&World, &str)) {
    let world = World::trusting();
    let assistant = world.connect();
    let mut random = seeded_random();
    let rounds = effort(200, 10_000);
    let mut refused = 0;
    let mut in_trash = 0;
    let mut usual = Duration::from_millis(2);
    world.put("a.md", "first");
    for round in 0..rounds {
        let saved = format!("saved {round}");
        let change = rewrite(&world, "a.md", &format!("written {round}"));
        let delay = usual.mul_f64(random.random_range(0.0..1.2));
        let (reply, took) = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(delay);
                save(&world, &saved);
            });
            let started = Instant::now();
            (assistant.act(change), started.elapsed())
        });
        if reply.is_ok() {
            usual = (usual * 7 + took) / 8;
        } else {
            reply.refused("Conflict");
            refused += 1;
            if refused > round {
                // No write has got through yet, so the saves come too early for this machine.
                usual += usual / 4;
            }
        }
        if world.text("a.md") != saved {
            assert!(
                world.trash_snapshot().values().any(|text| *text == saved),
                "{saved} is lost"
            );
            in_trash += 1;
        }
    }
    assert!(
        0 < refused && refused < rounds,
        "{refused} refusals: the two never raced"
    );
    assert_eq!(world.snapshot().len(), 1);
    report(&format!(
        "{rounds} writes, {refused} refused; saves: none lost, {in_trash} only in the trash"
    ));
}

#[test]
fn an_editor_that_saves_by_rename_loses_nothing() {
    race_an_editor(|world, text| {
        world.put(".a.md.swp", text);
        fs::rename(world.vault().join(".a.md.swp"), world.vault().join("a.md")).unwrap();
    });
}

#[test]
fn an_editor_that_saves_in_place_loses_nothing() {
    race_an_editor(|world, text| {
        let mut file = fs::File::create(world.vault().join("a.md")).unwrap();
        text.as_bytes()
            .chunks(4)
            .for_each(|part| file.write_all(part).unwrap());
    });
}

#[test]
fn a_folder_swapped_for_a_symlink_never_leads_outside() {
    let world = World::trusting();
    let assistant = world.connect();
    let vault = world.vault();
    let outside = world.home().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("a.md"), "secret").unwrap();
    world.put("folder/a.md", "plain");
    symlink(&outside, vault.join("link")).unwrap();
    let rounds = effort(100, 5_000);
    let is_over = AtomicBool::new(false);
    let replies: Vec<Reply> = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(SeqCst) {
                renameat_with(
                    CWD,
                    vault.join("folder"),
                    CWD,
                    vault.join("link"),
                    RenameFlags::EXCHANGE,
                )
                .unwrap();
                std::thread::sleep(Duration::from_micros(300));
            }
        });
        let calls = (0..rounds).flat_map(|round| {
            [
                json!({"action": "read", "path": "folder/a.md"}),
                json!({"action": "search", "query": "/secret|plain/"}),
                write(&format!("folder/{}.md", round % 50), "new"),
                json!({"action": "delete", "path": "folder/a.md", "revision": sha256("secret")}),
            ]
        });
        let replies = calls.map(|call| assistant.act(call)).collect();
        is_over.store(true, SeqCst);
        replies
    });
    let seen = format!("{replies:?}");
    assert!(seen.contains("plain") && seen.contains("NotFound") && !seen.contains("secret"));
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(outside.join("a.md")).unwrap(), "secret");
    report(&format!("{} calls", replies.len()));
}

#[test]
fn sixty_four_clients_lose_no_update() {
    let world = World::trusting();
    (0..8).for_each(|counter| drop(world.put(&format!("{counter}.md"), "0")));
    let counted = AtomicUsize::new(0);
    let calls = AtomicUsize::new(0);
    let count_up = |client: usize| {
        let peer = world.connect();
        let path = format!("{}.md", client % 8);
        let page = peer.act(json!({"action": "read", "path": path})).unwrap();
        let next = page["content"].as_str().unwrap().parse::<usize>().unwrap() + 1;
        match peer.act(with(
            &write(&path, &next.to_string()),
            json!({"revision": page["revision"]}),
        )) {
            Ok(_) => _ = counted.fetch_add(1, SeqCst),
            refusal => drop(refusal.refused("Conflict")),
        }
        peer.act(json!({"action": "search", "query": "1"})).unwrap();
        calls.fetch_add(3, SeqCst);
    };
    let load = || {
        let until = Instant::now() + Duration::from_secs(effort(2, 200));
        let client =
            |client| std::iter::repeat_with(|| count_up(client)).find(|()| Instant::now() > until);
        std::thread::scope(|scope| {
            (0..64).for_each(|number| drop(scope.spawn(move || client(number))))
        });
        let descriptors = fs::read_dir(format!("/proc/{}/fd", world.daemon_process()))
            .unwrap()
            .count();
        (memory(&world, "RssAnon"), descriptors)
    };
    let [first, second, third] = [load(), load(), load()];
    let total: usize = (0..8)
        .map(|counter| {
            world
                .text(&format!("{counter}.md"))
                .parse::<usize>()
                .unwrap()
        })
        .sum();
    assert!(total > 0 && total == counted.load(SeqCst));
    let figures = format!(
        "{calls:?} calls, {total} updates; MiB and descriptors: {first:?} {second:?} {third:?}"
    );
    assert!(
        third.0 <= first.0 * 3 / 2 + 16 && third.1 <= first.1 + 16,
        "{figures}"
    );
    report(&figures);
}
