//! The real Syncthing between two folders, on loopback alone.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::*;

struct Device {
    home: PathBuf,
    folder: PathBuf,
    id: String,
    port: u16,
}

struct Running(Child);

impl Device {
    fn new(world: &World, name: &str, folder: PathBuf) -> Self {
        let home = world.home().join(name);
        fs::create_dir_all(folder.join(".stfolder")).unwrap();
        let syncthing = |arguments: &[&str]| {
            let output = world
                .command("syncthing")
                .args(arguments)
                .arg("--home")
                .arg(&home)
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        syncthing(&["generate", "--no-default-folder", "--skip-port-probing"]);
        let id = syncthing(&["serve", "--device-id"]).trim().to_owned();
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        Self {
            home,
            folder,
            id,
            port,
        }
    }

    /// Everything that would reach beyond this machine is off.
    fn start(&self, world: &World, other: &Self) -> Running {
        let Self { id, port, .. } = self;
        let config = format!(
            r#"<configuration version="36">
              <folder id="notes" path="{}" type="sendreceive" rescanIntervalS="1" fsWatcherEnabled="false">
                <device id="{id}"/><device id="{other_id}"/><maxConflicts>10</maxConflicts>
              </folder>
              <device id="{id}"/>
              <device id="{other_id}"><address>tcp://127.0.0.1:{}</address></device>
              <gui enabled="false"/>
              <options>
                <listenAddress>tcp://127.0.0.1:{port}</listenAddress>
                <globalAnnounceEnabled>false</globalAnnounceEnabled><localAnnounceEnabled>false</localAnnounceEnabled>
                <relaysEnabled>false</relaysEnabled><natEnabled>false</natEnabled><stunKeepaliveStartS>0</stunKeepaliveStartS>
                <urAccepted>-1</urAccepted><crashReportingEnabled>false</crashReportingEnabled>
                <autoUpgradeIntervalH>0</autoUpgradeIntervalH><reconnectionIntervalS>5</reconnectionIntervalS>
              </options>
            </configuration>"#,
            self.folder.display(),
            other.port,
            other_id = other.id,
        );
        fs::write(self.home.join("config.xml"), config).unwrap();
        let mut command: Command = world.command("syncthing");
        command
            .args([
                "serve",
                "--no-browser",
                "--no-restart",
                "--no-upgrade",
                "--home",
            ])
            .arg(&self.home);
        Running(command.stdout(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
        self.0.wait().unwrap();
    }
}

fn has_conflict_copy(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().any(|entry| {
        entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with("Health.sync-conflict-")
    })
}

#[test]
#[ignore = "scripts/stress runs it, with Syncthing installed"]
fn a_conflict_and_a_folders_rename_expose_nothing() {
    let world = vault_with(&[
        (".obsidian-agentignore", "/Journal/\n/Health.md\n"),
        ("Health.md", SECRET),
        ("open.md", "open"),
    ]);
    for number in 0..30 {
        world.put(
            &format!("Journal/{}/{number}.md", number % 3),
            secret_text(&format!("day {number}")),
        );
    }
    let assistant = world.connect();
    let mut searches = 0;
    let mut search_until = |what: &str, is_done: &dyn Fn() -> bool| {
        eventually(what, || {
            let was_done = is_done();
            searches += 1;
            assert_eq!(found(&assistant), [""; 0]);
            was_done.then_some(())
        });
    };
    let here = Device::new(&world, "here", world.vault());
    let there = Device::new(&world, "there", world.home().join("other"));
    let _here = here.start(&world, &there);
    let running_there = there.start(&world, &here);
    let has_all = |top: PathBuf| {
        (0..30).all(|number| top.join(format!("{}/{number}.md", number % 3)).exists())
    };
    search_until("the first sync", &|| {
        has_all(there.folder.join("Journal")) && there.folder.join("Health.md").exists()
    });

    drop(running_there);
    world.put("Health.md", format!("{SECRET}, as edited here"));
    fs::write(
        there.folder.join("Health.md"),
        format!("{SECRET}, as edited there"),
    )
    .unwrap();
    fs::rename(there.folder.join("Journal"), there.folder.join("Diary")).unwrap();
    let _there = there.start(&world, &here);
    search_until("the rename and the conflict", &|| {
        has_all(world.vault().join("Diary"))
            && !world.has("Journal")
            && has_conflict_copy(&world.vault())
    });
    let causes = causes(&world);
    assert!(
        causes.contains(&"Diary: renamed".to_owned())
            && causes.iter().any(|it| it.ends_with(": copy")),
        "{causes:?}"
    );
    assert_visible(&assistant, "open.md");
    report(&format!("{searches} searches found nothing; {causes:?}"));
}
