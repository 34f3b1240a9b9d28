//! Seeded random notes and vaults, through the daemon.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::{act, on, relink, undo};
use crate::support::{Value, World, json, seeded, with};

const LINES: &[&str] = &[
    "text",
    "",
    "- [ ] é 🎉",
    "```\n# Target\n```",
    "> quote",
    "$1 \\0",
    "  ",
    "[[N]] #tag",
];
const FOLDERS: &[&str] = &["", "a/", "a/b/", "c d/", "c d/b/", "é/"];
const NAMES: &[&str] = &[
    "N.md",
    "Old Map.md",
    "it's (1).md",
    "猫.md",
    "v1.2.md",
    "100%.md",
    "p.png",
];

fn lines() -> impl Strategy<Value = String> {
    let line =
        (select(LINES), select(&["\n", "\r\n"][..])).prop_map(|(line, end)| format!("{line}{end}"));
    prop::collection::vec(line, 0..4).prop_map(|lines| lines.concat())
}

#[test]
fn an_edit_changes_nothing_outside_its_target_and_undo_takes_it_back() {
    let world = World::trusting();
    let top = select(
        &[
            "",
            "\u{feff}",
            "---\nk: OLD # c\n---\n",
            "\u{feff}---\r\nk: 'OLD'\r\n---\r\n",
        ][..],
    );
    let outcome = TestRunner::new(seeded(30)).run(
        &(top, lines(), lines(), lines(), 0..4),
        |(top, above, below, new, kind)| {
            let head = format!("{top}{above}\n## Target\n");
            let tail = format!("\n# Next\n{below}end");
            let text = format!("{head}OLD ^id\n{tail}");
            let new = format!("NEW\n{new}");
            world.put("n.md", &text);
            let change = |target: Value| {
                on(
                    &world,
                    "edit",
                    "n.md",
                    json!({
                        "edits": [with(&target, json!({"replace": new}))]
                    }),
                )
            };
            let (call, kept_before, kept_after) = match kind {
                0 => (change(json!({"find": "OLD"})), "", " ^id\n"),
                1 => (change(json!({"heading": "Target"})), "", ""),
                2 => (change(json!({"block": "id"})), "", "^id\n"),
                _ => (
                    json!({
                        "action": "append",
                        "path": "n.md",
                        "heading": "Target",
                        "content": new
                    }),
                    "OLD ^id\n\n",
                    "",
                ),
            };
            let reply = act(&world, call).unwrap();
            let edited = world.text("n.md");
            let middle = edited
                .strip_prefix(&(head + kept_before))
                .and_then(|rest| rest.strip_suffix(&format!("{kept_after}{tail}")));
            prop_assert_eq!(
                middle.map(str::trim_end),
                Some(&*new.trim_end().replace('\r', ""))
            );
            undo(&world, &reply);
            prop_assert_eq!(world.text("n.md"), text);
            Ok(())
        },
    );
    outcome.unwrap();
}

fn path() -> impl Strategy<Value = String> {
    (select(FOLDERS), select(NAMES)).prop_map(|(folder, name)| format!("{folder}{name}"))
}

/// A link from `source` to `target`, or to whichever file has taken that spelling.
fn link(source: &str, target: &str, shape: usize, style: usize) -> String {
    let spelled = match shape {
        0 => target.rsplit('/').next().unwrap().to_owned(),
        1 => target.to_uppercase(),
        2 => format!("/{target}"),
        3 => format!("./{}{target}", "../".repeat(source.matches('/').count())),
        _ => target
            .split_once('/')
            .map_or(target, |(_, ending)| ending)
            .to_owned(),
    };
    let url = spelled.replace('%', "%25");
    match style {
        0 => format!("[[{}#H|t]]", spelled.trim_end_matches(".md")),
        1 => format!("![[{spelled}]]"),
        2 => format!("[t]({}#H)", url.replace(' ', "%20")),
        _ => format!("[t](<{url}>)"),
    }
}

