use std::process::Output;

use super::{assert_first, remembering, runtime_status};
use crate::support::{World, eventually, json};

/// `hub` stands for Hugging Face.
fn model_command(world: &World, action: &str, hub: &str) -> Output {
    world
        .command(env!("CARGO_BIN_EXE_jarvis-vault"))
        .args(["model", action])
        .env("HF_ENDPOINT", hub)
        .output()
        .unwrap()
}

#[test]
fn a_missing_model_leaves_search_by_words_and_a_warning() {
    let world = remembering(&[("a.md", "The key is under the mat.\n")]);
    world.configure(json!({"obsidianEmbeddingModel": "~/nowhere"}));
    let status = eventually("a warning", || {
        Some(runtime_status(&world)).filter(|it| it["obsidian"]["warnings"] != json!([]))
    });
    assert!(
        status["obsidian"]["warnings"][0]
            .as_str()
            .unwrap()
            .contains("nowhere can't be used"),
        "{status:#}"
    );
    assert_eq!(
        (
            &status["obsidian"]["searchBy"],
            &status["index"]["embedded"]
        ),
        (&json!("words"), &json!(null))
    );
    assert_first(&world, &[("Where is the key?", "a.md")]);
}

#[test]
fn remove_deletes_only_what_was_downloaded() {
    let world = remembering(&[]);
    let models = world.home().join(".local/share/jarvis/models");
    ["all-MiniLM-L6-v2", "mine"]
        .iter()
        .for_each(|name| std::fs::create_dir_all(models.join(name)).unwrap());
    world.configure(json!({"obsidianEmbeddingModel": models.join("mine")}));
    assert!(model_command(&world, "remove", "").status.success());
    assert_eq!(
        (
            models.join("all-MiniLM-L6-v2").exists(),
            models.join("mine").exists()
        ),
        (false, true)
    );
    assert_eq!(runtime_status(&world)["obsidian"]["warnings"], json!([]));
}

#[cfg(feature = "embeddings")]
#[test]
fn a_wrong_download_is_refused_and_changes_nothing() {
    use std::io::{BufRead, BufReader, Write};

    let world = remembering(&[]);
    for (status, message) in [
        ("200 OK", "not the published file"),
        ("404 Not Found", "404"),
    ] {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut client, _) = listener.accept().unwrap();
            BufReader::new(&client)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            write!(
                client,
                "HTTP/1.1 {status}\r\nContent-Length: 6\r\n\r\nportal"
            )
            .unwrap();
        });
        let output = model_command(&world, "install", &hub);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && said.contains(message),
            "{said}"
        );
        assert!(world.config().get("obsidianEmbeddingModel").is_none());
        let models = std::fs::read_dir(world.home().join(".local/share/jarvis/models"))
            .into_iter()
            .flatten();
        assert_eq!(
            models
                .flat_map(|model| std::fs::read_dir(model.unwrap().path()).unwrap())
                .count(),
            0
        );
    }
}
