//! The links and tags below the frontmatter.

use crate::cover::Cover;
use crate::inline;
use crate::lines::without_lone_returns;
use crate::link::{Link, LinkStyle};
use crate::parts::Tag;
use crate::structure::Collected;

/// Wikilinks, Markdown links and link definitions, in the order of the text.
pub fn links(text: &str, start: usize, found: &Collected) -> Vec<Link> {
    let code = Cover::new(found.code.clone());
    let mut links = inline::wikilinks(&without_lone_returns(text), start, code);
    // `[[a]](b)` is a wikilink with text after it.
    let mut in_wikilink = Cover::new(links.iter().map(|link| link.range.clone()));
    let mut markdown: Vec<_> = found.links.iter().collect();
    markdown.sort_by_key(|link| link.range.start);
    for link in markdown {
        if !in_wikilink.holds(link.range.start) {
            links.push(link.clone());
        }
    }
    links.sort_by_key(|link| link.range.start);
    links
}

pub fn tags(text: &str, start: usize, found: &Collected, links: &[Link]) -> Vec<Tag> {
    let wikilinks = links
        .iter()
        .filter(|link| link.style == LinkStyle::Wiki)
        .map(|link| &link.range);
    let hidden = found.code.iter().chain(&found.markup).chain(wikilinks);
    inline::tags(text, start, found, Cover::new(hidden.cloned()))
}
