use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::{asking, assert_first, matches, remembering};
use crate::support::{Refused, column, json, sha256, with};

const FILLER: &str = "Nothing much happened, and the weather stayed as it was.\n";

#[test]
fn a_question_finds_other_forms_of_its_words() {
    let world = remembering(&[
        ("memory/a.md", "I bought two bicycles at the market.\n"),
        (
            "memory/b.md",
            "What is it that you did, and where was it? It is what it is.\n",
        ),
        ("memory/c.md", "Anna is allergic to peanuts.\n"),
        (
            "memory/d.md",
            "Anna recommends the restaurant by the harbour.\n",
        ),
        ("memory/e.md", "Will has the spare key.\n"),
    ]);
    assert_first(
        &world,
        &[
            ("What did I buy?", "memory/a.md"),
            ("where is the bicycle from", "memory/a.md"),
            ("Does Anna have any allergies?", "memory/c.md"),
            ("Which resturant?", "memory/d.md"),
            ("What did I give to Will?", "memory/e.md"),
            ("\"peanut (-OR [[", "memory/c.md"),
        ],
    );
    assert_eq!(matches(&world, "What is a xylophone?"), json!([]));
}

#[test]
fn it_serves_other_languages() {
    let cases = [
        (
            "Die Schlüssel der Häuser liegen im Schuppen.",
            "Wo ist der Schlüssel für das Haus?",
        ),
        (
            "Mes lunettes sont réparées chez l'opticien.",
            "Qui a reparé les lunettes de la grand-mère ?",
        ),
        (
            "Los gatos comen sardinas.",
            "¿Qué come el gato de mi hermana?",
        ),
        ("Книги лежат на чердаке.", "Где моя книга?"),
        (
            "Samochodem zajmuje się warsztat.",
            "Gdzie jest mój samochód?",
        ),
        ("我把护照放在卧室的抽屉里了。", "我的护照在哪里？"),
        ("我养了一只猫，它叫小白。", "猫叫什么名字"),
        ("歯医者の予約は駅前のクリニックです。", "歯医者はどこですか"),
        ("자전거는 지하실에 있습니다.", "내 자전거가 어디에 있어?"),
        ("กุญแจรถอยู่ในลิ้นชัก", "กุญแจอยู่ที่ไหน"),
        ("المفتاح في الدرج", "أين مفتاح"),
    ];
    let paths: Vec<_> = (0..cases.len())
        .map(|number| format!("{number}.md"))
        .collect();
    let (notes, questions): (Vec<_>, Vec<_>) = cases
        .iter()
        .zip(&paths)
        .map(|((text, question), path)| ((&**path, *text), (*question, &**path)))
        .unzip();
    assert_first(&remembering(&notes), &questions);
}

#[test]
fn words_that_stand_together_win_and_are_shown() {
    let filler = FILLER.repeat(30);
    let together =
        format!("The boiler is loud.\n{filler}The boiler warranty ends in 2031.\n{filler}");
    let apart = format!(
        "The boiler is old, a boiler indeed.\n{filler}The warranty is for the drill.\n{filler}"
    );
    let world = remembering(&[("together.md", &together), ("apart.md", &apart)]);
    let found = matches(&world, "How long is the warranty on the boiler?");
    assert_eq!(column(&found, "path"), ["together.md", "apart.md"]);
    let snippet = found[0]["snippet"].as_str().unwrap();
    assert!(
        snippet.starts_with("The boiler warranty ends in 2031."),
        "{snippet}"
    );
    let read = json!({
        "action": "read",
        "path": "together.md",
        "offset": found[0]["offset"],
        "revision": found[0]["revision"]
    });
    assert!(
        world.connect().act(read).unwrap()["content"]
            .as_str()
            .unwrap()
            .starts_with(snippet)
    );
}

#[test]
fn names_and_headings_count_for_their_passages() {
    let filler = FILLER.repeat(20);
    let world = remembering(&[
        ("Sourdough.md", "Flour, water and patience.\n"),
        ("bakery.md", "They sell sourdough. Good sourdough.\n"),
        (
            "cars.md",
            &format!("# Saab\n{filler}Tyres: summer.\n{filler}# Volvo\n{filler}Tyres: studded.\n"),
        ),
    ]);
    assert_first(&world, &[("What is sourdough?", "Sourdough.md")]);
    assert_eq!(
        matches(&world, "What is sourdough?")[0]["snippet"],
        "Flour, water and patience."
    );
    assert_eq!(
        matches(&world, "Which tyres does the Volvo have?")[0]["snippet"],
        "Tyres: studded."
    );
}

