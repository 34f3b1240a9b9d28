//! A change shows in the very next reply, however it was made.

use std::os::unix::fs::FileExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use super::*;

fn rename(world: &World, from: &str, to: &str) {
    fs::rename(world.vault().join(from), world.vault().join(to)).unwrap();
}

/// Before the index has the change, and after.
#[track_caller]
fn assert_stays_found(peer: &Peer, query: &str, expected: &[&str]) {
    assert_eq!(found(peer, query), expected);
    wait_for_index(peer);
    assert_eq!(found(peer, query), expected);
}

#[test]
fn the_daemons_own_changes() {
    let (world, peer) = indexed(&[("a.md", "heron")]);
    peer.act(json!({
        "action": "write",
        "path": "a.md",
        "content": "egret",
        "revision": world.revision("a.md")
    }))
    .unwrap();
    assert_eq!(found(&peer, "heron"), NOTHING);
    let remembered = peer
        .act(json!({"action": "memory_search", "query": "Where is the egret?"}))
        .unwrap();
    assert_eq!(column(&remembered["matches"], "path"), ["a.md"]);
    let revision = world.revision("a.md");
    peer.act(
        json!({"action": "move", "path": "a.md", "destination": "new/b.md", "revision": revision}),
    )
    .unwrap();
    assert_stays_found(&peer, "egret", &["new/b.md"]);
    peer.act(json!({"action": "delete", "path": "new/b.md", "revision": revision}))
        .unwrap();
    assert_stays_found(&peer, "egret", &[]);
}

#[test]
fn saves_in_place_and_by_rename() {
    let (world, peer) = indexed(&[("a.md", "word00")]);
    for number in 1..40 {
        let text = format!("word{number:02}");
        if number % 2 == 0 {
            world.put("a.md", &text);
        } else {
            world.put(".a.md.swp", &text);
            rename(&world, ".a.md.swp", "a.md");
        }
        assert_eq!(found(&peer, &text), ["a.md"]);
        assert_eq!(found(&peer, &format!("word{:02}", number - 1)), NOTHING);
    }
}

#[test]
fn a_sync_tool_that_keeps_the_size_and_the_time() {
    let (mut world, peer) = indexed(&[("a.md", "heron")]);
    let overwrite = |world: &World, text: &str| {
        let file = File::options()
            .write(true)
            .open(world.vault().join("a.md"))
            .unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.write_all_at(text.as_bytes(), 0).unwrap();
        file.set_modified(modified).unwrap();
    };
    overwrite(&world, "egret");
    assert_stays_found(&peer, "egret", &["a.md"]);
    world.stop();
    overwrite(&world, "stork");
    world.start();
    assert_stays_found(&peer, "stork", &["a.md"]);
}

#[test]
fn folders_that_are_renamed_swapped_and_moved_in_or_out() {
    let (world, peer) = indexed(&[("a/deep/1.md", "heron"), ("b/2.md", "heron")]);
    rename(&world, "a", "c");
    rename(&world, "b", "a");
    assert_stays_found(&peer, "heron", &["a/2.md", "c/deep/1.md"]);
    world.put("c/deep/3.md", "egret");
    world.put("a/x/y/4.md", "egret");
    assert_stays_found(&peer, "egret", &["a/x/y/4.md", "c/deep/3.md"]);
    rename(&world, "c", "../outside");
    assert_stays_found(&peer, "egret", &["a/x/y/4.md"]);
    rename(&world, "../outside", "b");
    world.put("b/deep/5.md", "egret");
    fs::remove_dir_all(world.vault().join("a")).unwrap();
    world.put("a/6.md", "egret");
    assert_stays_found(&peer, "egret", &["a/6.md", "b/deep/3.md", "b/deep/5.md"]);
}

