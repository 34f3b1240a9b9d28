//! A sound file stays sound.

use super::*;

const CANVAS: &str =
    r#"{"nodes":[{"id":"1","type":"text","text":"a","x":0,"y":0,"width":9,"height":9}]}"#;
const BASE: &str = "views:\n  - type: table\n    name: All\n";

#[test]
fn nothing_ruins_a_file_or_makes_an_invalid_one() {
    let world = World::trusting();
    world.put("a.pdf", b"%PDF-1.4\n\xff\n%%EOF");
    world.put("a.PNG", b"\x89PNG\r\n");
    world.put("a.docx", b"PK\x03\x04");
    world.put("a.data", b"\0\x01");
    world.put("a.canvas", CANVAS);
    world.put("a.base", BASE);
    world.put("a.md", "\u{feff}---\r\ntitle: A\r\n---\r\ntext\r\n");
    world.put("block.md", format!("```base\n{BASE}```\n"));
    let before = world.snapshot();
    let writing =
        |path: &str, content: &str| on(&world, "write", path, json!({"content": content}));
    let mut calls = Vec::from(
        ["a.pdf", "a.PNG", "a.docx", "a.data", "new.pdf"].map(|path| writing(path, "A summary")),
    );
    for name in ["a", "new"] {
        calls.push(writing(&format!("{name}.canvas"), &CANVAS[..40]));
        calls.push(writing(&format!("{name}.base"), "views: ["));
        calls.push(writing(&format!("{name}.md"), "---\ntitle: A: B\n---\n"));
        calls.push(writing(&format!("{name}.md"), "---\ntitle: A\ntext\n"));
    }
    calls.extend(
        ["a.base", "a.docx", "a.data"]
            .map(|path| json!({"action": "append", "path": path, "content": "milk"})),
    );
    calls.push(replacing(&world, "a.canvas", "]}", ""));
    calls.push(replacing(&world, "block.md", "name: All", "name: A: B"));
    calls.push(moving(&world, "a.md", "b.canvas"));
    for call in calls {
        as_user(&world, call.clone()).refused("InvalidRequest");
        as_user(&world, json!({"action": "batch", "actions": [call]})).refused("InvalidRequest");
    }
    assert_eq!(world.snapshot(), before);

    let template = "---\ntitle: {{title}} x\nday: <% tp.date.now(\"D: M\") %>\n---\n";
    assert_eq!(
        warnings(&as_user(&world, writing("template.md", template)).unwrap()),
        ""
    );
    as_user(
        &world,
        with(
            &writing("a.PNG", "iVBORw0KGgo="),
            json!({"encoding": "base64"}),
        ),
    )
    .unwrap();
}

#[test]
fn a_broken_file_can_be_mended_in_steps_and_brought_back() {
    let world = World::trusting();
    let broken = world.put("a.md", "---\ntitle: A: B\n---\ntext\n");
    assert_eq!(
        warnings(&as_user(&world, replacing(&world, "a.md", "text", "words")).unwrap()),
        ""
    );
    let writing = |content: &str| {
        as_user(
            &world,
            on(&world, "write", "a.md", json!({"content": content})),
        )
        .unwrap()
    };
    assert!(warnings(&writing("---\ntitle: A: C\n---\n")).contains("is still"));
    let mended = writing("---\ntitle: A\n---\n");

    let undone = as_user(&world, json!({"action": "undo", "run": mended["run"]})).unwrap();
    assert!(warnings(&undone).contains("broken frontmatter"), "{undone}");
    writing("fine");
    let reverted = as_user(
        &world,
        json!({"action": "revert", "path": "a.md", "revision": broken}),
    )
    .unwrap();
    assert!(warnings(&reverted).contains("broken frontmatter") && world.revision("a.md") == broken);
}

#[test]
fn the_users_text_in_a_review_is_applied_with_a_warning() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let call = json!({"action": "write", "path": "a.canvas", "content": CANVAS});
    world
        .connect()
        .amend(
            &peer.ask(&call),
            json!([{"path": "a.canvas", "content": "{"}]),
        )
        .unwrap();
    assert!(warnings(&peer.act(call).unwrap()).contains("not a valid canvas"));
    assert_eq!(world.text("a.canvas"), "{");
}

#[test]
fn a_footnote_is_not_defined_twice() {
    let world = World::trusting();
    world.put("a.md", "# A\nold[^1]\n# B\ntext\n\n[^1]: first\n");
    let edits = json!([{"heading": "A", "replace": "new[^1]\n\n[^1]: second"}]);
    assert!(
        as_user(&world, on(&world, "edit", "a.md", json!({"edits": edits})))
            .refused("InvalidRequest")
            .contains("line 6")
    );
}
