//! The questions that the index answers for one call.

use std::collections::HashSet;
use std::time::Duration;

use documents::Extraction;
use notes::{PlacedTask, link_key};
use protocol::calls::Direction;
use protocol::{
    Deadline, Error, Findings, Links, Matches, Page, Properties, Result, Tags, Tasks, VaultPath,
};
use vault::{Vault, VisibleFile};

use super::attachments::pdf_warnings;
use super::files::Files;
use super::lookup::Lookup;
use super::paging::Paging;
use super::referrers::Referrers;
use super::search::SearchOptions;
use super::state::{Freshness, Shared};
use super::tasks::{self, TaskOptions};
use super::{check, corpus, links, properties, related, search, tags};

/// D-Bus clients give up after 25 seconds.
const PDF_PATIENCE: Duration = Duration::from_secs(15);

/// It answers as if nothing existed but what its view shows.
pub struct Searcher<'a> {
    pub(super) shared: &'a Shared,
    pub(super) vault: &'a Vault,
    pub(super) view: &'a vault::View,
}

impl Searcher<'_> {
    pub fn search(&self, options: &SearchOptions) -> Result<Matches> {
        self.sweep_to_count(&options.scope, options.paging);
        self.viewing(Freshness::Reliable, |view| {
            search::search(view, options).map(|found| noting_lost_text(view, found))
        })
    }

    pub fn related(&self, path: &VaultPath, paging: Paging) -> Result<Matches> {
        self.sweep_to_count(&VaultPath::root(), paging);
        self.viewing(Freshness::Reliable, |view| {
            related::related(view, &self.shared.meaning, path, paging)
        })
    }

    pub fn memory_search(&self, question: &str, scope: &VaultPath, page: Page) -> Result<Matches> {
        self.viewing(Freshness::Reliable, |view| {
            corpus::memory_search(view, &self.shared.meaning, question, scope, page)
                .map(|found| noting_lost_text(view, found))
        })
    }

    pub fn links(&self, path: &VaultPath, direction: Direction, paging: Paging) -> Result<Links> {
        self.sweep_to_count(
            &if direction == Direction::In {
                VaultPath::root()
            } else {
                path.clone()
            },
            paging,
        );
        self.viewing(Freshness::Reliable, |view| {
            links::links(view, path, direction, paging)
        })
    }

    pub fn tasks(&self, options: &TaskOptions) -> Result<Tasks> {
        self.sweep_to_count(&options.scope, options.paging);
        self.viewing(Freshness::Reliable, |view| tasks::tasks(view, options))
    }

    pub fn all_tasks(&self, scope: &VaultPath) -> Result<Vec<PlacedTask>> {
        self.viewing(Freshness::Reliable, |view| tasks::all_tasks(view, scope))
    }

    pub fn tags(&self, scope: &VaultPath, paging: Paging) -> Result<Tags> {
        self.sweep(scope);
        self.viewing(Freshness::Reliable, |view| tags::tags(view, scope, paging))
    }

    pub fn properties(&self, scope: &VaultPath, paging: Paging) -> Result<Properties> {
        self.sweep(scope);
        self.viewing(Freshness::Reliable, |view| {
            properties::properties(view, scope, paging)
        })
    }

    pub fn check(&self, scope: &VaultPath, attachments: bool, paging: Paging) -> Result<Findings> {
        self.sweep(scope);
        self.viewing(Freshness::Reliable, |view| {
            check::check(view, scope, attachments, paging)
        })
    }

    /// Tells of the PDFs at or below `scope` that the index doesn't know yet.
    pub fn pdf_warnings(&self, scope: &VaultPath) -> Result<Vec<String>> {
        self.viewing(Freshness::Events, |view| {
            Ok(pdf_warnings(view, &view.scope(scope)?))
        })
    }

    /// Extracts it now if need be, and waits for that.
    pub fn pdf_text(&self, file: &VisibleFile) -> Result<Extraction> {
        self.shared.pdfs.text(self.view.id(), file, PDF_PATIENCE)
    }

    /// Runs `ask` on the table of all visible files, and again if that turns out stale.
    pub fn with_files<T>(&self, ask: impl Fn(&Files<'_>) -> Result<T>) -> Result<T> {
        self.viewing(Freshness::Reliable, |view| ask(&Files::new(view)))
    }

    /// Finds the files that hold a link with one of these [`link_key`]s, after a sweep if asked.
    pub fn referrers(&self, keys: &[impl AsRef<str>], sweep: bool) -> Result<Referrers> {
        let keys: Vec<_> = keys.iter().map(AsRef::as_ref).collect();
        let freshness = if sweep {
            Freshness::Swept
        } else {
            Freshness::Reliable
        };
        self.viewing(freshness, |view| Ok(Referrers::of(view, &keys)))
    }

    /// After a sweep, finds the notes that may have a `wanted` tag. Also gives the tags of all
    /// notes.
    pub fn tagged(&self, wanted: impl Fn(&str) -> bool) -> Result<(Referrers, HashSet<String>)> {
        self.viewing(Freshness::Swept, |view| {
            Ok(Referrers::of_tags(view, &wanted))
        })
    }

    /// The files, in any folder, that a link with this path's name could mean. `is_thorough` allows
    /// a sweep.
    pub fn namesakes(&self, path: &VaultPath, is_thorough: bool) -> Result<Vec<VaultPath>> {
        self.viewing(
            if is_thorough {
                Freshness::Reliable
            } else {
                Freshness::Events
            },
            |view| {
                let key = link_key(path.as_str());
                let alike = view.catalog.with_key(&key);
                let mut alike: Vec<VaultPath> = alike
                    .into_iter()
                    .filter(|path| view.is_still_visible(path))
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
        self.viewing(Freshness::Reliable, |view| {
            let all = view
                .catalog
                .under(&VaultPath::root())
                .filter_map(|id| view.catalog.path(id))
                .collect();
            Ok(pick(all)
                .into_iter()
                .filter(|path| view.is_still_visible(path))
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

    /// Asks again if the index turned out damaged, and once more if the catalog turned out stale.
    fn viewing<T>(
        &self,
        mut freshness: Freshness,
        ask: impl Fn(&Lookup<'_>) -> Result<T>,
    ) -> Result<T> {
        for _ in 0..4 {
            let mut view = Lookup::new(
                self.view,
                self.shared.snapshot(self.vault, freshness),
                &self.shared.pdfs,
            );
            view.deadline = Deadline::current();
            view.deadline.check()?;
            let answer = ask(&view);
            if view.was_damaged() {
                self.shared.discard_engine();
            } else if view.was_stale() && freshness != Freshness::Swept {
                freshness = Freshness::Swept;
            } else {
                return answer;
            }
        }
        Err(Error::io("read the index", "something keeps damaging it"))
    }
}

fn noting_lost_text(view: &Lookup<'_>, mut found: Matches) -> Matches {
    let warning =
        || "This may miss PDFs whose text has to be extracted again. Ask again.".to_owned();
    found.warnings.extend(view.has_lost_text().then(warning));
    found
}
