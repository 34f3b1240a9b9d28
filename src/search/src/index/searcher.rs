//! The questions that the index answers for one call.

use std::collections::HashSet;
use std::time::Duration;

use documents::Extraction;
use notes::{PlacedTask, TaskPlugins, link_key};
use protocol::calls::Direction;
use protocol::{
    Deadline, Error, FindingKind, Findings, Links, Matches, Properties, Result, Tags, Tasks,
    VaultPath,
};
use vault::{Vault, VisibleFile};

use super::attachments::pdf_warnings;
use super::check::CheckOptions;
use super::content::Label;
use super::files::Files;
use super::holders::in_holders;
use super::lookup::Lookup;
use super::paging::Paging;
use super::referrers::Referrers;
use super::search::SearchOptions;
use super::state::{Freshness, Shared};
use super::tasks::{self, TaskOptions};
use super::{check, corpus, links, properties, related, search, tags};
use crate::recall::Asked;
use crate::text::fold;

/// D-Bus clients give up after 25 seconds.
const PDF_PATIENCE: Duration = Duration::from_secs(15);
/// Reading this many notes that the index lacks can be what makes a call late.
const SLOWING_BACKLOG: usize = 500;

/// A searcher answers as if nothing existed but the files that its caller sees.
pub struct Searcher<'a> {
    pub(super) shared: &'a Shared,
    pub(super) vault: &'a Vault,
    pub(super) view: &'a vault::View,
}

