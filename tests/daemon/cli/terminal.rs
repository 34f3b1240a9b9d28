//! A command on a pseudo-terminal, which script(1) provides.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const DEADLINE: Duration = Duration::from_secs(120);

pub struct Terminal {
    script: Child,
    output: Receiver<Vec<u8>>,
    /// Shown, and not yet passed by an `expect`.
    unread: Vec<u8>,
}

impl Terminal {
    /// `script` is that program, with the command's environment.
    pub fn start(mut script: Command, command: &str) -> Self {
        script.args([
            "--quiet",
            "--return",
            "--flush",
            "--command",
            &format!("exec {command}"),
            "/dev/null",
        ]);
        script
            .envs([("TERM", "xterm"), ("SHELL", "/bin/sh")])
            .env_remove("NO_COLOR");
        let mut script = script
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut screen = script.stdout.take().unwrap();
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut chunk) {
                let _ = sender.send(chunk[..length].to_vec());
            }
        });
        Self {
            script,
            output,
            unread: Vec::new(),
        }
    }

    /// Waits for `text`, and gives what was shown up to its end.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let deadline = Instant::now() + DEADLINE;
        loop {
            if let Some(start) = self
                .unread
                .windows(text.len())
                .position(|shown| shown == text.as_bytes())
            {
                return String::from_utf8(self.unread.drain(..start + text.len()).collect())
                    .unwrap();
            }
            assert!(
                self.read_more(deadline),
                "it ended without {text:?}: {}",
                String::from_utf8_lossy(&self.unread)
            );
        }
    }

    pub fn type_keys(&mut self, keys: &str) {
        self.script
            .stdin
            .as_mut()
            .unwrap()
            .write_all(keys.as_bytes())
            .unwrap();
    }

    pub fn type_line(&mut self, line: &str) {
        self.type_keys(&format!("{line}\r"));
    }

    /// The exit code, and the rest of what was shown.
    pub fn finish(mut self) -> (Option<i32>, String) {
        let deadline = Instant::now() + DEADLINE;
        while self.read_more(deadline) {}
        (
            self.script.wait().unwrap().code(),
            String::from_utf8_lossy(&self.unread).into_owned(),
        )
    }

    #[track_caller]
    fn read_more(&mut self, deadline: Instant) -> bool {
        match self
            .output
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            Ok(chunk) => self.unread.extend(chunk),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => {
                panic!("it hangs after: {}", String::from_utf8_lossy(&self.unread))
            }
        }
        true
    }
}

impl Drop for Terminal {
    /// The command then gets a hang-up.
    fn drop(&mut self) {
        let _ = self.script.kill();
        let _ = self.script.wait();
    }
}
