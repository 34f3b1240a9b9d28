//! What an action is given.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use consent::{CallId, Principal, RecentCommits, Run, Scope};
use jiff::ZonedDateTime;
use protocol::calls::{Call, Read};
use protocol::{
    Deadline, Error, ErrorKind, Hint, Page, Result, Settings, json_chars, random_token,
};
use search::{Paging, Searcher};
use vault::{History, ReferenceKeys, RunLabel, Vault, View};

use crate::assistants::Caller;
use crate::catalog::Spec;
use crate::given::GivenTo;
use crate::host::VaultHost;
use crate::known_tasks::KnownTasks;
use crate::service::Service;
use crate::settings::LoadedSettings;
use crate::working_copy::OwnCopy;

/// For readers and planners. Nothing in it reaches past the caller's view.
pub struct Context<'a> {
    pub view: View,
    /// When the call came. Planning it again after the user's yes must give the same text.
    pub now: &'a ZonedDateTime,
    pub principal: &'a Principal,
    pub settings: &'a Settings,
    pub scope: &'a Scope,
    pub recent: &'a RecentCommits,
    pub known_tasks: RefCell<KnownTasks>,
    pub stage: Stage,
    has_searched_unasked: Cell<bool>,
    service: &'a Service,
    host: &'a VaultHost,
    vault: &'a Vault,
    warnings: RefCell<Vec<String>>,
}

/// Why a change is being planned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The call has just come.
    First,
    /// The caller gets to see the plan, and nobody is asked.
    Preview,
    AfterYes,
}

/// A call that may go ahead, with its caller, vault and run. The pipeline works with it, and the
/// actions that act on the daemon get it.
pub struct Admitted<'a> {
    pub service: &'a Service,
    pub loaded: Arc<LoadedSettings>,
    pub caller: Caller,
    pub host: Arc<VaultHost>,
    /// The call named its vault.
    pub is_vault_named: bool,
    /// The run that the call acts in.
    pub run: Option<Run>,
    /// The caller's mode, narrowed by that run.
    pub scope: Scope,
    pub call: &'a CallId,
    pub now: &'a ZonedDateTime,
}

impl<'a> Context<'a> {
    pub fn new(admitted: &'a Admitted<'a>, vault: &'a Vault) -> Self {
        let Admitted {
            service,
            loaded,
            caller,
            host,
            scope,
            now,
            ..
        } = admitted;
        let view = vault.view(caller.shares.in_vault(&host.name));
        let settings = loaded.settings();
        let warnings = RefCell::default();
        Self {
            view,
            now,
            principal: &caller.principal,
            settings,
            scope,
            recent: &caller.recent,
            known_tasks: RefCell::default(),
            stage: Stage::First,
            has_searched_unasked: Cell::new(false),
            service,
            host,
            vault,
            warnings,
        }
    }

    pub fn vault_name(&self) -> &str {
        &self.host.name
    }

