//! Finding the one heading or block that a request names.

use protocol::text::fold_name;
use protocol::{Error, Hint, Result};

use super::candidates::{by_likeness, listing, quote};
use super::decoration::{emoji, tags, without_decoration, without_markup};
use super::lines::line_number;
use super::parts::{Block, Heading};

/// `wanted` is a heading's text or `Parent#Child`. Leading `#` marks tell twins of different levels
/// apart.
pub fn heading<'a>(headings: &'a [Heading], text: &str, wanted: &str) -> Result<&'a Heading> {
    let outline = Outline::of(headings);
    match outline.named(wanted).as_slice() {
        [only] => Ok(&headings[*only]),
        [] => Err(outline.missing(wanted)),
        twins => Err(outline.ambiguous(wanted, twins, text)),
    }
}

pub fn has_heading(headings: &[Heading], wanted: &str) -> bool {
    !Outline::of(headings).named(wanted).is_empty()
}

/// The ways to compare a heading with a name, the strictest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Exact,
    AnyCase,
    WithoutMarkup,
    WithoutDecoration,
}

impl Comparison {
    const ALL: [Self; 4] = [
        Self::Exact,
        Self::AnyCase,
        Self::WithoutMarkup,
        Self::WithoutDecoration,
    ];

    fn form_of(self, text: &str) -> String {
        match self {
            Self::Exact => text.to_owned(),
            Self::AnyCase => fold_name(text),
            Self::WithoutMarkup => without_markup(text),
            Self::WithoutDecoration => without_decoration(text),
        }
    }
}

/// A note's headings as a tree. A heading is known by its index.
struct Outline<'a> {
    headings: &'a [Heading],
    parents: Vec<Option<usize>>,
}

impl<'a> Outline<'a> {
    fn of(headings: &'a [Heading]) -> Self {
        Self {
            headings,
            parents: parents(headings),
        }
    }

