//! Rules that are plainly meant, wherever they stand and whichever folder is adopted.

use super::*;

#[test]
fn a_misspelt_line_holds_and_is_still_named() {
    let world = vault_with(&[("Home/Tax/2030.md", SECRET), ("Work/a.md", "a")]);
    let assistant = world.connect();
    for line in [
        "Home\\Tax",
        "./Home/Tax",
        "Home/Tax # old",
        "\"Home/Tax\"",
        "- Home/Tax",
        "[[2030]]",
        " Home/Tax/2030",
    ] {
        world.put(".obsidian-agentignore", format!("\u{feff}{line}\r\n"));
        assert_hidden(&assistant, "Home/Tax/2030.md");
        assert_visible(&assistant, "Work/a.md");
        let mistakes = world
            .connect()
            .control(json!({"action": "diagnose"}))
            .unwrap();
        assert_eq!(
            column(&mistakes["mistakes"], "kind"),
            ["idle_line"],
            "{line}"
        );
    }
    world.put(".obsidian-agentignore", "Home/Txa");
    assert_visible(&assistant, "Home/Tax/2030.md");
}

#[test]
fn a_misnamed_or_nested_rule_file_holds_if_its_name_starts_with_a_dot() {
    let world = vault_with(&[("Home/Tax/2030.md", SECRET), ("Work/Tax/a.md", "a")]);
    let assistant = world.connect();
    for (file, line) in [
        (".obsidian-agentignore.txt", "Home/"),
        (".agentignore", "Home/"),
        ("Home/.obsidian-agentignore", "Tax"),
        ("Home/.obsidian-agentignore", "Home/Tax/"),
        (
            "Home/.obsidian/app.json",
            r#"{"userIgnoreFilters": ["Tax/"]}"#,
        ),
        ("Home/.obsidian/app.json", "<<<<<<< HEAD"),
    ] {
        assert_visible(&assistant, "Home/Tax/2030.md");
        world.put(file, line);
        assert_hidden(&assistant, "Home/Tax/2030.md");
        assert_visible(&assistant, "Work/Tax/a.md");
        fs::remove_file(world.vault().join(file)).unwrap();
    }
    world.put("obsidian-agentignore.md", "Home/");
    assert_visible(&assistant, "Home/Tax/2030.md");
}

#[test]
fn excluded_files_that_have_never_been_readable_stop_access() {
    let mut world = World::bare();
    world.put(".obsidian/app.json", "<<<<<<< HEAD\n{}");
    world.put("a.md", SECRET);
    world.open(json!({}));
    let assistant = world.connect();
    assert!(
        assistant
            .act(json!({"action": "read", "path": "a.md"}))
            .refused("Io")
            .contains("app.json")
    );
    world.put(".obsidian/app.json", "{}");
    assert_visible(&assistant, "a.md");
    world.put(".obsidian/app.json", "");
    assert_visible(&assistant, "a.md");
}

#[test]
fn a_folder_inside_a_vault_with_rules_is_refused_and_later_rules_hold() {
    let mut world = World::bare();
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Work/HR/"]}"#,
    );
    world.put("Work/HR/pay.md", SECRET);
    world.put("Work/plan.md", "plan");
    world.save_config(
        json!({"obsidianEnabled": true, "obsidianVaultPath": world.vault().join("Work")})
            .to_string(),
    );
    world.start();
    let user = world.connect();
    assert!(
        user.control(json!({"action": "adopt"}))
            .refused("InvalidRequest")
            .contains("--folder \"Work\"")
    );
    world.put(".obsidian/app.json", "{}");
    user.control(json!({"action": "adopt"})).unwrap();
    assert_visible(&user, "HR/pay.md");
    for (file, rules) in [
        (
            ".obsidian/app.json",
            r#"{"userIgnoreFilters": ["Work/HR/"]}"#,
        ),
        (".obsidian-agentignore", "/Work/HR"),
    ] {
        world.put(file, rules);
        assert_hidden(&user, "HR/pay.md");
        assert_visible(&user, "plan.md");
        fs::remove_file(world.vault().join(file)).unwrap();
    }
}

#[test]
fn a_memory_folder_of_the_users_own_stays_in_their_sight() {
    let mut world = vault_with(&[("Memory/palace.md", SECRET)]);
    world.restart();
    let user = world.connect();
    let matches = user
        .control(json!({"action": "search", "query": SECRET}))
        .unwrap();
    assert_eq!(column(&matches["matches"], "path"), ["Memory/palace.md"]);
    assert_hidden(&world.connect(), "Memory/palace.md");
    assert_eq!(causes(&world), ["Memory: memory"]);
}
