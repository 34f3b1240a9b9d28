use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use rusqlite::Connection;

use super::{assert_first, matches, remembering, runtime_status, tiny_model};
use crate::documents::generated::pdf;
use crate::support::{World, column, eventually, json, sha256};

const NOTES: [(&str, &str); 3] = [
    ("memory/a.md", "The Volvo is parked on level three.\n"),
    ("memory/b.md", "Our spaniel is called Pip.\n"),
    ("memory/c.md", "A double espresso, no sugar.\n"),
];

fn model(world: &World) -> PathBuf {
    world.home().join("model")
}

fn with_model(notes: &[(&str, &str)]) -> World {
    let world = remembering(notes);
    tiny_model::write_embedder(&model(&world));
    world.configure(json!({"obsidianEmbeddingModel": "~/model"}));
    wait_for_embeddings(&world);
    world
}

fn wait_for_embeddings(world: &World) {
    eventually("embedding", || {
        Some(runtime_status(world)["index"].take()).filter(|it| it["embedded"] == it["total"])
    });
}

fn saved(world: &World) -> PathBuf {
    let inside = |folder: PathBuf| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let mut files = inside(world.cache().join("meaning")).flat_map(inside);
    files
        .find(|path| path.extension().is_some_and(|it| it == "sqlite"))
        .unwrap()
}

fn saved_vectors(world: &World) -> i64 {
    Connection::open(saved(world))
        .unwrap()
        .query_row("SELECT count(*) FROM vectors", [], |row| row.get(0))
        .unwrap()
}

#[test]
fn a_note_is_found_that_shares_no_word() {
    let world = with_model(&NOTES);
    assert_eq!(
        runtime_status(&world)["obsidian"]["searchBy"],
        "words and meaning"
    );
    assert_eq!(
        column(&matches(&world, "Where is my car?"), "path"),
        ["memory/a.md"]
    );
    assert_first(
        &world,
        &[("What is my pet?", "memory/b.md"), ("sugar", "memory/c.md")],
    );
    world.configure(json!({"obsidianEmbeddingModel": ""}));
    assert_eq!(matches(&world, "Where is my car?"), json!([]));
    assert_eq!(runtime_status(&world)["obsidian"]["searchBy"], "words");
}

#[test]
fn a_related_note_may_share_nothing_but_its_meaning() {
    let world = with_model(&[NOTES[0], NOTES[1], ("Garage.md", "My car needs oil.\n")]);
    let related = || {
        world
            .connect()
            .act(json!({"action": "related", "path": "Garage.md"}))
            .unwrap()["matches"]
            .take()
    };
    assert_eq!(column(&related(), "path"), ["memory/a.md"]);
    world.configure(json!({"obsidianEmbeddingModel": ""}));
    assert_eq!(related(), json!([]));
}

#[test]
fn the_snippet_is_the_passage_that_was_meant() {
    let filler = "Nothing much happened, and the weather stayed as it was.\n".repeat(30);
    let world = with_model(&[("log.md", &format!("{filler}Bought a Volvo.\n{filler}"))]);
    assert!(column(&matches(&world, "my car"), "snippet")[0].contains("Bought a Volvo."));
}

#[test]
fn a_hidden_note_is_gone_at_once_and_its_vectors_follow() {
    let world = with_model(&NOTES);
    assert_eq!(
        fs::metadata(saved(&world).parent().unwrap())
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o700
    );
    world.put(".obsidian-agentignore", "a.md\n");
    assert_eq!(matches(&world, "Where is my car?"), json!([]));
    assert_eq!(runtime_status(&world)["index"]["embedded"], 2);
    eventually("the vector to go", || {
        (saved_vectors(&world) == 2).then_some(())
    });
}

#[test]
fn only_passages_that_changed_are_embedded_again() {
    let log: String = (0..200)
        .map(|number| format!("- entry {number} of this log\n"))
        .collect();
    let mut world = with_model(&[("log.md", &log)]);
    world.stop();
    let database = Connection::open(saved(&world)).unwrap();
    let count = "CREATE TABLE added (hash); CREATE TRIGGER counting AFTER INSERT ON vectors
        BEGIN INSERT INTO added VALUES (new.hash); END; UPDATE vectors SET vector = zeroblob(17)";
    database.execute_batch(count).unwrap();
    world.put("log.md", format!("{log}- a Volvo\n"));
    world.start();
    wait_for_embeddings(&world);
    assert_first(&world, &[("my car", "log.md")]);
    let number = |query| {
        database
            .query_row(query, [], |row| row.get::<_, i64>(0))
            .unwrap()
    };
    assert!((1..=2).contains(&number("SELECT count(*) FROM added")));
    assert!(number("SELECT count(*) FROM vectors WHERE length(vector) = 17") > 10);
}

