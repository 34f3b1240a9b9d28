//! `links`.

use notes::{Resolver, link_key};
use protocol::calls::Direction;
use protocol::text::shorten;
use protocol::words::did_you_mean;
use protocol::{Error, LinkEntry, Links, Result, VaultPath};

use super::catalog::Id;
use super::content::{Label, LinkFact, key_hash};
use super::excerpt::line_in;
use super::lookup::Lookup;
use super::mentions::unlinked_mentions;
use super::paging::{Paged, Paging};

pub fn links(
    lookup: &Lookup<'_>,
    path: &VaultPath,
    direction: Direction,
    paging: Paging,
) -> Result<Links> {
    if direction == Direction::In && lookup.view.locate(path)?.is_none() {
        return Ok(waiting_links(lookup, path, paging));
    }
    let path = lookup.located(path)?;
    let id = lookup
        .catalog
        .id(&path)
        .ok_or_else(|| Error::is_a_folder(&path))?;
    let shown = |link: LinkEntry| {
        let is_visible = |other: &VaultPath| *other == path || lookup.is_still_visible(other);
        let target = link.target.filter(is_visible);
        if !is_visible(&link.source) {
            return None;
        }
        Some(with_line(lookup, LinkEntry { target, ..link }))
    };
    let Paged {
        entries,
        next_offset,
        total,
    } = match direction {
        Direction::Out => paging.cut(links_of(lookup, id, |_| true), shown),
        Direction::In => paging.cut(links_to(lookup, &path), shown),
        Direction::Unlinked => paging.cut(unlinked_mentions(lookup, id, &path), shown),
    };
    Ok(Links {
        links: entries,
        next_offset,
        total,
        warnings: Vec::new(),
    })
}

fn with_line(lookup: &Lookup<'_>, link: LinkEntry) -> LinkEntry {
    let source = lookup.catalog.id(&link.source);
    let opened = source.and_then(|id| lookup.open(id));
    let line = opened.and_then(|(file, _)| line_in(&file, link.offset));
    LinkEntry { line, ..link }
}

/// The links that lead to no file now, and would lead to `path` if it were there.
fn waiting_links(lookup: &Lookup<'_>, path: &VaultPath, paging: Paging) -> Links {
    let mut future_paths = vec![path.clone()];
    if !path.is_markdown()
        && let Ok(as_note) = VaultPath::parse(&format!("{path}.md"))
    {
        future_paths.push(as_note);
    }
    let future: Resolver = future_paths.into_iter().collect();
    let waits =
        |link: &LinkFact<'_>, source: &VaultPath| future.resolve(&link.target, source).is_some();
    let waiting = links_named_like(lookup, path, waits).filter(|link| link.target.is_none());

    let mut warning =
        "There is no file at this path. These are the links that wait for it.".to_owned();
    let namesake = lookup
        .catalog
        .with_key(&link_key(path.as_str()))
        .filter(|other| lookup.is_still_visible(other))
        .min();
    if let Some(namesake) = namesake {
        let namesake = shorten(namesake.as_str(), 300);
        let question = did_you_mean(format!("\"{namesake}\""));
        warning = format!("{warning} {question}");
    }
    let Paged {
        entries,
        next_offset,
        total,
    } = paging.beside(&warning).cut(waiting, |link| {
        let is_visible = lookup.is_still_visible(&link.source);
        is_visible.then(|| with_line(lookup, link))
    });
    Links {
        links: entries,
        next_offset,
        total,
        warnings: vec![warning],
    }
}

/// By source, then by offset.
pub fn links_to<'a>(
    lookup: &'a Lookup<'_>,
    path: &'a VaultPath,
) -> impl Iterator<Item = LinkEntry> {
    links_named_like(lookup, path, |_, _| true)
        .filter(move |link| link.target.as_ref() == Some(path))
}

/// The `wanted` links that have the name of `path`, wherever they lead.
fn links_named_like(
    lookup: &Lookup<'_>,
    path: &VaultPath,
    wanted: impl Fn(&LinkFact<'_>, &VaultPath) -> bool,
) -> impl Iterator<Item = LinkEntry> {
    let key = link_key(path.as_str());
    let candidates = lookup.candidates(Label::Link, &[&key]);
    let hash = key_hash(&key);
    let mut sources: Vec<_> = candidates
        .ones()
        .filter_map(|id| Some((lookup.catalog.path(id)?, id)))
        .collect();
    sources.sort_unstable();
    sources.into_iter().flat_map(move |(source, id)| {
        links_of(lookup, id, |link| {
            link.key_hash == hash && wanted(link, source)
        })
    })
}

/// The `wanted` links of one file, resolved.
pub fn links_of(
    lookup: &Lookup<'_>,
    id: Id,
    wanted: impl Fn(&LinkFact<'_>) -> bool,
) -> Vec<LinkEntry> {
    let Some(source) = lookup.catalog.path(id) else {
        return Vec::new();
    };
    let entry = |link: LinkFact<'_>| LinkEntry {
        source: source.clone(),
        target: lookup
            .catalog
            .resolve(&link.target, source)
            .and_then(|id| lookup.catalog.path(id))
            .cloned(),
        text: link.text.into_owned(),
        offset: link.offset,
        line: None,
    };
    lookup
        .facts(id, |facts| {
            facts.links.into_iter().filter(wanted).map(entry).collect()
        })
        .unwrap_or_default()
}
