//! A note's `base` code blocks.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::Offsets;
use crate::body_start;
use crate::lines::{slice, without_lone_returns};

#[derive(Debug, Default)]
pub struct BaseBlock {
    /// Without the indentation and `>` marks of what the block stands in.
    pub yaml: String,
    offsets: Offsets,
}

impl BaseBlock {
    pub(crate) fn offset_in_note(&self, offset: usize) -> usize {
        self.offsets.source(offset)
    }
}

pub fn base_blocks(note: &str) -> Vec<BaseBlock> {
    let follows_a_fence = |at: usize| {
        slice(note, 0..at)
            .trim_end_matches([' ', '\t'])
            .ends_with(['`', '~'])
    };
    if !memchr::memmem::find_iter(note.as_bytes(), "base").any(follows_a_fence) {
        return Vec::new();
    }
    let start = body_start(note);
    let note = without_lone_returns(note);
    let mut blocks = Vec::new();
    let mut open = None::<BaseBlock>;
    for (event, range) in Parser::new(slice(&note, start..note.len())).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _)
                if info.split_whitespace().next() == Some("base") =>
            {
                open = Some(BaseBlock::default());
            }
            (Event::Text(text), Some(block)) => {
                block.offsets.align(block.yaml.len(), start + range.start);
                block.yaml.push_str(&text);
            }
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}
