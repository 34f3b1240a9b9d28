//! Links to what isn't there.

use super::*;
use crate::support::Refused;

#[test]
fn links_wait_for_a_note_that_is_unwritten_or_invisible() {
    let text = "[[Not yet]] [[not yet#Top|it]] [[other/Not yet]] [t](ideas/Not%20yet.md) [[Map]]";
    let (world, peer) = indexed(&[("a.md", text), ("dir/Map.md", "")]);
    let links = |path| {
        peer.act(json!({"action": "links", "path": path, "direction": "in"}))
            .unwrap()
    };
    let unwritten = links("ideas/Not yet.md");
    assert_eq!(
        column(&unwritten["links"], "text"),
        [
            "[[Not yet]]",
            "[[not yet#Top|it]]",
            "[t](ideas/Not%20yet.md)"
        ]
    );
    assert_eq!(unwritten["links"][0]["target"], Value::Null);
    assert_eq!(links("ideas/Not yet")["links"], unwritten["links"]);

    world.put(".obsidian-agentignore", "ideas/");
    world.put("ideas/Not yet.md", "[[Not yet]]");
    assert_eq!(links("ideas/Not yet.md"), unwritten);

    let elsewhere = links("Map.md");
    assert!(
        elsewhere["links"] == json!([]) && elsewhere["warnings"].to_string().contains("dir/Map.md")
    );
    peer.act(json!({"action": "links", "path": "Map.md"}))
        .refused("NotFound");
}

#[test]
fn check_says_which_heading_or_block_is_missing() {
    let plan = "# Plan\n## Q&A: *why*?\n### Détails\n## C# notes\ntext ^Kept\n\n```\n# Code\n```\n\
                [[#plan]] [[#Own]]";
    let sound = "[[Plan#q&a why]] [[Plan#Plan#DÉTAILS]] [t](Plan.md#C%20notes) [[Plan#C# notes]] \
                 ![[Plan#^kept]] [[x.png#top]] [[Plan#]]";
    let broken = "[[Plan#Gone]] [[Plan#^gone]] [[Plan#Code]] [[Plan#Détails#Plan]] [[Lost#Plan]]";
    indexed_or_not(
        &[
            ("Plan.md", plan),
            ("sound.md", sound),
            ("broken.md", broken),
            ("x.png", ""),
        ],
        |peer| {
            let findings = peer.all_pages(json!({"action": "check"}), "findings");
            let expected = [
                "[[#Own]] at offset 84 leads to no heading \"Own\" in \"Plan.md\".",
                "[[Plan#Gone]] at offset 0 leads to no heading \"Gone\" in \"Plan.md\".",
                "[[Plan#^gone]] at offset 14 leads to no block \"^gone\" in \"Plan.md\".",
                "[[Plan#Code]] at offset 29 leads to no heading \"Code\" in \"Plan.md\".",
                "[[Plan#Détails#Plan]] at offset 43 leads to no heading \"Plan\" in \"Plan.md\".",
                "[[Lost#Plan]] at offset 66 leads to no file.",
            ];
            assert_eq!(column(&findings, "detail"), expected);
            assert_eq!(column(&findings, "kind"), ["broken_link"; 6]);
        },
    );
}
