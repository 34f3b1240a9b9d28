//! What a base sees of the vault.

use super::*;
use crate::support::{Refused, column, eventually, with};

#[test]
fn properties_have_the_types_of_types_json() {
    let note = "\u{feff}---\r\ncode: 2031-01-01\r\nPages: \"412\"\r\nday: 2031/2/3\r\n\
                at: 2031-02-03T09:30\r\n---\r\n";
    let types = r#"{"types": {"code": "text", "pages": "number", "day": "date"}}"#;
    let (_world, peer) = library(&[("n.md", note), (".obsidian/types.json", types)]);
    let values = value(
        &peer,
        "n.md",
        "[code.isType('date'), pages + 1, day + '1M', at]",
    );
    assert_eq!(
        values,
        json!([false, 413, "2031-03-03", "2031-02-03T09:30:00"])
    );
}

#[test]
fn files_have_their_sizes_times_tags_and_links() {
    let note = "![](map.png) #Trip/North [[Frank#Life]] [the books](Books.md)";
    let (world, peer) = library(&[("n.md", note), ("map.png", "12345")]);
    let file = std::fs::File::options()
        .write(true)
        .open(world.vault().join("map.png"))
        .unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(86_400))
        .unwrap();
    let expected = json!([5, "1970-01-02T00:00:00", ["[[n.md|n]]"]]);
    eventually("the new time", || {
        (value(&peer, "map.png", "[file.size, file.mtime, file.backlinks]") == expected)
            .then_some(())
    });
    assert_eq!(
        value(
            &peer,
            "n.md",
            "[file.tags, file.links.slice(0, 2), file.embeds[0].asFile().ext]"
        ),
        json!([
            ["#Trip/North"],
            ["[[Frank#Life|Frank > Life]]", "[[Books.md|the books]]"],
            "png"
        ])
    );
}

#[test]
fn the_daemons_own_change_counts_at_once() {
    let (_world, peer) = library(&[]);
    assert_eq!(peer.act(at("Books.base")).unwrap()["total"], 2);
    let content = "---\ncategories: [\"[[Books]]\"]\nprice: 100\n---\n";
    peer.act(json!({"action": "write", "path": "New.md", "content": content}))
        .unwrap();
    assert_eq!(
        peer.act(at("Books.base")).unwrap()["summaries"]["formula.cost"],
        214.5
    );
}

#[test]
fn hidden_notes_count_in_no_row_sum_backlink_or_error() {
    let secret = "---\ncategories: [\"[[Books]]\"]\nprice: secret\n---\n[[Frank]]";
    let hidden = [
        ("private/Secret.md", secret),
        ("memory/m.md", secret),
        ("private/b.base", BOOKS),
    ];
    let (_world, peer) = library(
        &[
            &hidden[..],
            &[
                (".obsidian-agentignore", "private/"),
                ("n.md", "[[Secret]]"),
            ],
        ]
        .concat(),
    );
    let (_other, without) = library(&[("n.md", "[[Secret]]")]);
    assert_eq!(peer.act(at("Books.base")), without.act(at("Books.base")));
    let asked = "[file('private/Secret.md'), file.links[0].asFile(), \
                 link('Secret').linksTo('Frank'), file('Frank').backlinks]";
    assert_eq!(
        value(&peer, "n.md", asked),
        json!([null, null, false, ["[[shelf/Dune.md|Dune]]"]])
    );
    for request in [at("private/b.base"), formula("private/Secret.md", "price")] {
        assert_eq!(
            peer.act(request.clone()).refused("NotFound"),
            without.act(request).refused("NotFound")
        );
    }
}

#[test]
fn a_note_hidden_by_a_second_hard_link_leaves_the_table() {
    let (world, peer) = library(&[]);
    assert_eq!(peer.act(at("Books.base")).unwrap()["total"], 2);
    std::fs::hard_link(
        world.vault().join("shelf/Dune.md"),
        world.home().join("outside"),
    )
    .unwrap();
    let before_its_row = peer
        .act(with(&at("Books.base"), json!({"limit": 1})))
        .unwrap();
    assert_eq!(
        (
            &before_its_row["total"],
            &before_its_row["summaries"]["formula.cost"]
        ),
        (&json!(1), &json!(6))
    );
    std::fs::hard_link(
        world.vault().join("shelf/Emma.md"),
        world.home().join("outside too"),
    )
    .unwrap();
    assert_eq!(value(&peer, "Books.md", "file.backlinks"), json!([]));
}

#[test]
fn pages_hold_every_row_once_within_the_allowance() {
    let notes: Vec<_> = (0..30)
        .map(|n| {
            (
                format!("n/{n}.md"),
                format!("---\nn: {n}\ntext: {}\n---\n", "é".repeat(n * 900)),
            )
        })
        .collect();
    let (_world, peer) = library(
        &notes
            .iter()
            .map(|(path, text)| (&**path, &**text))
            .collect::<Vec<_>>(),
    );
    let request = inline(
        "filters: file.inFolder('n')\nviews: [{order: [text], sort: [n], summaries: {n: Sum}}]",
    );
    let mut offset = json!(0);
    let mut paths = Vec::new();
    while !offset.is_null() {
        let page = peer.act(with(&request, json!({"offset": offset}))).unwrap();
        assert!(page.to_string().chars().count() <= 16_000);
        assert_eq!(
            (&page["total"], &page["summaries"]["n"]),
            (&json!(30), &json!(435))
        );
        paths.extend(column(&page["rows"], "path").into_iter().map(str::to_owned));
        offset = page["nextOffset"].clone();
    }
    assert_eq!(
        paths,
        notes.into_iter().map(|(path, _)| path).collect::<Vec<_>>()
    );
}

#[test]
fn the_backlinks_of_many_files_follow_each_change_and_each_share() {
    let (world, peer) = library(&[]);
    for number in 0..40 {
        world.put(
            &format!("ring/{number:02}.md"),
            format!("# Top\n[[#Top]] [[{0:02}]] [[{0:02}#Top]]", number + 1),
        );
    }
    let paths = |peer: &Peer, filter: &str| {
        let rows = peer.all_pages(
            inline(&format!("filters: file.inFolder('ring') && {filter}")),
            "rows",
        );
        column(&rows, "path").join(" ")
    };
    let orphans = |peer: &Peer| {
        let counted = paths(peer, "file.backlinks.isEmpty()");
        assert_eq!(
            counted,
            paths(peer, "file.backlinks.map(value).length == 0")
        );
        counted
    };
    let wait_for_index = || {
        eventually("the index", || {
            let index = &peer.call("Session.GetRuntimeStatus", &()).unwrap()["index"];
            (index["done"] == index["total"]).then_some(())
        })
    };
    assert_eq!(orphans(&peer), "ring/00.md");
    wait_for_index();
    assert_eq!(paths(&peer, "file.backlinks.length != 1"), "ring/00.md");

    peer.control(json!({"action": "set_assistant", "name": "voice", "see": ["*", "!35.md"]}))
        .unwrap();
    let voice = world.connect();
    voice
        .call("Session.Identify", &r#"{"assistant": "voice"}"#)
        .unwrap();
    assert_eq!(orphans(&voice), "ring/00.md ring/36.md");

    world.put("ring/30.md", "[[00]]");
    assert_eq!(orphans(&peer), "ring/31.md");
}
