//! Each wrong request gets its error, changes nothing, and leaves the daemon serving.

use crate::support::*;

#[test]
fn a_wrong_request_is_refused_with_its_cause() {
    let world = World::trusting();
    let peer = world.connect();
    let nested = format!(
        r#"{{"action": "set_properties", "set": {{"a": {}"#,
        "[".repeat(100_000)
    );
    for (json, cause) in [
        ("", "not JSON"),
        ("{\"action\": ", "not JSON"),
        ("[]", "object"),
        ("{}", "action is missing"),
        (&nested, "not JSON"),
        (r#"{"action": "rm\u0000"}"#, "unknown"),
        (r#"{"action": "read"}"#, "\"path\" is missing"),
        (r#"{"action": "read", "path": 1}"#, "path"),
        (r#"{"action": "list", "offset": -1}"#, "offset"),
        (
            r#"{"action": "read", "path": "a", "encoding": "hex"}"#,
            "encoding",
        ),
        (
            r#"{"action": "write", "path": "a.md"}"#,
            "\"content\" is missing",
        ),
        (
            r#"{"action": "write", "path": "a.md", "content": "", "revison": "x"}"#,
            "revison",
        ),
        (
            r#"{"action": "write", "path": "a.md", "content": "", "heading": "x"}"#,
            "heading",
        ),
        (
            r#"{"action": "write", "path": "a.md", "content": "*", "encoding": "base64"}"#,
            "base64",
        ),
        (
            r#"{"action": "write", "path": "a.md", "content": "\ud800"}"#,
            "not JSON",
        ),
    ] {
        for method in ["Session.ObsidianAction", "Control.ControlAction"] {
            let message = peer.call(method, &json).refused("InvalidRequest");
            assert!(message.contains(cause), "{message}");
        }
    }
    assert_eq!(world.snapshot(), Snapshot::new());
    peer.act(json!({
        "action": "write",
        "path": "a.md",
        "content": "",
        "heading": null,
        "revision": null
    }))
    .unwrap();
    peer.act(json!({"action": "read", "path": "a.md", "destination": "a read ignores this"}))
        .unwrap();
}
