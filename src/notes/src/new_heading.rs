//! Appending under a heading that may be missing.

use protocol::{Error, Result};

use crate::candidates::quote;
use crate::decoration::{tags, without_decoration};
use crate::edit::{Headed, Placed, append};
use crate::lines::LINE_ENDS;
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
        return Err(Error::invalid(
            "that can't be a heading. Send one line of text, or Parent#Child.",
        ));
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
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    let missing = starts
        .zip(ends.iter().copied().chain([names.len()]))
        .filter(|(start, _)| *start >= parent.map_or(0, str::len));
    let mut added = String::from(
        if text.trim().is_empty() || (parent.is_none() && ends_blank(text)) {
            ""
        } else {
            "\n"
        },
    );
    let mut name = "";
    for ((start, end), level) in missing.zip(top_level..) {
        if level > DEEPEST_LEVEL {
            return Err(Error::invalid(
                "that heading would be more than six levels deep. Name one higher up.",
            ));
        }
        name = names.get(start..end).unwrap_or_default().trim();
        added += &format!("{} {name}\n", "#".repeat(level));
    }
    let repeated = Headed::of(content).filter(|headed| headed.is_named(name));
    let content = repeated.map_or(content, |headed| headed.rest);
    Ok(Placed {
        heading: Some(name.to_owned()),
        ..append(text, parent, &(added + content))?
    })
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
    let error = Error::invalid(format!(
        "the note has that heading with another emoji. To add to it, send the heading {}. For a second section, \
         leave \"heading\" out, and start \"content\" with the new heading.",
        quote(&words)
    ));
    Err(error.with_excerpts(format!("It has {}.", quote(near))))
}

/// Each `#` between two names. That of "C# notes" or of a tag is none.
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
