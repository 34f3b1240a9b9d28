//! Every changing action of the catalog, on generated vaults. What worked before a call works after
//! it.
//!
//! Each file, section and link carries a number of its own, by which it is known under any name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use proptest::prelude::*;
use regex::Regex;

use super::*;

const FOLDERS: [&str; 5] = ["", "Work/", "Work/Deep/", "My Shelf/", "Outside/"];
const NAMES: [&str; 5] = ["Plan", "Café", "Old Map", "Ann's", "Publish"];
const TAGS: [&str; 3] = ["red", "red/dark", "blue"];
const HEADINGS: [&str; 2] = ["Packing", "Ideas #blue"];
const CHANGING: [&str; 5] = [
    "reads_or_changes",
    "edits_note",
    "changes",
    "batch",
    "undoes",
];

static FILE_NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"file-\d+").unwrap());
static LINK_NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"L\d+").unwrap());
static WIKILINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[\[([^\]|#]*)#?([^\]|]*)\|([LM]\d+)\]\]").unwrap());
static SECTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^## (.*)\n(section-\d+)").unwrap());

/// Makes each choice from the numbers that proptest gave.
struct Dice {
    rolls: std::iter::Cycle<std::vec::IntoIter<usize>>,
    last_number: usize,
}

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.rolls.next().unwrap() % count
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn number(&mut self) -> usize {
        self.last_number += 1;
        self.last_number
    }

    fn note_path(&mut self) -> String {
        // The assistant's notes are resolved as if the others were not there, so those have names
        // of their own.
        let folder = self.pick(&FOLDERS);
        format!(
            "{folder}{}{}.md",
            if folder == "Outside/" { "Far " } else { "" },
            self.pick(&NAMES)
        )
    }

    /// A link `L7`. One in a query or a block, `M7`, stands beside its twin `L7` and must stay
    /// spelled like it.
    fn reference(&mut self, source: &str, files: &[String]) -> String {
        let file = self.pick(files);
        let path = file.trim_end_matches(".md");
        let target = self.pick(&[path, path.rsplit('/').next().unwrap()]);
        let number = self.number();
        let twin = format!("[[{target}|L{number}]]");
        let steps =
            format!("./{}{file}", "../".repeat(source.matches('/').count())).replace(' ', "%20");
        match self.below(7) {
            0 => format!("[L{number}]({steps})"),
            1 | 2 => format!(
                "[[{target}#{}|L{number}]]",
                self.pick(&HEADINGS).replace('#', "")
            ),
            3 => format!("{twin}\n\n```dataview\nLIST FROM [[{target}|M{number}]]\n```"),
            4 => format!("{twin}\n\n```ad-note\n![[{target}|M{number}]]\n```"),
            _ => twin,
        }
    }

    fn note(&mut self, path: &str, files: &[String]) -> String {
        // The assistant can't rename a tag outside its share.
        let is_tagged = !path.starts_with("Outside/");
        let tag = if is_tagged { self.pick(&TAGS) } else { "grey" };
        let up = format!("[[{}|L{}]]", self.pick(&NAMES), self.number());
        let mut text = format!(
            "---\nid: file-{}\ntags: [{tag}]\nup: \"{up}\"\n---\nPublish the Plan\n",
            self.number()
        );
        for heading in HEADINGS
            .into_iter()
            .filter(|heading| is_tagged || !heading.contains('#'))
        {
            text += &format!("\n## {heading}\nsection-{}\n\n- [ ] task\n", self.number());
            for _ in 0..2 {
                text += &format!("\n{}\n", self.reference(path, files));
            }
        }
        text
    }
}

fn fill(world: &World, dice: &mut Dice) {
    let notes: BTreeSet<String> = (0..9).map(|_| dice.note_path()).collect();
    let mut files = Vec::from_iter(notes.iter().cloned());
    for folder in ["Work/", "My Shelf/"] {
        files.push(format!("{folder}pic.png"));
        world.put(
            &format!("{folder}pic.png"),
            format!("\0file-{}", dice.number()),
        );
    }
    for path in &notes {
        world.put(path, dice.note(path, &files));
    }
    for folder in ["Work/", "Outside/"] {
        let card = |kind: &str, value: String| {
            json!({
                "id": kind,
                "type": kind,
                kind: value,
                "x": 0,
                "y": 0,
                "width": 9,
                "height": 9
            })
        };
        let text = format!(
            "file-{} [[{}|L{}]]",
            dice.number(),
            dice.pick(&NAMES),
            dice.number()
        );
        let canvas = json!({"nodes": [card("text", text), card("file", dice.pick(&files))]});
        world.put(&format!("{folder}board.canvas"), canvas.to_string());
    }
    let filters = [
        format!("file.hasTag(\"{}\")", dice.pick(&TAGS)),
        "tags.contains(\"blue\")".to_owned(),
        "file.inFolder(\"Work\")".to_owned(),
        "file.folder == \"Work/Deep\" || file.path.startsWith(\"My Shelf/\")".to_owned(),
        format!("file.hasLink(\"{}\")", dice.pick(&files)),
    ];
    for (position, filter) in filters.into_iter().enumerate() {
        let base = format!(
            "# file-{}\nfilters: {filter}\nviews:\n  - type: table\n",
            dice.number()
        );
        world.put(&format!("{position}.base"), base);
    }
}

/// What works in a vault, by the numbers.
#[derive(Default)]
struct Working {
    texts: BTreeMap<String, String>,
    /// For each link: its file, and its section if it names one.
    targets: BTreeMap<String, (String, Option<String>)>,
    rows: BTreeMap<String, BTreeSet<String>>,
}

impl Working {
    /// Asserts that every file parses.
    fn of(world: &World, user: &Peer) -> Self {
        let mut texts = world.snapshot();
        texts.retain(|path, _| !path.ends_with('/') && !path.starts_with('.'));
        let number = |path: &str| Some(FILE_NUMBER.find(texts.get(path)?)?.as_str().to_owned());
        let mut working = Self::default();
        let ask = |call: Value| user.control(with(&call, json!({"limit": 1_000}))).unwrap();
        assert!(
            !column(&ask(json!({"action": "check"}))["findings"], "kind")
                .contains(&"bad_frontmatter")
        );
        for (path, text) in texts.iter().filter(|(path, _)| !path.ends_with(".png")) {
            if path.ends_with(".base") {
                let table = ask(json!({"action": "base", "path": path}));
                let rows = column(&table["rows"], "path")
                    .into_iter()
                    .filter_map(number);
                working.rows.insert(number(path).unwrap(), rows.collect());
                continue;
            }
            if path.ends_with(".canvas") {
                let canvas: Value = serde_json::from_str(text).unwrap();
                let shown = number(canvas["nodes"][1]["file"].as_str().unwrap());
                working.targets.extend(
                    shown.map(|shown| (format!("{} card", number(path).unwrap()), (shown, None))),
                );
            }
            for link in ask(json!({"action": "links", "path": path}))["links"]
                .as_array()
                .unwrap()
            {
                let written = link["text"].as_str().unwrap();
                if let (Some(label), Some(target)) =
                    (LINK_NUMBER.find(written), link["target"].as_str())
                {
                    let section = WIKILINK
                        .captures(written)
                        .and_then(|link| section(&texts[target], &link[2]));
                    working.targets.extend(
                        number(target).map(|file| (label.as_str().to_owned(), (file, section))),
                    );
                }
            }
            let spellings: BTreeMap<_, _> = WIKILINK
                .captures_iter(text)
                .map(|it| (it[3].to_owned(), it[1].to_owned()))
                .collect();
            for (label, target) in spellings.iter().filter(|(label, _)| label.starts_with('M')) {
                assert_eq!(
                    Some(target),
                    spellings.get(&label.replace('M', "L")),
                    "{path}"
                );
            }
        }
        Self { texts, ..working }
    }

    fn words(&self) -> BTreeSet<&str> {
        self.texts
            .values()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '-'))
            .collect()
    }

    /// Those that the assistant sees.
    fn paths(&self, ending: &str) -> Vec<String> {
        self.texts
            .keys()
            .filter(|path| path.ends_with(ending) && !path.starts_with("Outside/"))
            .cloned()
            .collect()
    }
}

