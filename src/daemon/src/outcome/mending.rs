//! Rewriting the files that refer to what has changed, and telling who may know what of that.

#![expect(
    clippy::disallowed_methods,
    reason = "links in unseen files are mended, and only the user is told"
)]

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use notes::{Link, Name, link_key, quote};
use protocol::{Error, ErrorKind, Result, VaultPath, words};
use vault::{Causes, Changes, Draft, Handling};

use super::breakage::Breakage;
use super::referrers::{Candidates, Sight};
use super::soundness::fault;
use super::source::Source;

const FILES_NAMED: usize = 10;

/// What one kind of change means for a file that refers to it.
pub trait Follower {
    /// The new text. None if it can stay as it is.
    fn rewrite(&self, source: &Source, text: &str, extent: Extent) -> Result<Option<String>>;

    /// The file's links that lose their target. `is_rewritten` says whether the file was
    /// mended.
    fn broken_links<'s>(&self, source: &'s Source, is_rewritten: bool) -> Vec<&'s Link>;

    /// A literal in one of the file's queries that may still name the old thing. `is_rewritten`
    /// says whether the file was mended.
    fn stale_name<'s>(&self, source: &'s Source, is_rewritten: bool) -> Option<&'s Name>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// In a file that the caller can't see or change, nothing but the targets of links is written.
    LinksOnly,
}

/// What the caller is told of one action's mends.
#[derive(Default)]
pub struct Tally {
    pub rewritten: BTreeSet<VaultPath>,
    /// A file that two kinds of change concern is here twice.
    pub skipped: Vec<VaultPath>,
    /// How many files linked to what was moved.
    pub referrers: usize,
    pub breakages: Vec<Breakage>,
}

pub struct Mending<'m, 'd> {
    pub draft: &'m mut Draft<'d>,
    pub changes: &'m Changes,
    pub tally: &'m mut Tally,
}

/// The harm that is left after the mends. There is one for the caller, and one for the user alone.
#[derive(Default)]
pub struct Report {
    broken: Breakage,
    stale_names: Vec<String>,
    mended: Vec<VaultPath>,
}

impl Mending<'_, '_> {
    /// Reads the candidate files of one sight. With `must_be_whole`, a file that can't be read is
    /// named in the reply, or the change is refused.
    pub fn read(
        &mut self,
        found: &Candidates,
        sight: Sight,
        must_be_whole: bool,
    ) -> Result<Vec<Source>> {
        let view = self.draft.view();
        let must_be_whole = must_be_whole
            && sight == Sight::Caller
            && self.changes.handling == Handling::MendOrRefuse;
        if must_be_whole {
            for folder in &found.unlisted {
                self.skip_unread(folder, ErrorKind::Io)?;
            }
        }
        let mut sources = Vec::new();
        for path in found
            .files
            .iter()
            .filter(|path| Sight::of(view, path) == sight)
        {
            let is_unseen = self.is_unseen(path);
            // An undo has already put this file right.
            let is_as_given = self.changes.handling == Handling::AsGiven
                && !self.changes.to_mend_anew.contains(path);
            if is_as_given && self.draft.has_mended_unseen(path) {
                continue;
            }
            let content = if is_unseen {
                self.draft.read_unseen(path)
            } else {
                self.draft.read(path)
            };
            match content {
                Ok(content) => sources.push(Source::new(
                    path,
                    self.changes.origins.get(path).unwrap_or(path),
                    content,
                )),
                Err(error) if is_unseen || error.kind == ErrorKind::NotFound => {}
                Err(error) if error.kind == ErrorKind::Conflict => return Err(error),
                Err(error) if must_be_whole => self.skip_unread(path, error.kind)?,
                Err(_) => {}
            }
        }
        Ok(sources)
    }

    /// Mends each source as far as it may be, and tells of the rest. `causes` are the files that
    /// have changed.
    pub fn mend(
        &mut self,
        sources: &[Source],
        follower: &dyn Follower,
        causes: &Causes,
    ) -> Result<()> {
        let mut for_caller = Report::default();
        let mut for_user = Report::default();
        let causes_by_key = causes.iter().into_group_map_by(|it| link_key(it.as_str()));
        for source in sources {
            if self.is_unseen(&source.path) {
                let is_rewritten = self.mend_unseen(source, follower, causes, &mut for_user);
                let is_private = self.draft.view().is_private(&source.path);
                let stale_name = if is_private {
                    None
                } else {
                    follower.stale_name(source, false)
                };
                for_user.add(
                    source,
                    &follower.broken_links(source, is_rewritten),
                    stale_name,
                );
            } else {
                let has_own_edit = self.draft.has_own_edit(&source.path);
                let is_rewritten = self.mend_seen(source, follower, causes)?;
                if has_own_edit && self.tally.rewritten.contains(&source.path) {
                    self.tie_to_causes(source, &causes_by_key)?;
                }
                let stale_name = follower.stale_name(source, is_rewritten);
                for_caller.add(
                    source,
                    &follower.broken_links(source, is_rewritten),
                    stale_name,
                );
            }
        }
        self.warn_caller(&for_caller);
        self.tell_user(&for_user);
        Ok(())
    }

    /// Whether the caller is told nothing of this file. It is told of a protected file that it
    /// sees.
    pub fn is_unseen(&self, path: &VaultPath) -> bool {
        let view = self.draft.view();
        let is_outside_share = || {
            view.share()
                .is_some_and(|share| !share.lets_change(path, false))
        };
        view.hides(path, false)
            || (is_outside_share() && !view.with_excluded().forbids_change(path, false))
    }

