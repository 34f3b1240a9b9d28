//! A request's life: asked, joined, answered, expired or withdrawn.

use crate::support::*;

fn write(path: &str) -> Value {
    json!({"action": "write", "path": path, "content": "new\n"})
}

fn two_peers() -> (World, Peer, Peer) {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    (world, assistant, user)
}

#[test]
fn a_change_waits_for_a_yes_while_other_calls_go_on() {
    let (world, assistant, user) = two_peers();
    let signals = user.signals();
    let revision = world.put("a.md", "old\n");
    std::thread::scope(|scope| {
        let call = scope.spawn(|| {
            assistant.act(with(
                &write("a.md"),
                json!({"revision": revision, "waitMs": 100_000}),
            ))
        });
        let id = signals
            .next()
            .strip_prefix("Requested ")
            .unwrap()
            .to_owned();
        let request = user.call("Approvals.DescribeRequest", &id).unwrap();
        let facts = json!({
            "action": "write",
            "effects": ["note_edit"],
            "paths": ["a.md"],
            "caller": assistant.name()
        });
        assert_eq!(request, with(&request, facts));
        let file = &request["files"][0];
        assert_eq!(
            *file,
            with(
                file,
                json!({"before": "old\n", "after": "new\n", "added": 1, "removed": 1})
            )
        );
        assert!(file["diff"].as_str().unwrap().ends_with("-old\n+new\n"));
        assert_eq!(
            assistant
                .act(json!({"action": "read", "path": "a.md"}))
                .unwrap()["content"],
            "old\n"
        );
        user.control(write("other.md")).unwrap();

        assistant.answer(&request, "once").refused("Forbidden");
        assistant.amend(&request, json!([])).refused("Forbidden");
        for unlisted in ["run", "yes"] {
            user.answer(&request, unlisted).refused("InvalidRequest");
        }
        user.answer(&request, "once").unwrap();
        assert_eq!(world.text("a.md"), "new\n");
        assert!(call.join().unwrap().unwrap().get("replayed").is_none());
        assert_eq!(signals.next(), format!("Resolved {id} allowed"));
        user.answer(&request, "always").refused("NotFound");
    });
    assert_eq!(
        user.control(json!({"action": "grants"})).unwrap()["grants"],
        json!([])
    );
}

#[test]
fn the_same_call_joins_and_collects_its_outcome_once() {
    let (world, assistant, user) = two_peers();
    let append = json!({"action": "append", "path": "a.md", "content": "milk"});
    let request = assistant.ask(&append);
    assistant
        .act(json!({
            "waitMs": 5,
            "content": "milk",
            "heading": null,
            "path": "a.md",
            "action": "append"
        }))
        .refused("Pending");
    assert_eq!(user.requests().len(), 1);
    user.answer(&request, "once").unwrap();
    assert_eq!(assistant.act(append.clone()).unwrap()["replayed"], true);
    assistant
        .act_answered(append.clone(), &user, "deny")
        .refused("Denied");
    assistant.ask(&append);
    assert_eq!(world.text("a.md").matches("milk").count(), 1);
}

#[test]
fn a_request_id_outlives_its_connection() {
    let (world, assistant, user) = two_peers();
    let call = with(&write("a.md"), json!({"requestId": "r1"}));
    let request = assistant.ask(&call);
    drop(assistant);
    let joiner = world.connect();
    joiner
        .act(with(&call, json!({"waitMs": 50})))
        .refused("Pending");
    joiner.answer(&request, "once").refused("Forbidden");
    joiner
        .act(with(&call, json!({"content": "other"})))
        .refused("InvalidRequest");
    user.answer(&request, "once").unwrap();
    let outcomes = [(); 2].map(|()| world.connect().act(call.clone()).unwrap());
    assert!(outcomes[0] == outcomes[1] && outcomes[0]["replayed"] == true);
}

#[test]
fn a_request_id_makes_retries_safe_where_nothing_asks() {
    let world = World::trusting();
    let append = json!({"action": "append", "path": "a.md", "content": "milk", "requestId": "r1"});
    std::thread::scope(|scope| {
        (0..8).for_each(|_| drop(scope.spawn(|| world.connect().act(append.clone()).unwrap())))
    });
    assert_eq!(world.text("a.md").matches("milk").count(), 1);
}

