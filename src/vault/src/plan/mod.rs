//! A change to the vault before it happens, and what can be said of it without I/O.

mod additions;
mod amend;
mod cards;
mod chain;
mod merge;
mod preview;
mod relinks;
mod step;
mod undoing;
mod unseen;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use amend::Amended;
use bytes::Bytes;
pub use chain::{Chain, Place, chains};
use consent::{Need, Proposal};
pub use merge::{Leeway, merge};
pub use preview::{Detail, Previewer};
use protocol::{Amendments, Effect, Error, ErrorKind, Hint, Result, Revision, VaultPath};
pub use relinks::relinks;
pub use step::Step;
pub use undoing::{StepId, Undoing, Undone, UndoneFile};
pub use unseen::UnseenFiles;

pub type Contents = HashMap<Revision, Bytes>;
/// The files whose change made a mend necessary.
pub type Causes = Arc<[VaultPath]>;

/// Only a [`Draft`](crate::Draft) makes a plan, so each of its steps has passed the rules and has
/// its needs.
#[derive(Debug)]
pub struct Plan {
    /// The id of the vault that it was made for.
    pub(crate) vault: String,
    pub(crate) steps: Vec<Step>,
    /// What the steps write, replace and delete. A large deleted file is left out.
    pub(crate) contents: Contents,
    /// The files whose only edits keep their links working, each under its last path.
    pub(crate) mends: HashMap<VaultPath, Vec<Causes>>,
    /// What the user's request says of files that the caller can't see or change.
    pub(crate) notices: Vec<String>,
    pub(crate) needs: Vec<Need>,
    /// Notes that are only added to, so that they may change while the user decides.
    pub(crate) appends: HashSet<VaultPath>,
    pub(crate) undoing: Option<Undoing>,
    /// The texts that its new notes took from the user's own templates.
    pub(crate) templates: HashSet<String>,
    /// Why it always asks, as sentences for the user.
    pub(crate) risks: Vec<String>,
    pub(crate) ties: Vec<Tie>,
}

/// The changes of some files make sense only with those of all the needed files.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tie {
    pub dependants: Vec<VaultPath>,
    pub needed: Vec<VaultPath>,
}

impl Plan {
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub fn needs(&self) -> &[Need] {
        &self.needs
    }

    pub fn appends(&self) -> &HashSet<VaultPath> {
        &self.appends
    }

    pub fn undoing(&self) -> Option<&Undoing> {
        self.undoing.as_ref()
    }

    pub fn templates(&self) -> &HashSet<String> {
        &self.templates
    }

    pub fn risks(&self) -> &[String] {
        &self.risks
    }

    /// Gives the plan the effect `high_risk`. The user's request shows `reason`, and the assistant
    /// never sees it.
    pub fn add_risk(&mut self, action: &'static str, reason: String) {
        if !self
            .needs
            .iter()
            .any(|need| need.effect == Effect::HighRisk)
        {
            self.needs.push(Need::of(Effect::HighRisk, action));
        }
        self.risks.push(reason);
    }

    /// What counts against the caller's limits.
    pub fn bytes(&self) -> usize {
        let mut seen = HashSet::new();
        let mut unseen = HashSet::new();
        for step in &self.steps {
            if step.is_unseen() {
                unseen.extend(step.revisions());
            } else {
                seen.extend(step.revisions());
            }
        }
        let counts = |revision: &Revision| seen.contains(revision) || !unseen.contains(revision);
        let counted = self
            .contents
            .iter()
            .filter(|(revision, _)| counts(revision));
        counted.map(|(_, content)| content.len()).sum()
    }

    pub fn is_only_mended(&self, path: &VaultPath) -> bool {
        self.mends.contains_key(path)
    }

    /// The paths that the user is asked about, each once.
    pub fn paths(&self) -> Vec<VaultPath> {
        let mut seen = HashSet::new();
        let paths = self
            .steps
            .iter()
            .filter(|step| !step.is_implied())
            .flat_map(Step::paths);
        paths.filter(|path| seen.insert(*path)).cloned().collect()
    }

    fn does_the_same(&self, now: &Step, then: &Step) -> bool {
        match (now, then) {
            (
                Step::Replace { path, .. },
                Step::Replace { path: shown, .. } | Step::Create { path: shown, .. },
            ) if self.appends.contains(path) => path == shown,
            // Each planning draws a new trash id.
            (
                Step::Trash { from, revision, .. },
                Step::Trash {
                    from: shown,
                    revision: seen,
                    ..
                },
            ) => (from, revision) == (shown, seen),
            _ => now == then,
        }
    }
}

impl Proposal for Plan {
    type Amended = Amended;

    fn needs(&self) -> &[Need] {
        &self.needs
    }

    fn check_is_as_shown(&self, shown: &Plan) -> Result<()> {
        // Unseen files are not compared, since a conflict would tell the caller that they exist.
        // Their links are mended in their present text.
        let is_compared = |step: &&Step| !step.is_implied() && !step.is_unseen();
        let asked = |plan: &Plan| {
            plan.steps
                .iter()
                .filter(is_compared)
                .cloned()
                .collect::<Vec<_>>()
        };
        let now = asked(self);
        let then = asked(shown);
        let differs = now
            .iter()
            .zip(&then)
            .find(|(now, then)| !self.does_the_same(now, then));
        // An append goes onto the note's present text, where it can bring a risk that the user was
        // not shown.
        let shown_risks: HashSet<&String> = shown.risks.iter().collect();
        let has_new_risk = self.risks.iter().any(|risk| !shown_risks.contains(risk));
        match differs.and_then(|(now, _)| now.paths().next()) {
            Some(path) => Err(Error::stale(path)),
            None if now.len() == then.len() && !has_new_risk => Ok(()),
            None => Err(ErrorKind::Conflict
                .because("the vault changed while the user decided.")
                .hint(Hint::SendAgain)),
        }
    }

    fn amend(&mut self, shown: &Self, amendments: &Amendments) -> Result<Amended> {
        // An amended undo takes no run back whole.
        if let Some(undoing) = &mut self.undoing {
            undoing.runs.clear();
        }
        self.apply_amendments(shown, amendments)
    }
}
