//! Taking a task out of its list with its subtasks, and putting it under a heading.

use std::ops::Range;

use protocol::{Error, Hint, Result};

use super::Task;
use super::items::{indent, inside_quotes, quote_depth, whole_line};
use super::written::heading_above;
use crate::edit::append;
use crate::frontmatter::body_start;
use crate::lines::{LINE_ENDS, line_end_at, line_start, lines, slice, splice};
use crate::note::Note;
use crate::structure::Structure;

pub struct Moved {
    /// The whole note.
    pub text: String,
    /// Where the task's bullet now is.
    pub offset: usize,
    pub warnings: Vec<String>,
}

/// A task's whole lines, with those that are indented below it.
pub struct Item {
    range: Range<usize>,
    /// As they would stand at the top level, outside any quote.
    pub outdented: String,
    /// How many headings the note has.
    headings: usize,
}

pub fn without_task(text: &str, offset: usize) -> Result<String> {
    Ok(Item::at(text, offset)?.removed_from(text))
}

/// The task goes after the last text of the section, and before any subsection.
pub fn moved_under(text: &str, task: &Task, heading: &str) -> Result<Moved> {
    let item = Item::at(text, task.offset)?;
    let new_lines = item.outdented.trim_end_matches(LINE_ENDS);
    let placed = append(&item.removed_from(text), Some(heading), new_lines)?;

    let note = Note::parse(&placed.text);
    let section = note.heading(&placed.text, heading)?;
    let arrived = note.tasks.iter().rfind(|other| {
        other.text == task.text
            && other.status == task.status
            && line_start(&placed.text, other.offset) == other.offset
            && heading_above(&note, other.offset) == Some(section)
    });
    let Some(arrived) = arrived else {
        let why = "at the end of that section, the line would be no task.";
        return Err(Error::invalid(why).hint(Hint::ChangeWithEdit));
    };
    Ok(Moved {
        offset: arrived.offset,
        text: placed.text,
        warnings: placed.warnings,
    })
}

impl Item {
    pub fn at(text: &str, offset: usize) -> Result<Self> {
        let mut range = whole_line(text, offset);
        let before_bullet = slice(text, range.start..offset);
        if before_bullet.contains(|c: char| c != '>' && !c.is_whitespace()) {
            let why = "the task shares its line with another list item.";
            return Err(Error::invalid(why).hint(Hint::ChangeWithEdit));
        }
        let found = Structure::read(text, body_start(text)).found;
        let parsed = found.items.iter().find(|item| item.start == offset);
        // The parser's range may reach into the indentation of the next item.
        let parsed = parsed.map_or("", |item| slice(text, item.clone()));
        let parsed_end = offset + parsed.trim_end_matches([' ', '\t', '\r', '\n', '>']).len();

        let quotes = quote_depth(before_bullet);
        let depth = inside_quotes(before_bullet, quotes).map_or(0, indent);
        let mut outdented = slice(text, offset..range.end).to_owned();
        let mut blank_lines = String::new();
        let mut start = range.end;
        for line in lines(slice(text, range.end..text.len())) {
            let Some(inside) = inside_quotes(line, quotes) else {
                break;
            };
            if inside.trim().is_empty() {
                blank_lines += inside.trim_start_matches([' ', '\t']);
            } else if start < parsed_end && indent(inside) > depth {
                outdented += &std::mem::take(&mut blank_lines);
                outdented += &outdent(inside, depth);
                range.end = start + line.len();
            } else {
                // To Markdown, a line that isn't indented may go on with the task. To the person
                // who wrote it, it is the next paragraph.
                break;
            }
            start += line.len();
        }
        if leaves_a_comment_open(&outdented, slice(text, range.end..text.len())) {
            let why = "a comment starts in the task, and goes on below it.";
            return Err(Error::invalid(why).hint(Hint::ChangeWithEdit));
        }
        Ok(Self {
            range,
            outdented,
            headings: found.headings.len(),
        })
    }

    pub fn removed_from(&self, text: &str) -> String {
        let line_end = line_end_at(text, self.range.start).unwrap_or("\n");
        let rest = splice(text, [(self.range.clone(), "")]);
        if !text.ends_with(LINE_ENDS) && self.range.end == text.len() {
            return rest.strip_suffix(line_end).unwrap_or(&rest).to_owned();
        }
        // With the task gone, a `---` below it could underline the text above, or open frontmatter.
        let next_line = slice(text, self.range.end..text.len());
        let changes_meaning = next_line.starts_with(['-', '='])
            && (body_start(&rest) != body_start(text)
                || Structure::read(&rest, body_start(&rest))
                    .found
                    .headings
                    .len()
                    > self.headings);
        if changes_meaning {
            splice(text, [(self.range.clone(), line_end)])
        } else {
            rest
        }
    }
}

fn leaves_a_comment_open(lines: &str, below: &str) -> bool {
    let has_odd_marks = |text: &str| text.matches("%%").count() % 2 == 1;
    let opens_html = lines.rfind("<!--") > lines.rfind("-->");
    (has_odd_marks(lines) && has_odd_marks(below)) || (opens_html && below.contains("-->"))
}

/// `line` with its indentation less by `depth` columns.
fn outdent(line: &str, depth: usize) -> String {
    let mut rest = line;
    let mut removed = 0;
    while removed < depth
        && let Some(after) = rest.strip_prefix([' ', '\t'])
    {
        removed += indent(slice(rest, 0..1));
        rest = after;
    }
    " ".repeat(removed.saturating_sub(depth)) + rest
}
