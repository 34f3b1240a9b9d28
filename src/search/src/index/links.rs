//! `links`.

use notes::{Resolver, link_key};
use protocol::calls::Direction;
use protocol::text::shorten;
use protocol::{Error, LinkEntry, Links, Result, VaultPath};

use super::catalog::Id;
use super::content::{Label, LinkFact, key_hash};
use super::lookup::Lookup;
use super::paging::{Paged, Paging};

pub fn links(
    view: &Lookup<'_>,
    path: &VaultPath,
    direction: Direction,
    paging: Paging,
) -> Result<Links> {
    if direction == Direction::In && view.vault.locate(path)?.is_none() {
        return Ok(waiting_links(view, path, paging));
    }
    let path = view.located(path)?;
    let id = view
        .catalog
        .id(&path)
        .ok_or_else(|| Error::is_a_folder(&path))?;
    let shown = |link: LinkEntry| {
        let target = link
            .target
            .filter(|target| *target == path || view.is_still_visible(target));
        (link.source == path || view.is_still_visible(&link.source))
            .then_some(LinkEntry { target, ..link })
    };
    let Paged {
        entries,
        next_offset,
        total,
    } = match direction {
        Direction::Out => paging.cut(links_of(view, id, |_| true), shown),
        Direction::In => paging.cut(links_to(view, &path), shown),
    };
    Ok(Links {
        links: entries,
        next_offset,
        total,
        warnings: Vec::new(),
    })
}

/// The links that lead to no file now, and would lead to `path` if it were there.
fn waiting_links(view: &Lookup<'_>, path: &VaultPath, paging: Paging) -> Links {
    let as_note = VaultPath::parse(&format!("{path}.md"))
        .ok()
        .filter(|_| !path.is_markdown());
    let future: Resolver = [path.clone()].into_iter().chain(as_note).collect();
    let waits =
        |link: &LinkFact<'_>, source: &VaultPath| future.resolve(&link.target, source).is_some();
    let waiting = links_named_like(view, path, waits).filter(|link| link.target.is_none());

    let mut warning =
        "There is no file at this path. These are the links that wait for it.".to_owned();
    let namesakes = view
        .catalog
        .with_key(&link_key(path.as_str()))
        .filter(|other| view.is_still_visible(other))
        .min();
    warning.extend(
        namesakes.map(|other| format!(" Did you mean \"{}\"?", shorten(other.as_str(), 300))),
    );
    let Paged {
        entries,
        next_offset,
        total,
    } = paging.beside(&warning).cut(waiting, |link| {
        view.is_still_visible(&link.source).then_some(link)
    });
    Links {
        links: entries,
        next_offset,
        total,
        warnings: vec![warning],
    }
}

/// By source, then by offset.
pub fn links_to<'a>(view: &'a Lookup<'_>, path: &'a VaultPath) -> impl Iterator<Item = LinkEntry> {
    links_named_like(view, path, |_, _| true).filter(move |link| link.target.as_ref() == Some(path))
}

/// The `wanted` links that have the name of `path`, wherever they lead.
fn links_named_like(
    view: &Lookup<'_>,
    path: &VaultPath,
    wanted: impl Fn(&LinkFact<'_>, &VaultPath) -> bool,
) -> impl Iterator<Item = LinkEntry> {
    let key = link_key(path.as_str());
    let candidates = view.candidates(Label::Link, &[&key]);
    let hash = key_hash(&key);
    let mut sources: Vec<_> = candidates
        .ones()
        .filter_map(|id| Some((view.catalog.path(id)?, id)))
        .collect();
    sources.sort_unstable();
    sources.into_iter().flat_map(move |(source, id)| {
        links_of(view, id, |link| {
            link.key_hash == hash && wanted(link, source)
        })
    })
}

/// The `wanted` links of one file, resolved.
pub fn links_of(
    view: &Lookup<'_>,
    id: Id,
    wanted: impl Fn(&LinkFact<'_>) -> bool,
) -> Vec<LinkEntry> {
    let Some(source) = view.catalog.path(id) else {
        return Vec::new();
    };
    let entry = |link: LinkFact<'_>| LinkEntry {
        source: source.clone(),
        target: view
            .catalog
            .resolve(&link.target, source)
            .and_then(|id| view.catalog.path(id))
            .cloned(),
        text: link.text.into_owned(),
        offset: link.offset,
    };
    view.facts(id, |facts| {
        facts.links.into_iter().filter(wanted).map(entry).collect()
    })
    .unwrap_or_default()
}