fn section(text: &str, name: &str) -> Option<String> {
    let words = |name: &str| {
        name.replace(['#', '/'], " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    SECTION
        .captures_iter(text)
        .find(|found| words(&found[1]) == words(name))
        .map(|found| found[2].to_owned())
}

/// A call, and whether it only gives something a new name.
fn call(action: &str, world: &World, now: &Working, dice: &mut Dice) -> (Value, bool) {
    let note = dice.pick(&now.paths(".md"));
    let text = &now.texts[&note];
    let heading = SECTION
        .captures(text)
        .map_or("Packing".to_owned(), |found| found[1].to_owned());
    let fresh = format!("new{}", dice.number());
    let sound_or_not = dice.pick(&[&note, &note, "0.base", "Work/board.canvas", "Work/pic.png"]);
    let call = match (action, dice.below(3)) {
        ("move", 0) => {
            let folder = Vec::from_iter(note.match_indices('/').map(|(end, _)| &note[..end]))
                .pop()
                .unwrap_or("Work");
            return (moving(world, folder, &format!("{folder} {fresh}")), true);
        }
        ("move", 1) => {
            let folder = note.rfind('/').map_or("", |end| &note[..=end]);
            return (
                moving(world, &note, &format!("{folder}{}.md", dice.pick(&NAMES))),
                true,
            );
        }
        ("move", _) => moving(world, &note, &dice.note_path()),
        ("rename_tag", _) => {
            return (
                json!({"action": action, "tag": dice.pick(&["red", "blue"]), "to": fresh}),
                true,
            );
        }
        ("rename_heading", _) => {
            return (
                on(
                    world,
                    action,
                    &note,
                    json!({"heading": heading, "to": fresh}),
                ),
                true,
            );
        }
        ("write", 0) => on(
            world,
            action,
            &note,
            json!({"content": text.replace(&format!("## {heading}"), &format!("## {fresh}"))}),
        ),
        ("write", 1) => on(
            world,
            action,
            sound_or_not,
            json!({"content": "---\ntitle: A: B\n---\n"}),
        ),
        ("write", _) => {
            json!({
                "action": action,
                "path": dice.note_path(),
                "content": format!("file-{}\n", dice.number())
            })
        }
        ("edit", 0) => replacing(world, &note, dice.pick(&["Publish", "Plan"]), "Sites"),
        ("edit", 1) => replacing(world, &note, &heading, &fresh),
        ("edit", _) => on(
            world,
            action,
            &note,
            json!({"edits": [{"heading": heading, "replace": "gone"}]}),
        ),
        ("append", _) => {
            json!({"action": action, "path": sound_or_not, "content": "## Packing\nmore"})
        }
        ("delete", _) => on(
            world,
            action,
            &dice.pick(&[now.paths(".md"), now.paths(".png")].concat()),
            json!({}),
        ),
        ("set_properties", _) => on(world, action, &note, json!({"set": {"title": "A: B"}})),
        ("set_task", _) => on(
            world,
            action,
            &note,
            json!({"offset": text.find("- [ ] task"), "done": true}),
        ),
        ("daily", _) => json!({"action": action, "date": "2031-02-03", "content": "- a day"}),
        ("mkdir", _) => json!({"action": action, "path": fresh}),
        ("batch", _) => {
            let (first, is_renaming) =
                call(dice.pick(&["move", "edit", "write"]), world, now, dice);
            let (second, also_renames) = call("rename_tag", world, now, dice);
            return (
                json!({"action": action, "actions": [first, second]}),
                is_renaming && also_renames,
            );
        }
        _ => panic!("{action} changes the vault, so give it a case here"),
    };
    (call, false)
}

/// These put back what was there, as it was. The end of each case tests `undo`.
const AS_GIVEN: [&str; 3] = ["undo", "revert", "restore"];

/// Those of the full tool. The simple tools run the same planners.
fn changing_actions(user: &Peer) -> Vec<String> {
    let catalog = user.call("Session.ListActions", &()).unwrap();
    let is_wanted = |action: &&Value| {
        CHANGING.iter().any(|it| action["effect"] == *it) && action["audience"] == "models"
    };
    let actions = catalog["actions"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_wanted);
    let names = actions.map(|action| action["name"].as_str().unwrap().to_owned());
    names
        .filter(|name| !AS_GIVEN.contains(&name.as_str()))
        .collect()
}

fn assert_still_works(before: &Working, after: &Working, is_renaming: bool, call: &Value) {
    let words = after.words();
    for (label, (file, section)) in &before.targets {
        if !words.contains(label.trim_end_matches(" card")) || !words.contains(file.as_str()) {
            continue;
        }
        let now = after.targets.get(label);
        assert_eq!(
            now.map(|(file, _)| file),
            Some(file),
            "{label} after {call}\n{:#?}\n{:#?}",
            before.texts,
            after.texts
        );
        if section
            .as_ref()
            .is_some_and(|section| words.contains(section.as_str()))
        {
            assert_eq!(
                now.map(|(_, section)| section),
                Some(section),
                "{label} after {call}\n{:#?}",
                after.texts
            );
        }
    }
    if is_renaming {
        assert_eq!(
            before.rows, after.rows,
            "after {call}\n{:#?}\n{:#?}",
            before.texts, after.texts
        );
    }
}

proptest! {
    #![proptest_config(seeded(effort(3, 150)))]
    #[test]
    fn what_worked_before_a_change_works_after_it(
        rolls in prop::collection::vec(0..10_000_usize, 1_000)
    ) {
        let mut dice = Dice { rolls: rolls.into_iter().cycle(), last_number: 0 };
        let world = World::new(json!({}));
        fill(&world, &mut dice);
        let peer = assistant(&world, json!({"see": ["*", "!/Outside/"]}));
        let user = world.connect();
        let first = world.snapshot();
        let mut actions = changing_actions(&user);
        actions.extend(["move", "move", "move", "write", "edit"].map(str::to_owned));

        let mut now = Working::of(&world, &user);
        let mut runs = Vec::new();
        while !actions.is_empty() && !now.paths(".md").is_empty() {
            let action = actions.swap_remove(dice.below(actions.len()));
            let (call, is_renaming) = call(&action, &world, &now, &mut dice);
            let reply = allowed(&peer, &user, &call);
            let after = Working::of(&world, &user);
            match reply {
                Ok(reply) => runs.push(reply["run"].clone()),
                Err(_) => prop_assert_eq!(&now.texts, &after.texts),
            }
            assert_still_works(&now, &after, is_renaming, &call);
            now = after;
        }
        prop_assert!(runs.len() > 5);
        for run in runs.iter().rev() {
            let undone = allowed(&peer, &user, &json!({"action": "undo", "run": run})).unwrap();
            prop_assert_eq!(&undone["conflicts"], &json!([]));
        }
        prop_assert_eq!(world.snapshot(), first);
    }
}