    /// The headings that `wanted` names under the strictest comparison that finds any.
    fn named(&self, wanted: &str) -> Vec<usize> {
        let wanted = wanted.trim();
        let unmarked = wanted.trim_start_matches('#');
        let marks = wanted.len() - unmarked.len();
        for comparison in Comparison::ALL {
            let names: Vec<String> = self
                .headings
                .iter()
                .map(|heading| comparison.form_of(&heading.text))
                .collect();
            // A heading's own text may start with `#`, so the marks are first read as text.
            let found = self.matching(wanted, comparison, &names);
            if !found.is_empty() {
                return found;
            }
            let mut found = self.matching(unmarked.trim_start(), comparison, &names);
            let has_level = |index: &usize| usize::from(self.headings[*index].level) == marks;
            if unmarked.starts_with(' ') && found.iter().any(has_level) {
                found.retain(has_level);
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// `names` are the headings' texts in the form that `comparison` gives.
    fn matching(&self, query: &str, comparison: Comparison, names: &[String]) -> Vec<usize> {
        let name = comparison.form_of(query);
        let mut found: Vec<usize> = (0..names.len())
            .filter(|index| is_named(&name, *index, names, &self.parents))
            .collect();
        if comparison == Comparison::WithoutDecoration {
            found.retain(|index| fits_decoration(query, &self.trail(*index)));
        }
        found
    }

    /// The text of a heading, then of its parent, and so on.
    fn trail(&self, index: usize) -> Vec<&'a str> {
        ancestry(&self.parents, index)
            .map(|at| self.headings[at].text.as_str())
            .collect()
    }

    /// Like `"Parent#Child"`.
    fn quoted_name(&self, index: usize) -> String {
        let mut trail = self.trail(index);
        trail.reverse();
        quote(&trail.join("#"))
    }

    fn missing(&self, wanted: &str) -> Error {
        let shown = quote(wanted);
        if self.headings.is_empty() {
            let why = format!("there is no heading {shown}: the note has no headings.");
            return Error::invalid(why).hint(Hint::LeaveHeadingOut);
        }
        let last_part = wanted
            .rsplit('#')
            .find(|part| !part.is_empty())
            .unwrap_or(wanted);
        let near = by_likeness(
            last_part,
            self.headings.iter().enumerate(),
            |(_, heading)| &heading.text,
        );
        let names = near.iter().map(|(index, _)| self.quoted_name(*index));
        let names = listing(names, self.headings.len());
        Error::invalid(format!("there is no heading {shown}."))
            .hint(Hint::SeeOutline)
            .with_excerpts(format!("Use one of: {names}."))
    }

    fn ambiguous(&self, wanted: &str, twins: &[usize], text: &str) -> Error {
        let place = |index: &usize| {
            let line = line_number(text, self.headings[*index].section.start);
            format!("{} (line {line})", self.quoted_name(*index))
        };
        let count = twins.len();
        let places = listing(twins.iter().map(place), count);
        Error::invalid(format!("{count} headings match {}.", quote(wanted)))
            .hint(Hint::NameOneHeading)
            .with_excerpts(format!("They are {places}."))
    }
}

/// `wanted` is the id, with or without its `^`.
pub fn block<'a>(blocks: &'a [Block], text: &str, wanted: &str) -> Result<&'a Block> {
    let id = wanted.trim().trim_start_matches(['#', '^']);
    let mut found: Vec<_> = blocks
        .iter()
        .filter(|block| block.id.eq_ignore_ascii_case(id))
        .collect();
    if found.iter().any(|block| block.id == id) {
        found.retain(|block| block.id == id);
    }
    match found.as_slice() {
        [only] => Ok(only),
        [] if blocks.is_empty() => {
            let shown = quote(id);
            let why = format!("there is no block {shown}: no text in the note ends in a ^id.");
            Err(Error::invalid(why).hint(Hint::UseHeadingOrFind))
        }
        [] => {
            let near = by_likeness(id, blocks, |block| &block.id);
            let near = listing(near.iter().map(|block| quote(&block.id)), blocks.len());
            let error =
                Error::invalid(format!("there is no block {}.", quote(id))).hint(Hint::SeeOutline);
            Err(error.with_excerpts(format!("Use one of: {near}.")))
        }
        twins => {
            let lines = twins
                .iter()
                .map(|block| format!("line {}", line_number(text, block.range.end)));
            let lines = listing(lines, twins.len());
            Err(Error::invalid(format!(
                "several blocks have the id {}: {lines}.",
                quote(id)
            ))
            .hint(Hint::EditWithFind))
        }
    }
}

/// Matches from the end, since a heading may hold a `#` of its own. The query may leave out
/// headings between a parent and its descendant.
fn is_named(query: &str, index: usize, names: &[String], parents: &[Option<usize>]) -> bool {
    let Some(rest) = query.strip_suffix(names[index].as_str()) else {
        return false;
    };
    if rest.is_empty() {
        return true;
    }
    let Some(above) = rest.strip_suffix(' ').unwrap_or(rest).strip_suffix('#') else {
        return false;
    };
    let above = above.strip_suffix(' ').unwrap_or(above);
    ancestry(parents, index)
        .skip(1)
        .any(|ancestor| is_named(above, ancestor, names, parents))
}

/// "🔴 Tasks" doesn't name "🟢 Tasks", nor "Log #work" "Log #home". `trail` is a heading and those
/// above it.
fn fits_decoration(query: &str, trail: &[&str]) -> bool {
    let is_plain = trail.first().is_some_and(|own| emoji(own).next().is_none());
    let has_each_emoji =
        || emoji(query).all(|wanted| trail.iter().any(|text| text.contains(wanted)));
    let has_tag = |wanted| {
        trail
            .iter()
            .flat_map(|text| tags(text))
            .any(|tag| tag == wanted)
    };
    (is_plain || has_each_emoji()) && tags(query).all(has_tag)
}

/// The index of each heading's parent.
pub fn parents(headings: &[Heading]) -> Vec<Option<usize>> {
    let mut parents = Vec::with_capacity(headings.len());
    let mut open: Vec<usize> = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        open.retain(|above| headings[*above].level < heading.level);
        parents.push(open.last().copied());
        open.push(index);
    }
    parents
}

/// The heading itself, then its parent, and so on.
fn ancestry(parents: &[Option<usize>], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |at| parents.get(*at).copied().flatten())
}
