//! Lines from standard input, read only on demand so that an editor can have the terminal.

use std::io::{BufRead, IsTerminal, Read};
use std::time::Duration;

use protocol::text;
use rustix::termios::{QueueSelector, tcflush};
use tokio::task::JoinHandle;

const LINE_BYTES: u64 = 4096;
/// Nobody reads a request faster.
const GLANCE: Duration = Duration::from_millis(400);

pub struct Keyboard {
    is_terminal: bool,
    /// A read can't be called off, so a read that was given up serves the next question.
    reading: Option<JoinHandle<Option<String>>>,
    /// A piped line that came before its question.
    early: Option<String>,
}

impl Keyboard {
    pub fn new() -> Self {
        Self {
            is_terminal: std::io::stdin().is_terminal(),
            reading: None,
            early: None,
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Trimmed and in lower case. None at the end of the input.
    pub async fn line(&mut self) -> Option<String> {
        if self.early.is_some() {
            return self.early.take();
        }
        let line = self
            .reading
            .get_or_insert_with(|| tokio::task::spawn_blocking(read_line))
            .await;
        self.reading = None;
        line.ok().flatten()
    }

    /// Waits for the end of the input while no question is open.
    pub async fn ended(&mut self) {
        while let Some(line) = self.line().await {
            if !self.is_terminal {
                self.early = Some(line);
                std::future::pending::<()>().await;
            }
        }
    }

    /// What was typed before a request was shown, or just as it appeared, is no answer to it.
    pub async fn forget_typed(&mut self) {
        if self.is_terminal {
            tokio::time::sleep(GLANCE).await;
            let _ = tcflush(std::io::stdin(), QueueSelector::IFlush);
            self.reading.take_if(|reading| reading.is_finished());
        }
    }
}

fn read_line() -> Option<String> {
    let mut line = Vec::new();
    let mut stdin = std::io::stdin().lock();
    let mut limited = stdin.by_ref().take(LINE_BYTES);
    let length = limited.read_until(b'\n', &mut line).ok()?;
    if length == 0 {
        return None;
    }
    if length as u64 == LINE_BYTES && !line.ends_with(b"\n") {
        stdin.skip_until(b'\n').ok()?;
    }
    Some(
        text::without_bom(&String::from_utf8_lossy(&line))
            .trim()
            .to_lowercase(),
    )
}
