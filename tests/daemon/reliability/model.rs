//! Random actions, answers, grants, restarts and undos, against a vault that is only a map.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{batch, write};
use crate::support::*;

type Files = BTreeMap<&'static str, String>;
const PATHS: [&str; 5] = ["a.md", "b.md", "x/c.md", "x/y/d.md", "memory/e.md"];

#[derive(Debug, Clone)]
enum Change {
    Write(&'static str),
    Append(&'static str),
    Move(&'static str, &'static str),
    Delete(&'static str),
}

#[derive(Debug, Clone)]
enum Step {
    /// One change, or a batch, and the answer if it asks.
    Act(Vec<Change>, &'static str),
    Save(&'static str),
    Undo(Index),
    Reset,
    Reconnect,
    Crash,
}

fn step() -> impl Strategy<Value = Step> {
    let path = || select(&PATHS[..]);
    let change = prop_oneof![
        path().prop_map(Change::Write),
        path().prop_map(Change::Append),
        (path(), path()).prop_map(|(from, to)| Change::Move(from, to)),
        path().prop_map(Change::Delete),
    ];
    let decision = select(&["once", "once", "once", "session", "here", "always", "deny"][..]);
    prop_oneof![
        14 => (prop::collection::vec(change, 1..=3), decision).prop_map(|(changes, it)| Step::Act(changes, it)),
        2 => path().prop_map(Step::Save),
        5 => any::<Index>().prop_map(Step::Undo),
        1 => Just(Step::Reset),
        1 => Just(Step::Reconnect),
        1 => Just(Step::Crash),
    ]
}

#[derive(Default)]
struct Model {
    files: Files,
    /// Decision, effect and, for `here`, the note.
    grants: BTreeSet<(&'static str, &'static str, Option<&'static str>)>,
    /// Each run, the paths it touched, and the vault before and after it.
    runs: Vec<(Value, BTreeSet<&'static str>, Files, Files)>,
    /// Positions in `runs`: each undo, and the run that it took back.
    undos: Vec<(usize, usize)>,
    /// The position of each run that moved a note, with the path that it left and the one that it took.
    moves: Vec<(usize, &'static str, &'static str)>,
}

type Needs = BTreeSet<(&'static str, &'static str)>;

/// Applies a change to `files`, and gives its request. `seen` has each file's revision from before the batch.
fn plan(
    change: &Change,
    text: &str,
    files: &mut Files,
    seen: &mut Files,
    needs: &mut Needs,
) -> (Value, Option<&'static str>) {
    let mut need =
        |effect, path: &'static str| needs.insert((if path.starts_with("memory") { "memory" } else { effect }, path));
    match *change {
        Change::Write(path) => {
            need("note_edit", path);
            files.insert(path, text.to_owned());
            (with(&write(path, text), json!({"revision": seen.get(path)})), None)
        }
        Change::Append(path) => {
            need("note_edit", path);
            files.entry(path).or_default().push_str(text);
            (json!({"action": "append", "path": path, "content": text}), None)
        }
        Change::Move(from, to) => {
            let request = json!({"action": "move", "path": from, "destination": to, "revision": seen.get(from)});
            let error =
                if !files.contains_key(from) { Some("NotFound") } else { files.contains_key(to).then_some("Exists") };
            need("vault_change", from);
            need("vault_change", to);
            for map in [files, seen] {
                let moved = map.remove(from);
                map.extend(moved.map(|it| (to, it)));
            }
            (request, error)
        }
        Change::Delete(path) => {
            need("vault_change", path);
            (
                json!({"action": "delete", "path": path, "revision": seen.remove(path)}),
                files.remove(path).map_or(Some("NotFound"), |_| None),
            )
        }
    }
}

impl Model {
    fn act(&mut self, changes: &[Change], decision: &'static str, number: usize, assistant: &Peer, user: &Peer) {
        let (mut files, mut needs, mut error, mut requests) = (self.files.clone(), Needs::new(), None, Vec::new());
        let mut seen = files.iter().map(|(path, text)| (*path, sha256(text))).collect();
        for (position, change) in changes.iter().enumerate() {
            let (request, wrong) =
                plan(change, &format!("line {number}.{position}\n"), &mut files, &mut seen, &mut needs);
            error = error.or(wrong);
            requests.push(request);
        }
        let request =
            with(&if requests.len() == 1 { requests.remove(0) } else { batch(requests) }, json!({"waitMs": 0}));
        if let Some(error) = error {
            return drop(assistant.act(request).refused(error));
        }
        let is_granted = |(effect, path): &(&str, &str)| {
            self.grants.iter().any(|it| it.1 == *effect && it.2.is_none_or(|note| note == *path))
        };
        if !needs.iter().all(is_granted) {
            let asked = assistant.ask(&request);
            let is_offered = match decision {
                "session" | "always" => needs.iter().all(|need| need.0 != "memory"),
                "here" => needs.iter().all(|need| need.0 == "note_edit"),
                _ => true,
            };
            assert_eq!(user.answer(&asked, decision).is_ok(), is_offered, "{asked}");
            if !is_offered {
                user.answer(&asked, "once").unwrap();
            } else if decision == "deny" {
                return drop(assistant.act(request).refused("Denied"));
            } else if decision != "once" {
                self.grants.extend(
                    needs.iter().map(|(effect, path)| (decision, *effect, (decision == "here").then_some(*path))),
                );
            }
        }
        for change in changes {
            if let Change::Move(from, to) = *change {
                self.moves.push((self.runs.len(), from, to));
            }
        }
        self.record(assistant.act(request).unwrap(), needs.iter().map(|need| need.1).collect(), files);
    }

    fn is_undone(&self, run: usize) -> bool {
        self.undos.iter().any(|&(undo, of)| of == run && !self.is_undone(undo))
    }

    /// The daemon follows a deleted note that came back and moved on. A map can't tell that note from another.
    fn may_have_moved_on(&self, run: usize, path: &str) -> bool {
        let (_, _, before, after) = &self.runs[run];
        let was_removed = before.contains_key(path) && !after.contains_key(path);
        was_removed && self.moves.iter().any(|&(later, from, _)| later > run && from == path)
    }

    /// Undoes a run whose files are as it left them: they must then be as it found them, unless it was undone before.
    fn undo(&mut self, pick: &Index, user: &Peer) {
        let is_as_left =
            |at: usize, path| self.files.get(path) == self.runs[at].3.get(path) && !self.may_have_moved_on(at, path);
        let is_intact = |&at: &usize| self.runs[at].1.iter().all(|path| is_as_left(at, *path));
        let intact: Vec<_> = (0..self.runs.len()).filter(is_intact).collect();
        if intact.is_empty() {
            return;
        }
        let picked = *pick.get(&intact);
        let ((run, touched, before, _), mut files) = (self.runs[picked].clone(), self.files.clone());
        if !self.is_undone(picked) {
            files.retain(|path, _| !touched.contains(path));
            files.extend(before.into_iter().filter(|(path, _)| touched.contains(path)));
            self.undos.push((self.runs.len(), picked));
            let moved = self.moves.iter().filter(|it| it.0 == picked);
            let moved_back = Vec::from_iter(moved.map(|&(_, from, to)| (self.runs.len(), to, from)));
            self.moves.extend(moved_back);
        }
        let reply = user.control(json!({"action": "undo", "run": run})).unwrap();
        assert_eq!(reply["conflicts"], json!([]));
        self.record(reply, touched, files);
    }

    fn record(&mut self, reply: Value, touched: BTreeSet<&'static str>, files: Files) {
        let before = std::mem::replace(&mut self.files, files.clone());
        self.runs.push((reply["run"].clone(), touched, before, files));
    }
}

proptest! {
    #![proptest_config(seeded(effort(12, 500)))]
    #[test]
    fn the_daemon_follows_the_model(steps in prop::collection::vec(step(), 60)) {
        let mut world = World::new(json!({"obsidianMemoryEnabled": true}));
        let (mut assistant, user, mut model) = (world.connect(), world.connect(), Model::default());
        for (number, step) in steps.iter().enumerate() {
            match step {
                Step::Act(changes, decision) => model.act(changes, decision, number, &assistant, &user),
                Step::Undo(pick) => model.undo(pick, &user),
                Step::Save(path) => {
                    model.files.insert(path, format!("typed {number}\n"));
                    world.put(path, &model.files[path]);
                }
                Step::Reset => {
                    user.control(json!({"action": "reset_permissions"})).unwrap();
                    model.grants.clear();
                }
                Step::Reconnect => assistant = world.connect(),
                Step::Crash => {
                    world.kill();
                    world.start();
                }
            }
            model.grants.retain(|grant| grant.0 != "session" || !matches!(step, Step::Reconnect | Step::Crash));
            let mut found = world.snapshot();
            found.retain(|path, _| !path.ends_with('/'));
            let expected = model.files.iter().map(|(path, text)| (path.to_string(), text.clone())).collect();
            prop_assert_eq!(found, expected, "after step {}, {:?}", number, step);
        }
    }
}