    pub fn skip(&mut self, path: &VaultPath, why: &str) {
        self.draft
            .warn([format!("\"{path}\" {why}, so it was left as it is.")]);
        self.tally.skipped.push(path.clone());
    }

    /// A failure that may pass refuses the change, which a second try can then make whole.
    fn skip_unread(&mut self, path: &VaultPath, failure: ErrorKind) -> Result<()> {
        if failure == ErrorKind::Io && !self.draft.view().is_closed(path) {
            return Err(Error::io(
                format!("look into \"{path}\""),
                "the system failed to read it",
            ));
        }
        self.skip(path, "can't be read");
        Ok(())
    }

    /// Returns whether the file now has all that a rewrite can give it.
    fn mend_seen(
        &mut self,
        source: &Source,
        follower: &dyn Follower,
        causes: &Causes,
    ) -> Result<bool> {
        if self.changes.handling != Handling::MendOrRefuse {
            return Ok(false);
        }
        let Some(text) = source.text() else {
            if follower.broken_links(source, false).len()
                > follower.broken_links(source, true).len()
            {
                self.skip(&source.path, "is not UTF-8");
            }
            return Ok(false);
        };
        let Some(rewritten) = follower.rewrite(source, text, Extent::Whole).transpose() else {
            return Ok(true);
        };
        if self.draft.view().forbids_change(&source.path, false) {
            self.skip(&source.path, "is protected");
            return Ok(false);
        }
        self.draft
            .mend(&source.path, rewritten?.into_bytes(), causes)?;
        self.tally.rewritten.insert(source.path.clone());
        Ok(true)
    }

    /// A mend can't be taken out of a file that has an edit of its own. So the whole file is
    /// skipped with a file to which it has a mended link.
    fn tie_to_causes(
        &mut self,
        source: &Source,
        causes_by_key: &HashMap<String, Vec<&VaultPath>>,
    ) -> Result<()> {
        let path = &source.path;
        let mended = Source::new(path, path, self.draft.read(path)?);
        let address = |link: &Link| (link.target.clone(), link.subpath.clone());
        let unchanged: HashSet<_> = mended.links.iter().map(address).collect();
        let changed = source
            .links
            .iter()
            .filter(|it| !unchanged.contains(&address(it)));
        let keys = changed.map(|link| link_key(&link.target)).unique();
        let causes = keys.filter_map(|key| causes_by_key.get(&key)).flatten();
        self.draft.tie([path], causes.copied());
        Ok(())
    }

    /// The same. It never fails, since an error would tell of the file.
    fn mend_unseen(
        &mut self,
        source: &Source,
        follower: &dyn Follower,
        causes: &Causes,
        report: &mut Report,
    ) -> bool {
        let path = &source.path;
        let is_wanted = self.changes.handling == Handling::MendOrRefuse
            || self.changes.to_mend_anew.contains(path);
        let (true, Some(text)) = (is_wanted, source.text()) else {
            return false;
        };
        let rewritten = match follower.rewrite(source, text, Extent::LinksOnly) {
            Ok(Some(rewritten)) => rewritten.into_bytes(),
            Ok(None) => return true,
            Err(_) => return false,
        };
        let stays_sound =
            fault(path, &rewritten).is_none() || fault(path, &source.content).is_some();
        let is_mended = stays_sound
            && self
                .draft
                .mend_unseen(path, source.content.clone(), rewritten, causes)
                .is_ok();
        if is_mended {
            report.mended.push(path.clone());
        }
        is_mended
    }

    pub fn warn_caller(&mut self, report: &Report) {
        if !report.broken.is_empty() {
            let mut breakage = report.broken.clone();
            breakage.can_be_mended =
                self.changes.handling == Handling::LeaveLinks && self.changes.moves_any();
            self.draft.warn(breakage.warning());
            self.tally.breakages.push(breakage);
        }
        if !report.stale_names.is_empty() {
            let named = listed(&report.stale_names);
            self.draft.warn([format!(
                "These queries may still mean the old name, and were not changed: {named}."
            )]);
        }
    }

    /// Private files are only counted, as a request can be read over the user's shoulder.
    pub fn tell_user(&mut self, report: &Report) {
        let view = self.draft.view();
        let names = |paths: &[VaultPath]| {
            let named = paths.iter().filter(|path| !view.is_private(path));
            listed(&named.map(|path| format!("\"{path}\"")).collect_vec())
        };
        let unseen = "that the assistant can't see or change";
        if !report.broken.is_empty() {
            let named = names(&report.broken.files());
            let named = if named.is_empty() {
                named
            } else {
                format!(": {named}")
            };
            self.draft.tell_user([format!(
                "{} {unseen} will break{named}.",
                report.broken.size()
            )]);
        }
        if !report.mended.is_empty() {
            self.draft.tell_user([format!(
                "Links are also mended in files {unseen}: {}.",
                names(&report.mended)
            )]);
        }
        if !report.stale_names.is_empty() {
            let named = listed(&report.stale_names);
            self.draft.tell_user([format!(
                "These queries, in files {unseen}, may still mean the old name: {named}."
            )]);
        }
    }
}

impl Report {
    pub fn add(&mut self, source: &Source, broken_links: &[&Link], stale_name: Option<&Name>) {
        self.broken.add(&source.path, broken_links);
        if let Some(name) = stale_name {
            self.add_stale(&name.text, &source.path);
        }
    }

    /// A query of this file may still mean the old `name`.
    pub fn add_stale(&mut self, name: &str, path: &VaultPath) {
        self.stale_names
            .push(format!("{} in \"{path}\"", quote(name)));
    }
}

fn listed(items: &[String]) -> String {
    words::first_few(items, FILES_NAMED)
}
