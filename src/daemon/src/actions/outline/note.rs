//! A note's properties, tags, headings and blocks.

use itertools::Itertools;
use notes::{Heading, Note};
use protocol::text::{fold_name, shorten};
use protocol::{Outline, OutlineHeading, Page, Revision, Room, VaultPath};
use serde_json::Map;

const HEADING_CHARS: usize = 400;

/// Only the headings are paged. The other lists are each cut to a share of the page, and the
/// headings get the room that is left.
pub fn outline(path: VaultPath, revision: Revision, text: &str, page: Page) -> Outline {
    let note = Note::parse(text);
    let no_properties = Map::new();
    let all_properties = note.properties().unwrap_or(&no_properties);
    let tag_names = note.tags.iter().map(|tag| tag.name.clone());
    let mut tags = tag_names
        .unique_by(|name| fold_name(name).to_string())
        .collect_vec();
    let mut blocks = note
        .blocks
        .iter()
        .map(|block| block.id.clone())
        .collect_vec();
    let total = all_properties.len() + tags.len() + blocks.len();

    let chars = page.beside(&path).room;
    let properties = Room::chars(chars / 3).keep_fields(all_properties);
    Room::chars(chars / 8).keep_first(&mut tags);
    Room::chars(chars / 8).keep_first(&mut blocks);
    let is_cut = properties.len() + tags.len() + blocks.len() < total;

    let mut outline = Outline {
        path,
        revision,
        properties,
        tags,
        headings: Vec::new(),
        blocks,
        next_offset: None,
        warnings: None,
        truncated: None,
        total: None,
    };
    if let Some(error) = note.frontmatter_error() {
        outline.warnings = Some(vec![format!("The frontmatter is broken at {error}.")]);
    }
    if is_cut {
        outline.truncated = Some(true);
        outline.total = Some(total);
    }
    let page = page.beside(&outline);
    let (headings, next_offset) = page.cut_with(&note.headings, |heading| Some(entry(heading)));
    Outline {
        headings,
        next_offset,
        ..outline
    }
}

fn entry(heading: &Heading) -> OutlineHeading {
    OutlineHeading {
        level: heading.level,
        text: shorten(&heading.text, HEADING_CHARS).into_owned(),
        offset: heading.section.start,
        bytes: heading.section.len(),
    }
}
