//! A large note gives the answers of a small one.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::*;

#[test]
fn a_fenced_log_is_code_to_its_end() {
    let log = format!("{} #code [[logged]]\n\n", "x ".repeat(500)).repeat(2_300);
    let note = format!("```\n{log}```\n[[other]] #real\n- [ ] after the log\n");
    let (world, peer) = indexed(&[("log.md", &note), ("other.md", "")]);
    let list = |action, list, field| {
        column(&peer.all_pages(json!({"action": action}), list), field).join(" ")
    };
    assert_eq!(list("tags", "tags", "tag"), "real");
    assert_eq!(list("tasks", "tasks", "text"), "after the log");
    assert_eq!(list("check", "findings", "kind"), "");
    let revision = world.revision("other.md");
    let moving = json!({
        "action": "move",
        "path": "other.md",
        "destination": "new.md",
        "revision": revision,
        "updateLinks": true
    });
    peer.act(moving).unwrap();
    assert!(
        world
            .text("log.md")
            .ends_with("[[new]] #real\n- [ ] after the log\n")
    );
}

#[test]
fn words_after_a_pasted_image_or_a_long_list_of_ids_are_recalled() {
    let image: Vec<u8> = (0..36_000_u32)
        .flat_map(|number| Sha256::digest(number.to_le_bytes()))
        .collect();
    let pasted = format!(
        "![](data:image/png;base64,{})\n\nThe heron nests here.",
        BASE64_STANDARD.encode(image)
    );
    let ids: String = (0..14_000)
        .map(|number| format!("{number:080}\n"))
        .collect();
    let (_world, peer) = indexed(&[
        ("image.md", &pasted),
        ("ids.md", &format!("{ids}The egret left.")),
        ("c.md", ""),
    ]);
    for (question, path, passage) in [
        ("heron nests", "image.md", "heron"),
        ("egret", "ids.md", "egret"),
    ] {
        let matches = peer
            .act(json!({"action": "memory_search", "query": question}))
            .unwrap()["matches"]
            .take();
        assert_eq!(column(&matches, "path"), [path]);
        assert!(
            column(&matches, "snippet")[0].contains(passage),
            "{matches}"
        );
    }
}
