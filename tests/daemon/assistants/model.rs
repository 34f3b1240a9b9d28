//! Random calls of several assistants in several vaults. No sequence lets one use another's grant,
//! run or outcome.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

const NAMES: [&str; 3] = ["default", "voice", "coder"];
const VAULTS: [&str; 2] = ["main", "work"];
const PATHS: [&str; 3] = ["a.md", "in/b.md", "in/c.md"];

type Name = &'static str;

#[derive(Debug, Clone)]
enum Step {
    /// In a vault, at a path, with the answer if it asks, and with one of a few request ids or
    /// none.
    Append(Name, Name, Name, Option<u8>),
    BeginRun(Name),
    /// Tries any past run: to look at it, and to act in it.
    UseRun(Index),
    Reconnect,
    /// Removes the profile and makes it anew.
    Replace,
    Reset,
    Crash,
}

fn step() -> impl Strategy<Value = (Name, Step)> {
    let decision = select(&["once", "session", "here", "folder", "always", "deny"][..]);
    let append = (
        select(&VAULTS[..]),
        select(&PATHS[..]),
        decision,
        prop::option::of(0..2u8),
    );
    let step = prop_oneof![
        20 => append.prop_map(|(vault, path, decision, id)| Step::Append(vault, path, decision, id)),
        3 => select(&VAULTS[..]).prop_map(Step::BeginRun),
        8 => any::<Index>().prop_map(Step::UseRun),
        2 => Just(Step::Reconnect),
        1 => Just(Step::Replace),
        1 => Just(Step::Reset),
        1 => Just(Step::Crash),
    ];
    (select(&NAMES[..]), step)
}

#[derive(Default)]
struct Model {
    /// The lines of each note, by vault and path.
    lines: BTreeMap<(Name, Name), usize>,
    /// Assistant, vault, decision, and what a path must start with.
    grants: BTreeSet<(Name, Name, Name, Name)>,
    /// Each with its owner, if that still exists, and whether it is open.
    runs: Vec<(Value, Option<Name>, bool)>,
    /// Whether each call with a request id was allowed.
    outcomes: BTreeMap<(Name, String), bool>,
}

impl Model {
    fn append(
        &mut self,
        (name, peer): (Name, &Peer),
        user: &Peer,
        (vault, path, decision, id): (Name, Name, Name, Option<u8>),
    ) {
        // The same for all assistants, so that they collide.
        let id = id.map(|id| format!("{id} {vault} {path}"));
        let request = with(
            &append(path),
            json!({"content": "- x\n", "vault": vault, "requestId": id}),
        );
        if let Some(was_allowed) = id.clone().and_then(|id| self.outcomes.get(&(name, id))) {
            let reply = peer.act(request);
            return if *was_allowed {
                assert_eq!(reply.unwrap()["replayed"], true)
            } else {
                drop(reply.refused("Denied"))
            };
        }
        let is_granted = self
            .grants
            .iter()
            .any(|it| (it.0, it.1) == (name, vault) && path.starts_with(it.3));
        let decision = if decision == "folder" && !path.contains('/') {
            "once"
        } else {
            decision
        };
        if !is_granted {
            let asked = peer.ask(&request);
            assert_eq!([&asked["assistant"], &asked["vault"]], [name, vault]);
            user.answer(&asked, decision).unwrap();
            let reach = BTreeMap::from([
                ("session", ""),
                ("always", ""),
                ("here", path),
                ("folder", "in/"),
            ]);
            self.grants.extend(
                reach
                    .get(decision)
                    .map(|start| (name, vault, decision, *start)),
            );
        }
        let reply = peer.act(request);
        let is_allowed = is_granted || decision != "deny";
        self.outcomes.extend(id.map(|id| ((name, id), is_allowed)));
        if !is_allowed {
            return drop(reply.refused("Denied"));
        }
        self.runs
            .push((reply.unwrap()["run"].clone(), Some(name), false));
        *self.lines.entry((vault, path)).or_default() += 1;
    }

    fn use_run(&self, (name, peer): (Name, &Peer), pick: &Index) {
        let Some((run, owner, is_open)) = (!self.runs.is_empty()).then(|| pick.get(&self.runs))
        else {
            return;
        };
        let send = |action: &str, run: &Value| {
            peer.act(json!({"action": action, "run": run, "waitMs": 0}))
        };
        if *owner == Some(name) {
            send("changes", run).unwrap();
            return assert_eq!(send("list", run).is_ok(), *is_open);
        }
        for action in ["changes", "undo", "list", "end_run"] {
            assert_eq!(
                send(action, run).refused("NotFound"),
                send(action, &json!("none")).refused("NotFound")
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(effort(6, 300)))]
    #[test]
    fn assistants_and_vaults_follow_the_model(steps in prop::collection::vec(step(), 80)) {
        let mut world = World::new(json!({}));
        let folders =
            BTreeMap::from([("main", world.vault()), ("work", add_vault(&world, "work"))]);
        let make = |world: &World, name| assistant(world, name, json!({"vaults": VAULTS}));
        let mut peers: BTreeMap<Name, Peer> = NAMES
            .into_iter()
            .map(|name| (name, make(&world, name)))
            .collect();
        let (user, mut model) = (world.connect(), Model::default());
        for (name, step) in steps {
            match step {
                Step::Append(vault, path, decision, id) => {
                    model.append((name, &peers[name]), &user, (vault, path, decision, id))
                }
                Step::UseRun(pick) => model.use_run((name, &peers[name]), &pick),
                Step::BeginRun(vault) => {
                    let begun = peers[name]
                        .act(json!({"action": "begin_run", "vault": vault}))
                        .unwrap();
                    model.runs.push((begun["run"].clone(), Some(name), true));
                }
                Step::Replace if name != "default" => {
                    user.control(json!({"action": "remove_assistant", "name": name}))
                        .unwrap();
                    peers.insert(name, make(&world, name));
                    model.grants.retain(|grant| grant.0 != name);
                    model.outcomes.retain(|(owner, _), _| *owner != name);
                    model
                        .runs
                        .iter_mut()
                        .for_each(|run| run.1 = run.1.filter(|owner| *owner != name));
                }
                Step::Reconnect | Step::Replace => {
                    peers.insert(name, connect(&world, name));
                    model
                        .grants
                        .retain(|grant| (grant.0, grant.2) != (name, "session"));
                }
                Step::Reset => {
                    user.control(json!({"action": "reset_permissions"}))
                        .unwrap();
                    model.grants.clear();
                }
                Step::Crash => {
                    world.kill();
                    world.start();
                    peers
                        .iter()
                        .for_each(|(name, peer)| drop(identify(peer, name).unwrap()));
                    model.grants.retain(|grant| grant.2 != "session");
                    // A change's receipt outlasts the daemon, and a no doesn't.
                    model.outcomes.retain(|_, was_allowed| *was_allowed);
                    model.runs.iter_mut().for_each(|run| run.2 = false);
                }
            }
            for (vault, path) in VAULTS
                .into_iter()
                .flat_map(|vault| PATHS.map(|path| (vault, path)))
            {
                let text = std::fs::read_to_string(folders[vault].join(path)).unwrap_or_default();
                prop_assert_eq!(
                    text.lines().count(),
                    model.lines.get(&(vault, path)).copied().unwrap_or(0)
                );
            }
        }
    }
}
