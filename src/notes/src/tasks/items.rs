//! The lines around a task's own.

use std::ops::Range;

use crate::lines::{line_start, lines, next_line, slice};

/// The whole line of the item whose bullet is at `offset`.
pub fn whole_line(text: &str, offset: usize) -> Range<usize> {
    line_start(text, offset)..next_line(text, offset)
}

/// Whether subtasks or other text are indented below the line at `offset`.
pub fn has_children(text: &str, offset: usize) -> bool {
    let own = slice(text, whole_line(text, offset));
    let quotes = quote_depth(own);
    let below = lines(slice(text, next_line(text, offset)..text.len()));
    let first_filled = below
        .map_while(|line| inside_quotes(line, quotes))
        .find(|line| !line.trim().is_empty());
    first_filled.is_some_and(|line| indent(line) > inside_quotes(own, quotes).map_or(0, indent))
}

/// How many `>` marks the line starts with.
pub fn quote_depth(line: &str) -> usize {
    line.chars()
        .take_while(|&c| c == '>' || c.is_whitespace())
        .filter(|&c| c == '>')
        .count()
}

/// `line` after that many `>` marks. None if it has fewer.
pub fn inside_quotes(mut line: &str, quotes: usize) -> Option<&str> {
    for _ in 0..quotes {
        line = line.trim_start().strip_prefix('>')?;
    }
    Some(line)
}

pub fn indent(line: &str) -> usize {
    line.chars()
        .take_while(|c| matches!(c, ' ' | '\t'))
        .map(|c| if c == '\t' { 4 } else { 1 })
        .sum()
}