#[test]
fn damaged_vectors_are_made_anew() {
    let mut world = with_model(&NOTES);
    Connection::open(saved(&world))
        .unwrap()
        .execute_batch("DELETE FROM vectors")
        .unwrap();
    eventually("the vectors to return", || {
        matches(&world, "my car").get(0).map(drop)
    });
    world.stop();
    let file = saved(&world);
    fs::remove_dir_all(file.parent().unwrap()).unwrap();
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(file, [7; 9_000]).unwrap();
    world.start();
    wait_for_embeddings(&world);
    assert_first(&world, &[("my car", "memory/a.md")]);
}

#[test]
fn a_damaged_model_is_named_and_works_again_once_repaired() {
    let world = with_model(&NOTES);
    let weights = fs::read(model(&world).join("model.safetensors")).unwrap();
    let other_sum = format!("{}  model.safetensors\n", sha256("other weights"));
    for (name, content, cause) in [
        (
            "model.safetensors",
            &weights[..weights.len() - 9],
            "cut short",
        ),
        (
            "model.safetensors",
            b"<html>Not found</html>",
            "not in safetensors format",
        ),
        ("tokenizer.json", b"{", "tokenizer.json"),
        ("config.json", b"{}", "config.json"),
        (
            "SHA256SUMS",
            other_sum.as_bytes(),
            "model.safetensors: it is damaged",
        ),
    ] {
        fs::write(model(&world).join(name), content).unwrap();
        let status = eventually(cause, || {
            Some(runtime_status(&world)["obsidian"].take())
                .filter(|it| it["warnings"].to_string().contains(cause))
        });
        assert_eq!(status["searchBy"], "words");
        assert_first(&world, &[("Where did I park?", "memory/a.md")]);
        fs::remove_file(model(&world).join(name)).unwrap();
        tiny_model::write_embedder(&model(&world));
        wait_for_embeddings(&world);
        assert_first(&world, &[("my car", "memory/a.md")]);
    }
}

#[test]
fn the_reranker_decides_a_close_call() {
    let world = with_model(&[
        ("a.md", "The train is late.\n"),
        ("b.md", "The train is certainly a little late.\n"),
    ]);
    assert_first(&world, &[("Is the train late?", "a.md")]);
    tiny_model::write_reranker(&model(&world));
    eventually("the reranker", || {
        (matches(&world, "Is the train late?")[0]["path"] == "b.md").then_some(())
    });
}

#[test]
fn pdfs_and_canvases_are_found_by_meaning_also_with_memory_off() {
    let card = json!({"id": "a", "type": "text", "text": "Walk the spaniel.", "x": 0, "y": 0});
    let canvas = json!({"nodes": [card], "edges": []}).to_string();
    let mut world = World::bare();
    world.put("Plan.canvas", canvas);
    world.put("Lease.pdf", pdf(&["Terms and conditions.", "One Volvo."]));
    world.put("Cafe.md", "A double espresso.\n");
    tiny_model::write_embedder(&model(&world));
    world.open(json!({"obsidianEmbeddingModel": "~/model"}));
    wait_for_embeddings(&world);
    let found = |question: &str| {
        let call = json!({"action": "search", "question": question});
        world.connect().act(call).unwrap()["matches"].take()
    };
    assert_eq!(column(&found("What is my pet?"), "path"), ["Plan.canvas"]);
    let lease = found("my car");
    assert_eq!(column(&lease, "path"), ["Lease.pdf"]);
    assert_eq!(lease[0]["page"], 2, "{lease}");

    world.put(".obsidian-agentignore", "*.pdf\n");
    assert_eq!(found("my car"), json!([]));
    eventually("its vectors to go", || {
        (saved_vectors(&world) == 2).then_some(())
    });
}
