//! Several vaults at once.

use std::fs;

use super::*;

fn in_vault(name: &str, request: Value) -> Value {
    with(&request, json!({"vault": name}))
}

#[test]
fn each_vault_has_its_own_rules_index_grants_and_runs() {
    let mut world = World::trusting();
    let work = add_vault(&world, "work");
    world.put("a.md", "home");
    fs::write(work.join("a.md"), "office").unwrap();
    fs::write(work.join("b.md"), "office").unwrap();
    fs::write(work.join(".obsidian-agentignore"), "b.md").unwrap();
    ["both", "default"]
        .iter()
        .for_each(|name| drop(set(&world, name, json!({"vaults": ["work", "main"]})).unwrap()));
    world.restart();
    let both = connect(&world, "both");
    let user = world.connect();
    assert_eq!(both.act(read("a.md")).unwrap()["content"], "office");
    assert_eq!(
        both.act(in_vault("main", read("a.md"))).unwrap()["content"],
        "home"
    );
    let found = |vault| {
        both.act(json!({"action": "search", "query": "office", "vault": vault}))
            .unwrap()["matches"]
            .clone()
    };
    assert_eq!(
        (column(&found("work"), "path"), found("main")),
        (vec!["a.md"], json!([]))
    );

    assert_eq!(both.ask(&append("c.md"))["vault"], "work");
    user.answer(&user.requests()[0], "always").unwrap();
    let run = both.act(append("c.md")).unwrap()["run"].clone();
    both.act(in_vault("main", append("c.md")))
        .refused("Pending");
    world.connect().act(append("d.md")).refused("Pending");
    user.control(json!({"action": "undo", "run": run, "vault": "main"}))
        .refused("NotFound");
    user.control(json!({"action": "undo", "run": run})).unwrap();
    assert!(!work.join("c.md").exists());

    let run = both
        .act(json!({"action": "begin_run", "vault": "main"}))
        .unwrap()["run"]
        .clone();
    assert_eq!(
        both.act(with(&read("a.md"), json!({"run": run}))).unwrap()["content"],
        "home"
    );
    both.act(with(&append("e.md"), json!({"run": run, "vault": "work"})))
        .refused("NotFound");
    both.act(json!({"action": "batch", "actions": [in_vault("main", append("e.md"))]}))
        .refused("InvalidRequest");
}

#[test]
fn a_vault_out_of_reach_is_as_one_that_does_not_exist() {
    let world = World::new(json!({}));
    let peer = world.connect();
    let refusals = || {
        ["status", "list"].map(|action| {
            peer.act(json!({"action": action, "vault": "work"}))
                .refused("NotFound")
        })
    };
    let before = refusals();
    add_vault(&world, "work");
    assert_eq!(refusals(), before);
    assert!(
        !peer
            .call("Session.GetToolDefinition", &())
            .unwrap()
            .to_string()
            .contains("\"work\"")
    );
    assert_eq!(
        peer.control(json!({"action": "status"})).unwrap()["vaults"],
        json!(["main", "work"])
    );
}

#[test]
fn vaults_stay_apart() {
    let world = World::new(json!({}));
    let user = world.connect();
    let work = add_vault(&world, "work");
    let add = |name: &str, path: PathBuf, adopt: bool| {
        user.control(json!({"action": "add_vault", "name": name, "path": path, "adopt": adopt}))
    };
    std::os::unix::fs::symlink(&work, world.home().join("link")).unwrap();
    for path in [
        world.vault().join("inner"),
        world.home().to_owned(),
        work.clone(),
        world.home().join("link/x"),
        "relative".into(),
    ] {
        add("new", path, true).refused("InvalidRequest");
    }
    user.control(json!({"action": "configure", "settings": {"obsidianVaultPath": work.join("x")}}))
        .refused("InvalidRequest");
    let notes = world.home().join("notes");
    fs::create_dir(&notes).unwrap();
    fs::write(notes.join("a.md"), "x").unwrap();
    ["main", "Work"]
        .iter()
        .for_each(|name| drop(add(name, notes.clone(), true).refused("Exists")));
    add("notes", notes.clone(), false).refused("NotEmpty");
    add("notes", notes, true).unwrap();
    assert_eq!(
        column(
            &user.control(json!({"action": "vaults"})).unwrap()["vaults"],
            "name"
        ),
        ["main", "work", "notes"]
    );
}

#[test]
fn an_unused_or_unplugged_vault_costs_the_others_nothing() {
    let mut world = World::new(json!({}));
    let work = add_vault(&world, "work");
    fs::write(work.join("a.md"), "x").unwrap();
    world.put("a.md", "x");
    world.restart();
    let user = world.connect();
    eventually("the index", || {
        (user.act(json!({"action": "status"})).unwrap()["indexReady"] == true).then_some(())
    });
    assert_eq!(
        user.control(json!({"action": "vaults"})).unwrap()["vaults"][1]["accessible"],
        true
    );
    assert_eq!(
        fs::read_dir(world.cache().join("index")).unwrap().count(),
        1
    );
    fs::rename(&work, world.home().join("away")).unwrap();
    assert_eq!(
        user.control(json!({"action": "vaults"})).unwrap()["vaults"][1]["accessible"],
        false
    );
    user.control(in_vault("work", read("a.md")))
        .refused("NotInitialized");
    user.control(append("a.md")).unwrap();
}

#[test]
fn a_removed_vault_takes_its_grants_along_and_keeps_its_files() {
    let world = World::new(json!({}));
    let user = world.connect();
    let work = add_vault(&world, "work");
    let coder = assistant(&world, "coder", json!({"vaults": ["work"]}));
    coder.act_answered(append("a.md"), &user, "always").unwrap();
    coder.ask(&json!({"action": "mkdir", "path": "x"}));
    user.control(json!({"action": "remove_vault", "name": "work"}))
        .unwrap();
    assert!(
        user.requests().is_empty() && grants(&world) == json!([]) && work.join("a.md").exists()
    );
    add_vault(&world, "work");
    coder.act(read("a.md")).refused("NotFound");
    assert_eq!(
        set(&world, "coder", json!({})).unwrap()["vaults"],
        json!([])
    );
    user.control(json!({"action": "remove_vault", "name": "main"}))
        .refused("InvalidRequest");
}

#[test]
fn a_removed_vault_leaves_nothing_in_the_cache_even_if_it_is_unplugged() {
    for is_unplugged in [false, true] {
        let mut world = World::new(json!({}));
        let work = add_vault(&world, "work");
        fs::write(work.join("a.md"), "ferry").unwrap();
        let marker: Value =
            serde_json::from_slice(&fs::read(work.join(".jarvis-vault.json")).unwrap()).unwrap();
        let caches = ["index", "meaning", "documents"]
            .map(|it| world.cache().join(it).join(marker["id"].as_str().unwrap()));
        world
            .connect()
            .control(json!({"action": "search", "query": "ferry", "vault": "work"}))
            .unwrap();
        eventually("the index", || caches[0].exists().then_some(()));
        for cache in &caches[1..] {
            fs::create_dir_all(cache).unwrap();
            fs::write(cache.join("text"), "ferry").unwrap();
        }
        if is_unplugged {
            world.stop();
            fs::rename(&work, world.home().join("elsewhere")).unwrap();
            world.start();
        }
        world
            .connect()
            .control(json!({"action": "remove_vault", "name": "work"}))
            .unwrap();
        world.stop();
        assert_eq!(caches.map(|cache| cache.exists()), [false; 3]);
    }
}
