//! A user's shell in a scratch home.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use super::terminal::Terminal;
use super::{programs, succeeded};
use crate::support::{Value, World, column, eventually, json};

pub struct Shell {
    pub world: World,
}

/// A `jarvis-vault call` that waits for its answer. Dropping it ends the assistant.
pub struct Waiting {
    pub id: String,
    call: Option<Child>,
}

impl Shell {
    /// The daemon runs, and nothing is set up.
    pub fn fresh() -> Self {
        let mut world = World::bare();
        world.start();
        Self { world }
    }

    /// An adopted vault with these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let mut world = World::bare();
        for (path, text) in files {
            world.put(path, text);
        }
        world.open(json!({}));
        Self { world }
    }

    pub fn vault(&self) -> PathBuf {
        self.world.vault()
    }

    #[track_caller]
    pub fn file(&self, path: &str) -> String {
        self.world.text(path)
    }

    /// A path in the working folder.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.world.home().join(name)
    }

    /// With the built programs on its path.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.world.command(program);
        command.env(
            "PATH",
            format!(
                "{}:{}",
                programs().display(),
                std::env::var("PATH").unwrap()
            ),
        );
        command.env("TMPDIR", self.world.home());
        command
    }

    /// `line` is what follows `jarvis-vault`, quoted as for a shell.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program("jarvis-vault");
        command
            .args(shlex::split(line).unwrap())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str, input: &[u8]) -> Output {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        // It may refuse before it has read all.
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap()
    }

    /// Gives its standard output.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        succeeded(self.run(line, b""))
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("--json {line}"))).unwrap()
    }

    /// Gives its standard error.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32) -> String {
        let output = self.run(line, b"");
        let told = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), output.stdout.as_slice()),
            (Some(code), &b""[..]),
            "{line}: {told}"
        );
        told
    }

    pub fn on_terminal(&self, line: &str, variables: &[(&str, &str)]) -> Terminal {
        let mut script = self.program("script");
        script.envs(variables.iter().copied());
        Terminal::start(script, &format!("jarvis-vault {line}"))
    }

    /// Sends a call that must ask.
    #[track_caller]
    pub fn ask(&self, request: &Value) -> Waiting {
        let user = self.world.connect();
        let before = Value::from(user.requests());
        let mut call = self
            .command("--json call")
            .arg(request.to_string())
            .spawn()
            .unwrap();
        let id = eventually("the request", || {
            assert!(
                call.try_wait().unwrap().is_none(),
                "it didn't ask: {request}"
            );
            let now = Value::from(user.requests());
            column(&now, "id")
                .into_iter()
                .find(|id| !column(&before, "id").contains(id))
                .map(str::to_owned)
        });
        Waiting {
            id,
            call: Some(call),
        }
    }
}

impl Waiting {
    /// The reply, or the error's name.
    pub fn outcome(mut self) -> Result<Value, String> {
        let output = self.call.take().unwrap().wait_with_output().unwrap();
        if output.status.success() {
            return Ok(serde_json::from_slice(&output.stdout).unwrap());
        }
        Err(
            serde_json::from_slice::<Value>(&output.stderr).unwrap()["error"]
                .as_str()
                .unwrap()
                .to_owned(),
        )
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some(call) = &mut self.call {
            let _ = call.kill();
            let _ = call.wait();
        }
    }
}