#[test]
fn a_git_checkout_of_thousands_of_notes() {
    let mut world = World::bare();
    let git = |world: &World, arguments: &[&str]| {
        let mut git: Command = world.command("git");
        git.current_dir(world.vault()).args([
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.org",
        ]);
        assert!(
            git.args(arguments)
                .output()
                .expect("git is not installed")
                .status
                .success(),
            "{arguments:?}"
        );
    };
    for (branch, numbers) in [("heron", 0..2_000), ("egret", 500..2_500)] {
        for number in numbers {
            world.put(
                &format!("{}/{number}.md", number / 100),
                format!("#{branch}"),
            );
        }
        for arguments in [
            &["init"][..],
            &["checkout", "-b", branch],
            &["add", "."],
            &["commit", "-m", branch],
        ] {
            git(&world, arguments);
        }
    }
    world.put(".git/info/exclude", ".*");
    let peer = open(&mut world);
    git(&world, &["checkout", "heron"]);
    let every_heron = json!({"action": "search", "query": "heron", "limit": 1_000});
    assert_eq!(
        peer.all_pages(every_heron, "matches")
            .as_array()
            .unwrap()
            .len(),
        2_000
    );
    assert_stays_found(&peer, "egret", &[]);
    assert_eq!(
        peer.all_pages(json!({"action": "tags"}), "tags"),
        json!([{"tag": "heron", "count": 2_000}])
    );
}

#[test]
fn changes_made_while_the_daemon_was_stopped() {
    let (mut world, peer) = indexed(&[
        ("a.md", "heron"),
        ("b.md", "heron"),
        ("c/d.md", "heron"),
        ("e.md", ""),
    ]);
    world.kill();
    world.put("a.md", "egret");
    fs::remove_file(world.vault().join("b.md")).unwrap();
    rename(&world, "c", "moved");
    world.put("e.md", "heron");
    world.put("new.md", "heron");
    world.start();
    assert_stays_found(&peer, "heron", &["e.md", "moved/d.md", "new.md"]);
}

#[test]
fn events_lost_to_an_overflow() {
    let (world, peer) = indexed(&[("a.md", "heron")]);
    let daemon = Pid::from_raw(world.daemon_process() as i32).unwrap();
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    // Two files, since the kernel merges equal events in a row.
    let noisy = [".one", ".two"].map(|name| File::create(world.vault().join(name)).unwrap());
    kill_process(daemon, Signal::STOP).unwrap();
    noisy
        .iter()
        .cycle()
        .take(2 * queue)
        .for_each(|file| file.write_all_at(b"x", 0).unwrap());
    world.put(".saved", "egret");
    rename(&world, ".saved", "a.md");
    world.put("new/b.md", "egret");
    kill_process(daemon, Signal::CONT).unwrap();
    assert_stays_found(&peer, "egret", &["a.md", "new/b.md"]);
    world.put("new/c.md", "stork");
    assert_eq!(found(&peer, "stork"), ["new/c.md"]);
}

#[test]
fn without_watches_each_query_sweeps_and_status_warns() {
    for (call, error, setting) in [
        ("inotify_add_watch", "ENOSPC", "max_user_watches"),
        ("inotify_init1", "EMFILE", "max_user_instances"),
    ] {
        let mut world = World::bare();
        let strace = format!(
            "strace -Df --seccomp-bpf -o /dev/null -e trace={call} -e inject={call}:error={error}"
        );
        world.wrapper = strace.split(' ').map(str::to_owned).collect();
        world.put("a/1.md", "heron");
        let peer = open(&mut world);
        world.put("a/1.md", "egret");
        world.put("b/2.md", "egret");
        assert_stays_found(&peer, "egret", &["a/1.md", "b/2.md"]);
        assert!(warnings(&peer).contains(setting));
    }
}

#[test]
fn another_folder_in_the_vaults_place() {
    let (world, peer) = indexed(&[("a.md", "heron")]);
    let former = world.home().join("former");
    fs::rename(world.vault(), &former).unwrap();
    world.put("b.md", "heron");
    fs::copy(
        former.join(".jarvis-vault.json"),
        world.vault().join(".jarvis-vault.json"),
    )
    .unwrap();
    assert_stays_found(&peer, "heron", &["b.md"]);
    world.put("c.md", "heron");
    assert_stays_found(&peer, "heron", &["b.md", "c.md"]);
}
