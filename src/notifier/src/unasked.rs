//! The undo notice: what an assistant has changed without asking, once it pauses.

use std::collections::HashMap;
use std::time::Duration;

use client::words;
use protocol::DescribedChanges;
use tokio::time::Instant;

use super::button::Button;
use super::notice::{Abilities, Notice, first_names};

const PAUSE: Duration = Duration::from_secs(5);
/// An assistant that never pauses gets a notice after this many changes.
const MOST_CHANGES: usize = 1_000;

/// A change that went through on a grant or a setting.
#[derive(Debug)]
pub struct UnaskedChange {
    pub assistant: String,
    /// The name by which the user knows the assistant, or else its program.
    pub asker: String,
    pub vault: String,
    pub vault_title: String,
    /// Its number in the checkpoints.
    pub change: i64,
}

/// The changes of one assistant in one vault that one notice names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Batch {
    pub author: Author,
    pub changes: Vec<i64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Author {
    pub assistant: String,
    /// For people.
    pub name: String,
    pub vault: String,
    pub vault_title: String,
}

/// The changes whose assistants haven't paused yet.
#[derive(Default)]
pub struct Gathering(HashMap<Author, Gathered>);

struct Gathered {
    changes: Vec<i64>,
    due: Instant,
}

impl Gathering {
    pub fn add(&mut self, unasked: UnaskedChange) {
        let author = Author {
            name: words::assistant(&unasked.assistant, &unasked.asker),
            assistant: unasked.assistant,
            vault: unasked.vault,
            vault_title: unasked.vault_title,
        };
        let now = Instant::now();
        let gathered = self.0.entry(author).or_insert(Gathered {
            changes: Vec::new(),
            due: now,
        });
        gathered.changes.push(unasked.change);
        gathered.due = if gathered.changes.len() < MOST_CHANGES {
            now + PAUSE
        } else {
            now
        };
    }

    /// Waits for a pause. While nothing is gathered it sets no timer. Nothing is lost if the wait
    /// is given up.
    pub async fn next(&mut self) -> Batch {
        let first = self.0.iter().min_by_key(|(_, gathered)| gathered.due);
        let Some((author, gathered)) = first else {
            return std::future::pending().await;
        };
        tokio::time::sleep_until(gathered.due).await;
        let author = author.clone();
        let changes = self.0.remove(&author).map(|gathered| gathered.changes);
        Batch {
            author,
            changes: changes.unwrap_or_default(),
        }
    }
}

/// The notice of one batch.
#[derive(Debug, Clone)]
pub struct Report {
    pub batch: Batch,
    /// `None` while the vault doesn't answer.
    pub described: Option<Box<DescribedChanges>>,
    pub is_stopped: bool,
}

impl Report {
    pub fn notice(&self, remark: Option<&str>, abilities: Abilities) -> Notice {
        let author = &self.batch.author;
        let title = if self.is_stopped {
            tr!("{name} is stopped", name = author.name)
        } else {
            tr!(
                "{name} changed “{vault}”",
                name = author.name,
                vault = author.vault_title
            )
        };
        let hint = tr!("To undo, open Jarvis Vault or run “jarvis-vault undo”.");
        let mut notice = Notice::new(&title).with_hint(hint, abilities);
        if let Some(remark) = remark {
            notice.add_start(remark, 2);
        }
        match &self.described {
            Some(described) => describe(&mut notice, described),
            None => notice.add_line(&tr_count!(
                "It made {count} change without asking",
                "It made {count} changes without asking",
                self.batch.changes.len()
            )),
        }
        notice.buttons = vec![Button::Review, Button::Undo];
        if self.is_stopped {
            notice.add_line(tr!(
                "To let it go on, open Jarvis Vault or run “jarvis-vault resume”"
            ));
        } else {
            notice.buttons.push(Button::Stop);
        }
        notice
    }
}

fn describe(notice: &mut Notice, described: &DescribedChanges) {
    notice.add_start(&described.meaning.in_words(), 3);
    if !described.unseen.is_empty() {
        let line = tr!(
            "Links were also mended in notes that it can’t see: {notes}",
            notes = first_names(&described.unseen)
        );
        notice.add_start(&line, 3);
    }
    notice.add_whole(&described.meaning.details(), 0);
    notice.add_paths(&described.paths);
}
