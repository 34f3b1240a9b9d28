//! One index serves all assistants, and each gets the replies of a vault that holds only what it
//! sees.

use super::*;
use crate::support::with;

const SEEN: [(&str, &str); 4] = [
    (
        "Work/a.md",
        "---\nrating: 2\n---\nheron heron egret #bird [[Diary]] [[b]] [[Map#Top]] ![[scan.png]]",
    ),
    ("Work/b.md", "heron egret egret #bird\n- [ ] feed"),
    ("Work/deep/Map.md", "stork"),
    ("Work/deep/c.md", "stork [[Map]]"),
];
const UNSEEN: [(&str, &str); 4] = [
    (
        "Diary.md",
        "---\nrating: 5\nsecret: 1\n---\n# Heron\nheron secret #bird #own [[b]] [[nowhere]]\n\
         - [ ] hide",
    ),
    ("Map.md", "# Top\negret [[Diary]]"),
    ("Work/HR/B.md", "---\nbad: [x\n---\nheron [[a]]"),
    ("scan.png", ""),
];

fn replies(peer: &Peer) -> Vec<Value> {
    let requests = [
        search("heron OR egret OR stork"),
        search("-egret"),
        search("/secret|stork/"),
        search("file:a"),
        json!({"action": "search", "sort": "-rating", "fields": ["rating", "secret"]}),
        json!({"action": "links", "path": "Work/a.md"}),
        json!({"action": "links", "path": "Work/b.md", "direction": "in"}),
        json!({"action": "links", "path": "Work/deep/Map.md", "direction": "in"}),
        json!({"action": "links", "path": "Diary.md", "direction": "in"}),
        json!({"action": "tags"}),
        json!({"action": "tasks"}),
        json!({"action": "check"}),
        json!({"action": "properties"}),
        json!({"action": "related", "path": "Work/a.md"}),
        json!({"action": "memory_search", "query": "the secret heron and the egret"}),
    ];
    let replies = requests
        .iter()
        .map(|request| peer.act(with(request, json!({"count": true}))).unwrap());
    replies.chain([progress(peer)["total"].take()]).collect()
}

#[test]
fn what_a_profile_hides_counts_nowhere_while_another_assistant_sees_it() {
    let (world, everyone) = indexed(&SEEN);
    everyone
        .control(
            json!({"action": "set_assistant", "name": "coder", "see": ["/Work/", "!/Work/HR/"]}),
        )
        .unwrap();
    let coder = world.connect();
    coder
        .call(
            "Session.Identify",
            &json!({"assistant": "coder"}).to_string(),
        )
        .unwrap();
    let expected = replies(&everyone);
    assert_eq!(replies(&coder), expected);

    let stalled = stall_indexing(&world);
    UNSEEN
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text)));
    assert_eq!(replies(&coder), expected);
    drop(stalled);
    wait_for_index(&everyone);
    assert_eq!(replies(&coder), expected);
    replies(&everyone)
        .iter()
        .zip(&expected)
        .for_each(|(all, own)| assert_ne!(all, own));

    // A hidden note takes the place in the catalog that a visible one had, and the other way round.
    for (from, to) in [("Work/b.md", "b.md"), ("Diary.md", "Work/Diary.md")] {
        fs::remove_file(world.vault().join(from)).unwrap();
        assert_eq!(found(&coder, "ibis"), NOTHING);
        world.put(to, "ibis");
    }
    assert_eq!(found(&coder, "ibis"), ["Work/Diary.md"]);
}
