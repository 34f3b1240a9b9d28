//! Random actions, answers, grants, restarts, damage and undos, against a vault that is only a map.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::damage::{StoreDamage, store_damage};
use super::{batch, change_and_undo, write};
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
    /// To the checkpoints. Then the note is changed, and that is undone.
    Damage(StoreDamage, &'static str),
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
        28 => (prop::collection::vec(change, 1..=3), decision).prop_map(|(changes, it)| Step::Act(changes, it)),
        4 => path().prop_map(Step::Save),
        12 => any::<Index>().prop_map(Step::Undo),
        2 => Just(Step::Reset),
        2 => Just(Step::Reconnect),
        1 => Just(Step::Crash),
        1 => (store_damage(), path()).prop_map(|(damage, path)| Step::Damage(damage, path)),
    ]
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Vault(&'static str),
    /// With the position of the run that first put the note under this record.
    Trash(usize),
}

#[derive(Debug, Clone, PartialEq)]
struct Note {
    place: Place,
    text: String,
}

/// Every note that there has been. Its position is its identity.
#[derive(Clone, Default)]
struct Notes(Vec<Note>);

impl Notes {
    fn at(&self, path: &'static str) -> Option<usize> {
        self.0
            .iter()
            .position(|note| note.place == Place::Vault(path))
    }

    /// Makes the note if there is none.
    fn text_mut(&mut self, path: &'static str) -> &mut String {
        let id = self.at(path).unwrap_or(self.0.len());
        if id == self.0.len() {
            self.0.push(Note {
                place: Place::Vault(path),
                text: String::new(),
            });
        }
        &mut self.0[id].text
    }

    fn files(&self) -> Files {
        PATHS
            .into_iter()
            .filter_map(|path| Some((path, self.0[self.at(path)?].text.clone())))
            .collect()
    }
}

#[derive(Clone, Default)]
struct Run {
    id: Value,
    before: Notes,
    after: Notes,
    moved: BTreeSet<usize>,
    /// The paths that its notes came to or left, which its undo needs again.
    passed: BTreeSet<&'static str>,
}

impl Run {
    fn of(notes: &Notes) -> Self {
        Self {
            before: notes.clone(),
            after: notes.clone(),
            ..Self::default()
        }
    }

    /// Without the notes that came and went again.
    fn changed(&self) -> impl Iterator<Item = usize> {
        (0..self.after.0.len()).filter(|id| match self.before.0.get(*id) {
            Some(before) => *before != self.after.0[*id] || self.moved.contains(id),
            None => matches!(self.after.0[*id].place, Place::Vault(_)),
        })
    }

    /// Its notes may have moved on, as long as nothing is in the way.
    fn is_intact(&self, now: &Notes) -> bool {
        let is_as_left = |id: usize| match (&self.after.0[id], &now.0[id]) {
            (
                Note {
                    place: Place::Vault(_),
                    text: left,
                },
                Note {
                    place: Place::Vault(_),
                    text,
                },
            ) => left == text,
            (left, found) => left == found,
        };
        let is_clear = |path: &&'static str| {
            now.at(path)
                .is_none_or(|id| self.after.at(path) == Some(id))
        };
        self.changed().all(is_as_left) && self.passed.iter().all(is_clear)
    }

    /// An edit goes back where the note is now, and a move takes it to where it was first.
    fn undone(&self, now: &Notes, position: usize) -> Self {
        let mut undo = Self {
            moved: self.moved.clone(),
            passed: self.passed.clone(),
            ..Self::of(now)
        };
        undo.moved
            .retain(|id| self.changed().any(|changed| changed == *id));
        for id in self.changed() {
            let found = &now.0[id];
            let unmade = Note {
                place: Place::Trash(position),
                text: found.text.clone(),
            };
            let mut first = self.before.0.get(id).cloned().unwrap_or(unmade);
            let is_only_edited = first.place == self.after.0[id].place && !self.moved.contains(&id);
            match found.place {
                _ if is_only_edited => first.place = found.place,
                Place::Vault(path) => _ = undo.passed.insert(path),
                Place::Trash(_) => {}
            }
            undo.after.0[id] = first;
        }
        undo
    }
}

#[derive(Default)]
struct Model {
    notes: Notes,
    /// Decision, effect and, for `here`, the note.
    grants: BTreeSet<(&'static str, &'static str, Option<&'static str>)>,
    runs: Vec<Run>,
    /// The runs before this position may have been lost to damage.
    first_kept: usize,
    /// Positions in `runs`: each undo, and the run that it took back.
    undos: Vec<(usize, usize)>,
}

type Needs = BTreeSet<(&'static str, &'static str)>;

/// Applies a change to the run at `position`, and gives its request. `seen` has each file's
/// revision from before the batch.
fn plan(
    change: &Change,
    text: &str,
    run: &mut Run,
    position: usize,
    seen: &mut Files,
    needs: &mut Needs,
) -> (Value, Option<&'static str>) {
    let mut need = |effect, path: &'static str| {
        needs.insert((
            if path.starts_with("memory") {
                "memory"
            } else {
                effect
            },
            path,
        ))
    };
    match *change {
        Change::Write(path) => {
            need("note_edit", path);
            *run.after.text_mut(path) = text.to_owned();
            (
                with(&write(path, text), json!({"revision": seen.get(path)})),
                None,
            )
        }
        Change::Append(path) => {
            need("note_edit", path);
            run.after.text_mut(path).push_str(text);
            (
                json!({"action": "append", "path": path, "content": text}),
                None,
            )
        }
        Change::Move(from, to) => {
            let request = json!({
                "action": "move",
                "path": from,
                "destination": to,
                "revision": seen.get(from)
            });
            let Some(id) = run.after.at(from) else {
                return (request, Some("NotFound"));
            };
            if run.after.at(to).is_some() {
                return (request, Some("Exists"));
            }
            need("vault_change", from);
            need("vault_change", to);
            let revision = seen.remove(from);
            seen.extend(revision.map(|revision| (to, revision)));
            run.after.0[id].place = Place::Vault(to);
            run.moved.insert(id);
            run.passed.extend([from, to]);
            (request, None)
        }
        Change::Delete(path) => {
            let request = json!({"action": "delete", "path": path, "revision": seen.remove(path)});
            let Some(id) = run.after.at(path) else {
                return (request, Some("NotFound"));
            };
            need("vault_change", path);
            run.after.0[id].place = Place::Trash(position);
            run.passed.insert(path);
            (request, None)
        }
    }
}

