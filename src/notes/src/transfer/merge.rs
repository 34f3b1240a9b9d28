//! A whole note joins another. What both have named alike gets a new name in the text that comes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use protocol::{Error, Hint, Result};

use super::definitions::{Definitions, key_of};
use super::redirects::{Holder, Moved, Redirects};
use super::{Edits, Transfer, Transferred, end_block, end_line, plain_structure};
use crate::frontmatter::body_start;
use crate::lines::{filled_lines, line_end_at, slice, with_line_ends};
use crate::parts::Heading;
use crate::properties::with_joined_properties;
use crate::rename::subpath::{compared, fit_for_link};
use crate::resolve::Resolver;
use crate::structure::Structure;

pub fn merge(
    transfer: &Transfer,
    source: &Holder,
    destination: &Holder,
    others: &[Holder],
    files: &Resolver,
) -> Result<Transferred> {
    let coming = plain_structure(source)?;
    let there = plain_structure(destination)?;
    if is_copy(source, destination, files) {
        return merge_copy(transfer, source, destination, files);
    }
    let mut edits = new_labels(source.text, destination.text);
    let blocks = new_block_ids(&coming, &there, &mut edits);

    let redirects_with = |title: Option<&Heading>| {
        let moved = Moved {
            old: &coming.found.headings,
            leaving: 0..coming.found.headings.len(),
            preceding: there.found.headings.iter().chain(title).cloned().collect(),
            is_titled: title.is_some(),
            blocks: blocks.clone(),
        };
        Redirects::new(transfer, moved)
    };
    let mut redirects = redirects_with(None);
    let mut title = None;
    let mut holders = [source, destination].into_iter().chain(others);
    if holders.any(|holder| redirects.strands(holder, files)) {
        title = Some(title_for(transfer.from.stem(), &coming, &there));
        redirects = redirects_with(title.as_ref());
    }

    edits.extend(redirects.edits(source, &transfer.to, |_| true, files)?);
    let arriving = Edits::new(edits).apply(source.text, 0..source.text.len());
    let relinked = redirects.rewrite(destination, files)?;
    let own = relinked.as_deref().unwrap_or(destination.text);
    let joined = with_joined_properties(own, &arriving)?;
    let body = filled_lines(&arriving, body_start(&arriving)..arriving.len());
    let mut body = slice(&arriving, body).to_owned();
    if let Some(Heading { level, text, .. }) = title {
        let marks = "#".repeat(level.into());
        body = format!("{marks} {text}\n\n{body}");
    }
    let line_end = line_end_at(own, 0).or(line_end_at(&arriving, 0));
    Ok(Transferred {
        source: None,
        destination: with_body(transfer, &joined, &body, line_end.unwrap_or("\n"))?,
        redirects,
    })
}

/// Whether the two have the same text below their properties, and its links mean the same in both.
fn is_copy(source: &Holder, destination: &Holder, files: &Resolver) -> bool {
    let body = |text: &str| text[body_start(text)..].trim().replace("\r\n", "\n");
    let start = body_start(source.text);
    let mut links = source.links.iter().filter(|link| link.range.start >= start);
    body(source.text) == body(destination.text)
        && links.all(|link| {
            let meant = files.resolve(&link.target, source.path);
            meant.is_none_or(|file| file == source.path)
                || meant == files.resolve(&link.target, destination.path)
        })
}

/// Only the properties come. Each heading and block is there already, under its own name.
fn merge_copy(
    transfer: &Transfer,
    source: &Holder,
    destination: &Holder,
    files: &Resolver,
) -> Result<Transferred> {
    let nothing = Moved {
        old: &[],
        leaving: 0..0,
        preceding: Vec::new(),
        is_titled: false,
        blocks: HashMap::new(),
    };
    let redirects = Redirects::new(transfer, nothing);
    let edits = redirects.edits(source, &transfer.to, |_| true, files)?;
    let arriving = Edits::new(edits).apply(source.text, 0..source.text.len());
    let relinked = redirects.rewrite(destination, files)?;
    let own = relinked.as_deref().unwrap_or(destination.text);
    Ok(Transferred {
        source: None,
        destination: with_joined_properties(own, &arriving)?,
        redirects,
    })
}

/// Puts `body` after the note's text, and before its footnotes and closing comments.
fn with_body(transfer: &Transfer, note: &str, body: &str, line_end: &str) -> Result<String> {
    if body.is_empty() {
        return Ok(note.to_owned());
    }
    let (own, trailer) = note.split_at(Structure::read(note, body_start(note)).trailer);
    let mut text = own.to_owned();
    end_block(&mut text, line_end);
    let mut seams = vec![(text.len(), &transfer.to)];
    text += &with_line_ends(body, Some(line_end));
    end_line(&mut text, line_end);
    if !trailer.is_empty() {
        end_block(&mut text, line_end);
        seams.push((text.len(), &transfer.from));
        text += trailer;
    }

    let structure = Structure::read(&text, body_start(&text));
    let comments = structure.comments_in(0..text.len());
    let enclosed: Vec<_> = comments
        .chain(structure.found.code.iter().cloned())
        .collect();
    for (seam, path_above) in seams {
        let spans_seam = |range: &Range<usize>| {
            range.start < seam && seam < range.end && opens_by_a_mark(slice(&text, range.clone()))
        };
        if enclosed.iter().any(spans_seam) {
            let why = format!(
                "\"{path_above}\" ends in an open code block or comment, which would take in the \
                 other note's text."
            );
            return Err(Error::invalid(why).hint(Hint::CloseWithEdit));
        }
    }
    Ok(text)
}

