//! Appending under a heading that may be missing.

use protocol::{Error, Hint, Result};

use crate::candidates::quote;
use crate::decoration::{tags, without_decoration};
use crate::edit::{Headed, Placed, append};
use crate::lines::{LINE_ENDS, slice};
use crate::note::Note;

const USUAL_LEVEL: usize = 2;
const DEEPEST_LEVEL: usize = 6;

/// A missing heading is added at the note's end, or under its parent if it is named as
/// `Parent#Child`.
pub fn append_adding_heading(text: &str, heading: &str, content: &str) -> Result<Placed> {
    let note = Note::parse(text);
    if note.has_heading(heading) {
        return append(text, Some(heading), content);
    }
    let names = heading.trim().trim_start_matches('#');
    let marks = heading.trim().len() - names.len();
    let ends = separators(names).take(DEEPEST_LEVEL).collect::<Vec<_>>();
    if names.trim().is_empty()
        || names.contains(LINE_ENDS)
        || ends.len() == DEEPEST_LEVEL
        || marks > DEEPEST_LEVEL
    {
        return Err(Error::invalid("that can't be a heading.").hint(Hint::SendOneLineHeading));
    }
    refuse_other_emoji(&note, names)?;
    let parent = ends
        .iter()
        .rev()
        .filter_map(|&end| names.get(..end))
        .find(|parent| note.has_heading(parent));
    let top_level = match parent {
        Some(parent) => usize::from(note.heading(text, parent)?.level) + 1,
        None if marks > 0 && names.starts_with(' ') => marks,
        None => USUAL_LEVEL,
    };
    let needs_no_gap = text.trim().is_empty() || (parent.is_none() && ends_blank(text));
    let mut added = String::from(if needs_no_gap { "" } else { "\n" });
    let missing = names_below(names, &ends, parent);
    for (name, level) in missing.iter().zip(top_level..) {
        if level > DEEPEST_LEVEL {
            let why = "that heading would be more than six levels deep.";
            return Err(Error::invalid(why).hint(Hint::NameHigherHeading));
        }
        added += &format!("{} {name}\n", "#".repeat(level));
    }
    let name = missing.last().copied().unwrap_or_default();
    let repeated = Headed::of(content).filter(|headed| headed.is_named(name));
    let content = repeated.map_or(content, |headed| headed.rest);
    Ok(Placed {
        heading: Some(name.to_owned()),
        ..append(text, parent, &(added + content))?
    })
}

/// The parts of `Parent#Child#Grandchild` that follow `parent`. `ends` are the offsets of the
/// separators.
fn names_below<'a>(names: &'a str, ends: &[usize], parent: Option<&str>) -> Vec<&'a str> {
    let parent_end = parent.map_or(0, str::len);
    let mut below = Vec::new();
    let mut start = 0;
    for end in ends.iter().copied().chain([names.len()]) {
        if start >= parent_end {
            below.push(slice(names, start..end).trim());
        }
        start = end + 1;
    }
    below
}

/// Another emoji may be a slip, or may tell two sections apart, as in "🔴 Tasks" and "🟢 Tasks".
fn refuse_other_emoji(note: &Note, name: &str) -> Result<()> {
    let words = without_decoration(name);
    let mut headings = note.headings.iter().map(|heading| &heading.text);
    let Some(near) =
        headings.find(|own| without_decoration(own) == words && tags(own).eq(tags(name)))
    else {
        return Ok(());
    };
    let heading = quote(&words);
    let error = Error::invalid("the note has that heading with another emoji.")
        .hint(Hint::SendHeadingWithEmoji { heading });
    Err(error.with_excerpts(format!("It has {}.", quote(near))))
}

/// The offset of each `#` between two names. The `#` of "C# notes" or of a tag is no separator.
fn separators(names: &str) -> impl Iterator<Item = usize> {
    let is_name = |next: Option<char>| next.is_some_and(|c| !c.is_whitespace() && c != '#');
    names
        .match_indices('#')
        .map(|(at, _)| at)
        .filter(move |&at| {
            let (before, after) = names.split_at(at);
            is_name(before.chars().next_back()) && is_name(after.chars().nth(1))
        })
}

fn ends_blank(text: &str) -> bool {
    text.lines()
        .next_back()
        .is_some_and(|line| line.trim().is_empty())
}
