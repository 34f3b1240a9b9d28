//! What a Kanban board means for its cards.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::at_date::CardDates;
use crate::lines::{lines, slice};
use crate::note::Note;
use crate::parts::{BlockKind, Heading};

const SETTINGS_MARK: &str = "%% kanban:settings";

#[derive(Debug, Serialize, Deserialize)]
pub struct Board {
    /// The cards from this offset on are archived.
    pub archive: Option<usize>,
    /// The board's own settings, which win over the plugin's.
    pub dates: CardDates,
}

impl Board {
    /// None for a note that is no board.
    pub fn of(note: &Note, text: &str) -> Option<Self> {
        let properties = note.properties()?;
        if !properties.contains_key("kanban-plugin") {
            return None;
        }
        // Older versions of the plugin keep the settings in the frontmatter.
        let older = CardDates::of(&properties.clone().into());
        Some(Self {
            archive: archive_start(note, text),
            dates: CardDates::of(&own_settings(text).unwrap_or_default()).or(&older),
        })
    }
}

/// The plugin writes `***` and then a last heading, whose word depends on the user's language.
fn archive_start(note: &Note, text: &str) -> Option<usize> {
    let heading = note.headings.last()?;
    let start = heading.section.start;
    let above = note
        .top_blocks
        .iter()
        .rfind(|block| block.range.start < start)?;
    let is_plugins_rule = slice(text, above.range.clone()).trim() == "***";
    let is_archive =
        above.kind == BlockKind::Rule && (is_plugins_rule || heading.text == "Archive");
    is_archive.then_some(start)
}

fn own_settings(text: &str) -> Option<Value> {
    let (_, block) = text.rsplit_once(SETTINGS_MARK)?;
    let json = block.get(block.find('{')?..=block.rfind('}')?)?;
    serde_json::from_str(json).ok()
}

/// Whether the lane ticks the cards that are moved into it.
pub fn completes_cards(lane: &Heading, text: &str) -> bool {
    lines(slice(text, lane.body_start..lane.section.end))
        .map(str::trim)
        .find(|line| !line.is_empty())
        == Some("**Complete**")
}

/// The lane `Doing (3)` is called "Doing", and takes three cards.
pub fn lane_with_limit<'a>(note: &'a Note, name: &str) -> Option<&'a Heading> {
    let name = name.trim().to_lowercase();
    note.headings.iter().find(|lane| {
        let parts = lane
            .text
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        parts.is_some_and(|(title, limit)| {
            limit.parse::<u32>().is_ok() && title.trim().to_lowercase() == name
        })
    })
}
