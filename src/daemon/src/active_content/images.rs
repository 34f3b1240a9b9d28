//! An address in a property is fetched once a base or a query shows it as an image, whichever of
//! the two comes last.

#![expect(
    clippy::disallowed_methods,
    reason = "only the user is told what a hidden base would fetch"
)]

use std::collections::BTreeSet;

use notes::{Active, ActiveFormat, Dataview, remote_addresses};
use protocol::{FileKind, Page, Result, VaultPath, limits, text};
use search::{Paging, SearchOptions, Searcher};
use serde_json::Value;

use super::Added;
use crate::command::Context;

/// Finds the notes and canvases with a base block that may show images.
const WITH_BASE_BLOCKS: &str = r"base (image OR html) /(```|~~~)\s*base/";
/// Finds the notes with a Dataview query that may show images, by a string in the query.
const WITH_QUERIES: &str = r"dataview /\x22[^\x22\n]*(!\[|<img|[!<]\x22)/";

/// `after` gives all the active content of the plan's files.
pub fn new_addresses_in_shown_properties(
    added: &[Added],
    after: impl Fn() -> BTreeSet<Active>,
    dataview: &Dataview,
    context: &Context,
) -> Result<Vec<Added>> {
    let is_address = |added: &Added| matches!(added.active, Active::PropertyAddress { .. });
    if !added.iter().any(is_address) {
        return Ok(Vec::new());
    }
    // Obsidian also shows the bases that the assistant can't see.
    let view = context.view.with_excluded();
    let mut paths = files_that_may_show(&context.searcher_beyond_the_share())?;
    let hidden = context.view.hidden_files();
    paths.extend(
        hidden
            .into_iter()
            .filter(|path| path.kind() == FileKind::Base),
    );
    let mut showing = after();
    for path in BTreeSet::from_iter(paths) {
        if let Some(format) = ActiveFormat::of(&path)
            && let Ok((_, content)) = view.read(&path)
        {
            showing.append(&mut format.active_content(&text::decoded(&content), dataview));
        }
    }
    let mut shown = Vec::new();
    for Added { path, active } in added {
        if let Active::PropertyAddress { name, address } = active
            && showing.contains(&Active::ImageProperty(name.clone()))
        {
            shown.push(Added {
                path: path.clone(),
                active: Active::Embed(address.clone()),
            });
        }
    }
    Ok(shown)
}

/// Only the assistant's own share counts, since it chooses the property, and could so ask about
/// hidden notes.
pub fn addresses_in_newly_shown_properties(
    added: &[Added],
    context: &Context,
) -> Result<Vec<Added>> {
    let mut shown = Vec::new();
    let mut asked = BTreeSet::new();
    for Added { path, active } in added {
        let Active::ImageProperty(name) = active else {
            continue;
        };
        if !asked.insert(name) {
            continue;
        }
        let addresses = context.searcher().with_files(|files| {
            let values = files.ids().filter_map(|file| files.property(file, name));
            Ok(values
                .flat_map(|value| addresses_in(&value))
                .collect::<BTreeSet<_>>())
        })?;
        for address in addresses {
            shown.push(Added {
                path: path.clone(),
                active: Active::Embed(address),
            });
        }
    }
    Ok(shown)
}

fn addresses_in(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => remote_addresses(text),
        Value::Array(items) => items.iter().flat_map(addresses_in).collect(),
        Value::Object(fields) => fields.values().flat_map(addresses_in).collect(),
        _ => Vec::new(),
    }
}

fn files_that_may_show(searcher: &Searcher) -> Result<Vec<VaultPath>> {
    let mut paths = searcher.pick_files(|all| {
        all.into_iter()
            .filter(|path| path.kind() == FileKind::Base)
            .collect()
    })?;
    for query in [WITH_BASE_BLOCKS, WITH_QUERIES] {
        paths.append(&mut all_matches(searcher, query)?);
    }
    Ok(paths)
}

fn all_matches(searcher: &Searcher, query: &str) -> Result<Vec<VaultPath>> {
    let mut paths = Vec::new();
    let mut offset = Some(0);
    while let Some(start) = offset {
        let page = Page::new(Some(start as u64), Some(limits::PAGE_ENTRIES as u64))?;
        let found = searcher.search(&SearchOptions {
            query: Some(query.to_owned()),
            literal: false,
            scope: VaultPath::root(),
            since: None,
            sort: None,
            fields: Vec::new(),
            hits: false,
            paging: Paging { page, count: false },
        })?;
        paths.extend(found.matches.into_iter().map(|found| found.path));
        offset = found.next_offset;
    }
    Ok(paths)
}
