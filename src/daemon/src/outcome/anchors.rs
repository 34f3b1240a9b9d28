//! Headings, blocks and a base's views that a new text renames or removes, and the links that lead
//! to them.

use std::collections::{BTreeMap, HashSet};

use notes::{AnchorChanges, Link, Name, Resolver, follow_anchors, link_key};
use protocol::{FileKind, Result, VaultPath};
use vault::{Causes, Changes, Draft, Handling};

use super::mending::{Extent, Follower, Mending};
use super::referrers::{Referrers, Sight};
use super::source::Source;

pub type ChangedAnchors = BTreeMap<VaultPath, AnchorChanges>;

struct AnchorFollower<'a> {
    changed: &'a ChangedAnchors,
    resolver: Resolver,
}

pub fn changed(draft: &mut Draft, changes: &Changes) -> Result<ChangedAnchors> {
    let mut changed = ChangedAnchors::new();
    for (path, before) in &changes.written {
        let compare = match path.kind() {
            FileKind::Note => AnchorChanges::between,
            FileKind::Base => AnchorChanges::between_bases,
            _ => continue,
        };
        if let Some(before) = before
            && let after = draft.read(path)?
            && let (Ok(before), Ok(after)) = (str::from_utf8(before), str::from_utf8(&after))
            && let Some(anchors) = compare(before, after)
        {
            changed.insert(path.clone(), anchors);
        }
    }
    Ok(changed)
}

pub fn follow(
    mending: &mut Mending,
    referrers: &mut Referrers,
    changed: &ChangedAnchors,
) -> Result<()> {
    if changed.is_empty() {
        return Ok(());
    }
    let changes = mending.changes;
    let is_as_given = changes.handling == Handling::AsGiven;
    let is_thorough = !is_as_given && changed.values().any(AnchorChanges::renames_any);
    let keys: HashSet<String> = changed.keys().map(|path| link_key(path.as_str())).collect();
    let mut found = referrers.with_keys(mending.draft, &keys, is_thorough)?;
    found.files.extend(changed.keys().cloned());
    found
        .files
        .retain(|path| !(is_as_given && changes.written.contains_key(path)));
    let causes: Causes = changed.keys().cloned().collect();
    for sight in Sight::EACH {
        let sources = mending.read(&found, sight, is_thorough)?;
        let follower = AnchorFollower {
            changed,
            resolver: referrers.resolver(mending.draft, &found, &keys, sight),
        };
        mending.mend(&sources, &follower, &causes)?;
    }
    Ok(())
}

impl AnchorFollower<'_> {
    fn changes_for(&self, source: &Source, link: &Link) -> Option<&AnchorChanges> {
        self.changed
            .get(self.resolver.resolve(&link.target, &source.path)?)
    }
}

impl Follower for AnchorFollower<'_> {
    fn rewrite(&self, source: &Source, text: &str, _: Extent) -> Result<Option<String>> {
        follow_anchors(&source.path, text, &source.links, |link| {
            self.changes_for(source, link)
        })
    }

    fn broken_links<'s>(&self, source: &'s Source, is_rewritten: bool) -> Vec<&'s Link> {
        let text = source.text().unwrap_or_default();
        let is_broken = if is_rewritten {
            AnchorChanges::removes_target
        } else {
            AnchorChanges::breaks
        };
        let breaks = |link: &&Link| {
            self.changes_for(source, link)
                .is_some_and(|changes| is_broken(changes, text, link))
        };
        source.links.iter().filter(breaks).collect()
    }

    fn stale_name<'s>(&self, _: &'s Source, _: bool) -> Option<&'s Name> {
        None
    }
}
