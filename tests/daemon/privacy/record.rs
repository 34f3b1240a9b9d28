//! The stored record of what is restricted.

use std::path::PathBuf;

use super::*;

fn record_file(world: &World) -> PathBuf {
    fs::read_dir(world.state().join("restrictions"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

fn renamed_journal() -> World {
    let world = vault_with(&[
        (".obsidian-agentignore", "/Journal/"),
        ("Journal/a.md", SECRET),
        ("b.md", "b"),
    ]);
    rename(&world, "Journal", "Diary");
    assert_hidden(&world.connect(), "Diary/a.md");
    world
}

#[test]
fn a_damaged_record_stops_access_and_doctor_names_it() {
    let mut world = renamed_journal();
    world.stop();
    let file = record_file(&world);
    let whole = fs::read_to_string(&file).unwrap();
    let newer = whole.replacen("\"version\": 1", "\"version\": 2", 1);
    for damaged in [
        &whole[..whole.len() / 2],
        "",
        "{\"version\": 1}",
        &whole.replace("Diary", "Dairy"),
        &newer,
    ] {
        fs::write(&file, damaged).unwrap();
        world.start();
        world
            .connect()
            .act(json!({"action": "read", "path": "Diary/a.md"}))
            .refused("Io");
        let doctor = world
            .command(env!("CARGO_BIN_EXE_jarvis-vault"))
            .arg("doctor")
            .output()
            .unwrap();
        let said = String::from_utf8(doctor.stdout).unwrap();
        assert!(
            said.contains(file.file_name().unwrap().to_str().unwrap()),
            "{said}"
        );
        world.stop();
        assert_eq!(fs::read_to_string(&file).unwrap(), damaged);
    }
    fs::write(&file, whole).unwrap();
    world.start();
    assert_hidden(&world.connect(), "Diary/a.md");
    assert_visible(&world.connect(), "b.md");
}

#[test]
fn a_copy_of_the_vault_hides_what_its_original_does() {
    let world = renamed_journal();
    let copy = world.home().join("copy");
    assert!(
        std::process::Command::new("cp")
            .arg("-r")
            .arg(world.vault())
            .arg(&copy)
            .status()
            .unwrap()
            .success()
    );
    world.configure(json!({"obsidianVaultPath": copy}));
    assert_hidden(&world.connect(), "Diary/a.md");
    assert_visible(&world.connect(), "b.md");
}
