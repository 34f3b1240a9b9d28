//! Finding the one heading or block that a request names.

use protocol::text::fold_name;
use protocol::{Error, Result};

use super::candidates::{by_likeness, listing, quote};
use super::decoration::{emoji, tags, without_decoration, without_markup};
use super::lines::line_number;
use super::parts::{Block, Heading};

/// `wanted` is a heading's text or `Parent#Child`. Leading `#` marks tell twins of different levels apart.
pub fn heading<'a>(headings: &'a [Heading], text: &str, wanted: &str) -> Result<&'a Heading> {
    let parents = parents(headings);
    let trail = |index: usize| {
        let chain: Vec<_> = ancestry(&parents, index)
            .filter_map(|at| headings.get(at))
            .collect();
        quote(
            &chain
                .iter()
                .rev()
                .map(|heading| heading.text.as_str())
                .collect::<Vec<_>>()
                .join("#"),
        )
    };
    match headings_named(headings, wanted.trim(), &parents).as_slice() {
        [(_, only)] => Ok(only),
        [] if headings.is_empty() => Err(Error::invalid(format!(
            "there is no heading {}: the note has no headings. Leave \"heading\" out.",
            quote(wanted)
        ))),
        [] => {
            let last_part = wanted
                .rsplit('#')
                .find(|part| !part.is_empty())
                .unwrap_or(wanted);
            let near = by_likeness(last_part, headings.iter().enumerate(), |(_, heading)| {
                &heading.text
            });
            let near = listing(near.iter().map(|(index, _)| trail(*index)), headings.len());
            let error = Error::invalid(format!(
                "there is no heading {}. The outline lists them.",
                quote(wanted)
            ));
            Err(error.with_excerpts(format!("Use one of: {near}.")))
        }
        twins => {
            let place = |(index, heading): &(usize, &Heading)| {
                format!(
                    "{} (line {})",
                    trail(*index),
                    line_number(text, heading.section.start)
                )
            };
            let error = Error::invalid(format!(
                "{} headings match {}. Name one as Parent#Child or with its # marks, or edit with \"find\".",
                twins.len(),
                quote(wanted)
            ));
            Err(error.with_excerpts(format!(
                "They are {}.",
                listing(twins.iter().map(place), twins.len())
            )))
        }
    }
}

pub fn has_heading(headings: &[Heading], wanted: &str) -> bool {
    !headings_named(headings, wanted.trim(), &parents(headings)).is_empty()
}

/// Those of the strictest comparison that finds any.
fn headings_named<'a>(
    headings: &'a [Heading],
    wanted: &str,
    parents: &[Option<usize>],
) -> Vec<(usize, &'a Heading)> {
    let unmarked = wanted.trim_start_matches('#');
    let comparisons: [fn(&str) -> String; 4] =
        [str::to_owned, fold_name, without_markup, without_decoration];
    for (looseness, compared) in comparisons.into_iter().enumerate() {
        let names: Vec<String> = headings
            .iter()
            .map(|heading| compared(&heading.text))
            .collect();
        for (query, level) in [
            (wanted, 0),
            (unmarked.trim_start(), wanted.len() - unmarked.len()),
        ] {
            let name = compared(query);
            let all = headings.iter().enumerate();
            let mut found: Vec<_> = all
                .filter(|(index, _)| is_named(&name, *index, &names, parents))
                .collect();
            if looseness == comparisons.len() - 1 {
                found.retain(|(index, _)| {
                    let trail = ancestry(parents, *index)
                        .filter_map(|at| Some(headings.get(at)?.text.as_str()));
                    fits_decoration(query, &trail.collect::<Vec<_>>())
                });
            }
            if found
                .iter()
                .any(|(_, heading)| usize::from(heading.level) == level)
                && unmarked.starts_with(' ')
            {
                found.retain(|(_, heading)| usize::from(heading.level) == level);
            }
            if !found.is_empty() {
                return found;
            }
        }
    }
    Vec::new()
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
        [] if blocks.is_empty() => Err(Error::invalid(format!(
            "there is no block {}: no text in the note ends in a ^id. Use \"heading\", or edit with \"find\".",
            quote(id)
        ))),
        [] => {
            let near = by_likeness(id, blocks, |block| &block.id);
            let near = listing(near.iter().map(|block| quote(&block.id)), blocks.len());
            let error = Error::invalid(format!(
                "there is no block {}. The outline lists them.",
                quote(id)
            ));
            Err(error.with_excerpts(format!("Use one of: {near}.")))
        }
        twins => {
            let lines = twins
                .iter()
                .map(|block| format!("line {}", line_number(text, block.range.end)));
            let lines = listing(lines, twins.len());
            Err(Error::invalid(format!(
                "several blocks have the id {}: {lines}. Edit with \"find\".",
                quote(id)
            )))
        }
    }
}

/// Matches from the end, since a heading may hold a `#` of its own. Generations may be left out.
fn is_named(query: &str, index: usize, names: &[String], parents: &[Option<usize>]) -> bool {
    let Some(rest) = names
        .get(index)
        .and_then(|name| query.strip_suffix(name.as_str()))
    else {
        return false;
    };
    let above = rest.strip_suffix(' ').unwrap_or(rest).strip_suffix('#');
    let above = above.map(|above| above.strip_suffix(' ').unwrap_or(above));
    rest.is_empty()
        || above.is_some_and(|above| {
            ancestry(parents, index)
                .skip(1)
                .any(|at| is_named(above, at, names, parents))
        })
}

/// "🔴 Tasks" doesn't name "🟢 Tasks", nor "Log #work" "Log #home". `trail` is a heading and those
/// above it.
fn fits_decoration(query: &str, trail: &[&str]) -> bool {
    let is_plain = trail.first().is_some_and(|own| emoji(own).next().is_none());
    (is_plain || emoji(query).all(|wanted| trail.iter().any(|text| text.contains(wanted))))
        && tags(query).all(|wanted| {
            trail
                .iter()
                .flat_map(|text| tags(text))
                .any(|tag| tag == wanted)
        })
}

pub fn parents(headings: &[Heading]) -> Vec<Option<usize>> {
    let mut open: Vec<(usize, u8)> = Vec::new();
    let parent_of = |(index, heading): (usize, &Heading)| {
        open.retain(|(_, level)| *level < heading.level);
        let parent = open.last().map(|(parent, _)| *parent);
        open.push((index, heading.level));
        parent
    };
    headings.iter().enumerate().map(parent_of).collect()
}

/// The heading itself, then its parent, and so on.
fn ancestry(parents: &[Option<usize>], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |at| parents.get(*at).copied().flatten())
}
