use super::{act, edit};
use crate::support::{Refused, World, column, json, with};

const NOTE: &str = "\u{feff}---\r\ndue: 2031-02-03\r\ntags: [trip]\r\n---\r\n# Été\r\n\
                    #4k #thé #猫 #2031 #TRIP\r\n## Hotel\r\nBy the harbour ^room\r\n\r\n# End\r\n";

#[test]
fn an_outline_leads_into_read() {
    let world = World::trusting();
    let revision = world.put("n.md", NOTE);
    let outline = act(&world, json!({"action": "outline", "path": "n.md"})).unwrap();
    assert_eq!(outline["revision"], revision);
    assert_eq!(
        outline["properties"],
        json!({"due": "2031-02-03", "tags": ["trip"]})
    );
    assert_eq!(outline["tags"], json!(["trip", "4k", "thé", "猫"]));
    assert_eq!(outline["blocks"], json!(["room"]));
    assert_eq!(
        column(&outline["headings"], "text"),
        ["Été", "Hotel", "End"]
    );

    let hotel = &outline["headings"][1];
    let section = "## Hotel\r\nBy the harbour ^room\r\n\r\n";
    assert_eq!(
        *hotel,
        json!({"level": 2, "text": "Hotel", "offset": NOTE.find(section), "bytes": section.len()})
    );
    let read = |part| {
        act(
            &world,
            with(&json!({"action": "read", "path": "n.md"}), part),
        )
    };
    assert_eq!(
        read(json!({"offset": hotel["offset"], "limit": hotel["bytes"]})).unwrap()["content"],
        section
    );
    assert_eq!(
        read(json!({"heading": "Été#Hotel"})).unwrap()["content"],
        section
    );
    assert_eq!(
        read(json!({"block": "^room"})).unwrap()["content"],
        "By the harbour ^room"
    );
    assert!(
        read(json!({"block": "rom"}))
            .refused("InvalidRequest")
            .contains("\"room\"")
    );
    read(json!({"heading": "Hotel", "block": "room"})).refused("InvalidRequest");
}

#[test]
fn a_part_is_paged_and_can_be_sent_back_as_it_was_read() {
    let world = World::trusting();
    world.put("n.md", NOTE);
    for part in [
        json!({"heading": "Été"}),
        json!({"heading": "End"}),
        json!({"block": "room"}),
    ] {
        let mut text = String::new();
        let mut offset = json!(0);
        while !offset.is_null() {
            let page = with(
                &part,
                json!({"action": "read", "path": "n.md", "limit": 7, "offset": offset}),
            );
            let page = act(&world, page).unwrap();
            text += page["content"].as_str().unwrap();
            offset = page["nextOffset"].clone();
        }
        edit(
            &world,
            "n.md",
            json!([with(&part, json!({"replace": text}))]),
        )
        .unwrap();
        assert_eq!(world.text("n.md"), NOTE);
    }
}

#[test]
fn a_huge_outline_stays_within_the_allowance() {
    let world = World::trusting();
    let parts = (0..60).map(|n| format!("# {n} {}\n", "\"".repeat(2_000)));
    let blocks = (0..3_000).map(|n| format!("#tag{n} ^block{n}\n\n"));
    world.put(
        "n.md",
        format!(
            "---\nlong: {}\nshort: 1\n---\n{}",
            "x".repeat(50_000),
            String::from_iter(parts.chain(blocks))
        ),
    );
    let request = json!({"action": "outline", "path": "n.md"});
    let first = act(&world, request.clone()).unwrap();
    assert!(first.to_string().chars().count() <= 16_000);
    assert_eq!(
        [&first["properties"], &first["truncated"], &first["total"]],
        [&json!({"short": 1}), &json!(true), &json!(6_002)]
    );
    let headings = world.connect().all_pages(request, "headings");
    let numbers = column(&headings, "text")
        .into_iter()
        .map(|text| text.split(' ').next().unwrap().parse().unwrap());
    assert_eq!(numbers.collect::<Vec<u32>>(), Vec::from_iter(0..60));
}

#[test]
fn an_invisible_note_has_no_outline() {
    let world = World::trusting();
    let request = json!({"action": "outline", "path": "memory/n.md"});
    let absent = act(&world, request.clone()).refused("NotFound");
    world.put("memory/n.md", NOTE);
    assert_eq!(act(&world, request).refused("NotFound"), absent);
}
