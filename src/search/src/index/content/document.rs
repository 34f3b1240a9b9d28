//! All that the index keeps of one file.

use std::io;
use std::ops::ControlFlow;

use notes::can_hold_links;
use protocol::VaultPath;
use vault::VisibleFile;

use super::counts::Counts;
use super::label::Label;
use super::parsed::Parsed;
use super::read::{LARGE_WINDOW, PARSING_WINDOW, each_window};
use super::searched::{Origin, Searched};
use crate::query::searched_name;
use crate::recall;
use crate::text::{Window, fold, heading_lines, printed_length, tokens};

/// Nothing in extracted text is parsed, so it can be taken in small pieces.
const EXTRACTED_WINDOW: usize = 256 << 10;

/// Where in a note a word stands.
#[derive(Debug, Clone, Copy)]
pub enum Zone {
    Text,
    Heading,
    Name,
}

impl Zone {
    pub const ALL: [Self; 3] = [Self::Text, Self::Heading, Self::Name];
}

pub fn folded_name(path: &VaultPath) -> String {
    fold(searched_name(path))
}

#[derive(Default)]
pub struct Document {
    /// By [`Zone`].
    pub words: [Counts; 3],
    pub recall: Counts,
    /// The [`printed_length`] of its text.
    pub length: u32,
    pub parsed: Parsed,
}

impl Document {
    /// `None` if `stopped` became true on the way.
    pub fn of(searched: &Searched, stopped: impl Fn() -> bool) -> io::Result<Option<Self>> {
        let file = &searched.text;
        let mut document = Self::default();
        document.words[Zone::Text as usize] = Counts::for_text(file.stamp.bytes as usize);
        document.recall = Counts::for_text(file.stamp.bytes as usize);
        if let Origin::Canvas { file, .. } | Origin::Name(file) = &searched.origin
            && can_hold_links(&file.path)
        {
            document.parsed = Parsed::of(file)?;
        }
        if let Some(why) = searched.no_text() {
            let why = why.said_of(&searched.text.path);
            document.parsed.fault("no_text", &format!("It {why}."));
        }

        let is_note = matches!(searched.origin, Origin::Note);
        let window_bytes = if is_note {
            PARSING_WINDOW
        } else {
            EXTRACTED_WINDOW
        };
        let mut lists_all_tokens = true;
        each_window(file, window_bytes, |window| {
            if is_note {
                document.parsed.add(file, window);
            }
            recall_terms_in(&file.path, window, &mut |term| {
                document.recall.add_word(term)
            });
            if window.splits_word {
                lists_all_tokens = false;
            }
            if lists_all_tokens {
                lists_all_tokens = document.add_text(window.text());
            }
            if stopped() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;

        if lists_all_tokens {
            document.add_tokens(Zone::Name, &folded_name(&file.path));
        } else {
            document.words = Default::default();
            document.recall.drop_random();
            document.parsed.labels.insert(Label::Unlisted.with(""));
        }
        if document.recall.is_full() {
            document.recall = Counts::default();
            document
                .parsed
                .labels
                .insert(Label::UnlistedForRecall.with(""));
        }
        if stopped() {
            return Ok(None);
        }
        Ok(Some(document))
    }

    /// Returns whether the document's tokens still fit.
    fn add_text(&mut self, text: &str) -> bool {
        let folded = fold(text);
        self.length = self.length.saturating_add(printed_length(&folded));
        self.add_tokens(Zone::Text, &folded);
        for (_, line) in heading_lines(&folded) {
            self.add_tokens(Zone::Heading, line);
        }
        let counts = &self.words[Zone::Text as usize];
        !counts.is_full() && !counts.holds_encoded_data()
    }

    fn add_tokens(&mut self, zone: Zone, folded: &str) {
        for token in tokens(folded) {
            self.words[zone as usize].add(token);
        }
    }
}

fn recall_terms_in(path: &VaultPath, window: &Window<'_>, emit: &mut dyn FnMut(&str)) {
    match window.start() {
        0 => recall::terms_of_note(path, window.text(), emit),
        _ => recall::terms_of_more(window.text(), emit),
    }
}

/// What [`Document::recall`] counts.
pub fn each_recall_term(file: &VisibleFile, emit: &mut dyn FnMut(&str)) -> io::Result<()> {
    each_window(file, LARGE_WINDOW, |window| {
        recall_terms_in(&file.path, window, emit);
        ControlFlow::Continue(())
    })
}