impl Searcher<'_> {
    pub fn search(&self, options: &SearchOptions) -> Result<Matches> {
        self.sweep_to_count(&options.scope, options.paging);
        self.with_lookup(Freshness::Reliable, |lookup| {
            search::search(lookup, options).map(|found| noting_lost_text(lookup, found))
        })
    }

    pub fn related(&self, path: &VaultPath, paging: Paging) -> Result<Matches> {
        self.sweep_to_count(&VaultPath::root(), paging);
        self.with_lookup(Freshness::Reliable, |lookup| {
            related::related(lookup, &self.shared.meaning, path, paging)
        })
    }

    /// Ranks all that the view shows, whether memory is on or off.
    pub fn answer(&self, asked: &Asked<'_>) -> Result<Matches> {
        self.with_lookup(Freshness::Reliable, |lookup| {
            let found = corpus::answer(lookup, &self.shared.meaning, asked)?;
            Ok(noting_lost_text(lookup, found))
        })
    }

    pub fn links(&self, path: &VaultPath, direction: Direction, paging: Paging) -> Result<Links> {
        match direction {
            Direction::In | Direction::Unlinked => self.sweep_to_count(&VaultPath::root(), paging),
            Direction::Out => self.sweep_to_count(path, paging),
        }
        self.with_lookup(Freshness::Reliable, |lookup| {
            links::links(lookup, path, direction, paging)
        })
    }

    pub fn tasks(&self, options: &TaskOptions) -> Result<Tasks> {
        self.sweep_to_count(&options.scope, options.paging);
        self.with_lookup(Freshness::Reliable, |lookup| tasks::tasks(lookup, options))
    }

    pub fn all_tasks(&self, scope: &VaultPath, plugins: &TaskPlugins) -> Result<Vec<PlacedTask>> {
        self.with_lookup(Freshness::Reliable, |lookup| {
            tasks::all_tasks(lookup, scope, plugins)
        })
    }

    pub fn tags(&self, scope: &VaultPath, paging: Paging) -> Result<Tags> {
        self.sweep(scope);
        self.with_lookup(Freshness::Reliable, |lookup| {
            tags::tags(lookup, scope, paging)
        })
    }

    pub fn properties(&self, scope: &VaultPath, paging: Paging) -> Result<Properties> {
        self.sweep(scope);
        self.with_lookup(Freshness::Reliable, |lookup| {
            properties::properties(lookup, scope, paging)
        })
    }

    pub fn values(&self, scope: &VaultPath, name: &str, paging: Paging) -> Result<Properties> {
        self.sweep(scope);
        self.with_lookup(Freshness::Reliable, |lookup| {
            properties::values(lookup, scope, name, paging)
        })
    }

    pub fn check(&self, options: &CheckOptions) -> Result<Findings> {
        // Whether a file is one of these depends on files outside the scope.
        match options.kind {
            Some(FindingKind::Orphan | FindingKind::Duplicate) => self.sweep(&VaultPath::root()),
            _ => self.sweep(&options.scope),
        }
        self.with_lookup(Freshness::Reliable, |lookup| check::check(lookup, options))
    }

    /// The notes, canvases and bases that hold one of `words`, and whose text is `wanted`.
    pub fn holders(
        &self,
        words: &[String],
        wanted: impl Fn(&VaultPath, &str) -> bool + Sync,
    ) -> Result<Vec<VaultPath>> {
        self.with_lookup(Freshness::Reliable, |lookup| {
            let found = in_holders(lookup, words, |path, text| wanted(path, text).then_some(()));
            lookup.deadline.check()?;
            Ok(found.into_iter().map(|(path, ())| path.clone()).collect())
        })
    }

    /// The notes that have this property, in any letter case.
    pub fn with_property(&self, name: &str) -> Result<Vec<VaultPath>> {
        let name = fold(name);
        self.with_lookup(Freshness::Reliable, |lookup| {
            let mut paths = Vec::new();
            let notes = &lookup.catalog.notes;
            let is_wanted = |label: &str| label == name;
            lookup.each_label(Label::Property, notes, is_wanted, |_, id| {
                paths.extend(lookup.catalog.path(id).cloned());
            });
            lookup.deadline.check()?;
            Ok(paths)
        })
    }

    /// Tells of the PDFs at or below `scope` that the index doesn't know yet.
    pub fn pdf_warnings(&self, scope: &VaultPath) -> Result<Vec<String>> {
        self.with_lookup(Freshness::Events, |lookup| {
            Ok(pdf_warnings(lookup, &lookup.scope(scope)?))
        })
    }

    /// Extracts the text now if need be, and waits for that.
    pub fn pdf_text(&self, file: &VisibleFile) -> Result<Extraction> {
        self.shared.pdfs.text(self.view.id(), file, PDF_PATIENCE)
    }

    /// Runs `ask` on the table of all visible files, and again if that turns out stale.
    pub fn with_files<T>(&self, ask: impl Fn(&Files<'_>) -> Result<T>) -> Result<T> {
        self.with_lookup(Freshness::Reliable, |lookup| ask(&Files::new(lookup)))
    }

    /// Finds the files that hold a link with one of these [`link_key`]s, after a sweep if asked.
    pub fn referrers(&self, keys: &[impl AsRef<str>], sweep: bool) -> Result<Referrers> {
        let keys: Vec<_> = keys.iter().map(AsRef::as_ref).collect();
        let freshness = if sweep {
            Freshness::Swept
        } else {
            Freshness::Reliable
        };
        self.with_lookup(freshness, |lookup| Ok(Referrers::of(lookup, &keys)))
    }

    /// After a sweep, finds the notes that may have a `wanted` tag. Also gives the tags of all
    /// notes.
    pub fn tagged(&self, wanted: impl Fn(&str) -> bool) -> Result<(Referrers, HashSet<String>)> {
        self.with_lookup(Freshness::Swept, |lookup| {
            Ok(Referrers::of_tags(lookup, &wanted))
        })
    }

    /// The files, in any folder, that a link with this path's name could mean. `is_thorough` allows
    /// a sweep.
    pub fn namesakes(&self, path: &VaultPath, is_thorough: bool) -> Result<Vec<VaultPath>> {
        self.with_lookup(
            if is_thorough {
                Freshness::Reliable
            } else {
                Freshness::Events
            },
            |lookup| {
                let key = link_key(path.as_str());
                let alike = lookup.catalog.with_key(&key);
                let mut alike: Vec<VaultPath> = alike
                    .into_iter()
                    .filter(|path| lookup.is_still_visible(path))
                    .cloned()
                    .collect();
                alike.sort();
                Ok(alike)
            },
        )
    }

    /// The few files that `pick` chooses among all, which it gets by path.
    pub fn pick_files(
        &self,
        pick: impl Fn(Vec<&VaultPath>) -> Vec<&VaultPath>,
    ) -> Result<Vec<VaultPath>> {
        self.with_lookup(Freshness::Reliable, |lookup| {
            let all = lookup
                .catalog
                .under(&VaultPath::root())
                .filter_map(|id| lookup.catalog.path(id))
                .collect();
            Ok(pick(all)
                .into_iter()
                .filter(|path| lookup.is_still_visible(path))
                .cloned()
                .collect())
        })
    }

    fn sweep_to_count(&self, scope: &VaultPath, paging: Paging) {
        if paging.count {
            self.sweep(scope);
        }
    }

    /// For a reply that counts notes which it doesn't name, and so can't look at each afterwards.
    fn sweep(&self, scope: &VaultPath) {
        if let Ok(Some(top)) = self.view.locate(scope) {
            self.shared.audit(self.vault, &top);
        }
    }

    /// Runs `ask`. Runs it again if the index turned out damaged, and once more if the catalog
    /// turned out stale.
    fn with_lookup<T>(
        &self,
        mut freshness: Freshness,
        ask: impl Fn(&Lookup<'_>) -> Result<T>,
    ) -> Result<T> {
        for _ in 0..4 {
            let mut lookup = Lookup::new(
                self.view,
                self.shared.snapshot(self.vault, freshness),
                &self.shared.pdfs,
            );
            lookup.deadline = Deadline::current();
            if lookup.catalog.backlog.count_ones(..) > SLOWING_BACKLOG {
                lookup.deadline.note_missing_index();
            }
            lookup.deadline.check()?;
            let answer = ask(&lookup);
            if lookup.was_damaged() {
                self.shared.discard_engine();
            } else if lookup.was_stale() && freshness != Freshness::Swept {
                freshness = Freshness::Swept;
            } else {
                return answer;
            }
        }
        Err(Error::io("read the index", "something keeps damaging it"))
    }
}

fn noting_lost_text(lookup: &Lookup<'_>, mut found: Matches) -> Matches {
    if lookup.has_lost_text() {
        let warning = "This may miss PDFs whose text has to be extracted again. Ask again.";
        found.warnings.push(warning.to_owned());
    }
    found
}
