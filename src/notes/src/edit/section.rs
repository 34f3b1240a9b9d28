//! Replacing a section.

use std::ops::Range;

use protocol::{Error, Hint, Result};

use super::placing::put_lines;
use crate::edited::Edited;
use crate::frontmatter::body_start;
use crate::lines::{self, filled_lines, line_number, next_line, slice};
use crate::parts::{BlockKind, Heading, TopBlock};
use crate::structure::Structure;
use crate::target;

/// Bounds the work for a warning.
const COMPARED_LABELS: usize = 1_000;

/// The heading's line stays, and so do the blank lines around the old text. The rule and the
/// definitions that close the section stay too, unless the new text brings its own.
pub fn replace(text: &str, heading: &str, replacement: &str) -> Result<Edited> {
    let structure = Structure::read(text, body_start(text));
    let name = heading.trim_start_matches(['#', ' ']);
    let heading = target::heading(&structure.found.headings, text, heading)?;

    let heading_lines = slice(text, heading.section.start..heading.body_start);
    let mut replacement = without_heading(replacement, heading_lines);
    if name != heading.text {
        // A caller that found `## 📝 Log` as "Log" may repeat it as `## Log`.
        let as_named = format!("{} {name}", "#".repeat(heading.level.into()));
        replacement = without_heading(replacement, &as_named);
    }
    let is_last = heading.section.end == structure.trailer;
    if is_last {
        replacement = without_ending(replacement, slice(text, structure.trailer..text.len()));
    }

    let replaced = replaced_range(text, &structure, heading, replacement);
    let mut edited = put_lines(text, &structure, replaced.clone(), replacement)?;
    let warning = unseen_loss(text, &structure, replaced.clone(), replacement);
    edited.warnings.extend(warning);
    check_defines_nothing_twice(text, &structure, replaced, replacement)?;
    Ok(edited)
}

/// The part of the section that `replacement` takes the place of.
fn replaced_range(
    text: &str,
    structure: &Structure,
    heading: &Heading,
    replacement: &str,
) -> Range<usize> {
    let new_structure = Structure::read(replacement, 0);
    let brought: Vec<_> = closing(replacement, &new_structure, 0..replacement.len()).collect();
    let is_brought = |old: &TopBlock| {
        brought
            .iter()
            .any(|new| new.kind.is_definition() == old.kind.is_definition())
    };
    let mut body = heading.body_start..heading.section.end;
    // The closing blocks come last to first.
    for block in closing(text, structure, body.clone()) {
        if is_brought(&block) {
            break;
        }
        body.end = block.range.start;
    }

    // Blank lines around the new text take the place of those around the old text.
    let old = filled_lines(text, body.clone());
    let new = filled_lines(replacement, 0..replacement.len());
    let starts_blank = new.start > 0 || new.is_empty();
    let ends_blank = new.end < replacement.len();
    let start = if starts_blank { body.start } else { old.start };
    let end = if ends_blank { body.end } else { old.end };
    start..end
}

fn closing(
    text: &str,
    structure: &Structure,
    range: Range<usize>,
) -> impl Iterator<Item = TopBlock> {
    structure
        .closing_blocks(text, range)
        .take_while(|block| block.kind != BlockKind::Comment)
}

/// A section as `read` gives it starts with its heading, which must not be doubled.
fn without_heading<'a>(replacement: &'a str, heading_lines: &str) -> &'a str {
    let mut end = 0;
    for _ in lines::lines(heading_lines) {
        end = next_line(replacement, end);
    }
    let repeats = lines::lines(slice(replacement, 0..end))
        .map(str::trim)
        .eq(lines::lines(heading_lines).map(str::trim));
    if repeats {
        slice(replacement, end..replacement.len())
    } else {
        replacement
    }
}

/// Text that was copied from the whole note may end in its trailer, which must not be doubled
/// either.
fn without_ending<'a>(replacement: &'a str, trailer: &str) -> &'a str {
    let mut rest = replacement;
    for line in trailer.lines().rev().map(str::trim_ascii) {
        if line.is_empty() {
            continue;
        }
        match rest.trim_ascii_end().strip_suffix(line) {
            Some(before) => rest = before,
            None => return replacement,
        }
    }
    let ends_with_a_line = rest.is_empty() || rest.ends_with('\n');
    if ends_with_a_line { rest } else { replacement }
}

/// The `[label]:` of each definition that starts in `range`, with its offset.
fn labels<'a>(
    text: &'a str,
    structure: &Structure,
    range: Range<usize>,
) -> impl Iterator<Item = (usize, &'a str)> {
    let blocks = structure.found.top_blocks.iter();
    let definitions = blocks
        .filter(move |block| block.kind.is_definition() && range.contains(&block.range.start));
    definitions.flat_map(move |block| {
        let lines = lines::lines(slice(text, block.range.clone())).map(str::trim_start);
        let labels = lines
            .filter(|line| line.starts_with('['))
            .filter_map(|line| line.get(..line.find("]:")? + 2));
        labels.map(|label| (block.range.start, label))
    })
}

/// Obsidian's reading view shows neither comments nor definitions, so whoever says yes may not know
/// of them.
fn unseen_loss(
    text: &str,
    structure: &Structure,
    replaced: Range<usize>,
    new: &str,
) -> Option<String> {
    let warning = |what: &str, offset: usize| {
        let line = line_number(text, offset);
        format!("The {what} on line {line} is part of the section, and is replaced with it.")
    };
    if !new.contains("%%")
        && let Some(comment) = structure.comments_in(replaced.clone()).next()
    {
        return Some(warning("%% comment", comment.start));
    }
    let (offset, _) = labels(text, structure, replaced)
        .take(COMPARED_LABELS)
        .find(|(_, label)| !new.contains(label))?;
    Some(warning("footnote or link definition", offset))
}

fn check_defines_nothing_twice(
    text: &str,
    structure: &Structure,
    replaced: Range<usize>,
    new: &str,
) -> Result<()> {
    let old = slice(text, replaced.clone());
    for (offset, label) in labels(text, structure, replaced.end..text.len()).take(COMPARED_LABELS) {
        if new.contains(label) && !old.contains(label) {
            let line = line_number(text, offset);
            let why =
                format!("the new text defines a footnote or link that line {line} defines too.");
            return Err(Error::invalid(why).hint(Hint::LeaveDefinitionOut));
        }
    }
    Ok(())
}
