//! Finding the files that may refer to something, in the vault as a draft has it.
//!
//! The index answers for the disk. What it lacks is read once for each plan: the files that the
//! draft has changed, and those that the rules hide. A hidden file is parsed again only when it has
//! changed.

#![expect(
    clippy::disallowed_methods,
    reason = "links in unseen files are mended, and only the user is told"
)]

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use bytes::Bytes;
use notes::{References, Resolver, TagRename, can_hold_links, link_key};
use protocol::text::readable;
use protocol::{Result, VaultPath};
use vault::{Changes, Draft, View};

use crate::command::Context;

/// Which files a link may lead to. A mend never writes a path into a note whose readers must not
/// know that path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Caller,
    WithExcluded,
    All,
}

impl Sight {
    pub const EACH: [Self; 3] = [Self::Caller, Self::WithExcluded, Self::All];

    /// The narrowest that shows this file.
    pub fn of(view: &View, path: &VaultPath) -> Self {
        if !view.hides(path, false) {
            Self::Caller
        } else if view.is_private(path) {
            Self::All
        } else {
            Self::WithExcluded
        }
    }
}

pub struct Referrers<'a> {
    context: &'a Context<'a>,
    drafted: Unindexed,
    hidden: Option<Unindexed>,
    /// One sweep of the disk serves all the actions of a batch.
    has_swept: bool,
}

/// Files that the index doesn't know as they are, by [`link_key`]. It may list more than there are.
#[derive(Default)]
struct Unindexed {
    files: HashMap<String, BTreeSet<VaultPath>>,
    sources: HashMap<String, BTreeSet<VaultPath>>,
    /// Their keys are not in `sources` yet.
    unparsed: BTreeSet<VaultPath>,
    /// They may refer to anything.
    unreadable: BTreeSet<VaultPath>,
}

pub struct Candidates {
    /// Of any [`Sight`].
    pub files: BTreeSet<VaultPath>,
    /// The caller's folders that couldn't be listed.
    pub unlisted: Vec<VaultPath>,
    on_disk: search::Referrers,
}

