//! Feeding a long note to the Markdown parser in pieces, since its tree is many times the size of
//! its input.
//!
//! Each piece starts at a top-level block or list item, so the result is that of one parse. Only a
//! paragraph, table or quote of megabytes is cut, between two lines.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::found::Collected;
use super::walk::Walk;
use crate::lines::{line_start, next_line, slice};

pub const PARSER_OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_MATH);
pub const PIECE_BYTES: usize = 256 << 10;
/// Longer than any block that one write can make.
const WHOLE_BLOCK_BYTES: usize = 2 << 20;

/// Adds to `found` what is in `range`.
pub fn read(text: &str, range: Range<usize>, found: Collected, piece_bytes: usize) -> Collected {
    let mut walk = Walk::new(text, range.start, found);
    let mut start = range.start;
    let mut length = piece_bytes;
    while start < range.end {
        let end = next_line(text, start.saturating_add(length)).min(range.end);
        let mut read_to = read_piece(&mut walk, text, start..end, end == range.end);
        if read_to == start
            && end - start > WHOLE_BLOCK_BYTES
            && let Some(cut) = cut_inside_block(text, start..end)
        {
            read_to = read_piece(&mut walk, text, start..cut, true);
            walk.continue_block();
        }
        length = if read_to > start {
            piece_bytes
        } else {
            2 * (end - start)
        };
        start = read_to;
    }
    walk.finish(range.end)
}

/// The start of the last line of `piece`, if the block that fills the piece can be read on from
/// there.
fn cut_inside_block(text: &str, piece: Range<usize>) -> Option<usize> {
    let first_event =
        |range: Range<usize>| Parser::new_ext(slice(text, range), PARSER_OPTIONS).next();
    let cut = Some(line_start(text, piece.end - 1)).filter(|&cut| cut > piece.start)?;
    match (first_event(piece.clone())?, first_event(cut..piece.end)?) {
        (Event::Start(Tag::Paragraph | Tag::Table(_)), Event::Start(Tag::Paragraph))
        | (Event::Start(Tag::BlockQuote(_)), Event::Start(Tag::BlockQuote(_))) => Some(cut),
        _ => None,
    }
}

/// Returns where it stopped: before a block that may go on past the piece.
fn read_piece(walk: &mut Walk, text: &str, piece: Range<usize>, is_last: bool) -> usize {
    let source = slice(text, piece.clone());
    let last_line = line_start(text, piece.start + source.trim_ascii_end().len()).max(piece.start);
    let shifted = |range: &Range<usize>| piece.start + range.start..piece.start + range.end;
    let mut read_to = piece.end;
    let mut events = Parser::new_ext(source, PARSER_OPTIONS).into_offset_iter();
    for (event, range) in events.by_ref() {
        let range = shifted(&range);
        let may_go_on = !is_last && range.end > last_line;
        if may_go_on && matches!(&event, Event::Start(tag) if walk.can_resume_at(tag)) {
            let first_character = range.end - slice(text, range).trim_ascii_start().len();
            read_to = line_start(text, first_character).max(piece.start);
            walk.pause();
            break;
        }
        walk.take(event, range);
    }
    for (_, definition) in events.reference_definitions().iter() {
        let range = shifted(&definition.span);
        if range.start < read_to {
            walk.link_definition(range, &definition.dest);
        }
    }
    read_to
}
