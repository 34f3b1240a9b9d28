//! Replacing the text of a block. Its `^id` stays, so that links to it go on working.

use protocol::Result;

use crate::frontmatter::body_start;
use crate::lines::{line_end_at, line_start, next_line, slice, splice, with_line_ends};
use crate::parts::Block;
use crate::structure::Structure;
use crate::target;
use crate::tasks::{after_bullet, checkbox};

pub fn replace(text: &str, id: &str, replacement: &str) -> Result<String> {
    let blocks = Structure::read(text, body_start(text)).found.blocks;
    let block = target::block(&blocks, text, id)?;
    let replacement = without_id(replacement, &block.id);
    if replacement.is_empty() {
        return Ok(remove(text, block));
    }
    let old = slice(text, block.range.start..block.text_end);
    let marker = slice(text, block.text_end..block.range.end);
    let id_is_inline = !marker.contains('\n');

    let mut new = dressed_like(old, replacement, marker.matches('\n').count() < 2);
    let outer = slice(text, line_start(text, block.range.start)..block.range.start);
    // After a blank line, only indented text is still in the item.
    let bullet = after_bullet(&new).map_or(0, |rest| new.len() - rest.len());
    if bullet > 0
        && new.contains("\n\n")
        && after_bullet(replacement).is_none()
        && outer.trim().is_empty()
    {
        new = new.replace("\n\n", &format!("\n\n{outer}{:bullet$}", ""));
    }
    if outer.contains('>') && !new.contains("\n>") {
        new = new.replace(
            '\n',
            &format!("\n{}", outer.replace(|c| c != '>' && c != '\t', " ")),
        );
    }
    // An id can't share a line with a fence or a table's row.
    let last_line = new.lines().next_back().unwrap_or_default().trim_start();
    let needs_own_line = ["```", "~~~", "|", "$$"]
        .iter()
        .any(|mark| last_line.starts_with(mark));
    let mut end = block.text_end;
    if id_is_inline && (needs_own_line || marker.starts_with('^')) {
        new.push_str(if needs_own_line { "\n\n" } else { " " });
        end = block.range.end - block.id.len() - 1;
    }
    Ok(splice(
        text,
        [(
            block.range.start..end,
            with_line_ends(&new, line_end_at(text, block.range.start)),
        )],
    ))
}

/// A block as `read` gives it ends in its id.
fn without_id<'a>(replacement: &'a str, id: &str) -> &'a str {
    let replacement = replacement.trim_ascii();
    replacement
        .strip_suffix(id)
        .and_then(|rest| rest.strip_suffix('^'))
        .map_or(replacement, |rest| {
            rest.strip_suffix("\n> ").unwrap_or(rest).trim_ascii_end()
        })
}

/// Plain text takes over the old text's quote marks, bullet, checkbox or `#` marks. An id after a
/// blank line names a whole list, and not its first item.
fn dressed_like(old: &str, new: &str, id_ends_it: bool) -> String {
    if new.starts_with('>') || after_marks(new).is_some() {
        return new.to_owned();
    }
    if old.starts_with('>') {
        return format!("> {}", new.replace('\n', "\n> "));
    }
    let rest = after_marks(old).filter(|_| id_ends_it).unwrap_or(old);
    let boxed = checkbox(rest).filter(|_| rest.len() < old.len() && checkbox(new).is_none());
    let rest = boxed.map_or(rest, |(_, rest)| rest.trim_start_matches(' '));
    let marks = slice(old, 0..old.len() - rest.len());
    if marks.ends_with(']') {
        format!("{marks} {new}")
    } else {
        format!("{marks}{new}")
    }
}

fn after_marks(text: &str) -> Option<&str> {
    after_bullet(text).or_else(|| {
        text.strip_prefix('#')?
            .trim_start_matches('#')
            .strip_prefix(' ')
    })
}

fn remove(text: &str, block: &Block) -> String {
    splice(
        text,
        [(
            line_start(text, block.range.start)..next_line(text, block.range.end),
            "",
        )],
    )
}
