//! `base`. The formula language has its own tests, in src/bases.

mod command;
mod limits;
mod moving;
mod sources;
mod tables;

use crate::support::{Peer, Value, World, json};

const BOOKS: &str = "filters:\n  and:\n    - categories.contains(link(\"Books\"))\n\
    formulas:\n  cost: price * 2\nviews:\n  - type: table\n    name: Best\n    order: \
    [file.name, rating, formula.cost]\n    sort:\n      - property: rating\n        \
    direction: DESC\n    summaries:\n      formula.cost: Sum\n  - type: table\n    name: \
    By author\n    filters: list(author).contains(this)\n    order: [file.name, read]\n";

const LIBRARY: [(&str, &str); 5] = [
    ("Books.md", "All of them.\n"),
    ("Books.base", BOOKS),
    ("Frank.md", "A writer.\n"),
    (
        "shelf/Dune.md",
        "---\ncategories: [\"[[Books]]\"]\nauthor: \"[[Frank]]\"\nrating: 9\nprice: 4.25\n\
         read: 2031-02-03\n---\n",
    ),
    (
        "shelf/Emma.md",
        "---\ncategories: [\"[[Books]]\"]\nrating: 10\nprice: 3\n---\n",
    ),
];

/// The library and these files too. Nothing asks.
fn library(more: &[(&str, &str)]) -> (World, Peer) {
    let mut world = World::bare();
    for (path, text) in LIBRARY.iter().chain(more) {
        world.put(path, text);
    }
    world.open(json!({
        "obsidianAutoApprove": true,
        "obsidianAutoApproveEffects": ["note_edit", "vault_change"]
    }));
    let peer = world.connect();
    (world, peer)
}

fn at(path: &str) -> Value {
    json!({"action": "base", "path": path})
}

fn inline(yaml: &str) -> Value {
    json!({"action": "base", "content": yaml})
}

/// The request for a formula's value in the row of `file`.
fn formula(file: &str, formula: &str) -> Value {
    let base = json!({
        "filters": "file == this",
        "formulas": {"it": formula},
        "views": [{"order": ["formula.it"]}]
    });
    json!({"action": "base", "content": base.to_string(), "this": file})
}

#[track_caller]
fn value(peer: &Peer, file: &str, source: &str) -> Value {
    peer.act(formula(file, source)).unwrap()["rows"][0]["values"][0].take()
}