    pub fn searcher(&self) -> Searcher<'_> {
        self.host.index().searcher(self.vault, &self.view)
    }

    /// Also finds what the caller's profile hides. It is for mending links, and nothing of it may
    /// reach the caller.
    pub fn searcher_beyond_the_share(&self) -> Searcher<'_> {
        self.host
            .index()
            .searcher(self.vault, self.vault.view_beyond_profiles())
    }

    /// For mending links. Nothing of it may reach the caller.
    pub fn hidden_references(&self) -> &'a ReferenceKeys {
        &self.host.hidden_references
    }

    /// What the caller has been given of this vault's notes.
    pub fn given(&self) -> GivenTo<'_> {
        GivenTo {
            given: &self.service.given,
            assistant: &self.principal.id,
            vault: self.view.id(),
        }
    }

    /// The caller's working copy of this vault.
    pub fn own_copy(&self) -> OwnCopy<'_> {
        OwnCopy::new(self.service, &self.principal.id, self.view.id())
    }

    pub fn history(&self) -> History<'_> {
        History::new(
            &self.service.hosting.checkpoints,
            &self.view,
            &self.principal.id,
        )
    }

    /// The commits of one of the caller's runs in this vault, ended or not, oldest first.
    pub fn commits_of(&self, run: &str) -> Result<Vec<i64>> {
        if let Some(commits) = self.history().commits_of(run)? {
            return Ok(commits);
        }
        // An open run that has changed nothing may be missing from the checkpoints.
        if let Some(open) = self.service.broker.open_run(run)
            && open.vault == self.host.name
            && self.principal.id.reaches_run_of(&open.assistant)
        {
            return Ok(Vec::new());
        }
        Err(Error::no_such_run())
    }

    /// `Forbidden` where the user has taken this action from the caller.
    pub fn require_action(&self, name: &str) -> Result<()> {
        match self.service.catalog.get(name) {
            Some(action) => check_open(&action.spec, self.principal, self.settings),
            None => Ok(()),
        }
    }

    /// Whether a reply that nobody has approved may quote a note.
    pub fn reads_freely(&self) -> bool {
        self.principal.is_user()
            || (!self.settings.ask_for_reads
                && self.principal.has_action(Read::NAME, self.settings))
    }

    pub fn must_ask_to_read(&self) -> bool {
        self.settings.ask_for_reads && !self.principal.is_user()
    }

    /// From now on, an error may tell what a search found.
    pub(super) fn note_search(&self) {
        self.has_searched_unasked.set(self.must_ask_to_read());
    }

    /// Whether a planner has searched although reads must ask.
    pub fn has_searched_unasked(&self) -> bool {
        self.has_searched_unasked.get()
    }

    /// Goes into the reply. Warn before [`Self::page`], which leaves room for it.
    pub fn warn(&self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.borrow_mut().extend(warnings);
    }

    pub fn page(&self, offset: Option<u64>, limit: Option<u64>) -> Result<Page> {
        Ok(Page::new(offset, limit)?.beside(&*self.warnings.borrow()))
    }

    pub fn paging(&self, offset: Option<u64>, limit: Option<u64>, count: bool) -> Result<Paging> {
        Ok(Paging {
            page: self.page(offset, limit)?,
            count,
        })
    }

    /// What the warnings so far take of the reply's allowance.
    pub fn warning_chars(&self) -> usize {
        let warnings = self.warnings.borrow();
        if warnings.is_empty() {
            0
        } else {
            json_chars(&*warnings) + r#","warnings":"#.len()
        }
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }
}

impl Admitted<'_> {
    /// The call's vault, if the call named it.
    pub fn named_vault(&self) -> Option<&str> {
        if self.is_vault_named {
            Some(&self.host.name)
        } else {
            None
        }
    }

    /// For work that starts now, and that only the connection which sent the call waits for.
    pub fn deadline(&self) -> Deadline {
        let connection = self.call.connection.clone();
        Deadline::new(move || connection.is_gone())
    }

    /// For a run that this call begins, or is by itself.
    pub fn new_run_label(&self) -> Result<RunLabel> {
        let program = self.caller.connection.program().to_owned();
        let assistant = self.caller.principal.id.clone();
        Ok(RunLabel {
            id: random_token(16)?,
            program,
            assistant,
            vault_name: self.host.name.clone(),
            ..RunLabel::default()
        })
    }

    /// `vault` is the vault's id.
    pub fn given<'a>(&'a self, vault: &'a str) -> GivenTo<'a> {
        GivenTo {
            given: &self.service.given,
            assistant: &self.caller.principal.id,
            vault,
        }
    }

    pub fn check_open(&self, spec: &Spec) -> Result<()> {
        check_open(spec, &self.caller.principal, self.loaded.settings())
    }
}

fn check_open(spec: &Spec, principal: &Principal, settings: &Settings) -> Result<()> {
    if spec.is_open_to(principal, settings) {
        return Ok(());
    }
    Err(ErrorKind::Forbidden
        .because(format!("the user has turned {} off.", spec.name))
        .hint(Hint::DoNotWorkAround))
}
