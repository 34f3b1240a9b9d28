//! A request shows all that would be written.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::*;

#[test]
fn invisible_characters_are_spelled_out() {
    let world = World::new(json!({}));
    let content = "milk\u{200b}\u{e0068}\u{e0069}\n";
    let peer = world.connect();
    let request = peer.ask(&json!({"action": "write", "path": "a\u{200b}.md", "content": content}));
    let spelled = "+milk\\u{200b}\\u{e0068}\\u{e0069}";
    assert!(
        request["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains(spelled),
        "{request}"
    );
    assert!(
        request["summary"].as_str().unwrap().contains("a\\u{200b}"),
        "{request}"
    );
    assert_eq!(request["files"][0]["after"], content);
}

#[test]
fn a_note_that_is_not_utf8_has_a_diff_that_cannot_be_edited() {
    let world = World::new(json!({}));
    let revision = world.put("a.md", b"caf\xe9\nold\n");
    let content = STANDARD.encode(b"caf\xe9\nnew\xff\n");
    let write = json!({
        "action": "write",
        "path": "a.md",
        "content": content,
        "encoding": "base64",
        "revision": revision
    });
    let file = &world.connect().ask(&write)["files"][0];
    assert!(
        file["diff"]
            .as_str()
            .unwrap()
            .ends_with(" caf\\xe9\n-old\n+new\\xff\n"),
        "{file}"
    );
    assert_eq!(
        [&file["added"], &file["removed"], &file["editable"]],
        [&json!(1), &json!(1), &json!(false)]
    );
}
