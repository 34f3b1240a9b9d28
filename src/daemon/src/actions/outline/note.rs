//! A note's properties, tags, headings and blocks.

use std::collections::HashSet;

use notes::{Heading, Note};
use protocol::text::{fold_name, shorten};
use protocol::{Outline, OutlineHeading, Page, Revision, VaultPath, json_chars, keep_within};
use serde_json::{Map, Value};

const HEADING_CHARS: usize = 400;

/// Only the headings are paged. They get the room that the other lists, each cut to its share,
/// leave.
pub fn outline(path: VaultPath, revision: Revision, text: &str, page: Page) -> Outline {
    let note = Note::parse(text);
    let mut seen = HashSet::new();
    let tags = note
        .tags
        .iter()
        .filter(|tag| seen.insert(fold_name(&tag.name)));
    let mut tags: Vec<_> = tags.map(|tag| tag.name.clone()).collect();
    let mut blocks: Vec<_> = note.blocks.iter().map(|block| block.id.clone()).collect();
    let total = note.properties().map_or(0, Map::len) + tags.len() + blocks.len();
    let room = page.beside(&path).room;
    let properties = note
        .properties()
        .map(|all| those_that_fit(all, room / 3))
        .unwrap_or_default();
    keep_within(&mut tags, room / 8);
    keep_within(&mut blocks, room / 8);
    let is_cut = properties.len() + tags.len() + blocks.len() < total;

    let mut outline = Outline {
        path,
        revision,
        properties,
        tags,
        headings: Vec::new(),
        blocks,
        next_offset: None,
        warnings: note
            .frontmatter_error()
            .map(|error| vec![format!("The frontmatter is broken at {error}.")]),
        truncated: is_cut.then_some(true),
        total: is_cut.then_some(total),
    };
    (outline.headings, outline.next_offset) = page
        .beside(&outline)
        .cut_with(&note.headings, |own| Some(entry(own)));
    outline
}

fn entry(heading: &Heading) -> OutlineHeading {
    let text = shorten(&heading.text, HEADING_CHARS).into_owned();
    OutlineHeading {
        level: heading.level,
        text,
        offset: heading.section.start,
        bytes: heading.section.len(),
    }
}

/// One long value doesn't push out the short ones after it.
fn those_that_fit(properties: &Map<String, Value>, mut room: usize) -> Map<String, Value> {
    let fitting = properties.iter().filter(|property| {
        let left = room.checked_sub(json_chars(property));
        room = left.unwrap_or(room);
        left.is_some()
    });
    fitting
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
