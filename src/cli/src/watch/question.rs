//! One question about a request, which may expire or be answered elsewhere meanwhile.

use std::io::IsTerminal;
use std::time::Duration;

use protocol::{OpenRequest, Resolution};

use super::inbox::{Event, Inbox};
use crate::keyboard::Keyboard;
use crate::output::{self, BAD, CAUTION, FAINT, Line, STRONG, say};
use crate::{Result, words};

const COUNTDOWN_SECONDS: i64 = 60;
const TICK: Duration = Duration::from_millis(250);

pub enum Asked<T> {
    Answer(T),
    /// The request is no longer open, and the user has been told.
    Gone,
    InputEnded,
}

pub struct Question<'a> {
    pub request: &'a OpenRequest,
    pub inbox: &'a mut Inbox,
    pub keyboard: &'a mut Keyboard,
}

impl Question<'_> {
    /// Asks until `understand` takes a line. There is no default, so Enter alone allows nothing.
    pub async fn ask<T>(
        &mut self,
        prompt: &str,
        understand: impl Fn(&str) -> Option<T>,
    ) -> Result<Asked<T>> {
        loop {
            match self.line(prompt).await? {
                Asked::Answer(typed) => match understand(&typed) {
                    Some(answer) => return Ok(Asked::Answer(answer)),
                    None => say(Line::styled(
                        CAUTION,
                        "That is not on offer. Type one of the above, then Enter.",
                    ))?,
                },
                Asked::Gone => return Ok(Asked::Gone),
                Asked::InputEnded => return Ok(Asked::InputEnded),
            }
        }
    }

    async fn line(&mut self, prompt: &str) -> Result<Asked<String>> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let can_redraw = std::io::stdout().is_terminal() && !is_dumb;
        let counts_down = can_redraw && self.request.expires_at.is_some();
        let mut shown = self.footer();
        say(shown.clone())?;
        output::prompt(Line::styled(STRONG, prompt))?;
        loop {
            tokio::select! {
                line = self.keyboard.line() => {
                    if line.is_none() || !self.keyboard.is_terminal() {
                        say(line.as_deref().unwrap_or_default())?;
                    }
                    return Ok(line.map_or(Asked::InputEnded, Asked::Answer));
                }
                event = self.inbox.event() => {
                    if let Some(why) = ending(&event?, &self.request.id) {
                        say("")?;
                        say(Line::styled(CAUTION, why))?;
                        return Ok(Asked::Gone);
                    }
                }
                () = tokio::time::sleep(TICK), if counts_down => {}
            }
            let footer = self.footer();
            if can_redraw && footer != shown {
                output::rewrite_line_above(footer.clone())?;
                shown = footer;
            }
        }
    }

    /// Stands above the prompt, and counts the last minute down.
    fn footer(&self) -> Line {
        let left = words::time_left(self.request.expires_at);
        let time = match self.request.expires_at.map(words::seconds_until) {
            Some(..=COUNTDOWN_SECONDS) => Line::styled(BAD.bold(), left).and(", then it is denied"),
            _ => Line::styled(FAINT, left),
        };
        match self.inbox.waiting() {
            0 => time,
            more => time.and_styled(FAINT, format!(" · {more} more waiting")),
        }
    }
}

fn ending(event: &Event, asked_about: &str) -> Option<&'static str> {
    match event {
        Event::Resolved(id, outcome) if id == asked_about => Some(match outcome.parse() {
            Ok(Resolution::Allowed) => "It was allowed elsewhere.",
            Ok(Resolution::Denied) => "It was denied elsewhere.",
            Ok(Resolution::Expired) => "It expired, so nothing was changed.",
            Ok(Resolution::Withdrawn) | Err(_) => "It was withdrawn, so nothing was changed.",
        }),
        Event::DaemonStopped => {
            Some("The daemon has stopped, and dropped the request. Waiting for it to come back.")
        }
        _ => None,
    }
}