/// Each file starts with its first path, which tells it apart wherever it goes.
fn vault() -> impl Strategy<Value = BTreeMap<String, String>> {
    let links = prop::collection::vec((any::<Index>(), 0..5_usize, 0..4_usize), 1..6);
    prop::collection::btree_map(path(), links, 4..9).prop_map(|files| {
        let paths: Vec<&String> = files.keys().collect();
        let file = |(source, links): (&String, &Vec<(Index, usize, usize)>)| {
            let links: Vec<_> = links
                .iter()
                .map(|(to, shape, style)| {
                    link(source, paths[to.index(paths.len())], *shape, *style)
                })
                .collect();
            let text = format!(
                "---\nid: {source}\nup: \"{}\"\n---\n{}\n",
                links[0],
                links.join(" and ")
            );
            (source.clone(), text)
        };
        files.iter().map(file).collect()
    })
}

/// For each note, by its first path, the first paths of the files that its links reach.
fn graph(world: &World) -> BTreeMap<String, Vec<Option<String>>> {
    let files = world.snapshot();
    let peer = world.connect();
    let id = |path: &str| files[path].lines().nth(1).unwrap().to_owned();
    let targets = |path: &String| {
        let links = peer.all_pages(json!({"action": "links", "path": path}), "links");
        (
            id(path),
            links
                .as_array()
                .unwrap()
                .iter()
                .map(|link| link["target"].as_str().map(id))
                .collect(),
        )
    };
    files
        .keys()
        .filter(|path| path.ends_with(".md"))
        .map(targets)
        .collect()
}

/// Moves of files and folders that are possible one after the other.
fn moves(world: &World, wishes: &[(Index, String, bool)]) -> Vec<Value> {
    let files = world
        .snapshot()
        .into_keys()
        .filter(|path| !path.ends_with('/'));
    let mut files: Vec<(String, String)> =
        files.map(|path| (world.revision(&path), path)).collect();
    let mut calls = Vec::new();
    for (step, (index, wish, whole_folder)) in wishes.iter().enumerate() {
        let (revision, file) = index.get(&files).clone();
        let (from, to, revision) = match file.rsplit_once('/') {
            Some((folder, _)) if *whole_folder => {
                (format!("{folder}/"), format!("new {step}/b/"), None)
            }
            _ if file.ends_with(".md") != wish.ends_with(".md")
                || files.iter().any(|(_, path)| path == wish) =>
            {
                continue;
            }
            _ => (file, wish.clone(), Some(revision)),
        };
        for (_, path) in files.iter_mut().filter(|(_, path)| path.starts_with(&from)) {
            path.replace_range(..from.len(), &to);
        }
        calls.push(with(
            &relink(world, &from, &to),
            json!({"revision": revision}),
        ));
    }
    calls
}

#[test]
fn after_any_moves_every_link_reaches_the_same_file_and_undo_gives_the_first_bytes() {
    let world = World::trusting();
    let wishes = prop::collection::vec((any::<Index>(), path(), prop::bool::weighted(0.3)), 1..5);
    let outcome = TestRunner::new(seeded(40)).run(&(vault(), wishes), |(files, wishes)| {
        for path in world.snapshot().keys().rev() {
            let remove = if path.ends_with('/') {
                fs::remove_dir
            } else {
                fs::remove_file
            };
            remove(world.vault().join(path)).unwrap();
        }
        files
            .iter()
            .for_each(|(path, text)| drop(world.put(path, text)));
        let call = match moves(&world, &wishes).as_slice() {
            [] => return Err(TestCaseError::reject("no move is possible")),
            [only] => only.clone(),
            several => json!({"action": "batch", "actions": several}),
        };
        // Unlike `links`, this doesn't wait for the watcher's events.
        act(&world, json!({"action": "check"})).unwrap();
        let bytes = world.snapshot();
        let before = graph(&world);
        let reply = world.connect().control(call).unwrap();

        for ((note, then), now) in before.iter().zip(graph(&world).values()) {
            let resolved: Vec<_> = then
                .iter()
                .zip(now)
                .map(|(then, now)| then.as_ref().and(now.clone()))
                .collect();
            prop_assert_eq!(&resolved, then, "{} in {:#?}", note, world.snapshot());
        }
        undo(&world, &reply);
        prop_assert_eq!(world.snapshot(), bytes);
        Ok(())
    });
    outcome.unwrap();
}
