//! What follows a file's change is skipped with it, and the reply tells what is then true.

use super::{replacing, world_with};
use crate::support::*;

fn reply_after_skipping(world: &World, call: Value, skipped: &str) -> Value {
    let assistant = world.connect();
    let request = assistant.ask(&call);
    let skip = json!([{"path": skipped, "skip": true}]);
    world.connect().amend(&request, skip).unwrap();
    assistant.act(call).unwrap()
}

#[test]
fn a_link_stays_with_its_skipped_heading_also_in_a_note_that_is_edited() {
    let files = [
        ("a.md", "## Acme\n"),
        ("b.md", "Acme\n"),
        ("l.md", "Acme [[a#Acme]]\n"),
    ];
    let world = world_with(&files, json!({}));
    let reply = reply_after_skipping(&world, replacing("Acme", "Acme", "Z"), "a.md");
    assert_eq!(reply["changed"], 1);
    assert_eq!(reply["skipped"], json!(["a.md", "l.md"]));
    assert_eq!(world.text("l.md"), files[2].1);
    assert_eq!(world.text("b.md"), "Z\n");
}

#[test]
fn a_base_keeps_the_name_of_a_property_that_a_skipped_note_keeps() {
    let files = [
        ("All.base", "filters: state == 1\n"),
        ("a.md", "---\nstate: 1\n---\n"),
        ("b.md", "---\nstate: 2\n---\n"),
    ];
    let world = world_with(&files, json!({}));
    let rename = json!({"state": "status"});
    let call = json!({"action": "set_properties", "query": "[state]", "rename": rename});
    let reply = reply_after_skipping(&world, call, "b.md");
    assert_eq!(reply["updated"], 0);
    assert_eq!(world.text("All.base"), files[0].1);
    assert_eq!(world.text("a.md"), "---\nstatus: 1\n---\n");
}
