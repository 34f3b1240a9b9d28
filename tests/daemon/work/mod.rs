//! `jarvis-vault work` and `submit`, with a shell as the agent.

mod clients;
mod crashes;
mod handing_in;
mod keeping;
mod merging;
mod model;
mod moves;
mod sight;
mod users_renames;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::support::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_jarvis-vault");
const AGENT: &str = "coder";
const END_OF_OUTPUT: &str = "-- end of output --";

/// A vault, an assistant, and the user at a terminal.
struct Desk {
    world: World,
}

/// A running `work`, whose agent is a shell that takes our lines.
struct Shift {
    work: Child,
    output: BufReader<ChildStdout>,
    messages: PathBuf,
}

/// How a command ended.
#[derive(Debug)]
struct Ended {
    code: Option<i32>,
    printed: String,
    said: String,
}

impl Desk {
    /// Every change asks.
    fn asking(files: &[(&str, &str)]) -> Self {
        Self::in_world(World::new(json!({})), files)
    }

    /// Edits, moves and deletions don't ask.
    fn trusting(files: &[(&str, &str)]) -> Self {
        let desk = Self::asking(files);
        for effect in ["note_edit", "vault_change"] {
            desk.control(json!({"action": "grant", "assistant": AGENT, "effect": effect}));
        }
        desk
    }

    fn in_world(world: World, files: &[(&str, &str)]) -> Self {
        for (path, text) in files {
            world.put(path, text);
        }
        let desk = Self { world };
        desk.limit(json!({}));
        desk
    }

    #[track_caller]
    fn control(&self, call: Value) -> Value {
        self.world.connect().control(call).unwrap()
    }

    fn limit(&self, keys: Value) {
        self.control(with(
            &json!({"action": "set_assistant", "name": AGENT}),
            keys,
        ));
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = self.world.command(PROGRAM);
        command.env("PATH", "/usr/bin:/bin");
        command.env("TMPDIR", self.world.home());
        command.args(words).stdin(Stdio::null());
        command
    }

    fn run(&self, words: &[&str]) -> Ended {
        Ended::of(&mut self.command(words))
    }

    /// Runs the script as the agent, where nothing asks.
    fn work(&self, script: &str) -> Ended {
        self.run(&["work", "--as", AGENT, "--", "sh", "-ec", script])
    }

    /// Returns once the agent runs in its copy.
    #[track_caller]
    fn begin(&self) -> Shift {
        let mut shift = self.launch();
        assert_eq!(shift.sh("pwd"), "/work");
        shift
    }

    fn launch(&self) -> Shift {
        let messages = tempfile::NamedTempFile::new_in(self.world.home()).unwrap();
        let (file, messages) = messages.keep().unwrap();
        let mut command = self.command(&["work", "--as", AGENT, "--", "sh"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut work = command.stderr(file).spawn().unwrap();
        Shift {
            output: BufReader::new(work.stdout.take().unwrap()),
            work,
            messages,
        }
    }

    /// Runs the script as the agent, and gives the request that follows, with its files.
    #[track_caller]
    fn hand_in(&self, script: &str) -> (Shift, Value) {
        let mut shift = self.begin();
        shift.sh(script);
        let request = self.request_at_end_of(&mut shift);
        (shift, request)
    }

    #[track_caller]
    fn request_at_end_of(&self, shift: &mut Shift) -> Value {
        shift.end_agent();
        let request = self.request_unless_ended(shift);
        request.unwrap_or_else(|| panic!("nothing asked: {}", shift.said()))
    }

    fn request_unless_ended(&self, shift: &mut Shift) -> Option<Value> {
        eventually("a request, or the end", || match self.request() {
            Some(request) => Some(Some(request)),
            None => shift.work.try_wait().unwrap().map(|_| None),
        })
    }

    fn request(&self) -> Option<Value> {
        let user = self.world.connect();
        let id = user.requests().pop()?["id"].as_str()?.to_owned();
        user.call("Approvals.DescribeRequest", &id).ok()
    }

    #[track_caller]
    fn answer(&self, request: &Value, decision: &str) {
        self.world.connect().answer(request, decision).unwrap();
    }

    /// The daemon's folder for the assistant's copy of the vault.
    fn copy_folder(&self) -> Option<PathBuf> {
        let mut vaults = fs::read_dir(self.world.state().join("work").join(AGENT)).ok()?;
        Some(vaults.next()?.unwrap().path())
    }

    /// Whether any file that is kept for the copies has this text in it, or in its name.
    fn keeps(&self, text: &str) -> bool {
        let files = files_below(&self.world.state().join("work"));
        files
            .iter()
            .any(|(path, content)| path.contains(text) || content.contains(text))
    }
}

impl Shift {
    /// What the script prints.
    #[track_caller]
    fn sh(&mut self, script: &str) -> String {
        self.send(script);
        let printed = self.printed();
        printed.unwrap_or_else(|| panic!("the agent has ended: {}", self.said()))
    }

    fn send(&mut self, script: &str) {
        let input = self.work.stdin.as_mut().unwrap();
        let _ = writeln!(input, "{script}\necho; echo '{END_OF_OUTPUT}'");
    }

    /// `None` if the agent ends first.
    fn printed(&mut self) -> Option<String> {
        let mut printed = String::new();
        while self.output.read_line(&mut printed).unwrap() > 0 {
            if let Some(printed) = printed.trim_end().strip_suffix(END_OF_OUTPUT) {
                return Some(printed.trim().to_owned());
            }
        }
        None
    }

    fn end_agent(&mut self) {
        drop(self.work.stdin.take());
    }

    fn said(&self) -> String {
        fs::read_to_string(&self.messages).unwrap()
    }

    fn end(mut self) -> Ended {
        self.end_agent();
        let status = eventually("the end of work", || self.work.try_wait().unwrap());
        Ended {
            code: status.code(),
            printed: String::new(),
            said: self.said(),
        }
    }

    fn kill(mut self) {
        self.work.kill().unwrap();
        self.work.wait().unwrap();
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        let _ = self.work.kill();
        let _ = self.work.wait();
    }
}

impl Ended {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            printed: String::from_utf8_lossy(&output.stdout).trim().to_owned(),
            said: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    fn well(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    fn saying(self, words: &str) -> Self {
        assert!(self.said.contains(words), "no \"{words}\" in {self:?}");
        self
    }
}

/// What a request does, like `move a.md b.md`, in the order of the alphabet.
fn changes_in(request: &Value) -> Vec<String> {
    let mut changes = Vec::new();
    for file in request["files"].as_array().unwrap() {
        let words = ["kind", "path", "destination"].map(|key| file[key].as_str());
        changes.push(Vec::from_iter(words.into_iter().flatten()).join(" "));
    }
    changes.sort();
    changes
}

/// The text of each ordinary file, by its path.
fn files_below(top: &Path) -> Snapshot {
    let mut files = Snapshot::new();
    let mut waiting = vec![top.to_owned()];
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().unwrap().is_dir() {
                waiting.push(path);
            } else if entry.file_type().unwrap().is_file() {
                let content = fs::read(&path).unwrap_or_default();
                let name = path.strip_prefix(top).unwrap().display().to_string();
                files.insert(name, String::from_utf8_lossy(&content).into_owned());
            }
        }
    }
    files
}
