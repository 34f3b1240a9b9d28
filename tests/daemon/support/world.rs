//! The scratch home, its bus and its daemon.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{Peer, Value, eventually, json, with};

/// With no service folders, so that nothing installed on the machine is started by activation.
const BUS_CONFIG: &str = r#"<busconfig>
  <type>session</type><listen>unix:tmpdir=/tmp</listen><auth>EXTERNAL</auth>
  <policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
  <limit name="max_incoming_bytes">1000000000</limit><limit name="max_outgoing_bytes">1000000000</limit>
  <limit name="max_message_size">1000000000</limit><limit name="max_replies_per_connection">50000</limit>
</busconfig>"#;

pub struct World {
    folder: TempDir,
    pub address: String,
    bus: Child,
    daemon: Option<Child>,
    /// Put before the daemon's command line, like `strace …` or `env TZ=…`.
    pub wrapper: Vec<String>,
    /// How far the programs' local time is ahead of UTC.
    zone_hours: i8,
}

impl World {
    /// A bus and an empty home: no settings, no vault, no daemon.
    pub fn bare() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("jarvis-test-")
            .tempdir()
            .unwrap();
        fs::write(folder.path().join("bus.conf"), BUS_CONFIG).unwrap();
        let (bus, address) = start_bus(folder.path());
        Self {
            folder,
            address,
            bus,
            daemon: None,
            wrapper: Vec::new(),
            zone_hours: 0,
        }
    }

    /// A bare world in the time zone where it is noon now, so that no midnight passes during the
    /// test.
    pub fn at_noon() -> Self {
        let mut world = Self::bare();
        world.zone_hours = 12 - TimeZone::UTC.to_datetime(Timestamp::now()).hour();
        world
    }

    /// The date that the programs take for today.
    pub fn today(&self) -> Date {
        Offset::constant(self.zone_hours)
            .to_datetime(Timestamp::now())
            .date()
    }

    /// A running daemon with the tool on, an empty vault, and these settings too.
    pub fn new(settings: Value) -> Self {
        let mut world = Self::bare();
        world.open(settings);
        world
    }

    /// Like [`Self::new`], where edits and moves don't ask.
    pub fn trusting() -> Self {
        Self::new(json!({
            "obsidianAutoApprove": true,
            "obsidianAutoApproveEffects": ["note_edit", "vault_change"]
        }))
    }

    /// Turns a bare world into one like [`Self::new`], adopting the files that have been put there.
    pub fn open(&mut self, settings: Value) {
        fs::create_dir_all(self.vault()).unwrap();
        self.save_config(
            with(
                &json!({"obsidianEnabled": true, "obsidianVaultPath": self.vault()}),
                settings,
            )
            .to_string(),
        );
        self.start();
        self.connect().control(json!({"action": "adopt"})).unwrap();
    }

    pub fn home(&self) -> &Path {
        self.folder.path()
    }

    pub fn vault(&self) -> PathBuf {
        self.home().join("vault")
    }

    pub fn config_file(&self) -> PathBuf {
        self.home().join(".config/jarvis/config.json")
    }

    pub fn state(&self) -> PathBuf {
        self.home().join(".local/state/jarvis")
    }

    pub fn cache(&self) -> PathBuf {
        self.home().join(".cache/jarvis")
    }

    pub fn save_config(&self, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.config_file().parent().unwrap()).unwrap();
        fs::write(self.config_file(), text).unwrap();
    }

    pub fn config(&self) -> Value {
        serde_json::from_slice(&fs::read(self.config_file()).unwrap()).unwrap()
    }

    pub fn configure(&self, settings: Value) {
        self.connect()
            .control(json!({"action": "configure", "settings": settings}))
            .unwrap();
    }

    pub fn connect(&self) -> Peer {
        Peer::connect(&self.address)
    }

    /// A program that knows only this home and this bus.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("LANG", "C.UTF-8");
        // POSIX counts the hours westward.
        command.env(
            "TZ",
            if self.zone_hours == 0 {
                "UTC".to_owned()
            } else {
                format!("LOCAL{}", -self.zone_hours)
            },
        );
        command
            .env("HOME", self.home())
            .env("DBUS_SESSION_BUS_ADDRESS", &self.address)
            .current_dir(self.home());
        command
    }

    /// As root it gives up the right to ignore file modes, so that it meets them as a user does.
    pub fn daemon_command(&self) -> Command {
        let mut command = self.command("env");
        if rustix::process::geteuid().is_root() {
            command.args([
                "setpriv",
                "--bounding-set=-dac_override,-dac_read_search",
                "--inh-caps=-all",
            ]);
        }
        // Another build can stand in, to see that a new test fails on the last release.
        let daemon = std::env::var_os("JARVIS_DAEMON")
            .unwrap_or_else(|| env!("CARGO_BIN_EXE_jarvis-vaultd").into());
        command.args(&self.wrapper).arg(daemon);
        command
    }

    pub fn start(&mut self) {
        assert!(self.daemon.is_none(), "the daemon is running");
        let messages = File::options()
            .create(true)
            .append(true)
            .open(self.home().join("daemon.log"))
            .unwrap();
        let peer = self.connect();
        eventually("the last daemon's name to be free", || {
            peer.daemon_process().is_none().then_some(())
        });
        let mut command = self.daemon_command();
        let daemon = self.daemon.insert(
            command
                .stdin(Stdio::null())
                .stderr(messages)
                .spawn()
                .unwrap(),
        );
        let ended = eventually("the daemon", || {
            daemon
                .try_wait()
                .unwrap()
                .map(Some)
                .or(peer.daemon_process().map(|_| None))
        });
        assert!(
            ended.is_none(),
            "the daemon ended with {ended:?}: {}",
            self.messages()
        );
    }

    /// What the daemons have written to standard error.
    pub fn messages(&self) -> String {
        fs::read_to_string(self.home().join("daemon.log")).unwrap_or_default()
    }

    pub fn daemon_process(&self) -> u32 {
        self.connect()
            .daemon_process()
            .expect("the daemon is not on the bus")
    }

    pub fn stop(&mut self) -> ExitStatus {
        self.end(Signal::TERM)
    }

    pub fn kill(&mut self) -> ExitStatus {
        self.end(Signal::KILL)
    }

    /// Returns once no thread of the daemon runs.
    pub fn freeze(&self) {
        let daemon = self.daemon.as_ref().unwrap();
        kill_process(Pid::from_child(daemon), Signal::STOP).unwrap();
        let is_stopped = |task: fs::DirEntry| {
            fs::read_to_string(task.path().join("status"))
                .map_or(true, |status| status.contains("stop"))
        };
        let tasks = || {
            fs::read_dir(format!("/proc/{}/task", daemon.id()))
                .unwrap()
                .flatten()
        };
        eventually("the daemon to stop", || {
            tasks().all(is_stopped).then_some(())
        });
    }

    pub fn thaw(&self) {
        kill_process(Pid::from_child(self.daemon.as_ref().unwrap()), Signal::CONT).unwrap();
    }

    pub fn restart(&mut self) {
        assert!(self.stop().success());
        self.start();
    }

    /// Ends the bus under the daemon, waits for the daemon's end, and starts a new bus.
    pub fn replace_bus(&mut self) -> ExitStatus {
        end_child(&mut self.bus, Signal::TERM);
        let mut daemon = self.daemon.take().unwrap();
        (self.bus, self.address) = start_bus(self.home());
        eventually("the daemon's end", || daemon.try_wait().unwrap())
    }

    fn end(&mut self, signal: Signal) -> ExitStatus {
        end_child(
            &mut self.daemon.take().expect("no daemon is running"),
            signal,
        )
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some(daemon) = &mut self.daemon {
            end_child(daemon, Signal::KILL);
        }
        end_child(&mut self.bus, Signal::TERM);
        let messages = self.messages();
        if std::thread::panicking() {
            let lines: Vec<&str> = messages.lines().collect();
            eprintln!(
                "The daemon's last messages:\n{}",
                lines[lines.len().saturating_sub(15)..].join("\n")
            );
        } else {
            assert!(!messages.contains("panicked at"), "{messages}");
        }
    }
}

fn end_child(child: &mut Child, signal: Signal) -> ExitStatus {
    if child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(child), signal).unwrap();
    }
    child.wait().unwrap()
}

fn start_bus(home: &Path) -> (Child, String) {
    let mut command = Command::new("dbus-daemon");
    command
        .args(["--nofork", "--print-address", "--config-file"])
        .arg(home.join("bus.conf"));
    let mut bus = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("dbus-daemon is not installed");
    let mut address = String::new();
    BufReader::new(bus.stdout.as_mut().unwrap())
        .read_line(&mut address)
        .unwrap();
    (bus, address.trim().to_owned())
}