#[test]
fn after_a_yes_all_is_checked_again() {
    let (world, assistant, user) = two_peers();
    let revision = world.put("a.md", "old\n");
    let cases: [(Value, &str, &str, &str); 3] = [
        (
            with(&write("a.md"), json!({"revision": revision})),
            "a.md",
            "typed\n",
            "Conflict",
        ),
        (write("b.md"), "b.md", "typed\n", "Conflict"),
        (
            write("c.md"),
            ".obsidian-agentprotected",
            "c.md",
            "Forbidden",
        ),
    ];
    for (call, path, meanwhile, error) in cases {
        let request = assistant.ask(&call);
        world.put(path, meanwhile);
        let before = world.snapshot();
        user.answer(&request, "once").unwrap();
        assistant.act(call).refused(error);
        assert_eq!(world.snapshot(), before);
    }
    let request = assistant.ask(&json!({"action": "append", "path": "a.md", "content": "added\n"}));
    world.put("a.md", "typed again\n");
    user.answer(&request, "once").unwrap();
    assert_eq!(world.text("a.md"), "typed again\nadded\n");
}

#[test]
fn what_would_fail_anyway_never_asks() {
    let (world, assistant, user) = two_peers();
    world.put("a.md", "a");
    assistant.act(write("a.md")).refused("Conflict");
    assistant
        .act(json!({"action": "delete", "path": "b.md"}))
        .refused("NotFound");
    assert_eq!(user.requests(), [] as [Value; 0]);
}

#[test]
fn silence_is_a_no() {
    let (world, assistant, user) = two_peers();
    world.configure(json!({"obsidianApprovalTimeoutSeconds": 1}));
    let signals = user.signals();
    assert!(
        assistant
            .act(with(&write("a.md"), json!({"waitMs": u64::MAX})))
            .refused("Denied")
            .contains("expired")
    );
    let id = signals.next().replace("Requested ", "");
    assert_eq!(signals.next(), format!("Resolved {id} expired"));
    user.answer(&json!({"id": id}), "once").refused("NotFound");
    world.configure(json!({"obsidianApprovalTimeoutSeconds": 0}));
    assert_eq!(assistant.ask(&write("a.md"))["expiresAt"], Value::Null);
    assert!(!world.has("a.md"));
}

#[test]
fn a_request_is_withdrawn_when_its_owner_ends() {
    let (mut world, assistant, user) = two_peers();
    let run = &assistant.act(json!({"action": "begin_run"})).unwrap()["run"];
    let signals = user.signals();
    let withdrawn = |request: Value| {
        let expected = format!("Resolved {} withdrawn", request["id"].as_str().unwrap());
        while signals.next() != expected {}
    };
    let one_shot = world.connect();
    let own = one_shot.ask(&write("a.md"));
    let in_run = one_shot.ask(&with(&write("b.md"), json!({"run": run})));
    drop(one_shot);
    withdrawn(own);
    let cancelled = assistant.ask(&write("c.md"));
    assert_eq!(
        assistant.act(json!({"action": "cancel"})).unwrap()["withdrawn"],
        1
    );
    withdrawn(cancelled);
    assistant.act(write("c.md")).refused("Denied");
    assistant
        .act(json!({"action": "end_run", "run": run}))
        .unwrap();
    withdrawn(in_run);
    let switched_off = assistant.ask(&with(&write("d.md"), json!({"requestId": "r1"})));
    world.configure(json!({"obsidianEnabled": false}));
    withdrawn(switched_off);
    world.configure(json!({"obsidianEnabled": true}));
    assistant.ask(&write("e.md"));
    world.restart();
    assert!(user.requests().is_empty() && world.snapshot().is_empty());
}

#[test]
fn the_user_amends_text_and_skips_files() {
    let (world, assistant, user) = two_peers();
    let batch = json!({"action": "batch", "actions": [write("a.md"), write("skipped/b.md")]});
    let request = assistant.ask(&batch);
    for wrong in [
        json!({"path": "c.md", "content": ""}),
        json!({"path": "a.md"}),
        json!({"path": "a.md", "text": ""}),
    ] {
        user.amend(&request, json!([wrong]))
            .refused("InvalidRequest");
    }
    user.amend(
        &request,
        json!([{"path": "a.md", "content": "mine"}, {"path": "skipped/b.md", "skip": true}]),
    )
    .unwrap();
    let reply = assistant.act(batch).unwrap();
    assert!(
        reply["amended"] == true && reply["results"][0]["revision"] == sha256("mine"),
        "{reply}"
    );
    user.amend(
        &assistant.ask(&write("c.md")),
        json!([{"path": "c.md", "skip": true}]),
    )
    .unwrap();
    assistant.act(write("c.md")).refused("Denied");
    assert_eq!(
        world.snapshot(),
        Snapshot::from([("a.md".into(), "mine".into())])
    );
}
