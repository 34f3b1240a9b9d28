//! A PDF comes from strangers: what its reader may do, and what a bad one costs.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::inotify;
use rustix::process::{Pid, Signal, kill_process};

use super::generated::{Pdf, pdf};
use super::{findings, found, read, wait_for_index, world_with};
use crate::support::{Peer, Refused, World, column, eventually, json};

/// The daemon's child, once it has confined itself.
fn reader_of(world: &World) -> Pid {
    let daemon = format!("PPid:\t{}\n", world.daemon_process());
    let is_reader = |process: &fs::DirEntry| {
        let status = fs::read_to_string(process.path().join("status")).unwrap_or_default();
        let limits = fs::read_to_string(process.path().join("limits")).unwrap_or_default();
        let is_limited = limits
            .lines()
            .any(|line| line.starts_with("Max cpu time") && !line.contains("unlimited"));
        is_limited
            && [&daemon, "NoNewPrivs:\t1", "Seccomp:\t2"]
                .iter()
                .all(|line| status.contains(line))
    };
    let reader = eventually("the PDF's reader", || {
        fs::read_dir("/proc").unwrap().flatten().find(is_reader)
    });
    Pid::from_raw(reader.file_name().to_str().unwrap().parse().unwrap()).unwrap()
}

/// Tells whether any process has opened the file since the last look.
fn watch_opening(path: &Path) -> impl Fn() -> bool + use<> {
    let events =
        inotify::init(inotify::CreateFlags::NONBLOCK | inotify::CreateFlags::CLOEXEC).unwrap();
    inotify::add_watch(&events, path, inotify::WatchFlags::OPEN).unwrap();
    move || rustix::io::read(&events, &mut [0; 4096]).is_ok()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_below(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn a_hang_costs_one_file_which_is_named_and_not_tried_again() {
    let endless = Pdf::with_texts(&["wombat"]).endless_page().bytes();
    let (mut world, peer) = world_with(&[
        ("bad.pdf", &endless),
        ("good.pdf", &pdf(&["wombat"])),
        ("a.md", b"numbat"),
    ]);
    wait_for_index(&peer);
    assert_eq!(found(&peer, "search", "wombat"), ["good.pdf"]);
    assert_eq!(
        findings(&peer, "no_text", json!({})),
        ["bad.pdf: It is broken: reading it took too long."]
    );

    let was_opened = watch_opening(&world.vault().join("bad.pdf"));
    world.restart();
    wait_for_index(&peer);
    assert!(!was_opened());
    assert!(
        peer.act(read("bad.pdf", json!({})))
            .refused("InvalidRequest")
            .contains("\"bad.pdf\" is broken")
    );
    world.put("bad.pdf", pdf(&["mended"]));
    assert_eq!(
        peer.act(read("bad.pdf", json!({}))).unwrap()["content"],
        "mended\n\n"
    );
}

#[test]
fn notes_are_found_while_a_pdf_is_read_and_its_crash_is_named() {
    // The padding gives it more time than this test takes.
    let endless = Pdf::new().page(&" ".repeat(4 << 20)).endless_page().bytes();
    let (world, peer) = world_with(&[("bad.pdf", &endless), ("a.md", b"numbat")]);
    let reader = reader_of(&world);
    let in_process = |name| PathBuf::from(format!("/proc/{}/{name}", reader.as_raw_nonzero()));
    assert!(rustix::process::getpriority_process(Some(reader)).unwrap() >= 10);
    let limits = fs::read_to_string(in_process("limits")).unwrap();
    assert!(
        limits
            .lines()
            .any(|line| line.starts_with("Max address space") && !line.contains("unlimited"))
    );
    // Only root may list them, since the reader can't be dumped.
    assert!(fs::read_dir(in_process("fd")).map_or(true, |open| open.count() == 3));

    for action in ["search", "memory_search"] {
        let reply = peer
            .act(json!({"action": action, "query": "numbat"}))
            .unwrap();
        assert_eq!(reply["matches"][0]["path"], "a.md");
        assert!(
            reply["warnings"][0].as_str().unwrap().contains("1 PDF"),
            "{reply}"
        );
    }
    assert!(
        peer.act(json!({"action": "search", "query": "numbat", "path": "a.md"}))
            .unwrap()
            .get("warnings")
            .is_none()
    );
    assert_eq!(found(&peer, "search", "file:bad"), ["bad.pdf"]);
    assert_eq!(
        peer.act(json!({"action": "status"})).unwrap()["indexReady"],
        false
    );

    kill_process(reader, Signal::ABORT).unwrap();
    wait_for_index(&peer);
    assert!(
        findings(&peer, "no_text", json!({}))[0]
            .starts_with("bad.pdf: It is broken: reading it crashed")
    );
    assert!(
        peer.act(json!({"action": "search", "query": "numbat"}))
            .unwrap()
            .get("warnings")
            .is_none()
    );
}

#[test]
fn a_hidden_pdf_is_never_opened_and_one_that_becomes_hidden_is_forgotten() {
    let mut world = World::bare();
    world.put(".obsidian-agentignore", "Private/\n");
    world.put("open.pdf", pdf(&["quokka in the open"]));
    let hidden = ["Private/a.pdf", "memory/b.pdf", ".c.pdf"];
    let was_opened = hidden.map(|path| {
        world.put(path, pdf(&["quokka in hiding"]));
        watch_opening(&world.vault().join(path))
    });
    let visible_was_opened = watch_opening(&world.vault().join("open.pdf"));
    world.open(json!({}));
    let peer = world.connect();
    wait_for_index(&peer);
    assert_eq!(found(&peer, "search", "quokka"), ["open.pdf"]);
    for path in &hidden[..2] {
        peer.act(read(path, json!({}))).refused("NotFound");
        peer.act(json!({"action": "outline", "path": path}))
            .refused("NotFound");
    }
    assert!(visible_was_opened() && !was_opened.iter().any(|was_opened| was_opened()));

    let holds_text =
        |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains("quokka"));
    let is_cached = || {
        files_below(&world.cache().join("documents"))
            .iter()
            .any(holds_text)
    };
    assert!(is_cached());
    world.put(".obsidian-agentignore", "*.pdf\n");
    assert!(found(&peer, "search", "quokka").is_empty());
    peer.act(read("open.pdf", json!({}))).refused("NotFound");
    eventually("its text to leave the cache", || {
        (!is_cached()).then_some(())
    });
}

#[test]
fn what_a_profile_hides_shows_in_no_count_warning_or_match() {
    let endless = Pdf::new().page(&" ".repeat(4 << 20)).endless_page().bytes();
    let (world, user) = world_with(&[
        ("Work/a.md", b"quokka"),
        ("bad.pdf", &endless),
        ("quokka.pdf", &pdf(&["quokka"])),
        ("quokka.png", b""),
        ("quokka.canvas", b"{}"),
    ]);
    user.control(json!({"action": "set_assistant", "name": "coder", "see": ["/Work/"]}))
        .unwrap();
    let coder = world.connect();
    coder
        .call(
            "Session.Identify",
            &json!({"assistant": "coder"}).to_string(),
        )
        .unwrap();
    eventually("the good PDF", || {
        (found(&user, "search", "quokka").len() == 4).then_some(())
    });
    wait_for_index(&coder);
    let pdfs =
        |peer: &Peer| peer.call("Session.GetRuntimeStatus", &()).unwrap()["index"]["pdfs"].take();
    assert_eq!([pdfs(&user), pdfs(&coder)], [2, 0]);
    for action in ["search", "memory_search"] {
        let reply = coder
            .act(json!({"action": action, "query": "quokka"}))
            .unwrap();
        assert!(
            column(&reply["matches"], "path") == ["Work/a.md"] && reply.get("warnings").is_none(),
            "{reply}"
        );
    }
    let checked = coder
        .act(json!({"action": "check", "attachments": true}))
        .unwrap();
    assert!(
        checked["findings"] == json!([]) && checked.get("warnings").is_none(),
        "{checked}"
    );
    coder.act(read("quokka.pdf", json!({}))).refused("NotFound");
}