#[test]
fn a_note_is_found_however_it_was_saved() {
    let clean = "---\ncreated: 2023-05-08\n---\nSome words first.\nThe café closes at six.\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let world = remembering(&[]);
    let broken = [clean.replace("Some", "\0").as_bytes(), b"\xff\xfe"].concat();
    for content in [
        clean.into(),
        windows.into_bytes(),
        clean.nfd().collect::<String>().into_bytes(),
        broken,
    ] {
        let revision = world.put("note.md", &content);
        world.put(
            "other.md",
            "---\ncreated: 2021-01-01\n---\nThe café closes at six.\n",
        );
        let found = matches(&world, "When did the CAFE close in May 2023?");
        assert_eq!(
            (&found[0]["path"], &found[0]["revision"]),
            (&json!("note.md"), &json!(revision))
        );
        let offset = found[0]["offset"].as_u64().unwrap() as usize;
        assert!(
            content[offset..].starts_with(b"The caf") || content[offset..].starts_with(b"created"),
            "{found:#}"
        );
    }
}

#[test]
fn the_end_of_a_large_note_is_found() {
    let large = format!(
        "{}The safe is behind the painting.\n",
        FILLER.repeat(80_000)
    );
    let world = remembering(&[("log.md", &large), ("other.md", FILLER)]);
    let found = matches(&world, "Where is the safe?");
    assert_eq!(
        column(&found, "snippet"),
        ["The safe is behind the painting."]
    );
    assert_eq!(found[0]["revision"], sha256(&large));
}

#[test]
fn of_two_equal_passages_that_of_the_shorter_note_wins_but_a_long_log_is_still_found() {
    let log = |lines, end| format!("{}{end}\n", "Nothing much happened.\n".repeat(lines));
    let long = log(500, "The spare key is in the shed.");
    let longer = log(9_000, "The spare key is in the shed. Gate code 4711.");
    let others: Vec<_> = (0..200).map(|number| format!("{number}.md")).collect();
    let mut notes = Vec::from_iter(others.iter().map(|path| (path.as_str(), "A line of code.")));
    notes.extend([("a.md", longer.as_str()), ("b.md", long.as_str())]);
    assert_first(
        &remembering(&notes),
        &[
            ("Where is the spare key?", "b.md"),
            ("What is the gate code?", "a.md"),
        ],
    );
}

#[test]
fn pages_hold_every_match_once_and_best_first() {
    let world = remembering(&[]);
    for number in 0..90 {
        let text = format!(
            "{}{}",
            "tea ".repeat(1 + number % 7),
            FILLER.repeat(number % 13)
        );
        world.put(
            &format!("{}/{number}.md", ["odd", "even"][number % 2]),
            text,
        );
    }
    let peer = world.connect();
    let all = peer.all_pages(with(&asking("tea"), json!({"limit": 1000})), "matches");
    assert_eq!(
        column(&all, "path")
            .into_iter()
            .collect::<BTreeSet<_>>()
            .len(),
        90
    );
    assert!(
        all.as_array()
            .unwrap()
            .is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64())
    );
    assert_eq!(
        peer.all_pages(with(&asking("tea"), json!({"limit": 7})), "matches"),
        all
    );
    let odd = peer.all_pages(with(&asking("tea"), json!({"path": "odd"})), "matches");
    assert_eq!(
        column(&odd, "path")
            .iter()
            .map(|path| &path[..4])
            .collect::<Vec<_>>(),
        ["odd/"; 45]
    );
    assert!(peer.act(asking("tea")).unwrap().to_string().chars().count() <= 16_000);
}

#[test]
fn a_query_must_say_something_and_not_too_much() {
    let world = remembering(&[("a.md", "w7 is the one")]);
    world.connect().act(asking(" \n")).refused("InvalidRequest");
    world
        .connect()
        .act(asking(&"a".repeat(4_097)))
        .refused("TooLarge");
    assert_eq!(matches(&world, "?! 🎉"), json!([]));
    assert_first(
        &world,
        &[(
            &(0..800)
                .rev()
                .map(|number| format!("w{number} "))
                .collect::<String>(),
            "a.md",
        )],
    );
}

#[test]
fn a_note_is_found_by_its_name_or_alias_however_many_others_have_the_words() {
    let chatter: Vec<_> = (0..60)
        .map(|number| format!("Garden Shed tips {number}.md"))
        .collect();
    let mut notes = Vec::from_iter(
        chatter
            .iter()
            .map(|path| (path.as_str(), "A garden shed, and a garden shed.")),
    );
    let long = "Where the tools are kept over the winter. ".repeat(8);
    notes.extend([
        ("Garden Shed.md", long.as_str()),
        (
            "Robert Fox.md",
            "---\naliases: [Bob]\n---\nA neighbour, who lent us the long ladder.\n",
        ),
        ("Monday.md", "Saw Bob."),
        ("Wi-Fi.md", "hunter2"),
    ]);
    let cases = [
        ("What is the garden shed?", "Garden Shed.md"),
        ("Who is Bob?", "Robert Fox.md"),
        ("wifi", "Wi-Fi.md"),
    ];
    assert_first(&remembering(&notes), &cases);
}
