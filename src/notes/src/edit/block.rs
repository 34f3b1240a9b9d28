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

    // An id after a blank line names a whole list, and not its first item.
    let id_names_item = marker.matches('\n').count() < 2;
    let mut new = dressed_like(old, replacement, id_names_item);
    let outer = slice(text, line_start(text, block.range.start)..block.range.start);
    // After a blank line, only indented text is still in the item.
    let bullet_width = after_bullet(&new).map_or(0, |rest| new.len() - rest.len());
    let took_over_bullet = bullet_width > 0 && after_bullet(replacement).is_none();
    if took_over_bullet && outer.trim().is_empty() {
        let indent = " ".repeat(bullet_width);
        new = new.replace("\n\n", &format!("\n\n{outer}{indent}"));
    }
    if outer.contains('>') && !new.contains("\n>") {
        let quote_marks = outer.replace(|c| c != '>' && c != '\t', " ");
        new = new.replace('\n', &format!("\n{quote_marks}"));
    }
    let needs_own_line = id_needs_own_line(&new);
    let mut end = block.text_end;
    if id_is_inline && (needs_own_line || marker.starts_with('^')) {
        new.push_str(if needs_own_line { "\n\n" } else { " " });
        end = block.range.end - block.id.len() - 1;
    }
    let new = with_line_ends(&new, line_end_at(text, block.range.start));
    Ok(splice(text, [(block.range.start..end, new)]))
}

/// An id can't share a line with a fence or a table's row.
fn id_needs_own_line(block: &str) -> bool {
    let last_line = block.lines().next_back().unwrap_or_default().trim_start();
    ["```", "~~~", "|", "$$"]
        .iter()
        .any(|mark| last_line.starts_with(mark))
}

/// A block as `read` gives it ends in its id.
fn without_id<'a>(replacement: &'a str, id: &str) -> &'a str {
    let replacement = replacement.trim_ascii();
    match replacement.strip_suffix(&format!("^{id}")) {
        Some(rest) => rest.strip_suffix("\n> ").unwrap_or(rest).trim_ascii_end(),
        None => replacement,
    }
}

/// Plain text takes over the old text's quote marks, bullet, checkbox or `#` marks.
fn dressed_like(old: &str, new: &str, id_names_item: bool) -> String {
    if new.starts_with('>') || after_marks(new).is_some() {
        return new.to_owned();
    }
    if old.starts_with('>') {
        return format!("> {}", new.replace('\n', "\n> "));
    }
    if !id_names_item {
        return new.to_owned();
    }
    let Some(mut old_words) = after_marks(old) else {
        return new.to_owned();
    };
    if checkbox(new).is_none()
        && let Some((_status, after_box)) = checkbox(old_words)
    {
        old_words = after_box.trim_start_matches(' ');
    }
    let marks = slice(old, 0..old.len() - old_words.len());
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
    let whole_lines = line_start(text, block.range.start)..next_line(text, block.range.end);
    splice(text, [(whole_lines, "")])
}
