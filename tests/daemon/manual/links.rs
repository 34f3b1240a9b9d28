//! The links within the manual.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::page;
use crate::cli::in_project;

static CODE_BLOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?ms)^```.*?^```").unwrap());
static CODE_SPAN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"`[^`]*`").unwrap());
static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\]\(([^)]+)\)").unwrap());

fn pages() -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for folder in ["", "docs", "docs/guide"] {
        for entry in fs::read_dir(in_project(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(path);
            }
        }
    }
    pages
}

fn without_code_blocks(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    CODE_BLOCK.replace_all(&text, "").into_owned()
}

/// The targets of a page's links, without those that lead to the web.
fn targets_in(path: &Path) -> Vec<String> {
    let text = without_code_blocks(path);
    let prose = CODE_SPAN.replace_all(&text, "");
    LINK.captures_iter(&prose)
        .map(|link| link[1].to_owned())
        .filter(|target| !target.contains("://"))
        .collect()
}

/// The anchors of a page's headings, as GitHub and GitLab make them.
fn anchors_in(path: &Path) -> BTreeSet<String> {
    let mut anchors = BTreeSet::new();
    for line in without_code_blocks(path).lines() {
        if line.starts_with('#') {
            let mut anchor = line.trim_start_matches('#').trim().to_lowercase();
            anchor.retain(|it| it.is_alphanumeric() || " -_".contains(it));
            anchors.insert(anchor.replace(' ', "-"));
        }
    }
    anchors
}

fn leads_somewhere(source: &Path, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() {
        source.to_owned()
    } else {
        source.with_file_name(file)
    };
    path.exists() && (anchor.is_empty() || anchors_in(&path).contains(anchor))
}

#[test]
fn every_link_leads_to_a_file_or_a_heading() {
    let mut dead = Vec::new();
    for source in pages() {
        for target in targets_in(&source) {
            if !leads_somewhere(&source, &target) {
                dead.push(format!("{}: {target}", source.display()));
            }
        }
    }
    assert!(dead.is_empty(), "Dead links:\n{}", dead.join("\n"));
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = in_project("README.md");
    let linked: Vec<PathBuf> = targets_in(&readme)
        .iter()
        .map(|target| in_project(target))
        .collect();
    let mut unlinked = pages();
    unlinked.retain(|path| *path != readme && !linked.contains(path));
    assert!(unlinked.is_empty(), "Link from README.md to {unlinked:?}");
}

#[test]
fn the_guide_shows_the_client_that_the_tests_run() {
    let guide = page("docs/guide/connect.md");
    let (_, from_code) = guide.split_once("```python\n").unwrap();
    let (code, _) = from_code.split_once("```").unwrap();
    assert!(
        page("examples/client.py").ends_with(code),
        "The program in the guide differs from examples/client.py."
    );
}
