//! A property that gets a new name. Bases and queries follow once no note keeps the old name.

use std::collections::HashMap;

use notes::{Frontmatter, InlineFields, PropertyRename, has_dataview};
use protocol::text::fold_name;
use protocol::{Result, VaultPath};
use vault::Draft;

use super::mending::{Mending, Report};
use super::referrers::{Referrers, Sight};
use crate::command::Context;
use crate::obsidian_settings::reader;

/// For each folded name, the notes that may still have it. The actions of a batch share the list,
/// so that each looks only at a few notes.
#[derive(Default)]
pub struct Keepers(HashMap<String, Vec<VaultPath>>);

impl Keepers {
    /// Whether a note that the caller sees has this property, in the vault as the draft has it.
    pub fn any_keeps(&mut self, context: &Context, draft: &mut Draft, name: &str) -> Result<bool> {
        let folded = fold_name(name);
        let known = self.0.entry(folded.clone()).or_default();
        if last_keeps(known, context, draft, &folded) {
            return Ok(true);
        }
        let drafted = draft.changed_files();
        let notes = drafted.filter(|(path, is_file)| *is_file && path.is_markdown());
        known.extend(notes.map(|(path, _)| path.clone()));
        known.extend(context.searcher().with_property(name)?);
        Ok(last_keeps(known, context, draft, &folded))
    }
}

/// Drops notes from the end until one has the property.
fn last_keeps(
    notes: &mut Vec<VaultPath>,
    context: &Context,
    draft: &mut Draft,
    folded: &str,
) -> bool {
    while let Some(note) = notes.last() {
        if !draft.has_removed(note) && keeps(context, draft, note, folded) {
            return true;
        }
        notes.pop();
    }
    false
}

fn keeps(context: &Context, draft: &mut Draft, note: &VaultPath, folded: &str) -> bool {
    let Ok(content) = draft.read(note) else {
        return true;
    };
    let text = String::from_utf8_lossy(&content);
    let frontmatter = Frontmatter::parse(&text);
    let mut properties = frontmatter
        .iter()
        .flat_map(Frontmatter::properties)
        .flatten();
    properties.any(|(key, _)| fold_name(key) == folded)
        || (InlineFields::of(&text).has(folded) && has_dataview(&reader(context)))
}

/// A property's name is not a link, so a file that the caller can't change keeps it.
pub fn follow(
    mending: &mut Mending,
    referrers: &mut Referrers,
    rename: &PropertyRename,
) -> Result<()> {
    let names_it = |path: &VaultPath, text: &str| {
        let renamed = rename.in_queries(path, text);
        renamed.text.is_some() || renamed.is_in_doubt
    };
    let found = referrers.holding(mending.draft, &rename.spellings(), names_it)?;
    let mut for_caller = Report::default();
    let mut for_user = Report::default();
    let mut followers = Vec::new();
    for sight in [Sight::Caller, Sight::WithExcluded] {
        for source in mending.read(&found, sight, true)? {
            let path = &source.path;
            if mending.is_unseen(path) {
                for_user.add_stale(&rename.from, path);
                continue;
            }
            let Some(text) = source.text() else {
                mending.skip(path, "is not UTF-8");
                continue;
            };
            let renamed = rename.in_queries(path, text);
            if renamed.is_in_doubt {
                for_caller.add_stale(&rename.from, path);
            }
            let Some(text) = renamed.text else { continue };
            if mending.draft.view().forbids_change(path, false) {
                mending.skip(path, "is protected");
            } else {
                mending.draft.replace(path, text.into_bytes())?;
                mending.tally.rewritten.insert(path.clone());
                followers.push(path.clone());
            }
        }
    }
    // A note that the user skips keeps the old name.
    mending
        .draft
        .tie(&followers, mending.changes.written.keys());
    mending.warn_caller(&for_caller);
    mending.tell_user(&for_user);
    Ok(())
}