impl<'a> Referrers<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            drafted: Unindexed::default(),
            hidden: None,
            has_swept: false,
        }
    }

    pub fn note(&mut self, changes: &Changes) {
        for path in changes.origins.keys().chain(&changes.arrived) {
            self.drafted.add(path.clone());
        }
        self.drafted.unparsed.extend(
            changes
                .written
                .keys()
                .filter(|path| can_hold_links(path))
                .cloned(),
        );
    }

    /// Whether a link by this file's name could mean another.
    pub fn has_namesake(&mut self, path: &VaultPath) -> Result<bool> {
        let key = link_key(path.as_str());
        let on_disk = self
            .context
            .searcher_beyond_the_share()
            .namesakes(path, false)?;
        let is_other = |other: &VaultPath| other != path;
        let has_other = |files: &Unindexed| {
            files
                .files
                .get(&key)
                .is_some_and(|files| files.iter().any(is_other))
        };
        Ok(on_disk.iter().any(is_other) || has_other(&self.drafted) || has_other(self.hidden()))
    }

    /// The files that may have a reference with one of these keys. Before a mend, `is_thorough`
    /// sweeps the disk.
    pub fn with_keys(
        &mut self,
        draft: &mut Draft,
        keys: &HashSet<String>,
        is_thorough: bool,
    ) -> Result<Candidates> {
        let sweeps = is_thorough && !std::mem::replace(&mut self.has_swept, true);
        let on_disk = self
            .context
            .searcher_beyond_the_share()
            .referrers(&Vec::from_iter(keys), sweeps)?;
        let mut files: BTreeSet<VaultPath> = on_disk.candidates.iter().cloned().collect();
        self.drafted.parse(
            |path| draft.read(path),
            |path, text| Arc::new(References::of(path, text).keys()),
        );
        files.extend(self.drafted.sources_of(keys));
        let known = self.context.hidden_references();
        let hidden = self.hidden();
        hidden.parse(
            |path| draft.read_unseen(path),
            |path, text| known.of(path, text),
        );
        files.extend(hidden.sources_of(keys));
        files.retain(|path| !draft.has_removed(path));
        let unlisted = on_disk
            .unlisted()
            .filter(|folder| !self.context.view.hides(folder, true))
            .cloned()
            .collect();
        Ok(Candidates {
            files,
            unlisted,
            on_disk,
        })
    }

    /// The files that may name the tag. Also tells whether a visible note has its new name already.
    pub fn with_tag(
        &mut self,
        draft: &mut Draft,
        rename: &TagRename,
    ) -> Result<(Candidates, bool)> {
        let (tagged, all_tags) = self.context.searcher().tagged(|tag| rename.covers(tag))?;
        self.has_swept = true;
        let mut candidates = self.with_keys(draft, &HashSet::from([rename.key()]), false)?;
        let drafted = draft
            .changed_files()
            .filter(|(path, is_file)| *is_file && path.is_markdown());
        candidates
            .files
            .extend(drafted.map(|(path, _)| path.clone()));
        candidates.files.extend(
            tagged
                .candidates
                .into_iter()
                .filter(|path| !draft.has_removed(path)),
        );
        Ok((
            candidates,
            all_tags.iter().any(|tag| rename.merges_with(tag)),
        ))
    }

    /// The files that hold one of `words`, and whose text in the draft is `wanted`.
    pub fn holding(
        &mut self,
        draft: &mut Draft,
        words: &[String],
        wanted: impl Fn(&VaultPath, &str) -> bool + Sync,
    ) -> Result<Candidates> {
        let searcher = self.context.searcher_beyond_the_share();
        let sweeps = !std::mem::replace(&mut self.has_swept, true);
        let on_disk = searcher.referrers(&[] as &[&str], sweeps)?;
        let mut files = BTreeSet::from_iter(searcher.holders(words, &wanted)?);
        let is_wanted = |path: &VaultPath, content: Result<Bytes>| {
            content.is_ok_and(|content| wanted(path, &readable(&content)))
        };
        for path in self.context.view.hidden_files() {
            if can_hold_links(&path) && is_wanted(&path, draft.read_unseen(&path)) {
                files.insert(path);
            }
        }
        let drafted: Vec<VaultPath> = draft
            .changed_files()
            .map(|(path, _)| path.clone())
            .collect();
        for path in drafted {
            files.remove(&path);
            if can_hold_links(&path) && is_wanted(&path, draft.read(&path)) {
                files.insert(path);
            }
        }
        Ok(Candidates {
            files,
            unlisted: Vec::new(),
            on_disk,
        })
    }

    /// Resolves the links that have one of these keys, in the draft as it is now.
    pub fn resolver(
        &self,
        draft: &Draft,
        found: &Candidates,
        keys: &HashSet<String>,
        sight: Sight,
    ) -> Resolver {
        let unindexed = || std::iter::once(&self.drafted).chain(&self.hidden);
        let with_key = |key: &'_ String| {
            let on_disk = found.on_disk.resolver().with_key(key);
            Vec::from_iter(
                on_disk.chain(
                    unindexed()
                        .filter_map(|files| files.files.get(key))
                        .flatten(),
                ),
            )
        };
        let is_there =
            |path: &&VaultPath| !draft.has_removed(path) && Sight::of(draft.view(), path) <= sight;
        keys.iter()
            .flat_map(with_key)
            .filter(is_there)
            .cloned()
            .collect()
    }

    fn hidden(&mut self) -> &mut Unindexed {
        self.hidden.get_or_insert_with(|| {
            let mut hidden = Unindexed::default();
            for path in self.context.view.hidden_files() {
                hidden.add(path);
            }
            self.context.hidden_references().keep_only(&hidden.unparsed);
            hidden
        })
    }
}

impl Unindexed {
    fn add(&mut self, path: VaultPath) {
        if can_hold_links(&path) {
            self.unparsed.insert(path.clone());
        }
        self.files
            .entry(link_key(path.as_str()))
            .or_default()
            .insert(path);
    }

    fn parse(
        &mut self,
        mut read: impl FnMut(&VaultPath) -> Result<Bytes>,
        keys_of: impl Fn(&VaultPath, &str) -> Arc<BTreeSet<String>>,
    ) {
        for path in std::mem::take(&mut self.unparsed) {
            let content = read(&path).ok();
            let Some(text) = content
                .as_deref()
                .and_then(|content| str::from_utf8(content).ok())
            else {
                self.unreadable.insert(path);
                continue;
            };
            for key in keys_of(&path, text).iter() {
                self.sources
                    .entry(key.clone())
                    .or_default()
                    .insert(path.clone());
            }
        }
    }

    fn sources_of(&self, keys: &HashSet<String>) -> Vec<VaultPath> {
        keys.iter()
            .filter_map(|key| self.sources.get(key))
            .flatten()
            .chain(&self.unreadable)
            .cloned()
            .collect()
    }
}
