//! What docs/architecture.md says of the crates and their modules.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

type Graph = BTreeMap<String, BTreeSet<String>>;

/// Our crates, each with those of ours that it depends on.
fn crates() -> Graph {
    let mut cargo = Command::new(env!("CARGO"));
    let listed = cargo
        .args(["metadata", "--no-deps", "--format-version=1"])
        .current_dir(ROOT)
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&listed.stdout).unwrap();
    let name = |it: &serde_json::Value| it["name"].as_str().unwrap().to_owned();
    let own = |package: &serde_json::Value| {
        let all = package["dependencies"].as_array().unwrap().iter();
        (
            name(package),
            all.filter(|it| it["path"].is_string() && it["kind"].is_null())
                .map(name)
                .collect(),
        )
    };
    metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .map(own)
        .collect()
}

fn reached_from(graph: &Graph, start: &str) -> BTreeSet<String> {
    let mut reached = BTreeSet::new();
    let mut ahead = vec![start];
    while let Some(node) = ahead.pop() {
        ahead.extend(
            graph
                .get(node)
                .into_iter()
                .flatten()
                .filter(|it| reached.insert(it.to_string()))
                .map(String::as_str),
        );
    }
    reached
}

/// A module's file, or all the files of its folder but those of tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    let files = ignore::Walk::new(path)
        .flatten()
        .map(ignore::DirEntry::into_path);
    let is_test = |file: &PathBuf| {
        file.strip_prefix(ROOT)
            .unwrap()
            .to_str()
            .unwrap()
            .contains("tests")
    };
    files
        .filter(|file| file.extension().is_some_and(|it| it == "rs") && !is_test(file))
        .collect()
}

/// The modules in `folder`, each with those beside it that it names. `prefix` is their path from
/// the crate's root.
fn modules(folder: &Path, prefix: &str) -> Graph {
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let paths: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let named_by = |module: &PathBuf| {
        let mut named = BTreeSet::new();
        for file in sources(module) {
            let depth = file.strip_prefix(folder).unwrap().iter().count()
                - usize::from(file.ends_with("mod.rs"));
            let start = format!(
                r"(?:\b{prefix}|[^:]{})(\w+|\{{[^}}]*\}})",
                "super::".repeat(depth.max(1))
            );
            let text = fs::read_to_string(&file).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines()
                .filter(|it| !it.trim().starts_with("//"));
            for found in Regex::new(&start)
                .unwrap()
                .captures_iter(&code.collect::<Vec<_>>().join("\n"))
            {
                named.extend(
                    found[1]
                        .split(|c: char| !c.is_alphanumeric() && c != '_')
                        .map(str::to_owned),
                );
            }
        }
        named.retain(|other| {
            *other != name(module) && paths.iter().any(|path| name(path) == *other)
        });
        (name(module), named)
    };
    paths
        .iter()
        .filter(|path| !["mod", "lib"].contains(&&*name(path)))
        .map(named_by)
        .collect()
}

fn circles(folder: &Path, prefix: &str) -> Vec<String> {
    let graph = modules(folder, prefix);
    let circling = graph
        .keys()
        .filter(|module| reached_from(&graph, module).contains(*module));
    let mut found: Vec<String> = circling
        .map(|module| format!("{}/{module} → {:?}", folder.display(), graph[module]))
        .collect();
    for inner in graph
        .keys()
        .filter(|module| folder.join(module).is_dir() && *module != "tests")
    {
        found.extend(circles(&folder.join(inner), &format!("{prefix}{inner}::")));
    }
    found
}

#[test]
fn no_client_can_reach_a_vault() {
    let graph = crates();
    assert!(reached_from(&graph, "daemon").contains("vault"));
    for client in ["app", "cli", "client", "connect", "mcp", "notifier"] {
        let reached = reached_from(&graph, client);
        assert!(reached.contains("protocol"), "{client}");
        assert!(
            ["vault", "search", "consent", "daemon"]
                .iter()
                .all(|it| !reached.contains(*it)),
            "{client}: {reached:?}"
        );
        assert!(!graph[client].contains("disk"), "{client}");
    }
}

#[test]
fn consent_and_the_crates_without_io_reach_no_vault() {
    let graph = crates();
    let io = Regex::new(r"std::(fs|net|process)\b").unwrap();
    for pure in ["protocol", "notes", "bases"] {
        assert!(!reached_from(&graph, pure).contains("disk"), "{pure}");
        let does_io = |file: &PathBuf| io.is_match(&fs::read_to_string(file).unwrap());
        assert_eq!(
            sources(&Path::new(ROOT).join("src").join(pure))
                .into_iter()
                .find(does_io),
            None
        );
    }
    for apart in ["consent", "embed"] {
        assert!(
            ["vault", "notes"]
                .iter()
                .all(|it| !reached_from(&graph, apart).contains(*it)),
            "{apart}"
        );
    }
}

#[test]
fn no_modules_import_each_other() {
    let folder = |name: &String| Path::new(ROOT).join("src").join(name).join("src");
    assert!(modules(&folder(&"daemon".to_owned()), "crate::")["pipeline"].contains("actions"));
    let found: Vec<String> = crates()
        .keys()
        .map(folder)
        .filter(|it| it.is_dir())
        .flat_map(|it| circles(&it, "crate::"))
        .collect();
    assert!(found.is_empty(), "{found:#?}");
}
