//! Two vaults that differ only in what a profile hides give its assistant the same replies, scores
//! included.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::control::invisible::{HIDDEN, VISIBLE, calls, notes, replies_to};

/// Each hides all of [`HIDDEN`]: by exceptions, and by naming only what is seen.
const SHARES: [&[&str]; 2] = [
    &[
        "*",
        "!private/",
        "!*.secret.*",
        "!/Archive/",
        "!draft-*",
        "!/memory/",
    ],
    &[
        "/*.md",
        "/work/a.md",
        "/work/c.*",
        "/work/deep/",
        "!*.secret.*",
    ],
];

fn replies(files: &BTreeMap<&str, String>, see: &[&str], calls: &[Value]) -> Vec<Reply> {
    let mut world = World::bare();
    // A change may reveal that a folder isn't empty, so in both vaults these never are.
    world.put("work/deep/.keep", "");
    files
        .iter()
        .for_each(|(path, text)| drop(world.put(path, text)));
    world.open(json!({"obsidianMemoryEnabled": true}));
    let narrow = assistant(&world, "narrow", json!({"see": see}));
    let wide = assistant(&world, "wide", json!({}));
    let user = world.connect();
    let before_each = |call: &Value| {
        // The other assistant goes first, so that whatever the daemon keeps of a query is there to
        // leak.
        let seen = wide
            .act(json!({"action": "search", "query": call["query"].as_str().unwrap_or("alpha")}));
        assert!(
            seen.is_ok()
                && files
                    .keys()
                    .filter(|it| it.starts_with("private"))
                    .all(|it| wide.act(read(it)).is_ok())
        );
    };
    let mut replies = replies_to(calls, &narrow, &user, before_each);
    replies.push(
        narrow
            .call("Session.GetRuntimeStatus", &())
            .map(|status| status["index"]["total"].clone()),
    );
    replies
}

proptest! {
    #![proptest_config(seeded(effort(8, 300)))]
    #[test]
    fn what_a_profile_hides_changes_no_reply(
        visible in notes(&VISIBLE), hidden in notes(&HIDDEN), see in select(&SHARES[..]), calls in calls(&[]),
    ) {
        let all = visible.clone().into_iter().chain(hidden).collect();
        let (with_hidden, without) = (replies(&all, see, &calls), replies(&visible, see, &calls));
        prop_assert!(without.iter().filter(|reply| reply.is_ok()).count() > 5);
        for (position, (one, other)) in with_hidden.iter().zip(&without).enumerate() {
            prop_assert_eq!(one, other, "{:?}", calls.get(position));
        }
    }
}
