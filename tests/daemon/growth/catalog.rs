//! Every action, at one and at ten times the notes, links, tasks, runs and batch size.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::{Counted, Work};
use crate::support::*;

const MOST_GROWTH: f64 = 15.0;

#[derive(Deserialize)]
struct Table {
    files: HashMap<String, String>,
    history: Vec<Value>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: Option<String>,
    #[serde(default)]
    before: Vec<Value>,
    call: Value,
    #[serde(default)]
    after: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Size {
    notes: usize,
    runs: usize,
    batch: usize,
}

/// Sends calls as the user, and remembers the fields of their replies.
struct Sender {
    user: Peer,
    batch: usize,
    known: HashMap<String, Value>,
}

impl Case {
    fn name(&self) -> &str {
        self.name
            .as_deref()
            .or(self.call["action"].as_str())
            .unwrap()
    }
}

impl Sender {
    fn send(&mut self, call: &Value) {
        let mut call = self.filled(call);
        let reply = match call.as_object_mut().unwrap().remove("$asDefault") {
            Some(_) => self.user.act(call.clone()),
            None => self.user.control(call.clone()),
        };
        let reply = reply.unwrap_or_else(|error| panic!("{}: {error:?}", call["action"]));
        self.known
            .extend(reply.as_object().cloned().unwrap_or_default());
    }

    fn filled(&self, value: &Value) -> Value {
        match value {
            Value::String(text) if let Some(name) = text.strip_prefix('$') => {
                self.known[name].clone()
            }
            Value::Object(fields) if let Some(item) = fields.get("$each") => (0..self.batch)
                .map(|number| {
                    numbered(&item.to_string(), number)
                        .parse::<Value>()
                        .unwrap()
                })
                .collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(key, value)| (key.clone(), self.filled(value)))
                .collect(),
            _ => value.clone(),
        }
    }
}

fn table() -> Table {
    serde_json::from_str(include_str!("../../growth/catalog.json")).unwrap()
}

fn numbered(text: &str, number: usize) -> String {
    text.replace("$NEXT", &format!("{:05}", number + 1))
        .replace("$N", &format!("{number:05}"))
}

fn work_of_each_case(table: &Table, size: Size) -> Vec<Work> {
    let mut files = HashMap::<String, String>::new();
    for number in 0..size.notes {
        for (path, text) in &table.files {
            files
                .entry(numbered(path, number))
                .or_default()
                .push_str(&numbered(text, number));
        }
    }
    let counted = Counted::with_files(files);
    let mut idle = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let folder = counted.world.home().join("other");
    fs::create_dir(&folder).unwrap();
    let known = HashMap::from([
        ("process".to_owned(), json!(idle.id())),
        ("folder".to_owned(), json!(folder)),
    ]);
    let mut sender = Sender {
        user: counted.world.connect(),
        batch: size.batch,
        known,
    };
    for number in 0..size.runs {
        for call in &table.history {
            sender.send(&numbered(&call.to_string(), number).parse().unwrap());
            for (oldest, field) in [("oldestRun", "run"), ("oldestRevision", "revision")] {
                let value = sender.known[field].clone();
                sender.known.entry(oldest.to_owned()).or_insert(value);
            }
        }
    }
    sender.send(&json!({"action": "runs", "limit": 1}));
    let newest = json!([sender.known["runs"][0]["order"]]);
    sender.known.insert("newestChanges".to_owned(), newest);
    let mut works = Vec::new();
    for case in &table.cases {
        for call in &case.before {
            sender.send(call);
        }
        counted.wait_for_index();
        works.push(counted.work_of(|| sender.send(&case.call)));
        for call in &case.after {
            sender.send(call);
        }
    }
    idle.wait().unwrap();
    works
}

#[test]
fn the_table_has_a_call_of_every_action() {
    let world = World::new(json!({}));
    let catalog = world.connect().call("Session.ListActions", &()).unwrap();
    let table = table();
    let called: BTreeSet<_> = table
        .cases
        .iter()
        .map(|case| case.call["action"].as_str().unwrap())
        .collect();
    assert_eq!(
        called,
        BTreeSet::from_iter(column(&catalog["actions"], "name")),
        "see tests/growth/catalog.json"
    );
}

#[test]
fn ten_times_the_size_takes_at_most_fifteen_times_the_work() {
    let table = table();
    let small = effort(
        Size {
            notes: 20,
            runs: 5,
            batch: 20,
        },
        Size {
            notes: 500,
            runs: 200,
            batch: 100,
        },
    );
    let large = Size {
        notes: 10 * small.notes,
        runs: 10 * small.runs,
        batch: 10 * small.batch,
    };
    let [before, after] = std::thread::scope(|scope| {
        let table = &table;
        [small, large]
            .map(|size| scope.spawn(move || work_of_each_case(table, size)))
            .map(|it| it.join().unwrap())
    });
    let mut steep = Vec::new();
    let mut figures = Vec::new();
    for (case, (one, ten)) in table.cases.iter().zip(before.iter().zip(&after)) {
        assert!(one.allocations > 0, "{}: nothing was counted", case.name());
        let growth = ten.times(one);
        figures.push(format!("{} {growth:.1}", case.name()));
        if growth > MOST_GROWTH {
            steep.push(format!(
                "{}, {growth:.1} times: {one:?}, then {ten:?}",
                case.name()
            ));
        }
    }
    report(&figures.join(", "));
    assert!(steep.is_empty(), "{}", steep.join("\n"));
}
