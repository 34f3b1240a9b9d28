//! `search_notes` and `read_note`.

use itertools::Itertools;
use notes::canvas::CardText;
use notes::{quote, read_aloud};
use protocol::calls::{Read, ReadNote, SearchNotes, Spoken};
use protocol::text::decoded;
use protocol::words::first_few_of;
use protocol::{Error, ErrorKind, FileKind, Match, Page, Result, VaultPath, to_json};
use search::{Asked, Name};

use super::finding::{Purpose, Target, find, find_folder, journal_note};
use super::speech::{as_sentence, cut_short, name_aloud};
use crate::command::{Context, Reader};
use crate::obsidian_settings::settings_places;
use crate::reply_size::Paging;

const PASSAGES: usize = 4;
/// A passage that scores less than this share of the best one would only distract a small model.
const LEAST_SHARE_OF_BEST: f64 = 0.4;
/// A note of this size is given whole, so that its properties and its start aren't missed.
const SHORT_NOTE_BYTES: u64 = 500;
/// A small model's context is some 4,000 tokens, and this is about a fifth of that.
const NOTE_CHARS: usize = 3_000;
const GOES_ON: &str = "\nThe note goes on. Search the notes for the part that you need.";
const ENTRIES_NAMED: usize = 30;

impl Reader for SearchNotes {
    const PAGING: Paging = Paging::None;

    fn read(&self, context: &Context) -> Result<Spoken> {
        let mut parts = Vec::new();
        let mut scope = VaultPath::root();
        if let Some(folder) = folder_asked_about(context, &self.question) {
            parts.extend(folder_aloud(context, &folder).ok());
            scope = folder;
        }
        parts.extend(passages(context, &self.question, &scope)?);
        if parts.is_empty() {
            parts.push("The notes say nothing about that.".to_owned());
        }
        Ok(parts.join("\n\n").into())
    }

    fn summary(&self, place: &str) -> String {
        format!("Search {place} for {}", quote(&self.question))
    }
}

/// The folder in "What is in my Inbox folder?" or "the folder Old projects".
fn folder_asked_about(context: &Context, question: &str) -> Option<VaultPath> {
    let pieces = question.split(|c: char| c.is_whitespace() || matches!(c, '?' | '"' | '\''));
    let words = pieces.filter(|word| !word.is_empty()).collect_vec();
    let is_folder = |word: &&str| Name::new(word).has("folder");
    let (before, rest) = words.split_at(words.iter().position(is_folder)?);
    for length in [3, 2, 1] {
        let leading = before.len().checked_sub(length).map(|from| &before[from..]);
        for name in leading.into_iter().chain(rest.get(1..=length)) {
            // Where several folders fit, the ranking still knows their names.
            if let Ok(Some(folder)) = find_folder(context, &name.join(" ")) {
                return Some(folder);
            }
        }
    }
    None
}

/// Each starts with the name of its note.
fn passages(context: &Context, question: &str, scope: &VaultPath) -> Result<Vec<String>> {
    let mut found = context.searcher().answer(&Asked {
        question,
        scope,
        since: None,
        page: Page::new(None, Some(2 * PASSAGES as u64))?,
    })?;
    let places = settings_places(context);
    found
        .matches
        .retain(|it| !places.leaves_out(&it.path, scope));
    found.matches.truncate(PASSAGES);
    let score = |found: &Match| found.score.unwrap_or_default();
    let least_score = found.matches.first().map_or(0.0, score) * LEAST_SHARE_OF_BEST;
    let mut passages = Vec::new();
    for found in found.matches.iter().filter(|it| score(it) >= least_score) {
        let text = match short_note(context, &found.path) {
            Some(text) => text,
            None => {
                context.given().note_reply(&to_json(found));
                read_aloud(found.snippet.as_deref().unwrap_or_default())
            }
        };
        passages.push(titled(context, &found.path, &text));
    }
    Ok(passages)
}

