//! `init`, `status`, `config`, `verify` and `index`.

use serde_json::json;

use super::Shell;

#[test]
fn a_new_user_is_told_what_to_do_first() {
    let shell = Shell::fresh();
    assert!(shell.ok("status").contains("jarvis-vault init"));
    assert!(shell.fails("ls", 6).contains("jarvis-vault init"));
    shell.fails("index", 6);

    assert!(shell.ok("init").contains("The vault is ready"));
    let status = shell.json("status");
    assert_eq!(
        (
            &status["obsidian"]["enabled"],
            &status["obsidian"]["memoryEnabled"]
        ),
        (&json!(true), &json!(false))
    );
    assert_eq!(shell.json("verify")["ok"], true);
    assert_eq!(shell.ok("ls"), "");
}

#[test]
fn a_vault_with_notes_is_shared_only_when_adopted() {
    let shell = Shell::fresh();
    let folder = shell.scratch("My Notes");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("a.md"), "a").unwrap();
    let before = shell.json("config");

    assert!(shell.fails("init 'My Notes'", 4).contains("init --adopt"));
    assert_eq!(shell.json("config"), before);

    shell.ok("init --adopt './My Notes/' --memory");
    assert_eq!(shell.json("config vault-path"), folder.to_str().unwrap());
    assert_eq!(shell.json("config memory-enabled"), true);
    assert_eq!(shell.ok("ls"), "a.md\n");
    assert_eq!(shell.ok("index"), "Up to date: 1 note indexed.\n");
}

#[test]
fn adopting_a_folder_within_a_vault_is_refused_and_init_tells_what_is_hidden_without_a_rule() {
    let shell = Shell::fresh();
    std::fs::create_dir_all(shell.scratch("Notes/Work")).unwrap();
    std::fs::write(shell.scratch("Notes/.obsidian-agentignore"), "Work/HR/").unwrap();
    assert!(
        shell
            .fails("init --adopt Notes/Work", 2)
            .contains("--folder")
    );
    std::fs::create_dir(shell.scratch("Notes/Memory")).unwrap();
    std::fs::write(shell.scratch("Notes/Memory/palace.md"), "loci").unwrap();
    std::fs::write(shell.scratch("Notes/Diary.md"), "Dear diary #private").unwrap();
    let welcome = shell.ok("init --adopt Notes");
    assert!(
        welcome.contains("    Diary.md\n") && welcome.contains("The folder \"Memory\""),
        "{welcome}"
    );
    assert!(
        shell
            .ok("rules")
            .contains("Diary.md  it has the private mark")
    );
    shell.ok("rules unhide Diary.md");
    assert!(!shell.ok("rules").contains("Diary.md"));
    shell.ok("undo");
    assert!(shell.ok("rules").contains("Diary.md"));
}

#[test]
fn a_wrong_option_is_json_too() {
    let error: serde_json::Value =
        serde_json::from_str(&Shell::fresh().fails("--json cat --nope", 2)).unwrap();
    assert!(
        error["error"] == "InvalidRequest" && error["message"].as_str().unwrap().contains("--nope")
    );
}

#[test]
fn adopting_a_mistyped_folder_keeps_the_vault_in_use() {
    let shell = Shell::with(&[("a.md", "a")]);
    assert!(shell.fails("init --adopt Ntoes", 3).contains("Ntoes"));
    assert!(!shell.scratch("Ntoes").exists());
    assert_eq!(shell.ok("cat a"), "a");
}

#[test]
fn config_takes_each_kind_of_value() {
    let shell = Shell::with(&[]);
    assert_eq!(shell.json("config ask-for-reads ON"), true);
    assert_eq!(shell.json("config obsidianApprovalTimeoutSeconds 30"), 30);
    assert_eq!(
        shell.json("config disabled-actions 'delete, move'"),
        json!(["delete", "move"])
    );
    assert_eq!(shell.json("config disabled-actions --reset"), json!([]));

    assert!(
        shell
            .fails("config ask-for-read on", 2)
            .contains("obsidianAskForReads")
    );
    assert!(
        shell
            .fails("config enabled perhaps", 2)
            .contains("on or off")
    );
    assert!(shell.fails("config mode wild", 2).contains("agent"));
    assert_eq!(shell.ok("config mode"), "agent\n");
}

#[test]
fn a_config_edited_by_hand_is_applied_or_its_fault_named() {
    let shell = Shell::with(&[("a.md", "a")]);
    let good = shell.world.config().to_string();
    shell.world.save_config("{\n\"obsidianEnabled\": tru }");
    assert!(shell.fails("config --reload", 2).contains("line 2"));
    assert!(shell.fails("ls", 6).contains("config --reload"));
    assert!(
        String::from_utf8_lossy(&shell.run("config", b"").stderr)
            .contains("these are the defaults")
    );

    shell.world.save_config(good);
    shell.ok("config --reload");
    assert_eq!(shell.ok("ls"), "a.md\n");
}

#[test]
fn a_missing_daemon_has_its_own_exit_code() {
    let shell = Shell::fresh();
    assert!(
        shell
            .fails("--bus-name io.qvac.Nobody status", 7)
            .contains("jarvis-vault install")
    );
    let error: serde_json::Value =
        serde_json::from_str(&shell.fails("--bus-name io.qvac.Nobody --json ls", 7)).unwrap();
    assert_eq!(error["error"], "Unreachable");
}
