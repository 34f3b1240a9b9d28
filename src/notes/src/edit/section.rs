//! Replacing a section.

use std::ops::Range;

use protocol::{Error, Result};

use super::placing::put_lines;
use crate::edited::Edited;
use crate::frontmatter::body_start;
use crate::lines::{self, filled_lines, line_number, next_line, slice};
use crate::parts::{BlockKind, TopBlock};
use crate::structure::Structure;
use crate::target;

/// Bounds the work for a warning.
const COMPARED_LABELS: usize = 1_000;

/// The heading's line stays. So do the blank lines around the old text, and the rule and
/// definitions that close it, unless the new text brings its own.
pub fn replace(text: &str, heading: &str, replacement: &str) -> Result<Edited> {
    let structure = Structure::read(text, body_start(text));
    let name = heading.trim_start_matches(['#', ' ']);
    let heading = target::heading(&structure.found.headings, text, heading)?;
    let replacement = without_heading(
        replacement,
        slice(text, heading.section.start..heading.body_start),
    );
    // A caller that found `## 📝 Log` as "Log" may repeat it as `## Log`.
    let as_named = format!("{} {name}", "#".repeat(heading.level.into()));
    let replacement = if name == heading.text {
        replacement
    } else {
        without_heading(replacement, &as_named)
    };
    let is_last = heading.section.end == structure.trailer;
    let replacement = without_ending(
        replacement,
        if is_last {
            slice(text, structure.trailer..text.len())
        } else {
            ""
        },
    );
    let new_structure = Structure::read(replacement, 0);

    let brought: Vec<_> = closing(replacement, &new_structure, 0..replacement.len()).collect();
    let is_brought = |old: &TopBlock| {
        brought
            .iter()
            .any(|new| new.kind.is_definition() == old.kind.is_definition())
    };
    let staying = closing(text, &structure, heading.body_start..heading.section.end)
        .take_while(|old| !is_brought(old));
    let body = heading.body_start
        ..staying
            .last()
            .map_or(heading.section.end, |block| block.range.start);

    let old = filled_lines(text, body.clone());
    let new = filled_lines(replacement, 0..replacement.len());
    let start = if new.start > 0 || new.is_empty() {
        body.start
    } else {
        old.start
    };
    let end = if new.end < replacement.len() {
        body.end
    } else {
        old.end
    };
    let mut edited = put_lines(text, &structure, start..end, replacement)?;
    edited
        .warnings
        .extend(unseen_loss(text, &structure, start..end, replacement));
    if let Some(why) = second_definition(text, &structure, start..end, replacement) {
        return Err(Error::invalid(why));
    }
    Ok(edited)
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
    let end = lines::lines(heading_lines).fold(0, |at, _| next_line(replacement, at));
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
    let mut filled = trailer
        .lines()
        .rev()
        .map(str::trim_ascii)
        .filter(|line| !line.is_empty());
    let rest = filled.try_fold(replacement, |rest, line| {
        rest.trim_ascii_end().strip_suffix(line)
    });
    rest.filter(|rest| rest.is_empty() || rest.ends_with('\n'))
        .unwrap_or(replacement)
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
    let comment = structure
        .comments_in(replaced.clone())
        .next()
        .filter(|_| !new.contains("%%"));
    let comment = comment.map(|comment| (comment.start, "%% comment"));
    let definition = || {
        labels(text, structure, replaced)
            .take(COMPARED_LABELS)
            .find(|(_, label)| !new.contains(label))
    };
    let (offset, what) =
        comment.or_else(|| Some((definition()?.0, "footnote or link definition")))?;
    Some(format!(
        "The {what} on line {} is part of the section, and is replaced with it.",
        line_number(text, offset)
    ))
}

fn second_definition(
    text: &str,
    structure: &Structure,
    replaced: Range<usize>,
    new: &str,
) -> Option<String> {
    let mut labels = labels(text, structure, replaced.end..text.len()).take(COMPARED_LABELS);
    let (offset, _) = labels
        .find(|(_, label)| new.contains(label) && !slice(text, replaced.clone()).contains(label))?;
    Some(format!(
        "the new text defines a footnote or link that line {} defines too. Leave the definition out, and change that \
         one with \"find\".",
        line_number(text, offset)
    ))
}