/// Two blocks of indented code that meet stay code, and take nothing else in.
fn opens_by_a_mark(block: &str) -> bool {
    let block = block.trim_start();
    block.starts_with(['`', '~', '%', '$', '<']) || !block.contains("\n    ")
}

/// A heading with the note's name, which no other heading has, to stand above its text.
fn title_for(name: &str, coming: &Structure, there: &Structure) -> Heading {
    let all = coming.found.headings.iter().chain(&there.found.headings);
    let taken: HashSet<String> = all.map(|heading| compared(&heading.text)).collect();
    let name = fit_for_link(name);
    let mut text = name.clone();
    let mut number = 1;
    while taken.contains(&compared(&text)) {
        number += 1;
        text = format!("{name} {number}");
    }
    let levels = coming.found.headings.iter().map(|heading| heading.level);
    Heading {
        level: levels.min().unwrap_or(1).saturating_sub(1).max(1),
        text,
        section: 0..0,
        body_start: 0,
        text_range: 0..0,
    }
}

/// Names that are in use, as keys.
struct Taken {
    keys: HashSet<String>,
    /// No number below this is free.
    number: usize,
}

impl Taken {
    fn new(keys: impl IntoIterator<Item = String>) -> Self {
        Self {
            keys: keys.into_iter().collect(),
            number: 1,
        }
    }

    /// The next free number for a number, and otherwise the name with `-2` or the like. `prefix`
    /// is what the name's key starts with.
    fn free_name(&mut self, prefix: &str, name: &str) -> String {
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        let mut suffix = 1;
        loop {
            let candidate = if is_number {
                self.number += 1;
                self.number.to_string()
            } else {
                suffix += 1;
                format!("{name}-{suffix}")
            };
            if self.keys.insert(key_of(&format!("{prefix}{candidate}"))) {
                return candidate;
            }
        }
    }
}

/// Each id of the blocks that come, with its new id if the other note has it too.
fn new_block_ids(
    coming: &Structure,
    there: &Structure,
    edits: &mut Vec<(Range<usize>, String)>,
) -> HashMap<String, Option<String>> {
    let ids = |structure: &Structure| -> HashSet<String> {
        let blocks = structure.found.blocks.iter();
        blocks.map(|block| key_of(&block.id)).collect()
    };
    let ids_there = ids(there);
    let mut taken = Taken::new(ids(coming).union(&ids_there).cloned());
    let mut new_ids = HashMap::new();
    for block in &coming.found.blocks {
        let new_id = new_ids.entry(key_of(&block.id)).or_insert_with_key(|id| {
            let is_taken = ids_there.contains(id);
            is_taken.then(|| taken.free_name("", &block.id))
        });
        if let Some(new_id) = new_id {
            let end = block.range.end;
            edits.push((end - block.id.len()..end, new_id.clone()));
        }
    }
    new_ids
}

/// The edits that give a footnote or a link definition a new label, where the other note has its
/// label in brackets.
fn new_labels(text: &str, other: &str) -> Vec<(Range<usize>, String)> {
    let definitions = Definitions::of(text);
    let keys_there: HashSet<String> = bracketed(other).collect();
    let lines_there: HashSet<&str> = other.lines().map(str::trim).collect();
    let mut taken = Taken::new(bracketed(text).chain(keys_there.iter().cloned()));
    let mut labels = HashMap::new();
    let mut edits = Vec::new();
    for definition in &definitions.all {
        let written = slice(text, definition.range.clone()).trim();
        let means_the_same =
            !definition.is_footnote() && written.contains("://") && lines_there.contains(written);
        if !keys_there.contains(&definition.key) || means_the_same {
            continue;
        }
        let label = labels.entry(&definition.key).or_insert_with(|| {
            let prefix = if definition.is_footnote() { "^" } else { "" };
            taken.free_name(prefix, slice(text, definition.label.clone()))
        });
        edits.push((definition.label.clone(), label.clone()));
    }
    for used in &definitions.uses {
        match labels.get(&used.key) {
            Some(label) if used.is_shortcut => {
                edits.push((used.label.clone(), format!("[{label}]")))
            }
            Some(label) => edits.push((used.label.clone(), label.clone())),
            None => {}
        }
    }
    edits
}

/// The key of each text between two square brackets.
fn bracketed(text: &str) -> impl Iterator<Item = String> {
    let after_openings = text.split('[').skip(1);
    after_openings.filter_map(|rest| Some(key_of(rest.split_once(']')?.0)))
}
