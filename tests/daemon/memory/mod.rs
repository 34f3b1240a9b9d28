//! `memory_search`, by words and by meaning.

mod dates;
#[cfg(feature = "embeddings")]
mod download;
#[cfg(feature = "embeddings")]
mod meaning;
mod models;
mod question;
#[cfg(feature = "embeddings")]
mod tiny_model;
mod visibility;
mod words;

use crate::support::{Value, World, column, eventually, json};

/// A running daemon with memory on, and these notes indexed.
fn remembering(notes: &[(&str, &str)]) -> World {
    remembering_in(World::bare(), notes)
}

fn remembering_in(mut world: World, notes: &[(&str, &str)]) -> World {
    notes
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text)));
    world.open(json!({"obsidianMemoryEnabled": true}));
    wait_for_index(&world);
    world
}

fn runtime_status(world: &World) -> Value {
    world
        .connect()
        .call("Session.GetRuntimeStatus", &())
        .unwrap()
}

fn wait_for_index(world: &World) {
    eventually("the index", || {
        Some(runtime_status(world)["index"].take()).filter(|it| it["done"] == it["total"])
    });
}

fn asking(question: &str) -> Value {
    json!({"action": "memory_search", "query": question})
}

#[track_caller]
fn matches(world: &World, question: &str) -> Value {
    world.connect().act(asking(question)).unwrap()["matches"].take()
}

/// Each question must put its note first, and not by a tie.
#[track_caller]
fn assert_first(world: &World, cases: &[(&str, &str)]) {
    for (question, path) in cases {
        let found = matches(world, question);
        assert_eq!(
            column(&found, "path").first(),
            Some(path),
            "{question}: {found:#}"
        );
        assert_ne!(
            found[0]["score"], found[1]["score"],
            "{question}: {found:#}"
        );
    }
}
