//! `install`, `uninstall` and `doctor` in a session without systemd. tests/desktop has them under systemd.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::support::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_jarvis-vault");

fn command(world: &World, program: impl AsRef<Path>) -> Command {
    let mut command = world.command(program.as_ref());
    // A bus would take the home folder from /etc/passwd.
    command
        .env("XDG_DATA_HOME", share(world))
        .env("XDG_DATA_DIRS", world.home().join("system"));
    command
}

fn run(world: &World, arguments: &[&str]) -> Output {
    command(world, PROGRAM).args(arguments).output().unwrap()
}

fn share(world: &World) -> PathBuf {
    world.home().join(".local/share")
}

fn copy_programs(world: &World, folder: &str) -> PathBuf {
    let folder = world.home().join(folder);
    fs::create_dir(&folder).unwrap();
    // A file that this process wrote could be open in another test's child, and then wouldn't run.
    let copied = Command::new("cp")
        .args([PROGRAM, env!("CARGO_BIN_EXE_jarvis-vaultd")])
        .arg(&folder)
        .status();
    assert!(copied.unwrap().success());
    folder
}

/// The first fault, with its remedy.
#[track_caller]
fn fault(doctor: &mut Command) -> String {
    let output = doctor.args(["doctor", "--json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &report["ok"]),
        (Some(1), &json!(false)),
        "{report}"
    );
    let fault = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["level"] == "fault")
        .unwrap();
    format!(
        "{}: {} {}",
        fault["check"].as_str().unwrap(),
        fault["found"],
        fault["remedy"]
    )
}

#[test]
fn a_plain_bus_starts_what_was_installed_before_it_and_uninstall_leaves_nothing() {
    let world = World::bare();
    let program = copy_programs(&world, "my prögrams").join("jarvis-vault");
    let installed = command(&world, &program)
        .env("DBUS_SESSION_BUS_ADDRESS", "unix:path=none")
        .arg("install")
        .output();
    let installed = installed.unwrap();
    assert!(
        installed.status.success()
            && String::from_utf8_lossy(&installed.stderr).contains("no session bus")
    );
    let page = fs::read_to_string(share(&world).join("man/man1/jarvis-vault-init.1")).unwrap();
    assert!(page.contains("adopt") && !page.contains('\u{1b}'), "{page}");

    let session =
        r#""$0" init notes && "$0" write a.md </dev/null && "$0" doctor && "$0" uninstall"#;
    let output = command(&world, "dbus-run-session")
        .args(["sh", "-c", session])
        .arg(&program)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(world.home().join("notes/a.md").exists() && world.config_file().exists());
    assert_eq!(
        Command::new("find")
            .arg(share(&world))
            .args(["-type", "f"])
            .output()
            .unwrap()
            .stdout,
        b""
    );

    assert!(
        command(&world, &program)
            .arg("install")
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::remove_file(program.with_file_name("jarvis-vaultd")).unwrap();
    assert!(fault(&mut command(&world, PROGRAM)).contains("a program that is gone"));
    assert_eq!(
        command(&world, &program)
            .arg("install")
            .output()
            .unwrap()
            .status
            .code(),
        Some(3)
    );
}

#[test]
fn bash_completes_commands_and_their_flags() {
    let world = World::bare();
    assert!(run(&world, &["install"]).status.success());
    let complete = r#"source ~/.local/share/bash-completion/completions/jarvis-vault
        COMP_WORDS=(jarvis-vault "$@") COMP_CWORD=$#
        $(complete -p jarvis-vault | grep -o '_jarvis\w*') jarvis-vault "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo -n "${COMPREPLY[@]}""#;
    for (typed, completed) in [("doc", "doctor"), ("init --ad", "--adopt")] {
        let output = world
            .command("bash")
            .args(["-c", complete, "bash"])
            .args(typed.split(' '))
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), completed);
    }
}

#[test]
fn another_programs_name_is_neither_taken_nor_removed() {
    let world = World::bare();
    let theirs = "[D-BUS Service]\nName=io.qvac.Jarvis\nExec=/opt/jarvis\n";
    for folder in [world.home().join("system"), share(&world)] {
        let file = folder.join("dbus-1/services/io.qvac.Jarvis.service");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, theirs).unwrap();
        let refused = run(&world, &["install"]);
        assert!(
            !refused.status.success()
                && String::from_utf8_lossy(&refused.stderr).contains("--bus-name")
        );
        assert!(fault(&mut command(&world, PROGRAM)).contains("to another program"));

        assert!(
            run(&world, &["install", "--bus-name", "org.example.Vault"])
                .status
                .success()
        );
        let ours = share(&world).join("dbus-1/services/org.example.Vault.service");
        assert!(
            fs::read_to_string(&ours)
                .unwrap()
                .contains("jarvis-vaultd --bus-name org.example.Vault")
        );
        assert!(run(&world, &["uninstall"]).status.success());
        assert_eq!(
            (ours.exists(), fs::read_to_string(&file).unwrap().as_str()),
            (false, theirs)
        );
        fs::remove_file(file).unwrap();
    }
}

#[test]
fn a_path_that_a_unit_would_misread_is_refused_before_anything_is_written() {
    let world = World::bare();
    let output = command(&world, copy_programs(&world, "100%n").join("jarvis-vault"))
        .arg("install")
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), share(&world).exists()),
        (Some(2), false)
    );
}

#[test]
fn doctor_names_each_fault_from_the_bus_to_the_vault() {
    let mut world = World::bare();
    #[track_caller]
    fn finds(world: &World, check: &str, words: &str) {
        let fault = fault(&mut command(world, PROGRAM));
        assert!(fault.starts_with(check) && fault.contains(words), "{fault}");
    }
    assert!(
        fault(command(&world, PROGRAM).env("DBUS_SESSION_BUS_ADDRESS", "unix:path=none"))
            .starts_with("bus")
    );
    finds(&world, "start", "jarvis-vault install");
    world.save_config(r#"{"obsidianMode": 3}"#);
    world.start();
    finds(&world, "settings", "obsidianMode");
    let reload = |config: Value| {
        world.save_config(config.to_string());
        world.connect().call("Session.ReloadSettings", &()).unwrap();
    };
    reload(json!({}));
    finds(&world, "vault", "is off");
    reload(json!({"obsidianEnabled": true, "obsidianVaultPath": world.vault()}));
    finds(&world, "vault", "mounted");
    world.put("a.md", "");
    finds(&world, "vault", "not marked");
    world.connect().control(json!({"action": "adopt"})).unwrap();

    let good = world.config();
    world.save_config("{");
    finds(&world, "settings", "config --reload");
    world.save_config(good.to_string());

    let healthy = command(&world, PROGRAM)
        .env("PATH", "/none")
        .arg("doctor")
        .output()
        .unwrap();
    let said = String::from_utf8(healthy.stdout).unwrap();
    assert!(
        healthy.status.success()
            && said.contains("apt install bubblewrap")
            && said.contains("dunst"),
        "{said}"
    );

    assert!(
        Command::new("chmod")
            .arg("555")
            .arg(world.vault())
            .status()
            .unwrap()
            .success()
    );
    finds(&world, "vault", "may write there");
    assert!(
        Command::new("chmod")
            .arg("755")
            .arg(world.vault())
            .status()
            .unwrap()
            .success()
    );
}