fn short_note(context: &Context, path: &VaultPath) -> Option<String> {
    context.require_action("read").ok()?;
    let entry = context.view.locate(path).ok()??;
    if !path.is_markdown() || entry.stamp.bytes > SHORT_NOTE_BYTES {
        return None;
    }
    text_aloud(context, path, None).ok()
}

/// Without "Found", a small model may take the text for the user's, and say that it has no access.
/// A first heading that repeats the note's name is said once.
fn titled(context: &Context, path: &VaultPath, text: &str) -> String {
    let title = format!("{}:", path.stem());
    let mut lines = text.lines().filter(|line| *line != title);
    let name = name_aloud(path, context.now.date());
    format!("Found in {name}:\n{}", lines.join("\n"))
}

impl Reader for ReadNote {
    const PAGING: Paging = Paging::None;

    fn read(&self, context: &Context) -> Result<Spoken> {
        let target = find(context, &self.note, Purpose::Read)
            .map_err(|error| with_passages(error, context, &self.note))?;
        let (path, heading) = match target {
            Target::Note(path) => (path, None),
            Target::Section(path, heading) => (path, Some(heading)),
            Target::Day(day) => (journal_note(context, day)?, None),
            Target::Folder(folder) => return folder_aloud(context, &folder).map(Spoken::from),
        };
        let text = text_aloud(context, &path, heading)?;
        let text = if text.is_empty() {
            let name = name_aloud(&path, context.now.date());
            as_sentence(&format!("{name} is empty."))
        } else {
            titled(context, &path, &text)
        };
        Ok(Spoken {
            note_read: Some(path),
            ..Spoken::from(text)
        })
    }

    fn summary(&self, _: &str) -> String {
        format!("Read the note {}", quote(&self.note))
    }
}

/// A model often sends a topic as a note's name. The passages on that topic spare it another call.
pub fn with_passages(error: Error, context: &Context, said: &str) -> Error {
    if error.kind != ErrorKind::NotFound || context.require_action("search").is_err() {
        return error;
    }
    match passages(context, said, &VaultPath::root()) {
        Ok(passages) if !passages.is_empty() => {
            error.with_excerpts(passages.join(" ").replace('\n', " "))
        }
        _ => error,
    }
}

fn text_aloud(context: &Context, path: &VaultPath, heading: Option<String>) -> Result<String> {
    if path.kind() == FileKind::Canvas {
        return cards_aloud(context, path);
    }
    let call = Read {
        heading,
        limit: Some(2 * NOTE_CHARS as u64),
        ..Read::new(path.clone())
    };
    let mut page = call.read(context)?.page;
    if let Some(start) = cut_short(&page.content, NOTE_CHARS) {
        page.content.truncate(start.len());
        page.complete = false;
    }
    context.given().note_reply(&to_json(&page));
    let mut text = if path.is_markdown() {
        read_aloud(&page.content)
    } else {
        page.content
    };
    if !page.complete {
        text += GOES_ON;
    }
    Ok(text)
}

fn cards_aloud(context: &Context, canvas: &VaultPath) -> Result<String> {
    let json = context.view.open_file(canvas)?.read_all()?;
    let cards = CardText::of(&decoded(&json)).text;
    Ok(match cut_short(&cards, NOTE_CHARS) {
        Some(start) => read_aloud(start) + GOES_ON,
        None => read_aloud(&cards),
    })
}

pub fn folder_aloud(context: &Context, folder: &VaultPath) -> Result<String> {
    context.require_action("list")?;
    let entries = context.view.list(folder)?.collect_vec();
    let name = folder.name();
    if entries.is_empty() {
        return Ok(format!("The folder {name} is empty."));
    }
    let names = entries.iter().map(|entry| {
        if entry.is_folder() {
            format!("the folder {}", entry.path.name())
        } else {
            entry.path.stem().to_owned()
        }
    });
    let names = first_few_of(names, ENTRIES_NAMED, entries.len());
    Ok(format!("The folder {name} holds: {names}."))
}
