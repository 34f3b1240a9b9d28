//! A section becomes a note, and a link takes its place.

use std::ops::Range;

use protocol::{Error, Hint, Result};

use super::definitions::{Definition, Definitions};
use super::redirects::{Holder, Moved, Redirects};
use super::{Edits, Transfer, Transferred, end_block, end_line, plain_structure};
use crate::lines::{filled_lines, line_end_at, line_start, slice};
use crate::link::Link;
use crate::note::Note;
use crate::relink::{Way, redirected};
use crate::resolve::Resolver;
use crate::structure::Structure;
use crate::target;

/// The definitions that must go, stay, or do both.
#[derive(Default)]
struct Sorted<'a> {
    /// Outside the section, and needed in it.
    taken_along: Vec<&'a Definition>,
    /// In the section, and needed outside it.
    left_behind: Vec<&'a Definition>,
    /// Those of both lists that are not needed where they stand.
    cuts: Vec<(Range<usize>, String)>,
}

pub fn split(
    transfer: &Transfer,
    source: &Holder,
    heading: &str,
    files: &Resolver,
) -> Result<Transferred> {
    let text = source.text;
    let structure = plain_structure(source)?;
    let section = target::heading(&structure.found.headings, text, heading)?;
    let section = section.section.clone();
    let redirects = Redirects::new(transfer, moved(&structure, &section));
    let definitions = Definitions::of(text);
    let sorted = Sorted::of(text, &definitions, &section);
    let line_end = line_end_at(text, section.start).unwrap_or("\n");

    let goes =
        |link: &Link| section.contains(&link.range.start) || is_in(&sorted.taken_along, link);
    let mut going = redirects.edits(source, &transfer.to, goes, files)?;
    let copies = Edits::new(going.clone());
    going.extend(sorted.cuts.iter().cloned());
    let mut destination = Edits::new(going).apply(text, section.clone());
    drop_blank_end(&mut destination);
    end_line(&mut destination, line_end);
    add_definitions(
        &mut destination,
        &sorted.taken_along,
        &copies,
        text,
        line_end,
    );

    let stays =
        |link: &Link| !section.contains(&link.range.start) || is_in(&sorted.left_behind, link);
    let mut staying = redirects.edits(source, &transfer.from, stays, files)?;
    let copies = Edits::new(staying.clone());
    staying.extend(sorted.cuts.iter().cloned());
    let staying = Edits::new(staying);
    let mut rest = staying.apply(text, 0..section.start);
    end_block(&mut rest, line_end);
    rest += &link_to_destination(transfer, files)?;
    rest += line_end;
    add_definitions(&mut rest, &sorted.left_behind, &copies, text, line_end);
    let after = staying.apply(text, section.end..text.len());
    if !after.trim_ascii().is_empty() {
        end_block(&mut rest, line_end);
        rest += &after[filled_lines(&after, 0..after.len()).start..];
        if !sorted.cuts.is_empty() {
            drop_blank_end(&mut rest);
        }
    }
    Ok(Transferred {
        source: Some(rest),
        destination,
        redirects,
    })
}

fn moved<'a>(structure: &'a Structure, section: &Range<usize>) -> Moved<'a> {
    let headings = &structure.found.headings;
    let count_before = |offset| headings.partition_point(|it| it.section.start < offset);
    let mut moved = Moved {
        old: headings,
        leaving: count_before(section.start)..count_before(section.end),
        preceding: Vec::new(),
        is_titled: false,
        blocks: Default::default(),
    };
    // Of two blocks with one id, a link finds the first.
    for block in structure.found.blocks.iter().rev() {
        let id = block.id.to_ascii_lowercase();
        if section.contains(&block.range.start) {
            moved.blocks.insert(id, None);
        } else {
            moved.blocks.remove(&id);
        }
    }
    moved
}

impl<'a> Sorted<'a> {
    fn of(text: &str, definitions: &'a Definitions, section: &Range<usize>) -> Self {
        let needed_inside = definitions.needed_by(|offset| section.contains(&offset));
        let needed_outside = definitions.needed_by(|offset| !section.contains(&offset));
        let mut sorted = Self::default();
        for definition in &definitions.all {
            let is_inside = section.contains(&definition.range.start);
            let (here, there, list) = if is_inside {
                (&needed_inside, &needed_outside, &mut sorted.left_behind)
            } else {
                (&needed_outside, &needed_inside, &mut sorted.taken_along)
            };
            if !there.contains(&*definition.key) {
                continue;
            }
            list.push(definition);
            if !here.contains(&*definition.key) && definition.stands_alone {
                let lines = line_start(text, definition.range.start)..definition.range.end;
                sorted.cuts.push((lines, String::new()));
            }
        }
        sorted
    }
}

/// `definitions` are in the order of the text.
fn is_in(definitions: &[&Definition], link: &Link) -> bool {
    let passed = definitions.partition_point(|it| it.range.start <= link.range.start);
    let last = definitions[..passed].last();
    last.is_some_and(|it| it.range.contains(&link.range.start))
}

fn add_definitions(
    note: &mut String,
    definitions: &[&Definition],
    edits: &Edits,
    text: &str,
    line_end: &str,
) {
    let mut was_footnote = None;
    for definition in definitions {
        // Right below a footnote, a link definition would be a part of its text.
        if was_footnote.replace(definition.is_footnote()) != Some(definition.is_footnote()) {
            end_block(note, line_end);
        }
        *note += &edits.apply(text, definition.range.clone());
        end_line(note, line_end);
    }
}

fn drop_blank_end(text: &mut String) {
    text.truncate(filled_lines(text, 0..text.len()).end);
}

/// As Obsidian writes a link: by the name alone where no other file has it.
fn link_to_destination(transfer: &Transfer, files: &Resolver) -> Result<String> {
    let only_link = |text: &str| Note::parse_body(text, 0).links.pop();
    let old = Way {
        source: &transfer.from,
        file: &transfer.from,
    };
    let new = Way {
        file: &transfer.to,
        ..old
    };
    let target = only_link("[[#_]]").and_then(|own| redirected(files, &own, old, new));
    let written = target.map(|target| format!("[[{target}]]"));
    let is_whole_link = |text: &String| {
        only_link(text).is_some_and(|link| slice(text, link.range) == text.as_str())
    };
    written.filter(is_whole_link).ok_or_else(|| {
        let why = format!("no link can name \"{}\".", transfer.to);
        Error::invalid(why).hint(Hint::ChoosePlainName)
    })
}