impl Model {
    fn act(
        &mut self,
        changes: &[Change],
        decision: &'static str,
        number: usize,
        assistant: &Peer,
        user: &Peer,
    ) {
        let mut run = Run::of(&self.notes);
        let mut needs = Needs::new();
        let mut error = None;
        let mut requests = Vec::new();
        let mut seen = self
            .notes
            .files()
            .into_iter()
            .map(|(path, text)| (path, sha256(text)))
            .collect();
        for (position, change) in changes.iter().enumerate() {
            let (request, wrong) = plan(
                change,
                &format!("line {number}.{position}\n"),
                &mut run,
                self.runs.len(),
                &mut seen,
                &mut needs,
            );
            error = error.or(wrong);
            requests.push(request);
        }
        let request = with(
            &if requests.len() == 1 {
                requests.remove(0)
            } else {
                batch(requests)
            },
            json!({"waitMs": 0}),
        );
        if let Some(error) = error {
            return drop(assistant.act(request).refused(error));
        }
        let is_granted = |(effect, path): &(&str, &str)| {
            let keeps_its_note = !run.passed.contains(path);
            self.grants.iter().any(|it| {
                it.1 == *effect && it.2.is_none_or(|note| note == *path && keeps_its_note)
            })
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
                self.grants.extend(needs.iter().map(|(effect, path)| {
                    (decision, *effect, (decision == "here").then_some(*path))
                }));
            }
        }
        self.record(assistant.act(request).unwrap(), run);
    }

    fn is_undone(&self, run: usize) -> bool {
        self.undos
            .iter()
            .any(|&(undo, of)| of == run && !self.is_undone(undo))
    }

    /// Undoes a run whose notes are as it left them: they must then be as it found them, unless it
    /// was undone before.
    fn undo(&mut self, pick: &Index, user: &Peer) {
        let kept = self.first_kept..self.runs.len();
        let intact =
            Vec::from_iter(kept.filter(|position| self.runs[*position].is_intact(&self.notes)));
        if intact.is_empty() {
            return;
        }
        let picked = *pick.get(&intact);
        let mut undo = Run::of(&self.notes);
        if !self.is_undone(picked) {
            undo = self.runs[picked].undone(&self.notes, self.runs.len());
            self.undos.push((self.runs.len(), picked));
        }
        let reply = user
            .control(json!({"action": "undo", "run": self.runs[picked].id}))
            .unwrap();
        assert_eq!(reply["conflicts"], json!([]), "the undo of run {picked}");
        self.record(reply, undo);
    }

    fn record(&mut self, reply: Value, run: Run) {
        self.notes = run.after.clone();
        // A `here` grant ends when its note moves or goes.
        self.grants
            .retain(|grant| grant.2.is_none_or(|note| !run.passed.contains(note)));
        self.runs.push(Run {
            id: reply["run"].clone(),
            ..run
        });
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
                Step::Act(changes, decision) => {
                    model.act(changes, decision, number, &assistant, &user)
                }
                Step::Undo(pick) => model.undo(pick, &user),
                Step::Save(path) => {
                    let text = model.notes.text_mut(path);
                    *text = format!("typed {number}\n");
                    world.put(path, text);
                }
                Step::Reset => {
                    user.control(json!({"action": "reset_permissions"}))
                        .unwrap();
                    model.grants.clear();
                }
                Step::Reconnect => assistant = world.connect(),
                Step::Crash => {
                    world.kill();
                    world.start();
                }
                Step::Damage(damage, path) => {
                    world.stop();
                    damage.apply(&world);
                    world.start();
                    change_and_undo(&mut world, &user, path).unwrap();
                    model.notes.text_mut(path).push_str("typed\n");
                    model.first_kept = model.runs.len();
                }
            }
            model.grants.retain(|grant| {
                grant.0 != "session"
                    || !matches!(step, Step::Reconnect | Step::Crash | Step::Damage(..))
            });
            let mut found = world.snapshot();
            found.retain(|path, _| !path.ends_with('/'));
            let expected = model
                .notes
                .files()
                .into_iter()
                .map(|(path, text)| (path.to_owned(), text))
                .collect();
            prop_assert_eq!(found, expected, "after step {}, {:?}", number, step);
        }
    }
}
